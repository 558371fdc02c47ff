"""A theory: rules that a person wrote, or can edit."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from nbrulex.export.decision_path import DecisionPath, rules_path
from nbrulex.logic.rules import RuleSet
from nbrulex.models.oracle import Oracle
from nbrulex.notation.binding import bound
from nbrulex.notation.checks import no_default, with_classes
from nbrulex.notation.columns import on_columns
from nbrulex.notation.faults import Places
from nbrulex.notation.grammar import LIMITS
from nbrulex.notation.reader import read_theory
from nbrulex.notation.writer import write_theory
from nbrulex.table.arrays import Array
from nbrulex.table.cells import label_array, plain, value_text
from nbrulex.table.frames import Frame, as_pandas, one_row
from nbrulex.table.schema import Column, Schema

if TYPE_CHECKING:
    from nbrulex.explanation.rules import RuleExplanation


@dataclass(frozen=True, repr=False)
class Theory:
    """Rules in a Prolog-like notation. `str(theory)` parses back to the same predictions.

    Examples
    --------
    >>> import pandas as pd
    >>> theory = Theory.parse('''
    ...     ill :- 2 of (age > 60, smoker, thal = reversible).
    ...     default well.
    ... ''')
    >>> X = pd.DataFrame({"age": [70, 40], "smoker": [True, True], "thal": ["normal"] * 2})
    >>> theory.predict(X).tolist()
    ['ill', 'well']
    """

    rules: RuleSet
    places: Places = field(default_factory=dict, compare=False)
    complete: frozenset[Hashable] = field(default=frozenset(), compare=False)
    """The columns that are known never to have been missing."""

    @classmethod
    def parse(cls, text: str) -> "Theory":
        """Read a theory from its text. A fault raises ValueError, with the line and column."""
        if not isinstance(text, str):
            raise TypeError(
                f"parse takes text, not {type(text).__name__}. For a file, use Theory.read."
            )
        return cls(*read_theory(text))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Theory":
        """Read a theory from a UTF-8 file."""
        try:
            with Path(path).open(encoding="utf-8") as file:
                return cls.parse(file.read(LIMITS["characters"] + 1))
        except UnicodeDecodeError as error:
            raise ValueError(
                f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8."
            ) from None

    @property
    def n_rules(self) -> int:
        return self.rules.n_rules

    @property
    def n_conditions(self) -> int:
        return self.rules.n_conditions

    def predict(self, X: Frame) -> Array:
        """The label of the first rule that fires for each row, or else the default."""
        rules, table = bound(self.rules, self.places, X, training=False)
        codes = rules.classify(table)
        if (codes < 0).any():
            raise no_default("other")
        return label_array(rules.labels)[codes]

    def explain(self, row: Mapping[Any, Any] | Frame) -> DecisionPath:
        """The rules that decided one row, with which of their conditions held."""
        rules, table = bound(self._with_default(), self.places, one_row(row), training=False)
        return rules_path(rules, on_columns(rules)[1], table)

    def to_sql(self, dialect: str | None = None) -> str:
        """One SQL expression that gives the label, as a tree's `to_sql` does."""
        return self.as_explanation().to_sql(dialect)

    def to_python(self) -> str:
        """The source of a function `predict(row)` that needs only the standard library."""
        return self.as_explanation().to_python()

    def to_svg(self, rows: Frame = None, **options: Any) -> str | None:
        """A static picture. It takes what a tree's `to_svg` takes."""
        return self._on(rows, options).to_svg(rows, **options)

    def to_html(self, rows: Frame = None, **options: Any) -> str | None:
        """The explorer as one page. It takes what a tree's `to_html` takes."""
        return self._on(rows, options).to_html(rows, **options)

    def _on(self, rows: Frame, options: dict[str, Any]) -> "RuleExplanation":
        X = None if isinstance(rows, str | PathLike) else rows
        return self.as_explanation(X, options.get("model"), options.get("y"))

    def as_explanation(
        self, X: Frame = None, model: Any = None, y: Any = None
    ) -> "RuleExplanation":
        """On the columns of `X`, and with the classes of `model` and `y`, where those are given."""
        from nbrulex.explanation.rules import RuleExplanation  # It prints as a theory in turn.

        if X is None:
            return RuleExplanation.untrained(*on_columns(self._with_default()))
        given: list[Any] = [] if y is None else [np.ravel(y)]
        given += [] if model is None else [Oracle(model, X).answers, getattr(model, "classes_", [])]
        classes = {value_text(label): label for label in self.rules.labels if self.rules.outputs}
        classes |= {value_text(c): plain(c) for some in given for c in pd.unique(np.asarray(some))}
        if self.rules.default is not None:
            classes.setdefault(value_text(self.rules.default), self.rules.default)
        stated = (
            with_classes(self.rules, self.places, [*classes.values()])
            if given
            else self._with_default()
        )
        rules, _ = bound(stated, self.places, X, training=False)
        # The table names its columns, and the theory says how each is to be read.
        own = on_columns(rules)[1].by_name
        columns = (
            replace(own.get(name, Column(name, "category")), has_missing=bool(cells.hasnans))
            for name, cells in as_pandas(X).items()
        )
        return RuleExplanation.untrained(rules, Schema(tuple(columns)))

    def _with_default(self) -> RuleSet:
        if self.rules.default is None:
            raise no_default("other")
        return self.rules

    def for_training(self, X: Frame, classes: Sequence[Any]) -> RuleSet:
        """The rules with every name, value and class checked against a training table."""
        stated = with_classes(self.rules, self.places, [plain(label) for label in classes])
        return bound(stated, self.places, X, training=True)[0]

    def __repr__(self) -> str:
        # In a text, a rule that nothing uses is refused as a slip, so none is put into one.
        return write_theory(self.rules if self.places else self.rules.needed(), self.complete)
