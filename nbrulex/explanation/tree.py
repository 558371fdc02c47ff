"""A tree, as users hold it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.explanation.base import Explanation
from nbrulex.explanation.theory import Theory
from nbrulex.export import text
from nbrulex.export.decision_path import DecisionPath, tree_path
from nbrulex.export.python import tree_python
from nbrulex.export.saved import encode, file
from nbrulex.export.sql.expression import tree_sql
from nbrulex.export.svg.shapes import Caption
from nbrulex.export.svg.tree import tree_svg
from nbrulex.logic.decoding import without_negation
from nbrulex.logic.layout import rule_text
from nbrulex.logic.simplify import leaf_rule, tree_rules
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.models.model import Output
from nbrulex.table.arrays import Ints
from nbrulex.table.cells import Table
from nbrulex.table.frames import Frame, one_row
from nbrulex.table.schema import Schema
from nbrulex.trees.settings import TreeSettings
from nbrulex.views.rows import Rows
from nbrulex.views.state import Keys, View
from nbrulex.views.tree import TreeView


@dataclass(frozen=True, repr=False)
class TreeExplanation(Explanation):
    """A tree of m-of-n tests and points tables that stands in for a model.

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
    def logic(self) -> Tree:
        return self.tree

    @property
    def conditions(self) -> pd.DataFrame:
        """A row for each condition that counts, with the points that a row gains by meeting it."""
        records = [
            (i, *record)
            for i, node in enumerate(self.tree.nodes)
            if node.test
            for record in _counted(node.test, self.schema)
        ]
        frame = pd.DataFrame(
            records, columns=["node", "column", "op", "value", "points"], dtype=object
        )
        return frame.astype({"node": int, "points": int})

    def apply(self, X: Frame) -> Ints:
        """The number of the leaf that each row reaches. Nodes are numbered in preorder."""
        table = self.read(X)
        return self.tree.apply(table, table.n_rows)

    def explain(self, row: Mapping[Any, Any] | Frame) -> DecisionPath:
        """The tests that decided one row, with which of their conditions held."""
        return tree_path(self.tree, self.schema, self.read(one_row(row)))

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
                    "rule": rule_text(rule, self.schema),
                    "conditions": sum(test.n for test in rule),
                    "training_rows": rows,
                    "training_fidelity": node.counts[node.label] / rows if rows else np.nan,
                    "queries": node.n_queries,
                    "reason": node.reason,
                }
            )
        return pd.DataFrame(records).set_index("leaf")

    def _drawn(self, caption: Caption) -> str:
        return tree_svg(self.tree, self.schema, caption)

    def _coverage(self, table: Table) -> tuple[list[int], list[int]]:
        leaves, nodes = self.tree.leaves, self.tree.nodes
        now = np.bincount(self.tree.apply(table, table.n_rows), minlength=len(nodes))
        return now[leaves].tolist(), [sum(nodes[leaf].counts) for leaf in leaves]

    def view(self, rows: Rows | None, keys: Keys) -> View:
        return TreeView(self.tree, self._origin, rows, keys)

    def to_theory(self) -> Theory:
        return Theory(tree_rules(self.tree), complete=self.schema.complete)

    def to_sql(self, dialect: str | None = None) -> str:
        return tree_sql(self.tree, self.schema, dialect)

    def to_python(self) -> str:
        return tree_python(self.tree, self.schema)

    def _saved(self) -> file.Json:
        return {"kind": "tree", "tree": encode.tree(self.tree)}

    def __repr__(self) -> str:
        return text.tree_text(self.tree, self.schema)


def _counted(test: Test, schema: Schema) -> list[tuple[Any, str, Any, int]]:
    conditions = [without_negation(condition, schema) for condition in test.conditions]
    if not test.is_yes_or_no:
        return [(conditions[0].feature, "switch", tuple(c.value for c in conditions), 1)]
    return [
        (c.feature, "not " * c.negated + c.op, c.value, points)
        for c, points in zip(conditions, test.in_integers()[1], strict=True)
    ]
