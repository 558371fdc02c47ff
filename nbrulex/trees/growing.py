"""A tree while it is being grown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Node, Reason, Tree
from nbrulex.sampling.instances import Instances


@dataclass(eq=False)
class GrowingNode:
    label: int
    n_queries: int = 0
    reason: Reason | None = None
    test: Test | None = None
    children: list["GrowingNode"] = field(default_factory=list)

    def preorder(self) -> Iterator["GrowingNode"]:
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))


def freeze(root: GrowingNode, rows: Instances, labels: tuple[Any, ...]) -> Tree:
    """The tree as it stands, with each subtree whose leaves all agree made one leaf."""
    answers: dict[GrowingNode, set[int]] = {}
    for node in reversed(list(root.preorder())):
        answers[node] = set().union(*(answers[child] for child in node.children)) or {node.label}
    hidden = {child for node in answers if len(answers[node]) == 1 for child in node.children}
    number = {node: i for i, node in enumerate(d for d in root.preorder() if d not in hidden)}

    nodes = []
    reaching = {root: np.ones(len(rows), dtype=bool)}
    for node in number:
        here = reaching.pop(node)
        counts = tuple(np.bincount(rows.y[here], minlength=len(labels)).tolist())
        if len(answers[node]) == 1:
            reason = "no_test" if node.children else node.reason
            nodes.append(Node(None, (), min(answers[node]), counts, node.n_queries, reason))
            continue
        children = tuple(number[child] for child in node.children)
        nodes.append(Node(node.test, children, node.label, counts, node.n_queries))
        for child, (_, test) in zip(node.children, nodes[-1].branches, strict=True):
            reaching[child] = here & test.holds(rows.X)
    return Tree(tuple(nodes), labels)
