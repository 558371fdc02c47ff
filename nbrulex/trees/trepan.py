"""TREPAN as published: Table 1 of Craven and Shavlik (1995)."""

from collections.abc import Iterator, Sequence

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.sampling.instances import QueryBudget
from nbrulex.splits.candidates import Candidates
from nbrulex.splits.hill_climb import best_test
from nbrulex.splits.packed import PackedInstances
from nbrulex.table.features import Domain
from nbrulex.trees.growing import GrowingNode, freeze
from nbrulex.trees.queue import NodeQueue, QueuedNode
from nbrulex.trees.settings import TreeSettings

CUTS = 16
MOST_COUNTS = 32_000
"""Cuts times features times classes. Past this, each feature gets fewer cuts, down to 3."""


def trepan(
    budget: QueryBudget, domains: Sequence[Domain], settings: TreeSettings
) -> Iterator[Tree | None]:
    """Yields between expansions, and last of all the tree."""
    cuts = int(np.clip(MOST_COUNTS // (len(domains) * len(budget.labels)), 3, CUTS))
    tests_left, conditions_left = settings.size_limit, settings.most_conditions(len(budget.labels))

    # The oracle has labelled the examples. The root starts as a leaf with no constraints.
    root, queue = GrowingNode(0), NodeQueue(budget, domains, settings)
    queue.put(QueuedNode(root, (), (), 1.0, budget.rows, budget.rows[:0]))
    while tests_left and conditions_left and (head := (yield from queue.pop(tests_left))):
        # Score the candidate splits on examples and queries, and grow the best into m-of-n.
        instances = head.instances(settings.s_min)
        packed = PackedInstances(Candidates(instances, domains, cuts), instances)
        most = min(conditions_left, settings.most_in_a_test)
        split = best_test(packed, most, alone=head.features_in_disjunctions())
        if split is None:
            head.node.reason = "no_test"
            continue
        head.node.test = split
        tests_left, conditions_left = tests_left - 1, conditions_left - split.n
        # Each outcome gets a child with one more constraint. The queue drops those that are pure.
        for outcome in (split, split.negation()):
            queue.put(head.new_child(outcome, instances, settings.s_min))
        yield None
    yield from queue.close("max_conditions" if tests_left else "size_limit")
    yield freeze(root, budget.rows, budget.labels)
