"""TREPAN as published: Table 1 of Craven and Shavlik (1995)."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from nbrulex.logic.condition import MofN
from nbrulex.logic.tree import Reason, Tree
from nbrulex.search.board import Board
from nbrulex.search.candidates import Candidates
from nbrulex.search.hill_climb import best_test
from nbrulex.search.instances import Instances, Questioner, stream
from nbrulex.search.marginals import Marginals
from nbrulex.search.purity import draws_needed, is_pure
from nbrulex.table.features import Domain
from nbrulex.trees.draft import Draft, freeze
from nbrulex.trees.settings import TreeSettings

CUTS = 16
FRESH = 200
"""Every node gets at least this many queries of its own, to test its purity on."""


@dataclass
class _Open:
    """A leaf that may yet be expanded."""

    draft: Draft
    turns: tuple[int, ...]
    constraints: tuple[MofN, ...]
    reach: float
    rows: Instances
    queries: Instances

    @property
    def priority(self) -> float:
        y = np.concatenate([self.rows.y, self.queries.y])
        return self.reach * float(np.mean(y != self.draft.label))


def trepan(
    questioner: Questioner, domains: Sequence[Domain], settings: TreeSettings
) -> Iterator[Tree | None]:
    """Yields between expansions, and last of all the tree."""
    marginals = Marginals(questioner.rows.X, domains)
    root = Draft(0)
    born = [_Open(root, (), (), 1.0, questioner.rows, questioner.rows[:0])]
    queue: list[tuple[float, tuple[int, ...], _Open]] = []
    n_tests, conditions_left = 0, settings.effective_max_conditions

    while True:
        _examine(born, questioner, marginals, settings)
        for node in born:
            if node.draft.reason is None:
                heapq.heappush(queue, (-node.priority, node.turns, node))
        if not queue or n_tests == settings.size_limit or conditions_left == 0:
            break
        yield None
        node = heapq.heappop(queue)[-1]
        born = _expand(node, domains, settings.s_min, conditions_left)
        if node.draft.test:
            n_tests += 1
            conditions_left -= node.draft.test.n

    for *_, node in queue:
        node.draft.reason = "size_limit" if n_tests == settings.size_limit else "max_conditions"
    yield freeze(root, questioner.rows, questioner.labels)


def _expand(node: _Open, domains: Sequence[Domain], s_min: int, most: float) -> list[_Open]:
    instances = node.rows + node.queries[: max(s_min - len(node.rows), 0)]
    if instances.y.min() == instances.y.max():  # What made it impure is among the other queries.
        instances = node.rows + node.queries
    disjunctive = [test for test in node.constraints if test.m < test.n]
    used = {
        c.feature for test in disjunctive for c in test.conditions if isinstance(c.feature, int)
    }
    test = best_test(Board(Candidates(instances, domains, CUTS), instances), most, alone=used)
    if test is None:
        node.draft.reason = "no_test"
        return []
    node.draft.test = test
    children = []
    for turn, branch in enumerate((test, test.negation())):
        child = _Open(
            Draft(node.draft.label),
            (*node.turns, turn),
            (*node.constraints, branch),
            node.reach * float(branch.holds(instances.X).mean()),
            node.rows[branch.holds(node.rows.X)],
            node.queries[branch.holds(node.queries.X)],
        )
        node.draft.children.append(child.draft)
        children.append(child)
    return children


def _examine(
    nodes: list[_Open], questioner: Questioner, marginals: Marginals, settings: TreeSettings
) -> None:
    """Tops each node up to S_min instances, labels it, and decides whether it stays a leaf."""
    epsilon, delta = settings.effective_epsilon, settings.delta
    capped = [False] * len(nodes)

    def draw(wanted: list[int], batch: int) -> list[Instances]:
        batches, allowed = [], questioner.remaining
        for i, (node, n) in enumerate(zip(nodes, wanted, strict=True)):
            capped[i] |= n > allowed
            rng = stream(settings.random_state, batch, *node.turns)
            batches.append(marginals.draw(int(min(n, allowed)), node.constraints, rng))
            allowed -= batches[-1].shape[1]
        return questioner.ask(batches) if nodes else []

    shortfalls = [settings.s_min - len(node.rows) - len(node.queries) for node in nodes]
    first = draw([max(shortfall, FRESH) for shortfall in shortfalls], batch=0)
    # The batches do not depend on ε or δ, so that changing these reuses the answers. Their number
    # is fixed before any is looked at, so that δ need not be shared among looks.
    fresh, batch = first, 1
    while FRESH * 2 ** (batch - 1) < 3 * draws_needed(epsilon, delta):
        more = draw([FRESH * 2 ** (batch - 1)] * len(nodes), batch)
        fresh, batch = [a + b for a, b in zip(fresh, more, strict=True)], batch + 1

    for node, own, drawn, short in zip(nodes, first, fresh, capped, strict=True):
        node.queries += own
        node.draft.n_queries = len(node.queries) + len(drawn) - len(own)
        y = np.concatenate([node.rows.y, node.queries.y[: max(settings.s_min - len(node.rows), 0)]])
        if len(y):
            node.draft.label = int(np.bincount(y).argmax())
        node.draft.reason = _why_a_leaf(node, drawn, short, settings)


def _why_a_leaf(
    node: _Open, fresh: Instances, capped: bool, settings: TreeSettings
) -> Reason | None:
    epsilon, label = settings.effective_epsilon, node.draft.label
    if is_pure(fresh.y, label, epsilon, settings.delta):
        if not node.turns and (fresh.y == label).all() and (node.rows.y == label).all():
            return "constant"
        if np.sum(node.rows.y != label) <= epsilon * len(node.rows):
            return "pure"
    if len(node.rows) + len(node.queries) < settings.s_min:
        return "max_queries" if capped else "no_queries"
    return None
