"""What trees and rule sets have in common."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict
from os import PathLike
from typing import Any

from nbrulex.explanation.theory import Theory
from nbrulex.export.saved import encode, file
from nbrulex.export.svg.shapes import Caption
from nbrulex.export.writing import write_whole
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tree import Tree
from nbrulex.logic.wording import reliance_warning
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
from nbrulex.views.state import Keys, Origin, View

FilePath = str | PathLike[str]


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

    def rows(self, X: Frame, answers: Array | None, y: Any, source: str = "") -> Rows:
        source = source or self._source_of(X)
        return Rows(X, self.schema, answers, y, classes=self.logic.labels, source=source)

    def _source_of(self, X: Frame) -> str:
        """What to call rows that came without a word on whether they were held out."""
        now, in_training = self._coverage(self.read(X))
        if now == in_training:
            return "training rows"
        # More rows than were trained on may well have those among them.
        return "test rows" if sum(now) <= sum(in_training) else "given rows"

    @abstractmethod
    def _coverage(self, table: Table) -> tuple[list[int], list[int]]:
        """How many of these rows each leaf or rule covers, and how many training rows."""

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
    def _drawn(self, caption: Caption) -> str: ...

    @abstractmethod
    def view(self, rows: Rows | None, keys: Keys) -> View:
        """What the explorer shows. Its form is private to the package."""

    @property
    def _origin(self) -> Origin:
        return Origin(self.schema, self.n_queries, has_model=self.settings is not None)

    def picture(self, totals: Sequence[str] = ()) -> str:
        bars = "the model's answers" if self._origin.has_model else "the true labels"
        return self._drawn(Caption(reliance_warning(self.schema), totals, bars))

    def to_svg(
        self, rows: Frame = None, *, model: Any = None, y: Any = None, path: FilePath | None = None
    ) -> str | None:
        """A static picture, or None if it is written to `path`.

        Given held-out `rows` with `model` or `y`, it states the fidelity or accuracy on them.
        """
        shown, path = self._rows_and_path(rows, model, y, path)
        totals = () if shown is None else self.view(shown, Keys()).totals()
        return _delivered(self.picture(totals), path)

    def to_html(
        self,
        rows: Frame = None,
        *,
        model: Any = None,
        y: Any = None,
        with_rows: bool = True,
        title: str = "",
        note: str = "",
        path: FilePath | None = None,
    ) -> str | None:
        """The explorer as one page that needs no kernel or network; None if it goes to `path`.

        The page holds `rows` if they are given. With `with_rows=False` it holds only their totals.
        """
        shown, path = self._rows_and_path(rows, model, y, path)
        view = self.view(shown, Keys())
        return _delivered(page_of(view, self.picture(view.totals()), with_rows, title, note), path)

    def _rows_and_path(
        self, rows: Frame, model: Any, y: Any, path: FilePath | None
    ) -> tuple[Rows | None, FilePath | None]:
        if isinstance(rows, str | PathLike) and path is None:
            rows, path = None, rows
        if rows is None and (model is not None or y is not None):
            raise ValueError("model and y describe rows, so pass the rows too.")
        answers = None if model is None else self.oracle(model, rows).answers
        return None if rows is None else self.rows(rows, answers, y), path

    def save(self, path: FilePath) -> None:
        """Write a JSON file that `load` opens. If writing fails, an older file stays whole."""
        settings = self.settings and {k: encode.value(v) for k, v in asdict(self.settings).items()}
        common = {"queries": self.n_queries, "settings": settings, "output": self.output}
        file.write(path, {**self._saved(), "columns": encode.schema(self.schema), **common})

    @abstractmethod
    def _saved(self) -> file.Json: ...

    def _repr_svg_(self) -> str:
        return self.picture()


def _delivered(text: str, path: FilePath | None) -> str | None:
    if path is None:
        return text
    write_whole(path, text)
    return None
