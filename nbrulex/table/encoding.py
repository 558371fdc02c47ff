"""A training frame as the engines' matrix, and any such matrix as a frame that the model knows."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Floats
from nbrulex.table.cells import plain
from nbrulex.table.frames import Frame, as_pandas, converter_to
from nbrulex.table.inference import Codes, infer
from nbrulex.table.one_hot import group_one_hots
from nbrulex.table.schema import Schema


class Encoding:
    """`matrix` has a row for each feature and a column for each row of `X`."""

    def __init__(self, X: Frame, codes: Mapping[Hashable, Codes] | None = None) -> None:
        """`codes` names the columns of which the model takes only the values that it has seen."""
        columns, codes = as_pandas(X).items(), codes or {}
        inferred = [infer(cells.rename(_name(name)), codes.get(name)) for name, cells in columns]
        encoded = group_one_hots([encoded for _, encoded in inferred])
        self.schema = Schema(tuple(column for column, _ in inferred))
        self.features = [feature for feature, _ in encoded]
        self.domains = [feature.domain for feature in self.features]
        self.matrix: Floats = np.array([values for _, values in encoded])
        self._to_users_kind = converter_to(X)

    def decode(self, matrix: Floats) -> Frame:
        """The same container, columns, order and dtypes as the training frame."""
        columns: dict[Hashable, Any] = {}
        for feature, values in zip(self.features, matrix, strict=True):
            columns |= feature.decode(values)
        ordered = {name: columns[name] for name in self.schema.by_name}
        return self._to_users_kind(pd.DataFrame(ordered, copy=False))


def _name(name: Hashable) -> str | int:
    """Only text and integers can be written in rules, SQL and saved files."""
    written: str | int = plain(name)
    if type(written) not in (str, int):
        raise TypeError(
            f"X has a column named {name!r}, but names must be text or integers. "
            "Rename the columns, as in X.columns = X.columns.map(str), for the model too."
        )
    return written
