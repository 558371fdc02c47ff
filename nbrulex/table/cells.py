"""One column's values, in the form that a condition is evaluated on."""

import contextlib
import datetime as dt
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array
from nbrulex.table.readings import ISO_DATE, MARKERS, spelling

EXACT_IN_FLOAT = 2**53
PLAIN = (str, int, float, bool)


@dataclass(frozen=True)
class Coded:
    """Each row's position among the distinct values, or -1 where it is missing."""

    distinct: tuple[Any, ...]
    codes: Array

    @cached_property
    def spellings(self) -> Array:
        return np.fromiter(map(spelling, self.distinct), dtype=object)

    @cached_property
    def quantities(self) -> Array:
        """The distinct values as numbers, with NaN for a marker. Other text raises ValueError."""
        pairs = zip(self.distinct, self.spellings, strict=True)
        numbers = [
            v if not isinstance(v, str) else np.nan if text in MARKERS else _number(text)
            for v, text in pairs
        ]
        return label_array(numbers)

    @cached_property
    def moments(self) -> Array:
        """The distinct values as times in UTC, with NaT for a marker. Others raise ValueError."""
        texts = [None if text in MARKERS else text.upper() for text in self.spellings]
        if not all(text is None or ISO_DATE.fullmatch(text.lower()) for text in texts):
            raise ValueError("not all of the values are ISO dates")
        return _in_utc(pd.to_datetime(pd.Series(texts, dtype=object), format="ISO8601", utc=True))

    def as_numbers(self) -> "Cells":
        """Each row's number, unless there are integers that a float could not hold."""
        if any(isinstance(n, int) and abs(n) > EXACT_IN_FLOAT for n in self.quantities.tolist()):
            return self
        return self.each_row(self.quantities.astype(np.float64), np.nan)

    def as_dates(self) -> Array:
        return self.each_row(self.moments, np.datetime64("NaT", "us"))

    def each_row(self, by_value: Array, missing: Any) -> Array:
        return np.append(by_value, missing).take(self.codes)


def _number(text: str) -> int | float:
    return int(text) if text.lstrip("+-").isdigit() else float(text)


def _in_utc(times: "pd.Series[Any]") -> Array:
    return pd.to_datetime(times, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")


Cells = Array | Coded
"""Numbers (NaN is missing), dates in UTC (NaT is missing), or anything else as codes."""


@dataclass(frozen=True)
class Table:
    """Some columns of a frame, by name."""

    columns: dict[Hashable, Cells]
    n_rows: int

    def __getitem__(self, name: Hashable) -> Cells:
        return self.columns[name]


def plain(value: Any) -> Any:
    """A NumPy scalar as the Python value that it stands for."""
    if isinstance(value, np.datetime64 | np.timedelta64) and isinstance(value.item(), int):
        return pd.Series([value]).iloc[0]  # NumPy would give a bare count of nanoseconds.
    return value.item() if isinstance(value, np.generic) else value


def comparable(value: Any) -> Any:
    """A category or label as it is compared: by its text, unless it is of a plain type."""
    if type(value) in PLAIN:
        return value
    return plain(value) if type(plain(value)) in PLAIN else str(value)


def comparables(labels: Array) -> Array:
    if labels.dtype.kind not in "OMm":
        return labels
    codes, distinct = pd.factorize(pd.Series(labels, dtype=labels.dtype), use_na_sentinel=False)
    return np.fromiter(map(comparable, distinct), dtype=object)[codes]


def label_array(labels: Sequence[Any]) -> Array:
    """Labels of one numeric type keep it. Any others stay the objects that they are."""
    kinds = set(map(type, labels))
    numeric = len(kinds) == 1 and kinds <= {bool, int, float}
    return np.array(labels) if numeric else np.fromiter(labels, dtype=object)


def coded(column: "pd.Series[Any]") -> Coded:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes, distinct = column.cat.codes.to_numpy(), column.cat.categories
    else:
        codes, distinct = pd.factorize(column)
    return Coded(tuple(map(comparable, distinct.tolist())), codes)


def cells_of(column: "pd.Series[Any]") -> Cells:
    if column.iloc[:1].hasnans and column.isna().all():  # Such a column's dtype is an accident.
        return Coded((), np.full(len(column), -1))
    if column.dtype == object:
        held = pd.api.types.infer_dtype(column)
        if held.startswith("mixed"):  # NaT among numbers is missing, and no second type.
            column = column.where(column.notna(), None)
            held = pd.api.types.infer_dtype(column)
        if held in ("date", "datetime"):
            column = pd.to_datetime(column, utc=True)
        elif held in ("floating", "mixed-integer-float", "decimal"):
            column = column.where(column.notna(), np.nan).astype(np.float64)
        elif held == "integer":
            with contextlib.suppress(OverflowError):  # Past 64 bits, pandas 2 raises.
                column = pd.Series(pd.array(column.tolist()))
    kind = column.dtype.kind
    if kind == "M":
        return _in_utc(column)
    if kind in "iub" and not column.hasnans:
        return np.ascontiguousarray(column, {"i": np.int64, "u": np.uint64, "b": np.bool_}[kind])
    if kind == "f" or (kind in "iu" and not (column.abs() > EXACT_IN_FLOAT).any()):
        return np.ascontiguousarray(column.to_numpy(np.float64, na_value=np.nan))
    return coded(column)


def name_text(name: Hashable) -> str:
    """A column named by its position reads `x3`."""
    return f"x{name}" if isinstance(name, int) else str(name)


def value_text(value: Any) -> str:
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and (value == 0 or 1e-9 < abs(value) < 1e16):
        return np.format_float_positional(value, trim="-")
    return str(value)
