"""What the explorer shows of a tree."""

import numpy as np

from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.tree import Tree
from nbrulex.logic.wording import REASONS, node_name, plural, why_it_stopped
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.cells import value_text
from nbrulex.views import wire
from nbrulex.views.rows import Rows
from nbrulex.views.state import Keys, Origin, View


class TreeView(View):
    """Its parts are the nodes."""

    def __init__(self, tree: Tree, origin: Origin, rows: Rows | None, keys: Keys) -> None:
        super().__init__(tree, tree.labels, origin, rows, keys)
        self.tree, self._keys = tree, ["root"]
        for i in range(1, len(tree.nodes)):  # Another tree may have a node with the same path.
            self._keys.append(keys[self._keys[tree.parents[i]], tree.branch_to(i)[1]])
        self._node_tests = {i: self._body([n.test])[0] for i, n in enumerate(tree.nodes) if n.test}
        self._rules = {leaf: self._body(leaf_rule(tree, leaf)) for leaf in tree.leaves}
        self._labels = np.array([node.label for node in tree.nodes])
        if rows is not None:
            self._table = self.schema.read(rows.X, tree.features)
            self._deciders = tree.apply(self._table, len(rows))
            self._predicted = self._labels[self._deciders]

    def _covered(self, part: int) -> Bools:
        return self.tree.reaching(part, self._deciders)

    def _size(self) -> wire.Figure:
        return {
            "name": "Tests",
            "value": str(len(self.tree.tests)),
            "note": f"with {plural(self.tree.n_conditions, 'condition')}",
            "meaning": "The questions that the tree asks. A condition is one cut or one category.",
        }

    def _structure(self) -> wire.Structure:
        counts = self._leaf_counts()
        agree = counts[np.arange(len(counts)), self._labels] if self._has_answers else None
        return {
            "kind": "tree",
            "nodes": [self._node(i, counts, agree) for i in range(len(self.tree.nodes))],
            "sections": [{"name": value_text(label)} for label in self.tree.labels],
            "rules": [
                {"node": leaf, "section": self.tree.nodes[leaf].label, "body": body}
                for leaf, body in self._rules.items()
            ],
            "comparison": [],
            "stopped": why_it_stopped(self.tree),
        }

    def _leaf_counts(self) -> Ints:
        """Rows by node and class, at the leaves only: any node's are the sum over its range."""
        counts = np.zeros((len(self.tree.nodes), len(self._classes)), np.intp)
        if self.rows is None:
            for leaf in self.tree.leaves:
                counts[leaf, : len(self.tree.labels)] = self.tree.nodes[leaf].counts
        else:
            classes = self._answers if len(self._answers) else self._predicted
            np.add.at(counts, (self._deciders, classes), 1)
        return counts

    def _node(self, i: int, counts: Ints, agree: Ints | None) -> wire.TreeNode:
        node, end = self.tree.nodes[i], self.tree.end(i)
        return {
            "key": self._keys[i],
            "name": node_name(self.tree, i),
            "parent": self.tree.parents.get(i),
            "branch": self.tree.branch_to(i)[0] if i else "",
            "children": list(node.children),
            "end": end,
            "test": self._node_tests.get(i),
            "label": node.label,
            "counts": counts[i:end].sum(axis=0).tolist(),
            "agree": None if agree is None else int(agree[i:end].sum()),
            "trainingRows": sum(node.counts),
            "queries": node.n_queries,
            "reason": REASONS[node.reason] if node.reason else "",
        }
