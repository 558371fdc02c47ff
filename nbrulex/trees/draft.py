"""A tree while it is being grown."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from nbrulex.logic.condition import MofN
from nbrulex.logic.tree import Node, Reason, Tree
from nbrulex.search.instances import Instances


@dataclass(eq=False)
class Draft:
    label: int
    n_queries: int = 0
    reason: Reason | None = None
    test: MofN | None = None
    children: list["Draft"] = field(default_factory=list)

    def preorder(self) -> Iterator["Draft"]:
        pending = [self]
        while pending:
            draft = pending.pop()
            yield draft
            pending.extend(reversed(draft.children))


def freeze(root: Draft, rows: Instances, labels: tuple[Any, ...]) -> Tree:
    """The tree as it stands, with each subtree whose leaves all agree made one leaf."""
    answers: dict[Draft, set[int]] = {}
    for draft in reversed(list(root.preorder())):
        answers[draft] = set().union(*(answers[child] for child in draft.children)) or {draft.label}
    hidden = {child for draft in answers if len(answers[draft]) == 1 for child in draft.children}
    number = {draft: i for i, draft in enumerate(d for d in root.preorder() if d not in hidden)}

    nodes = []
    reaching = {root: np.ones(len(rows), dtype=bool)}
    for draft in number:
        here = reaching.pop(draft)
        counts = tuple(np.bincount(rows.y[here], minlength=len(labels)).tolist())
        if len(answers[draft]) == 1:
            reason = "no_test" if draft.children else draft.reason
            nodes.append(Node(None, (), min(answers[draft]), counts, draft.n_queries, reason))
            continue
        children = tuple(number[child] for child in draft.children)
        nodes.append(Node(draft.test, children, draft.label, counts, draft.n_queries))
        for child, (_, test) in zip(draft.children, nodes[-1].branches, strict=True):
            reaching[child] = here & test.holds(rows.X)
    return Tree(tuple(nodes), labels)
