"""The rows that the explorer shows."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array, Bools, Ints
from nbrulex.table.cells import name_text, value_text
from nbrulex.table.frames import Frame, as_pandas, copied, is_frame
from nbrulex.table.labels import true_labels
from nbrulex.table.schema import Schema
from nbrulex.views import wire
from nbrulex.views.axes import COMPONENTS, Axis, categories, column_axis, component_axes, ranks


class Rows:
    """The user's rows as they were given, with the model's answers and true labels if known.

    None of this depends on the tree, so it is worked out once, however the sliders move.
    """

    def __init__(
        self,
        X: Frame,
        schema: Schema,
        answers: Array | None = None,
        truth: Any = None,
        *,
        classes: Iterable[Any] = (),
        source: str = "test rows",
    ) -> None:
        self.X, self.answers, self.source = copied(X), answers, source
        self._frame = as_pandas(self.X)
        if len(self) == 0:
            raise ValueError("There are no rows to show. Pass some, or leave the argument out.")
        if not is_frame(self.X) and self.X.shape[1] == len(schema.columns):
            self._frame = self._frame.set_axis(list(schema.by_name), axis="columns")
        self._testable = [column.name for column in schema.columns if not column.left_out]
        self.truth = None if truth is None else true_labels(truth, self.X, answers, classes).copy()
        self.columns = [name_text(name) for name in self._frame.columns]
        self.axes = [*COMPONENTS, *self.columns]

    def __len__(self) -> int:
        return len(self._frame)

    def cells(self, positions: Sequence[int]) -> list[list[str]]:
        """Some rows as text, each with its index label first."""
        part = self._frame.iloc[list(positions)]
        columns = [[value_text(label) for label in part.index]]
        columns += [[_cell_text(cell) for cell in column.array] for _, column in part.items()]
        return [list(row) for row in zip(*columns, strict=True)]

    def axis(self, number: int) -> Axis:
        """The rows' places on one of `axes`."""
        if number < len(COMPONENTS):
            return self._components[number]
        return column_axis(self._frame.iloc[:, number - len(COMPONENTS)], seed=number)

    def within(self, brush: wire.Brush) -> Bools:
        """The rows in a box that was drawn on the map."""
        held = np.ones(len(self), bool)
        for number, (low, high) in zip(brush["axes"], brush["ranges"], strict=True):
            positions = self.axis(number).positions
            held &= (low <= positions) & (positions <= high)
        return held

    def found(self, search: str, column: int | None, descending: bool) -> Ints:
        """The rows with a cell that matches, in the order of a column. The index is column 0."""
        parts = [self._frame.index.to_series(), *(part for _, part in self._frame.items())]
        order = np.arange(len(self))
        if column is not None:
            order = np.argsort(ranks(parts[column], descending), kind="stable")
        if search := search.strip().lower():
            order = order[np.logical_or.reduce([_matches(part, search) for part in parts])[order]]
        return order

    @cached_property
    def _components(self) -> list[Axis]:
        return component_axes(self._frame.loc[:, self._frame.columns.isin(self._testable)])


def _matches(column: pd.Series, search: str) -> Bools:
    """A number matches if it is equal, and any other cell if it contains the text."""
    if column.dtype.kind in "iuf":
        equal = column == pd.to_numeric(search, errors="coerce")
        return np.asarray(equal.fillna(False) | (column.isna() & (search in "missing")), bool)
    codes, texts = categories(column)
    return np.array([search in text.lower() for text in [*texts, "missing"]])[codes]


def _cell_text(cell: Any) -> str:
    # Every digit is kept: a rounded cell could seem to contradict a condition that it meets.
    return "missing" if pd.isna(cell) is True else value_text(cell)
