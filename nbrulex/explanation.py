"""What users hold: a tree with its schema and its exports."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.formats import text
from nbrulex.formats.account import Account, tree_account
from nbrulex.formats.page import page
from nbrulex.formats.sql import tree_sql
from nbrulex.formats.svg import tree_svg
from nbrulex.logic.tree import Tree
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.cells import label_array
from nbrulex.table.frames import Frame, one_row
from nbrulex.table.oracle import Oracle, Output
from nbrulex.table.schema import Schema
from nbrulex.trees.settings import TreeSettings


@dataclass(frozen=True, repr=False)
class TreeExplanation:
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

    @property
    def left_out(self) -> dict[Any, str]:
        """The columns that the model was given but no condition may test, each with the reason."""
        return {c.name: c.left_out for c in self.schema.columns if c.left_out}

    def apply(self, X: Frame) -> Ints:
        """The number of the leaf that each row reaches. Nodes are numbered in preorder."""
        table = self.schema.read(X, self.tree.features)
        return self.tree.apply(table, table.n_rows)

    def predict(self, X: Frame) -> Array:
        """The model's own labels, in their own type."""
        table = self.schema.read(X, self.tree.features)
        return label_array(self.tree.labels)[self.tree.classify(table, table.n_rows)]

    def explain(self, row: Mapping[Any, Any] | Frame) -> Account:
        """The tests that decided one row, with which of their conditions held."""
        return tree_account(
            self.tree, self.schema, self.schema.read(one_row(row), self.tree.features)
        )

    def to_frame(self) -> pd.DataFrame:
        """A rule for each leaf, with the training rows that it covers and its fidelity on them."""
        records = []
        for leaf in self.tree.leaves:
            node, rule = self.tree.nodes[leaf], text.leaf_rule(self.tree, leaf)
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
        """A static picture."""
        return tree_svg(self.tree, self.schema)

    def to_sql(self) -> str:
        """One SQL expression that gives the label."""
        return tree_sql(self.tree)

    def to_html(self, rows: Frame | None = None, *, model: Any = None, y: Any = None) -> str:
        """The explorer as one page that needs no kernel and no network.

        The page holds `rows` if they are given, and nothing per row otherwise.
        """
        if rows is None and (model is not None or y is not None):
            raise ValueError("model and y describe rows, so pass the rows too.")
        answers = None if model is None else Oracle(model, rows, self.output).answers
        return page(
            self.tree, self.schema, n_queries=self.n_queries, rows=rows, answers=answers, truth=y
        )

    def __repr__(self) -> str:
        return text.tree_text(self.tree, self.schema)

    def _repr_svg_(self) -> str:
        return self.to_svg()
