"""What trees and rule sets have in common."""

from abc import ABC, abstractmethod
from dataclasses import asdict
from os import PathLike
from typing import Any

from nbrulex.formats.drawing import Drawing
from nbrulex.formats.page import page_of
from nbrulex.formats.rows import Rows
from nbrulex.formats.saved import encode, file
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tree import Tree
from nbrulex.networks.settings import RuleSettings
from nbrulex.table.arrays import Array
from nbrulex.table.cells import label_array
from nbrulex.table.frames import Frame
from nbrulex.table.oracle import Oracle, Output
from nbrulex.table.schema import Schema
from nbrulex.theory import Theory
from nbrulex.trees.settings import TreeSettings


class Explanation(ABC):
    """Immutable, and equal by value."""

    schema: Schema
    n_queries: int
    settings: TreeSettings | RuleSettings | None
    output: Output | None

    @property
    def left_out(self) -> dict[Any, str]:
        """The columns that the model was given but no condition may test, each with the reason."""
        return {c.name: c.left_out for c in self.schema.columns if c.left_out}

    @abstractmethod
    def predict(self, X: Frame) -> Array:
        """The model's own labels, in their own type."""

    @abstractmethod
    def to_theory(self) -> Theory:
        """The same predictions as a `Theory`, which prints, parses back and can seed a KBANN."""

    @abstractmethod
    def to_sql(self) -> str:
        """One SQL expression that gives the label."""

    @abstractmethod
    def to_python(self) -> str:
        """The source of a function `predict(row)` that needs only the standard library."""

    @abstractmethod
    def to_svg(self) -> str:
        """A static picture."""

    @abstractmethod
    def drawing(self, rows: Rows | None) -> Drawing:
        """What the explorer shows. Its form is private to the package."""

    def to_html(self, rows: Frame | None = None, *, model: Any = None, y: Any = None) -> str:
        """The explorer as one page that needs no kernel and no network.

        The page holds `rows` if they are given, and nothing per row otherwise.
        """
        if rows is None and (model is not None or y is not None):
            raise ValueError("model and y describe rows, so pass the rows too.")
        answers = None if model is None else Oracle(model, rows, self.output).answers
        shown = None if rows is None else Rows(rows, self.schema, answers, y)
        return page_of(self.drawing(shown), self.to_svg())

    def save(self, path: str | PathLike[str]) -> None:
        """Write a JSON file that `load` opens. If writing fails, an older file stays whole."""
        settings = self.settings and {k: encode.value(v) for k, v in asdict(self.settings).items()}
        common = {"queries": self.n_queries, "settings": settings, "output": self.output}
        file.write(path, {**self._saved(), "columns": encode.schema(self.schema), **common})

    @abstractmethod
    def _saved(self) -> file.Json: ...

    def _predict(self, logic: Tree | RuleSet, X: Frame) -> Array:
        return label_array(logic.labels)[logic.classify(self.schema.read(X, logic.features))]

    def _repr_svg_(self) -> str:
        return self.to_svg()
