"""TREPAN's queue of leaves. It draws their queries in batches, and keeps them within memory."""

from collections.abc import Generator, Hashable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nbrulex.logic.tests import MofN
from nbrulex.logic.tree import Reason
from nbrulex.sampling.instances import Instances, QueryBudget, random_stream
from nbrulex.sampling.marginals import Marginals
from nbrulex.sampling.purity import is_pure, purity_batches
from nbrulex.table.arrays import Floats
from nbrulex.table.features import Domain
from nbrulex.trees.growing import GrowingNode
from nbrulex.trees.limits import max_instances
from nbrulex.trees.settings import TreeSettings

FRESH = 200
"""The first batch of queries that a node's purity is tested on."""
AHEAD = 1.5
"""A node that is short of S_min is filled to this multiple, since its children inherit queries
and a call to the model costs more than its rows do."""


@dataclass
class QueuedNode:
    """A leaf that may yet be expanded."""

    node: GrowingNode
    path: tuple[int, ...]
    constraints: tuple[MofN, ...]
    reach: float
    rows: Instances
    queries: Instances
    purity_tested: bool = False
    error: float = 1.0
    """One minus the node's fidelity."""

    def __len__(self) -> int:
        return len(self.rows) + len(self.queries)

    def instances(self, s_min: int) -> Instances:
        """Those to choose a test from."""
        enough = max(s_min - len(self.rows), 0) if self.error else len(self.queries)
        return self.rows + self.queries[:enough]

    def features_in_disjunctions(self) -> set[Hashable]:
        return {c.feature for test in self.constraints if test.m < test.n for c in test.conditions}

    def new_child(self, outcome: MofN, instances: Instances, s_min: int) -> "QueuedNode":
        child = QueuedNode(
            GrowingNode(self.node.label),
            (*self.path, len(self.node.children)),
            (*self.constraints, outcome),
            self.reach * float(outcome.holds(instances.X).mean()),
            self.rows[outcome.holds(self.rows.X)],
            self.queries[outcome.holds(self.queries.X)],
        )
        child.relabel(s_min)
        self.node.children.append(child.node)
        return child

    def relabel(self, s_min: int) -> None:
        y = np.concatenate([self.rows.y, self.queries.y[: max(s_min - len(self.rows), 0)]])
        self.node.n_queries = len(self.queries)
        if len(y):
            self.node.label = int(np.bincount(y).argmax())
            self.error = float(np.mean(y != self.node.label))


class NodeQueue:
    """Best first, by reach × (1 - fidelity)."""

    def __init__(self, budget: QueryBudget, domains: Sequence[Domain], settings: TreeSettings):
        self._budget, self._settings, self._epsilon = budget, settings, settings.effective_epsilon
        self._marginals, self._room = Marginals(budget.rows.X, domains), max_instances(len(domains))
        self._purity_sizes = purity_batches(FRESH, self._epsilon, settings.delta)
        self._leaves: list[QueuedNode] = []

    def put(self, leaf: QueuedNode) -> None:
        self._leaves.append(leaf)

    def pop(self, tests_left: int) -> Generator[None, None, QueuedNode | None]:
        """The best leaf that is not pure, with S_min instances. It pauses after each model call."""
        each = int(AHEAD * self._settings.s_min) + sum(self._purity_sizes)
        while self._leaves:
            self._leaves.sort(key=lambda leaf: (-leaf.reach * leaf.error, leaf.path))
            _evict(self._leaves[1:], 2 * self._room)
            if self._is_ready(self._leaves[0]):
                return self._leaves.pop(0)
            # One call to the model serves all the leaves that are likely to come up.
            waiting = [leaf for leaf in self._leaves[:tests_left] if not self._is_ready(leaf)]
            self._query(waiting[: max(self._room // each, 1)], fill=True)
            self._leaves = [leaf for leaf in self._leaves if leaf.node.reason is None]
            yield
        return None

    def close(self, reason: Reason) -> Iterator[None]:
        """The leaves that are left get `reason`, unless they prove pure."""
        untested = [leaf for leaf in self._leaves if not leaf.purity_tested]
        at_once = max(self._room // sum(self._purity_sizes), 1)
        for first in range(0, len(untested), at_once):
            self._query(untested[first : first + at_once], fill=False)
            _evict(untested[first : first + at_once], 0)
            yield
        for leaf in self._leaves:
            leaf.node.reason = leaf.node.reason or reason

    def _is_ready(self, leaf: QueuedNode) -> bool:
        plainly_mixed = bool(leaf.path) and leaf.error > 2 * self._epsilon + 0.02
        return len(leaf) >= self._settings.s_min and (leaf.purity_tested or plainly_mixed)

    def _query(self, leaves: list[QueuedNode], fill: bool) -> None:
        """Tests each leaf's purity on queries of its own and, if `fill`, brings it up to S_min."""
        allowed = self._budget.remaining
        drawn: list[list[Floats]] = [[] for _ in leaves]
        for leaf, batches in zip(leaves, drawn, strict=True):
            for number, size in enumerate(self._batch_sizes(leaf, fill, allowed)):
                rng = random_stream(self._settings.random_state, number, *leaf.path)
                batches.append(self._marginals.draw(int(min(size, allowed)), leaf.constraints, rng))
                allowed -= batches[-1].shape[1]
        answered = iter(self._budget.ask([batch for batches in drawn for batch in batches]))
        for leaf, batches in zip(leaves, drawn, strict=True):
            before = len(leaf)
            self._receive(leaf, *(next(answered) for _ in batches))
            if fill and leaf.node.reason is None and before == len(leaf) < self._settings.s_min:
                leaf.node.reason = "no_queries" if self._budget.remaining else "max_queries"

    def _batch_sizes(self, leaf: QueuedNode, fill: bool, allowed: float) -> list[int]:
        """The queries that fill the leaf, and then those that test its purity."""
        s_min, fresh = self._settings.s_min, [] if leaf.purity_tested else self._purity_sizes
        if fill and len(leaf) < s_min and (leaf.purity_tested or leaf.error > self._epsilon / 2):
            ahead = int(AHEAD * s_min) - len(leaf)
            return [ahead if 4 * (ahead + sum(fresh)) <= allowed else s_min - len(leaf), *fresh]
        return [0, *fresh]

    def _receive(self, leaf: QueuedNode, filling: Instances, *fresh: Instances) -> None:
        # Only the first fresh batch is handed down, so that later draws do not depend on ε or δ.
        leaf.queries = Instances.joined([leaf.queries, filling, *fresh[:1]])
        leaf.relabel(self._settings.s_min)
        leaf.node.n_queries += sum(map(len, fresh[1:]))
        if fresh:
            leaf.purity_tested, leaf.node.reason = True, self._purity(leaf, Instances.joined(fresh))

    def _purity(self, leaf: QueuedNode, fresh: Instances) -> Reason | None:
        label, delta = leaf.node.label, self._settings.delta
        if not is_pure(int(np.sum(fresh.y == label)), len(fresh), self._epsilon, delta):
            return None
        if not leaf.path and all((i.y == label).all() for i in (leaf.rows, leaf.queries, fresh)):
            return "constant"
        return "pure" if np.sum(leaf.rows.y != label) <= self._epsilon * len(leaf.rows) else None


def _evict(leaves: list[QueuedNode], most: int) -> None:
    """Past `most` queries, the leaves that are last in line give theirs up, to draw them again."""
    for leaf in leaves:
        most -= len(leaf.queries)
        if most < 0:
            leaf.queries = leaf.queries[np.arange(0)]
