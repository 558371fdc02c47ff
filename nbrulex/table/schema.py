"""What an explanation remembers about the table that it came from. It holds nothing per row."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from nbrulex.table.cells import Table, cells_of
from nbrulex.table.frames import Frame, as_pandas, checked, column_names
from nbrulex.table.validation import closest

Kind = Literal["number", "date", "category"]


@dataclass(frozen=True)
class Column:
    name: Hashable
    kind: Kind
    has_missing: bool = False
    left_out: str | None = None
    """Why no condition tests this column, if none may."""
    as_text: bool = False
    """Whether the numbers are held as text, where a blank is no number."""


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]

    @cached_property
    def by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns}

    def read(self, X: Frame, names: Collection[Hashable]) -> Table:
        """The named columns of `X`. An array, which has no names, is read by position."""
        X = checked(X)
        if not isinstance(X, np.ndarray):
            return read_table(X, names)
        if X.shape[1] != len(self.columns):
            raise ValueError(
                f"X has {X.shape[1]} columns, but the training table had {len(self.columns)}. "
                "An array is read by position, so it needs them all."
            )
        places = {column.name: place for place, column in enumerate(self.columns)}
        table = read_table(X, [places[name] for name in names])
        return Table({name: table[places[name]] for name in names}, len(X))


def read_table(X: Frame, names: Collection[Hashable]) -> Table:
    present = column_names(X)
    for name in set(names).difference(present):
        hint = "".join(f" The nearest that it has is {n!r}." for n in closest(name, present))
        raise ValueError(f"X has no column {name!r}, which the explanation tests.{hint}")
    frame = as_pandas(X, names)
    return Table({name: cells_of(column) for name, column in frame.items()}, len(frame))
