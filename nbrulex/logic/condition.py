"""A condition compares one feature. This is the one place that says when it holds."""

import datetime as dt
import operator
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array, Bools
from nbrulex.table.cells import Cells, Coded, coded
from nbrulex.table.readings import spellings
from nbrulex.table.schema import unreadable

Op = Literal["<=", "<", ">", ">=", "=", "in", "missing"]

COMPARISONS = {
    "<=": operator.le,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
OPPOSITES: dict[Op, Op] = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}


class Columns(Protocol):
    """A `Table` of the user's columns by name, or an engine's matrix of features by number."""

    def __getitem__(self, feature: Any, /) -> Cells: ...


@dataclass(frozen=True)
class Head:
    """A rule's head, as a feature that other rules can test."""

    name: str


@dataclass(frozen=True)
class Condition:
    """Compares one feature with a value.

    No comparison holds for a missing value, and `negated` gives the true complement. So the
    negation of `a <= 3` is "a > 3 or missing". Cells of another type than the value are read as
    table/readings.py says.
    """

    feature: Hashable
    op: Op
    value: Any = None
    negated: bool = False
    order: tuple[Any, ...] = ()
    """The categories from lowest to highest, where an ordered category is compared."""
    exact: bool = False
    """Whether categories that differ only in spelling, such as "a" and "A", are told apart."""

    @property
    def size(self) -> int:
        """What it counts as: a set of k categories is k conditions."""
        return len(self.value) if self.op == "in" else 1

    def negation(self) -> "Condition":
        return replace(self, negated=not self.negated)

    def holds(self, table: Columns) -> Bools:
        cells = table[self.feature]
        try:
            held = self._compare(cells)
        except (TypeError, ValueError):
            raise unreadable(self.feature, repr(self.value)) from None
        return ~held if self.negated else held

    @property
    def names_categories(self) -> bool:
        is_equality = self.op == "=" and not isinstance(self.value, dt.datetime)
        return is_equality or self.op == "in" or bool(self.order)

    def categories(self) -> tuple[Any, ...]:
        """The value, the members of the set, or the ordered categories that pass."""
        if not self.order:
            return tuple(self.value) if self.op == "in" else (self.value,)
        rank, compare = self.order.index(self.value), COMPARISONS[self.op]
        return tuple(value for place, value in enumerate(self.order) if compare(place, rank))

    def spellings(self) -> tuple[str, ...]:
        return tuple(text for category in self.categories() for text in spellings(category))

    def _compare(self, cells: Cells) -> Bools:
        if self.op == "missing":
            return cells.codes < 0 if isinstance(cells, Coded) else np.asarray(cells != cells)
        if self.names_categories and (isinstance(cells, Coded) or self._needs_codes(cells)):
            return self._is_among(cells if isinstance(cells, Coded) else coded(pd.Series(cells)))
        is_date = isinstance(self.value, dt.datetime)
        if isinstance(cells, Coded):
            values = cells.moments if is_date else cells.quantities
            return cells.each_row(self._compare(values), False)
        value = np.datetime64(self.value.replace(tzinfo=None)) if is_date else self.value
        return np.asarray(COMPARISONS[self.op](cells, value))

    def _needs_codes(self, cells: Array) -> bool:
        return self.op != "=" or isinstance(self.value, str) or cells.dtype.kind not in "biuf"

    def _is_among(self, cells: Coded) -> Bools:
        wanted = set(map(str, self.categories()) if self.exact else self.spellings())
        values = map(str, cells.distinct) if self.exact else cells.spellings
        return cells.each_row(np.fromiter((value in wanted for value in values), bool), False)


def reference(head: str) -> Condition:
    return Condition(Head(head), "=", True)
