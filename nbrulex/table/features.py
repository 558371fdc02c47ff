"""A feature is a column, or a group of one-hot columns, that the engines see as one row of floats.

A number stands for itself, a category is its code, and NaN is missing.
"""

import datetime as dt
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.cells import coded
from nbrulex.table.readings import spellings


@dataclass(frozen=True)
class Domain:
    """All that an engine knows of a feature."""

    low: float
    high: float
    ordered: bool = True
    whole: bool = False
    categorical: bool = False
    one_hot: bool = False
    has_missing: bool = False
    tested: bool = True
    float_type: type[np.floating[Any]] = np.float64
    origin: int = 0
    """Subtracted from integers that a float could not hold exactly."""
    unnamed: frozenset[int] = frozenset()
    """The categories that so few rows hold that naming one could point to a person."""
    support: Floats | None = field(default=None, compare=False)
    """In order, the only values that a query may hold, if it may not hold just any."""

    def snap(self, values: Floats) -> Floats:
        """The nearest values that the user's column can hold."""
        if self.support is not None:
            return np.append(self.support, np.nan)[_nearest(self.support, values)]
        values = np.clip(values, self.low, self.high)
        if self.whole:
            values = np.rint(values)
        return values.astype(self.float_type, copy=False).astype(np.float64, copy=False)


def _nearest(support: Floats, values: Floats) -> Ints:
    """The place of the nearest value in `support`, or one past the last for NaN."""
    places = (support[:-1] / 2 + support[1:] / 2).searchsorted(values)
    return np.where(np.isnan(values), len(support), places)


def cells_at(examples: "pd.Series[Any]", places: Ints) -> Any:
    cells = examples.array.take(places)
    # Left to itself, pandas would infer another dtype for objects.
    return pd.Series(cells, dtype=object, copy=False) if examples.dtype == object else cells


@dataclass(frozen=True)
class _OneColumn:
    name: Hashable
    domain: Domain

    @property
    def names(self) -> list[Hashable]:
        return [self.name]


@dataclass(frozen=True)
class Number(_OneColumn):
    dtype: Any

    def decode(self, values: Floats) -> dict[Hashable, Any]:
        if not self.domain.origin:
            plain = isinstance(self.dtype, np.dtype) and self.dtype.kind != "O"
            return {self.name: (values if plain else pd.Series(values)).astype(self.dtype)}
        exact = [None if value != value else self.value(value) for value in values.tolist()]
        return {self.name: pd.Series(exact, dtype=self.dtype)}

    def value(self, encoded: float) -> Any:
        return int(encoded) + self.domain.origin if self.domain.whole else encoded


@dataclass(frozen=True)
class HeldNumber(Number):
    """Numbers held as text or as objects. Only the user's own cells are sure to be understood."""

    examples: "pd.Series[Any]"
    """A cell for each value of the domain's support, then a missing one if there is any."""
    as_text: bool

    def decode(self, values: Floats) -> dict[Hashable, Any]:
        assert self.domain.support is not None
        return {self.name: cells_at(self.examples, _nearest(self.domain.support, values))}


@dataclass(frozen=True)
class Date(_OneColumn):
    """Counts ticks since 1970, a tick being the coarsest unit that loses nothing."""

    dtype: Any
    tick: dt.timedelta
    zone: dt.tzinfo | None
    as_date: bool
    """Whether the cells are `datetime.date` objects."""
    examples: "pd.Series[Any] | None" = None
    """For dates held as text or as categories, as in `HeldNumber`."""

    def decode(self, values: Floats) -> dict[Hashable, Any]:
        if self.examples is not None and self.domain.support is not None:
            return {self.name: cells_at(self.examples, _nearest(self.domain.support, values))}
        microseconds = values * (self.tick / dt.timedelta(microseconds=1))
        times = pd.Series(microseconds.astype("datetime64[us]"))
        if self.zone:
            times = times.dt.tz_localize(dt.UTC).dt.tz_convert(self.zone)
        return {self.name: times.dt.date if self.as_date else times.astype(self.dtype)}

    def value(self, encoded: float) -> dt.datetime:
        return dt.datetime(1970, 1, 1, tzinfo=self.zone and dt.UTC) + int(encoded) * self.tick


@dataclass(frozen=True)
class Category(_OneColumn):
    categories: tuple[Any, ...]
    examples: "pd.Series[Any]"
    """One of the user's own cells for each category, then a missing one if there is any."""

    def decode(self, values: Floats) -> dict[Hashable, Any]:
        # fmin turns NaN into the last place.
        places = np.fmin(values, len(self.examples) - 1).astype(np.intp)
        return {self.name: cells_at(self.examples, places)}

    def value(self, encoded: float) -> Any:
        return self.categories[int(encoded)]

    @cached_property
    def exact(self) -> bool:
        """Whether two of its categories would be taken for each other by their spellings."""
        alike = [text for category in self.categories for text in spellings(category)]
        return len(set(alike)) < len(alike)

    @property
    def order(self) -> tuple[Any, ...]:
        """Every level of an ordered category, including those that no training row has."""
        return coded(self.examples).distinct


@dataclass(frozen=True)
class OneHot:
    """Code `i` sets the `i`-th column. One past the last sets none, as `drop_first` does."""

    members: tuple[Category, ...]
    domain: Domain

    @property
    def names(self) -> list[Hashable]:
        return [member.name for member in self.members]

    def decode(self, values: Floats) -> dict[Hashable, Any]:
        columns: dict[Hashable, Any] = {}
        for code, member in enumerate(self.members):
            columns |= member.decode((values == code).astype(np.float64))
        return columns


Feature = Number | Date | Category | OneHot
