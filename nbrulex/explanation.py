"""What users hold: a tree or a rule set, with its schema and its exports."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from nbrulex.formats import text
from nbrulex.formats.account import Account, rules_account, tree_account
from nbrulex.formats.drawing import Drawing
from nbrulex.formats.page import page_of
from nbrulex.formats.rows import Rows
from nbrulex.formats.rule_drawing import RuleDrawing
from nbrulex.formats.rule_svg import rule_set_svg
from nbrulex.formats.sql import rules_sql, tree_sql
from nbrulex.formats.svg import tree_svg
from nbrulex.formats.tree_drawing import TreeDrawing
from nbrulex.logic.changes import changes
from nbrulex.logic.conversion import tree_rules
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.tree import Tree
from nbrulex.networks.settings import RuleSettings
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.cells import label_array, plain
from nbrulex.table.frames import Frame, one_row
from nbrulex.table.oracle import Oracle, Output
from nbrulex.table.schema import Schema
from nbrulex.theory import Theory
from nbrulex.trees.settings import TreeSettings


class Explanation(ABC):
    """What trees and rule sets have in common. Both are immutable, and equal by value."""

    schema: Schema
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

    def _predict(self, logic: Tree | RuleSet, X: Frame) -> Array:
        return label_array(logic.labels)[logic.classify(self.schema.read(X, logic.features))]

    def _repr_svg_(self) -> str:
        return self.to_svg()


@dataclass(frozen=True, repr=False)
class TreeExplanation(Explanation):
    """A tree of m-of-n tests that stands in for a model.

    Examples
    --------
    >>> import pandas as pd, nbrulex as rx
    >>> X = pd.DataFrame({"soil": ["clay", "sand", "loam"] * 20})
    >>> tree = rx.extract_tree(lambda rows: rows["soil"] == "sand", X)
    >>> tree.n_tests, tree.n_conditions
    (1, 1)
    >>> tree.predict(X.head(3)).tolist()
    [False, True, False]
    >>> print(tree.explain({"soil": "sand"}))
    ✓ soil = sand
    → True
    """

    tree: Tree
    schema: Schema
    n_queries: int = 0
    settings: TreeSettings | None = None
    output: Output | None = None
    """How the model's answers were read."""

    @property
    def n_tests(self) -> int:
        return len(self.tree.tests)

    @property
    def n_conditions(self) -> int:
        return self.tree.n_conditions

    def apply(self, X: Frame) -> Ints:
        """The number of the leaf that each row reaches. Nodes are numbered in preorder."""
        table = self.schema.read(X, self.tree.features)
        return self.tree.apply(table, table.n_rows)

    def predict(self, X: Frame) -> Array:
        return self._predict(self.tree, X)

    def explain(self, row: Mapping[Any, Any] | Frame) -> Account:
        """The tests that decided one row, with which of their conditions held."""
        return tree_account(
            self.tree, self.schema, self.schema.read(one_row(row), self.tree.features)
        )

    def to_frame(self) -> pd.DataFrame:
        """A rule for each leaf, with the training rows that it covers and its fidelity on them."""
        records = []
        for leaf in self.tree.leaves:
            node, rule = self.tree.nodes[leaf], leaf_rule(self.tree, leaf)
            rows = sum(node.counts)
            records.append(
                {
                    "leaf": leaf,
                    "class": self.tree.labels[node.label],
                    "rule": text.rule_text(rule, self.schema),
                    "conditions": sum(group.n for group in rule),
                    "training_rows": rows,
                    "training_fidelity": node.counts[node.label] / rows if rows else np.nan,
                    "queries": node.n_queries,
                    "reason": node.reason,
                }
            )
        return pd.DataFrame(records).set_index("leaf")

    def to_svg(self) -> str:
        return tree_svg(self.tree, self.schema)

    def drawing(self, rows: Rows | None) -> Drawing:
        return TreeDrawing(self.tree, self.schema, self.n_queries, rows)

    def to_theory(self) -> Theory:
        return Theory(tree_rules(self.tree, text.value_text))

    def to_sql(self) -> str:
        return tree_sql(self.tree)

    def __repr__(self) -> str:
        return text.tree_text(self.tree, self.schema)


@dataclass(frozen=True, repr=False)
class RuleExplanation(Explanation):
    """N-of-M rules that stand in for a model. They print as a theory that parses back.

    Examples
    --------
    >>> import pandas as pd, nbrulex as rx
    >>> X = pd.DataFrame({"smoker": [True, False] * 20, "stressed": [True] * 20 + [False] * 20})
    >>> y = X["smoker"].map({True: "ill", False: "well"})
    >>> net = rx.KBANN(rx.Theory.parse("ill :- smoker, stressed.")).fit(X, y)
    >>> rx.extract_rules(net, X, y).changes.to_dict("records")
    [{'head': 'ill', 'change': 'conditions dropped', 'conditions': 'stressed = True'}]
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

    @classmethod
    def counted(cls, rules: RuleSet, schema: Schema, X: Frame, answers: Array, **more: Any) -> Self:
        """With the counts taken on the training rows `X`."""
        table = schema.read(X, rules.features)
        codes, seen = pd.factorize(answers, sort=True)
        classes = tuple(dict.fromkeys([*map(plain, seen), *rules.labels]))
        fires = [*rules.derive(table)[1], rules.decide(table) == len(rules.deciding)]
        counts = (np.bincount(codes[rows], minlength=len(classes)) for rows in fires)
        return cls(rules, schema, classes, tuple(tuple(c.tolist()) for c in counts), **more)

    @property
    def n_rules(self) -> int:
        return self.rules.n_rules

    @property
    def n_conditions(self) -> int:
        return self.rules.n_conditions

    @property
    def changes(self) -> pd.DataFrame:
        """What training changed in the theory. It has no rows if there was no theory."""
        found = changes(self.original, self.rules) if self.original else ()
        records = [
            (
                c.head,
                c.kind,
                ", ".join(text.condition_text(one, self.schema) for one in c.conditions),
            )
            for c in found
        ]
        return pd.DataFrame(records, columns=["head", "change", "conditions"])

    def predict(self, X: Frame) -> Array:
        return self._predict(self.rules, X)

    def explain(self, row: Mapping[Any, Any] | Frame) -> Account:
        """The rules that decided one row, with which of their conditions held."""
        table = self.schema.read(one_row(row), self.rules.features)
        return rules_account(self.rules, self.schema, table)

    def to_frame(self) -> pd.DataFrame:
        """Each rule but the definitions, with the training rows on which it fires.

        A rule that predicts a class has that class, and its fidelity on those rows.
        """
        predicts = dict(self.rules.deciding)
        records = []
        for number, (rule, counts) in enumerate(zip(self.rules.rules, self.counts, strict=False)):
            label, rows = predicts.get(number), sum(counts)
            agree = (
                np.nan if label is None or not rows else counts[self.classes.index(label)] / rows
            )
            size = sum(condition.size for condition in rule.conditions)
            if not rule.definition:
                records.append(
                    (
                        number,
                        rule.head,
                        label,
                        text.rule_text(rule.body, self.schema),
                        size,
                        rows,
                        agree,
                    )
                )
        columns = [
            "number",
            "head",
            "class",
            "rule",
            "conditions",
            "training_rows",
            "training_fidelity",
        ]
        frame = pd.DataFrame(records, columns=columns, dtype=object).set_index("number")
        return frame.astype({"conditions": int, "training_rows": int, "training_fidelity": float})

    def to_theory(self) -> Theory:
        return Theory(self.rules)

    def to_sql(self) -> str:
        return rules_sql(self.rules)

    def to_svg(self) -> str:
        return rule_set_svg(self.rules, self.schema, self.classes, self.counts)

    def drawing(self, rows: Rows | None) -> Drawing:
        return RuleDrawing(
            self.rules,
            self.schema,
            self.n_queries,
            rows,
            classes=self.classes,
            counts=self.counts,
            original=self.original,
        )

    def __repr__(self) -> str:
        notes = [f"% {' '.join(line.split())}" for line in text.left_out_text(self.schema)]
        return "\n".join([str(self.to_theory()), *notes])
