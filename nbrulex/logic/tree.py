"""A finished tree."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np

from nbrulex.logic.condition import Columns
from nbrulex.logic.tests import Test
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.cells import Table

Reason = Literal[
    "pure",
    "size_limit",
    "max_conditions",
    "max_queries",
    "no_test",
    "no_queries",
    "constant",
    "no_split",
    "pruned",
]


@dataclass(frozen=True)
class Node:
    test: Test | None
    children: tuple[int, ...]
    label: int
    """A position in the tree's labels."""
    counts: tuple[int, ...]
    """The training rows that reach the node, by the model's answer."""
    n_queries: int = 0
    """The queries that reach the node and stand behind its test or label."""
    reason: Reason | None = None
    """Why the node is a leaf."""

    @property
    def branches(self) -> tuple[tuple[str, Test], ...]:
        """For each child, the name of its branch and what holds for the rows that take it."""
        return () if self.test is None else self.test.branches


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered in preorder, so those under a node form a range."""

    nodes: tuple[Node, ...]
    labels: tuple[Any, ...]

    @cached_property
    def parents(self) -> dict[int, int]:
        return {child: i for i, node in enumerate(self.nodes) for child in node.children}

    @property
    def tests(self) -> list[Test]:
        return [node.test for node in self.nodes if node.test is not None]

    @property
    def leaves(self) -> list[int]:
        return [i for i, node in enumerate(self.nodes) if node.test is None]

    @property
    def n_conditions(self) -> int:
        return sum(test.size for test in self.tests)

    @property
    def features(self) -> list[Hashable]:
        """Those that the tree tests, in order of first use."""
        return list(dict.fromkeys(c.feature for test in self.tests for c in test.conditions))

    def path(self, i: int) -> list[int]:
        """The nodes from the root to node `i`, both included."""
        path = [i]
        while path[-1] in self.parents:
            path.append(self.parents[path[-1]])
        return path[::-1]

    def branch_to(self, i: int) -> tuple[str, Test]:
        """The branch that leads to node `i` from its parent."""
        parent = self.nodes[self.parents[i]]
        return parent.branches[parent.children.index(i)]

    def end(self, i: int) -> int:
        """One past the last node under node `i`."""
        while self.nodes[i].children:
            i = self.nodes[i].children[-1]
        return i + 1

    def reaching(self, i: int, leaves: Ints) -> Bools:
        """Which rows pass through node `i`, given the leaves that `apply` found for them."""
        return (i <= leaves) & (leaves < self.end(i))

    def apply(self, table: Columns, n_rows: int) -> Ints:
        """The leaf that each row reaches."""
        at = np.zeros(n_rows, dtype=np.min_scalar_type(len(self.nodes)))
        for i, node in enumerate(self.nodes):
            if not node.children:
                continue
            # Arithmetic on whole columns is several times faster than indexing with masks.
            here = at == i
            for child, (_, test) in zip(node.children[:-1], node.branches, strict=False):
                taken = here & test.holds(table)
                at += taken * at.dtype.type(child - i)
                here ^= taken
            at += here * at.dtype.type(node.children[-1] - i)
        return at.astype(np.intp)

    def classify(self, table: Table) -> Ints:
        """Each row's position in `labels`."""
        return np.array([node.label for node in self.nodes])[self.apply(table, table.n_rows)]
