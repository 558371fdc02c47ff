"""What trees and rule sets have in common."""

from abc import ABC, abstractmethod
from dataclasses import asdict
from os import PathLike
from typing import Any

from nbrulex.explanation.theory import Theory
from nbrulex.export.saved import encode, file
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tree import Tree
from nbrulex.models.model import Output
from nbrulex.models.oracle import Earlier, Oracle
from nbrulex.networks.settings import RuleSettings
from nbrulex.table.arrays import Array
from nbrulex.table.cells import Table, label_array
from nbrulex.table.frames import Frame
from nbrulex.table.schema import Schema
from nbrulex.trees.settings import TreeSettings
from nbrulex.views.page import page_of
from nbrulex.views.rows import Rows
from nbrulex.views.state import Keys, View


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

    @property
    @abstractmethod
    def logic(self) -> Tree | RuleSet: ...

    @property
    def n_conditions(self) -> int:
        return self.logic.n_conditions

    @property
    def columns(self) -> list[Any]:
        """The names of the columns that it tests, in order of first use."""
        return self.logic.features

    def predict(self, X: Frame) -> Array:
        """The model's own labels, in their own type."""
        return label_array(self.logic.labels)[self.logic.classify(self.read(X))]

    def read(self, X: Frame) -> Table:
        """The columns of `X` that are tested."""
        return self.schema.read(X, self.logic.features)

    def rows(self, X: Frame, answers: Array | None, y: Any, source: str = "test rows") -> Rows:
        return Rows(X, self.schema, answers, y, classes=self.logic.labels, source=source)

    def oracle(self, model: Any, X: Frame) -> Oracle:
        """The model, with its answers read as they were for this explanation."""
        return Oracle(model, X, earlier=Earlier(self.output, list(self.schema.by_name)))

    @abstractmethod
    def to_theory(self) -> Theory:
        """The same predictions as a `Theory`, which prints, parses back and can seed a KBANN."""

    @abstractmethod
    def to_sql(self, dialect: str | None = None) -> str:
        """One SQL expression that gives the label.

        `dialect` names an engine as sqlglot does, such as "mysql". Without one, the expression
        runs in DuckDB, PostgreSQL and SQLite, and an engine that would misread it refuses it.
        """

    @abstractmethod
    def to_python(self) -> str:
        """The source of a function `predict(row)` that needs only the standard library."""

    @abstractmethod
    def to_svg(self) -> str:
        """A static picture."""

    @abstractmethod
    def view(self, rows: Rows | None, keys: Keys) -> View:
        """What the explorer shows. Its form is private to the package."""

    def to_html(self, rows: Frame | None = None, *, model: Any = None, y: Any = None) -> str:
        """The explorer as one page that needs no kernel and no network.

        The page holds `rows` if they are given, and nothing per row otherwise.
        """
        if rows is None and (model is not None or y is not None):
            raise ValueError("model and y describe rows, so pass the rows too.")
        answers = None if model is None else self.oracle(model, rows).answers
        shown = None if rows is None else self.rows(rows, answers, y)
        return page_of(self.view(shown, Keys()), self.to_svg())

    def save(self, path: str | PathLike[str]) -> None:
        """Write a JSON file that `load` opens. If writing fails, an older file stays whole."""
        settings = self.settings and {k: encode.value(v) for k, v in asdict(self.settings).items()}
        common = {"queries": self.n_queries, "settings": settings, "output": self.output}
        file.write(path, {**self._saved(), "columns": encode.schema(self.schema), **common})

    @abstractmethod
    def _saved(self) -> file.Json: ...

    def _repr_svg_(self) -> str:
        return self.to_svg()
