"""A rule set, as users hold it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from nbrulex.explanation.base import Explanation
from nbrulex.explanation.theory import Theory
from nbrulex.export import text
from nbrulex.export.decision_path import DecisionPath, rules_path
from nbrulex.export.python import rules_python
from nbrulex.export.saved import encode, file
from nbrulex.export.sql.expression import rules_sql
from nbrulex.export.svg.rules import rule_set_svg
from nbrulex.export.svg.shapes import Caption
from nbrulex.logic.changes import Coverage, changes, coverage
from nbrulex.logic.layout import rule_text
from nbrulex.logic.rules import RuleSet
from nbrulex.models.model import Output
from nbrulex.networks.settings import RuleSettings
from nbrulex.table.arrays import Array, Bools
from nbrulex.table.cells import Table, plain
from nbrulex.table.frames import Frame, one_row
from nbrulex.table.schema import Schema
from nbrulex.views.rows import Rows
from nbrulex.views.rules import RuleView
from nbrulex.views.state import Keys, View


class _WholeFrame(pd.DataFrame):
    """It prints every row and every character, which pandas would cut short."""

    def __repr__(self) -> str:
        return self.to_string()

    def _repr_html_(self) -> str:
        return self.to_html()


@dataclass(frozen=True, repr=False)
class RuleExplanation(Explanation):
    """N-of-M rules that stand in for a model. They print as a theory that parses back.

    Examples
    --------
    >>> import pandas as pd, nbrulex as rx
    >>> X = pd.DataFrame({"smoker": [True, False] * 20, "stressed": [True] * 20 + [False] * 20})
    >>> y = X["smoker"].map({True: "ill", False: "well"})
    >>> net = rx.KBANN(rx.Theory.parse("ill :- smoker, stressed.")).fit(X, y)
    >>> rx.extract_rules(net, X, y).changes
      head              change       conditions  rows_before  rows_after
    0  ill            loosened                            10          20
    1  ill  conditions dropped  stressed = True           10          20
    """

    rules: RuleSet
    schema: Schema
    classes: tuple[Any, ...]
    counts: tuple[tuple[int, ...], ...]
    """The training rows on which each rule fires, and last those left to the default, by the
    model's answer."""
    n_queries: int = 0
    settings: RuleSettings | None = None
    output: Output | None = None
    original: RuleSet | None = None
    """The theory that the network started from."""
    coverage: tuple[Coverage, ...] = ()
    """Each head's training rows, in that theory and in these rules."""

    @classmethod
    def counted(
        cls,
        rules: RuleSet,
        schema: Schema,
        X: Frame,
        answers: Array,
        original: RuleSet | None = None,
    ) -> Self:
        """With the counts taken on the training rows `X`."""
        table = schema.read(X, dict.fromkeys(rules.features + (original or rules).features))
        codes, seen = pd.factorize(answers, sort=True)
        classes = tuple(dict.fromkeys([*map(plain, seen), *rules.labels]))
        counts = tuple(
            tuple(np.bincount(codes[rows], minlength=len(classes)).tolist())
            for rows in _covered(rules, table)
        )
        covered = coverage(original, rules, table) if original else ()
        return cls(rules, schema, classes, counts, original=original, coverage=covered)

    @classmethod
    def untrained(cls, rules: RuleSet, schema: Schema) -> Self:
        """Rules that a person wrote, and so stand on no training rows."""
        counts = ((0,) * len(rules.labels),) * (len(rules.rules) + 1)
        return cls(rules, schema, rules.labels, counts)

    @property
    def n_rules(self) -> int:
        return self.rules.n_rules

    @property
    def logic(self) -> RuleSet:
        return self.rules

    @property
    def changes(self) -> pd.DataFrame:
        """What training changed in each head, with its training rows before and after.

        It has no rows if there was no theory.
        """
        rows = {own.head: (own.before, own.after) for own in self.coverage}
        found = (
            changes(self.original, self.rules, self.coverage, self.schema) if self.original else ()
        )
        records = [
            (c.head, c.kind, c.text(self.schema), *rows.get(c.head, (None, None))) for c in found
        ]
        return _WholeFrame(
            records, columns=["head", "change", "conditions", "rows_before", "rows_after"]
        )

    def explain(self, row: Mapping[Any, Any] | Frame) -> DecisionPath:
        """The rules that decided one row, with which of their conditions held."""
        table = self.read(one_row(row))
        return rules_path(self.rules, self.schema, table)

    def to_frame(self) -> pd.DataFrame:
        """Each rule but the definitions, with the training rows on which it fires.

        A rule that predicts a class has that class, and its fidelity on those rows.
        """
        predicts = dict(self.rules.deciding)
        numbers = [i for i, rule in enumerate(self.rules.rules) if not rule.definition]
        rules = [self.rules.rules[i] for i in numbers]
        rows = [sum(self.counts[i]) for i in numbers]
        columns = {
            "head": [rule.head for rule in rules],
            "class": np.fromiter(map(predicts.get, numbers), dtype=object),
            "rule": [rule_text(rule.body, self.schema) for rule in rules],
            "conditions": [rule.size for rule in rules],
            "training_rows": rows,
            "training_fidelity": [
                self.counts[i][self.classes.index(predicts[i])] / n
                if n and i in predicts
                else np.nan
                for i, n in zip(numbers, rows, strict=True)
            ],
        }
        return pd.DataFrame(columns, index=pd.Index(numbers, name="number"))

    def to_theory(self) -> Theory:
        return Theory(self.rules, complete=self.schema.complete)

    def to_sql(self, dialect: str | None = None) -> str:
        return rules_sql(self.rules, self.schema, dialect)

    def to_python(self) -> str:
        return rules_python(self.rules, self.schema)

    def _saved(self) -> file.Json:
        return {
            "kind": "rules",
            "rules": encode.rule_set(self.rules),
            "original": self.original and encode.rule_set(self.original),
            "classes": encode.value(self.classes),
            "counts": self.counts,
            "coverage": self.coverage,
        }

    def _drawn(self, caption: Caption) -> str:
        return rule_set_svg(self.rules, self.schema, self.classes, self.counts, caption)

    def _coverage(self, table: Table) -> tuple[list[int], list[int]]:
        now = map(np.count_nonzero, _covered(self.rules, table))
        return list(map(int, now)), list(map(sum, self.counts))

    def view(self, rows: Rows | None, keys: Keys) -> View:
        training = self.classes, self.counts, self.original, self.coverage
        return RuleView(self.rules, self._origin, rows, keys, *training)

    def __repr__(self) -> str:
        notes = [f"% {' '.join(line.split())}" for line in text.left_out_text(self.schema)]
        return "\n".join([str(self.to_theory()), *notes])


def _covered(rules: RuleSet, table: Table) -> list[Bools]:
    """The rows on which each rule fires, and last those that are left to the default."""
    derived = rules.derive(table)
    return [*derived.fires, rules.decide(derived) == len(rules.deciding)]
