"""TREPAN as published: Table 1 of Craven and Shavlik (1995)."""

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
from nbrulex.search.purity import is_pure, purity_batches
from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.features import Domain
from nbrulex.trees.draft import Draft, freeze
from nbrulex.trees.limits import check_fits, room
from nbrulex.trees.settings import TreeSettings

CUTS = 16
MOST_COUNTS = 32_000
"""Cuts times features times classes. Past this, each feature gets fewer cuts, down to 3."""
FRESH = 200
"""The first batch of queries that a node's purity is tested on."""
AHEAD = 1.5
"""A node that is short of S_min is filled to this multiple, since its children inherit queries
and a call to the model costs more than its rows do."""


@dataclass
class _Open:
    """A leaf that may yet be expanded."""

    draft: Draft
    turns: tuple[int, ...]
    constraints: tuple[MofN, ...]
    reach: float
    rows: Instances
    queries: Instances
    tested: bool = False
    error: float = 1.0
    """One minus the node's fidelity."""

    def __len__(self) -> int:
        return len(self.rows) + len(self.queries)

    def relabel(self, s_min: int) -> None:
        y: Ints = np.concatenate([self.rows.y, self.queries.y[: max(s_min - len(self.rows), 0)]])
        self.draft.n_queries = len(self.queries)
        if len(y):
            self.draft.label = int(np.bincount(y).argmax())
            self.error = float(np.mean(y != self.draft.label))


def trepan(
    questioner: Questioner, domains: Sequence[Domain], settings: TreeSettings
) -> Iterator[Tree | None]:
    """Yields between expansions, and last of all the tree."""
    check_fits(len(domains), len(questioner.labels), settings)
    cuts = int(np.clip(MOST_COUNTS // (len(domains) * len(questioner.labels)), 3, CUTS))
    most = room(len(domains))
    purity = sum(purity_batches(FRESH, settings.effective_epsilon, settings.delta))
    marginals = Marginals(questioner.rows.X, domains)
    root = Draft(0)
    queue = [_Open(root, (), (), 1.0, questioner.rows, questioner.rows[:0])]
    tests_left, conditions_left = settings.size_limit, settings.effective_max_conditions

    def is_ready(node: _Open) -> bool:
        plainly_mixed = bool(node.turns) and node.error > 2 * settings.effective_epsilon + 0.02
        return len(node) >= settings.s_min and (node.tested or plainly_mixed)

    while queue and tests_left and conditions_left:
        queue.sort(key=lambda node: (-node.reach * node.error, node.turns))
        _forget(queue[1:], 2 * most)
        if is_ready(queue[0]):
            node = queue.pop(0)
            queue += _expand(node, domains, cuts, settings.s_min, conditions_left)
            tests_left -= node.draft.test is not None
            conditions_left -= node.draft.test.n if node.draft.test else 0
        else:
            # One call to the model serves all the nodes that are likely to come up.
            waiting = [node for node in queue[:tests_left] if not is_ready(node)]
            at_once = max(most // (int(AHEAD * settings.s_min) + purity), 1)
            _query(waiting[:at_once], questioner, marginals, settings, fill=True)
            queue = [node for node in queue if node.draft.reason is None]
        yield None

    untested, at_once = [node for node in queue if not node.tested], max(most // purity, 1)
    for first in range(0, len(untested), at_once):
        _query(untested[first : first + at_once], questioner, marginals, settings, fill=False)
        _forget(untested[first : first + at_once], 0)
        yield None
    for node in queue:
        node.draft.reason = node.draft.reason or ("max_conditions" if tests_left else "size_limit")
    yield freeze(root, questioner.rows, questioner.labels)


def _forget(queue: list[_Open], most: int) -> None:
    """Past `most` queries, the nodes that are last in line give theirs up, to draw them again."""
    for node in queue:
        most -= len(node.queries)
        if most < 0:
            node.queries = node.queries[np.arange(0)]


def _expand(
    node: _Open, domains: Sequence[Domain], cuts: int, s_min: int, most: float
) -> list[_Open]:
    enough = max(s_min - len(node.rows), 0) if node.error else len(node.queries)
    instances = node.rows + node.queries[:enough]
    disjunctive = [test for test in node.constraints if test.m < test.n]
    used = {
        c.feature for test in disjunctive for c in test.conditions if isinstance(c.feature, int)
    }
    test = best_test(Board(Candidates(instances, domains, cuts), instances), most, alone=used)
    if test is None:
        node.draft.reason = "no_test"
        return []
    children = [
        _Open(
            Draft(node.draft.label),
            (*node.turns, turn),
            (*node.constraints, branch),
            node.reach * float(branch.holds(instances.X).mean()),
            node.rows[branch.holds(node.rows.X)],
            node.queries[branch.holds(node.queries.X)],
        )
        for turn, branch in enumerate((test, test.negation()))
    ]
    for child in children:
        child.relabel(s_min)
    node.draft.test, node.draft.children = test, [child.draft for child in children]
    return children


def _query(
    nodes: list[_Open],
    questioner: Questioner,
    marginals: Marginals,
    settings: TreeSettings,
    fill: bool,
) -> None:
    """Tests each node's purity on queries of its own and, if `fill`, brings it up to S_min."""
    epsilon, allowed = settings.effective_epsilon, questioner.remaining
    plans: list[list[Floats]] = []
    for node in nodes:
        sizes = [0] + ([] if node.tested else purity_batches(FRESH, epsilon, settings.delta))
        if fill and len(node) < settings.s_min and (node.tested or node.error > epsilon / 2):
            sizes[0] = int(AHEAD * settings.s_min) - len(node)
            if sum(sizes) * 4 > allowed:
                sizes[0] = settings.s_min - len(node)
        plans.append([])
        for batch, size in enumerate(sizes):
            rng = stream(settings.random_state, batch, *node.turns)
            plans[-1].append(marginals.draw(int(min(size, allowed)), node.constraints, rng))
            allowed -= plans[-1][-1].shape[1]

    answered = iter(questioner.ask([batch for plan in plans for batch in plan]))
    for node, plan in zip(nodes, plans, strict=True):
        filling, *fresh = (next(answered) for _ in plan)
        before = len(node)
        # Only the first fresh batch is handed down, so that later draws do not depend on ε or δ.
        node.queries = Instances.joined([node.queries, filling, *fresh[:1]])
        node.relabel(settings.s_min)
        node.draft.n_queries += sum(map(len, fresh[1:]))
        if fresh:
            node.tested, node.draft.reason = True, _purity(node, Instances.joined(fresh), settings)
        if fill and node.draft.reason is None and before == len(node) < settings.s_min:
            node.draft.reason = "no_queries" if questioner.remaining else "max_queries"


def _purity(node: _Open, fresh: Instances, settings: TreeSettings) -> Reason | None:
    epsilon, label = settings.effective_epsilon, node.draft.label
    if not is_pure(int(np.sum(fresh.y == label)), len(fresh), epsilon, settings.delta):
        return None
    if not node.turns and all((part.y == label).all() for part in (node.rows, node.queries, fresh)):
        return "constant"
    return "pure" if np.sum(node.rows.y != label) <= epsilon * len(node.rows) else None
