"""What the explorer draws for a tree."""

import numpy as np

from nbrulex.formats.drawing import Drawing, Figure, Json, digest
from nbrulex.formats.rows import Rows
from nbrulex.formats.text import plural, quantifier, reason_text, value_text
from nbrulex.logic.condition import MofN
from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.tree import Tree
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.schema import Schema


class TreeDrawing(Drawing):
    """Its parts are the nodes."""

    kind = "tree"

    def __init__(self, tree: Tree, schema: Schema, n_queries: int, rows: Rows | None) -> None:
        super().__init__(digest(tree), tree.labels, schema, n_queries, rows)
        self.tree, self._keys = tree, _path_keys(tree)
        self._rules = {leaf: leaf_rule(tree, leaf) for leaf in tree.leaves}
        for group in [*tree.tests, *(group for rule in self._rules.values() for group in rule)]:
            self._group(group)
        self._labels = np.array([node.label for node in tree.nodes])
        if rows is not None:
            self._table = schema.read(rows.X, tree.features)
            self._ends = tree.apply(self._table, len(rows))
            self._predicted = self._labels[self._ends]

    def _covered(self, part: int) -> Bools:
        return (self._ends >= part) & (self._ends < self.tree.end(part))

    def _size(self) -> Figure:
        conditions = plural(self.tree.n_conditions, "condition")
        return "Tests", str(len(self.tree.tests)), f"with {conditions}"

    def _parts(self) -> Json:
        counts = self._leaf_counts()
        agree = counts[np.arange(len(counts)), self._labels] if self._judged else None
        return {
            "nodes": [self._node(i, counts, agree) for i in range(len(self.tree.nodes))],
            "sections": [{"name": value_text(label)} for label in self.tree.labels],
            "rules": [
                {
                    "node": leaf,
                    "section": self.tree.nodes[leaf].label,
                    "groups": [self._group(group) for group in rule],
                }
                for leaf, rule in self._rules.items()
            ],
            "comparison": [],
        }

    def _leaf_counts(self) -> Ints:
        """Rows by node and class, at the leaves only: any node's are the sum over its range."""
        counts = np.zeros((len(self.tree.nodes), len(self._classes)), np.intp)
        if self.rows is None:
            for leaf in self.tree.leaves:
                counts[leaf, : len(self.tree.labels)] = self.tree.nodes[leaf].counts
        else:
            classes = self._answers if len(self._answers) else self._predicted
            np.add.at(counts, (self._ends, classes), 1)
        return counts

    def _node(self, i: int, counts: Ints, agree: Ints | None) -> Json:
        node, end = self.tree.nodes[i], self.tree.end(i)
        return {
            "key": self._keys[i],
            "name": f"{'Leaf' if node.test is None else 'Test'} {i}" if i else "Whole tree",
            "parent": self.tree.parents.get(i),
            "branch": self.tree.branch_to(i)[0] if i else "",
            "children": list(node.children),
            "end": end,
            "test": None if node.test is None else self._group(node.test),
            "label": node.label,
            "counts": counts[i:end].sum(axis=0).tolist(),
            "agree": None if agree is None else int(agree[i:end].sum()),
            "trainingRows": sum(node.counts),
            "queries": node.n_queries,
            "reason": reason_text(node.reason) if node.reason else "",
        }

    def _group(self, test: MofN) -> Json:
        numbers = [self._number(condition) for condition in test.conditions]
        return {"quantifier": quantifier(test), "conditions": numbers}


def _path_keys(tree: Tree) -> list[str]:
    """Name each node by the branches that lead to it, so that another tree can have it too."""
    keys = ["root"]
    for i in range(1, len(tree.nodes)):
        _, test = tree.branch_to(i)
        path = (keys[tree.parents[i]], test.m, sorted(map(repr, test.conditions)))
        keys.append(digest(path))
    return keys
