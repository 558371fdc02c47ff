"""One column's values, in the form that a condition is evaluated on."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array

EXACT_IN_FLOAT = 2**53


@dataclass(frozen=True)
class Coded:
    """Each row's position among the distinct values, or -1 where it is missing."""

    distinct: tuple[Any, ...]
    codes: Array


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
    return value.item() if isinstance(value, np.generic) else value


def label_array(labels: Sequence[Any]) -> Array:
    """Labels of one numeric type keep it. Any others stay the objects that they are."""
    kinds = set(map(type, labels))
    numeric = len(kinds) == 1 and kinds <= {bool, int, float}
    return np.array(labels) if numeric else np.fromiter(labels, dtype=object)


def coded(column: "pd.Series[Any]") -> Coded:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return Coded(tuple(column.cat.categories.tolist()), column.cat.codes.to_numpy())
    codes, distinct = pd.factorize(column)
    return Coded(tuple(map(plain, distinct.tolist())), codes)


def cells_of(column: "pd.Series[Any]") -> Cells:
    if column.dtype == object:
        held = pd.api.types.infer_dtype(column)
        if held in ("date", "datetime"):
            column = pd.to_datetime(column, utc=True)
        elif held in ("floating", "mixed-integer-float", "decimal"):
            column = pd.to_numeric(column)
        elif held == "integer":
            column = pd.Series(pd.array(column.tolist()))
    kind = column.dtype.kind
    if kind == "M":
        return pd.to_datetime(column, utc=True).dt.tz_localize(None).to_numpy("datetime64[us]")
    if kind in "iub" and not column.hasnans:
        return column.to_numpy({"i": np.int64, "u": np.uint64, "b": np.bool_}[kind])
    if kind == "f" or (kind in "iu" and not (column.abs() > EXACT_IN_FLOAT).any()):
        return column.to_numpy(np.float64, na_value=np.nan)
    return coded(column)
