"""Trees learnt from labelled rows alone: C4.5 and ID2-of-3, with their pruning."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from nbrulex.logic.condition import Condition, MofN, Switch
from nbrulex.search.board import Board
from nbrulex.search.candidates import Candidates
from nbrulex.search.hill_climb import best_by_ratio, best_test, information
from nbrulex.search.instances import Instances
from nbrulex.table.arrays import Array, Floats
from nbrulex.table.features import Domain
from nbrulex.trees.draft import Draft, freeze

CONFIDENCES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, None)
FOLDS = 5
CUTS = 32
FEWEST = 2
"""At least two branches of a split must have this many rows."""


class Split(NamedTuple):
    test: MofN
    shared: int | None = None
    """A feature whose missing values go down every branch, in part."""


class Grown(NamedTuple):
    """An unpruned tree, with the weight of each class at each node."""

    root: Draft
    counts: dict[Draft, Floats]


def grow(
    rows: Instances, domains: Sequence[Domain], choose: Callable[[Board], Split | None]
) -> Grown:
    grown = Grown(Draft(0), {})
    pending = [(grown.root, rows, np.ones(len(rows)))]
    while pending:
        draft, rows, weights = pending.pop()
        counts = grown.counts[draft] = np.asarray(np.bincount(rows.y, weights), dtype=np.float64)
        draft.label, draft.reason = int(counts.argmax()), "no_split"
        if counts.sum() < 2 * FEWEST or counts.sum() - counts.max() < 0.5:
            continue
        split = choose(Board(Candidates(rows, domains, CUTS), rows, weights))
        if split is None:
            continue
        unknown = (
            np.zeros(len(rows), bool) if split.shared is None else np.isnan(rows.X[split.shared])
        )
        taken = [test.holds(rows.X) & ~unknown for _, test in split.test.branches]
        draft.test, draft.children = split.test, [Draft(0) for _ in taken]
        for child, here in zip(draft.children, taken, strict=True):
            share = weights[here].sum() / weights[~unknown].sum()
            passed = np.where(unknown, share * weights, weights)
            pending.append((child, rows[here | unknown], passed[here | unknown]))
    return grown


def id2of3_split(board: Board) -> Split | None:
    test = best_test(board)
    return Split(test) if test else None


def c45_split(board: Board) -> Split | None:
    """The best gain ratio among the features, each split in its own best way."""
    held, total = board.counts_by_literal(board.everyone), board.counts(board.everyone)
    options = []
    missing: dict[int, Array] = {}
    for feature, op, literals in board.candidates.groups():
        if op == "missing":
            missing[feature] = held[:, literals[0]]
        elif op != ">" and len(literals):
            known = total - missing.get(feature, 0)
            domain = board.candidates.domains[feature]
            by_category = op == "=" and len(literals) > 2 and not domain.one_hot
            parts, literals = (_by_category if by_category else _in_two)(held, literals, known)
            sizes = parts.sum(axis=0)
            if np.count_nonzero(sizes >= FEWEST) >= 2:
                # Rows whose value is unknown add no gain, and count as one more branch.
                gain = float(information(known) - information(parts).sum())
                spread = float(information(np.append(sizes, total.sum() - known.sum())))
                options.append((gain, gain / spread, feature, literals, sizes))
    best = best_by_ratio(*(np.array([option[i] for option in options]) for i in (0, 1)))
    if best is None:
        return None
    _, _, feature, literals, sizes = options[best]
    conditions = tuple(map(board.condition, literals))
    if len(conditions) > 1:
        return Split(Switch(1, conditions), feature)
    return Split(MofN(1, (_missing_to_the_larger(conditions[0], sizes),)), feature)


def _by_category(held: Array, literals: Array, known: Array) -> tuple[Array, Array]:
    """The largest branch comes last, where it also takes any other value."""
    sizes = held[:, literals].sum(axis=0)
    literals = literals[np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]]
    parts = held[:, literals[:-1]]
    return np.column_stack([parts, known - parts.sum(axis=1)]), literals


def _in_two(held: Array, literals: Array, known: Array) -> tuple[Array, Array]:
    sides = np.stack([held[:, literals], known[:, None] - held[:, literals]], axis=1)
    remaining = information(sides).sum(axis=0)
    best = np.argmin(np.where(sides.sum(axis=0).min(axis=0) >= FEWEST, remaining, np.inf))
    return sides[:, :, best], literals[[best]]


def _missing_to_the_larger(condition: Condition, sizes: Array) -> Condition:
    """A missing value fails a condition, so the condition names the smaller side."""
    return replace(condition, op=">") if condition.op == "<=" and sizes[0] > sizes[1] else condition


def pruned(grown: Grown, confidence: float | None) -> Draft:
    """Pessimistic pruning: a subtree goes if a leaf's upper error bound is no more than its own."""
    copies: dict[Draft, tuple[Draft, float]] = {}
    for draft in reversed(list(grown.root.preorder())):
        size, right = grown.counts[draft].sum(), grown.counts[draft].max()
        as_leaf = size * betaincinv(size - right + 1, right, 1 - (confidence or 0))
        below = sum(copies[child][1] for child in draft.children)
        if not draft.children:
            copies[draft] = draft, as_leaf
        elif confidence is not None and as_leaf <= below + 0.1:
            copies[draft] = Draft(draft.label, reason="pruned"), as_leaf
        else:
            copies[draft] = replace(draft, children=[copies[c][0] for c in draft.children]), below
    return copies[grown.root][0]


def best_confidence(
    rows: Instances,
    domains: Sequence[Domain],
    choose: Callable[[Board], Split | None],
    rng: np.random.Generator,
) -> float | None:
    """The pruning level with the fewest held-out errors; of equals, the one that prunes most."""
    shuffled = rng.permutation(len(rows))
    fold = np.empty(len(rows), dtype=np.intp)
    fold[shuffled[np.argsort(rows.y[shuffled], kind="stable")]] = np.arange(len(rows)) % FOLDS
    right = np.zeros(len(CONFIDENCES))
    for held in (fold == k for k in range(FOLDS if len(rows) >= FOLDS else 0)):
        grown = grow(rows[~held], domains, choose)
        for place, confidence in enumerate(CONFIDENCES):
            tree = freeze(pruned(grown, confidence), rows[held], tuple(range(rows.y.max() + 1)))
            right[place] += sum(tree.nodes[i].counts[tree.nodes[i].label] for i in tree.leaves)
    return CONFIDENCES[int(right.argmax())]
