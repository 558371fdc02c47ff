"""A tree, as users hold it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.explanation.base import Explanation
from nbrulex.formats import text
from nbrulex.formats.account import Account, tree_account
from nbrulex.formats.drawing import Drawing
from nbrulex.formats.python import tree_python
from nbrulex.formats.rows import Rows
from nbrulex.formats.saved import encode, file
from nbrulex.formats.sql import tree_sql
from nbrulex.formats.svg import tree_svg
from nbrulex.formats.tree_drawing import TreeDrawing
from nbrulex.logic.conversion import tree_rules
from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.tree import Tree
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.frames import Frame, one_row
from nbrulex.table.oracle import Output
from nbrulex.table.schema import Schema
from nbrulex.theory import Theory
from nbrulex.trees.settings import TreeSettings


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
        return tree_sql(self.tree, self.schema)

    def to_python(self) -> str:
        return tree_python(self.tree, self.schema)

    def _saved(self) -> file.Json:
        return {"kind": "tree", "tree": encode.tree(self.tree)}

    def __repr__(self) -> str:
        return text.tree_text(self.tree, self.schema)
