"""What the explorer draws for a tree. Its other half is js/src/wire.ts."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.evaluation import Share, score
from nbrulex.formats.rows import Rows
from nbrulex.formats.text import (
    condition_text,
    name_text,
    plural,
    quantifier,
    reason_text,
    value_text,
)
from nbrulex.logic.condition import Condition, MofN
from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.tree import Tree
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.schema import Schema

Json = dict[str, Any]


class Drawing:
    """A tree with its rows sent down it. `state` holds nothing per row; `buffers` does."""

    def __init__(self, tree: Tree, schema: Schema, n_queries: int, rows: Rows | None) -> None:
        self.tree, self.schema, self.rows, self._n_queries = tree, schema, rows, n_queries
        self.version = _digest(tree)
        self._keys = _path_keys(tree)
        self._rules = {leaf: leaf_rule(tree, leaf) for leaf in tree.leaves}
        groups = [*tree.tests, *(group for rule in self._rules.values() for group in rule)]
        conditions = dict.fromkeys(c for group in groups for c in group.conditions)
        self._numbers = {condition: number for number, condition in enumerate(conditions)}
        self._places = {name: place for place, name in enumerate(schema.by_name)}
        self._classes = {label: code for code, label in enumerate(tree.labels)}
        self._labels = np.array([node.label for node in tree.nodes])
        if rows is not None:
            self._table = schema.read(rows.X, tree.features)
            self._leaves = tree.apply(self._table, len(rows))
            self._answers, self._truth = self._coded(rows.answers), self._coded(rows.truth)

    def state(self, exports: Sequence[str]) -> Json:
        """The front end's `Drawing`."""
        rows, counts = self.rows, self._leaf_counts()
        # Without the model, rows are counted by the tree's own answer, which shows no fidelity.
        judged = rows is None or rows.answers is not None
        agree = counts[np.arange(len(counts)), self._labels] if judged else None
        source = "training rows" if rows is None else rows.source
        return {
            "version": self.version,
            "classes": [value_text(label) for label in self._classes],
            "conditions": [
                {"text": condition_text(c, self.schema), "feature": name_text(c.feature)}
                for c in self._numbers
            ],
            "nodes": [self._node(i, counts, agree) for i in range(len(self.tree.nodes))],
            "rules": [
                {"node": leaf, "groups": [self._group(group) for group in rule]}
                for leaf, rule in self._rules.items()
            ],
            "figures": [
                {"name": name, "value": value, "note": note}
                for name, value, note in self._figures(counts, agree, source)
            ],
            "source": source,
            "table": None if rows is None else {"columns": rows.columns, "axes": rows.axes},
            "exports": list(exports),
        }

    def buffers(self) -> list[bytes]:
        """Each row's leaf, answer and true class, and a bitmap of the rows for each condition."""
        codes = (self._leaves, self._answers, self._truth)
        bitmaps = (np.packbits(c.holds(self._table), bitorder="little") for c in self._numbers)
        return [*(c.astype("<i4").tobytes() for c in codes), b"".join(b.tobytes() for b in bitmaps)]

    def positions(self, key: str | None) -> Ints:
        """The rows that reach the node with this key; none if the tree has no such node."""
        if key not in self._keys:
            return np.empty(0, np.intp)
        node = self._keys.index(key)
        return np.flatnonzero((self._leaves >= node) & (self._leaves < self.tree.end(node)))

    def _coded(self, labels: Array | None) -> Ints:
        """Class numbers. A label that the tree never saw gets the next one."""
        if labels is None:
            return np.empty(0, np.intp)
        codes, distinct = pd.factorize(labels)
        known = [self._classes.setdefault(label, len(self._classes)) for label in distinct]
        return np.array(known)[codes]

    def _leaf_counts(self) -> Ints:
        """Rows by node and class, at the leaves only: any node's are the sum over its range."""
        counts = np.zeros((len(self.tree.nodes), len(self._classes)), np.intp)
        if self.rows is None:
            for leaf in self.tree.leaves:
                counts[leaf, : len(self.tree.labels)] = self.tree.nodes[leaf].counts
        else:
            classes = self._answers if len(self._answers) else self._labels[self._leaves]
            np.add.at(counts, (self._leaves, classes), 1)
        return counts

    def _node(self, i: int, counts: Ints, agree: Ints | None) -> Json:
        node, end = self.tree.nodes[i], self.tree.end(i)
        return {
            "key": self._keys[i],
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
        # In the table's order, so that a long test's conditions on one column stand together.
        ordered = sorted(test.conditions, key=lambda c: (self._places[c.feature], _cut(c)))
        return {
            "quantifier": quantifier(test),
            "conditions": [self._numbers[c] for c in ordered],
        }

    def _figures(self, counts: Ints, agree: Ints | None, source: str) -> list[tuple[str, str, str]]:
        figures = []
        total = int(counts.sum())
        if agree is not None:
            fidelity = Share(int(agree.sum()), total)
            low, high = fidelity.interval
            commonest = counts.sum(axis=0).max() / total
            note = f"{100 * low:.1f} to {100 * high:.1f}; commonest answer {commonest:.0%}"
            figures.append((f"Fidelity on {source}", f"{fidelity.value:.1%}", note))
        if self.rows is not None and self.rows.truth is not None:
            predicted = np.array(self.tree.labels, object)[self._labels[self._leaves]]
            answers = self.rows.answers
            scores = score(predicted, predicted if answers is None else answers, self.rows.truth)
            note = "" if answers is None else f"model {scores.model_accuracy:.1%}"
            figures.append(("Accuracy", f"{scores.accuracy:.1%}", note))
        figures.append(
            ("Tests", str(len(self.tree.tests)), plural(self.tree.n_conditions, "condition"))
        )
        figures.append(("Queries", f"{self._n_queries:,}", ""))
        return figures


def _cut(condition: Condition) -> float:
    return condition.value if isinstance(condition.value, int | float) else 0


def _path_keys(tree: Tree) -> list[str]:
    """Name each node by the branches that lead to it, so that another tree can have it too."""
    keys = ["root"]
    for i in range(1, len(tree.nodes)):
        _, test = tree.branch_to(i)
        path = (keys[tree.parents[i]], test.m, sorted(map(repr, test.conditions)))
        keys.append(_digest(path))
    return keys


def _digest(value: object) -> str:
    return hashlib.blake2b(repr(value).encode(), digest_size=8).hexdigest()
