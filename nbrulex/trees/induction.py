"""Trees learnt from labelled rows alone: C4.5 and ID2-of-3, with their pruning."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from scipy.special import betaincinv

from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN, Switch, Test
from nbrulex.sampling.instances import Instances
from nbrulex.splits.candidates import Candidates
from nbrulex.splits.hill_climb import best_by_ratio, best_test, information
from nbrulex.splits.packed import PackedInstances
from nbrulex.table.arrays import Array, Floats
from nbrulex.table.features import Domain
from nbrulex.trees.growing import GrowingNode, freeze

CONFIDENCES = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, None)
FOLDS = 5
CUTS = 32
FEWEST = 2
"""At least two branches of a split must have this many rows."""


class Split(NamedTuple):
    test: Test
    shared: int | None = None
    """A feature whose missing values go down every branch, in part."""


class Grown(NamedTuple):
    """An unpruned tree, with the weight of each class at each node."""

    root: GrowingNode
    counts: dict[GrowingNode, Floats]


def grow(
    rows: Instances, domains: Sequence[Domain], choose: Callable[[PackedInstances], Split | None]
) -> Grown:
    grown = Grown(GrowingNode(0), {})
    pending = [(grown.root, rows, np.ones(len(rows)))]
    while pending:
        node, rows, weights = pending.pop()
        counts = grown.counts[node] = np.asarray(np.bincount(rows.y, weights), dtype=np.float64)
        node.label, node.reason = int(counts.argmax()), "no_split"
        if counts.sum() < 2 * FEWEST or counts.sum() - counts.max() < 0.5:
            continue
        split = choose(PackedInstances(Candidates(rows, domains, CUTS), rows, weights))
        if split is None:
            continue
        unknown = (
            np.zeros(len(rows), bool) if split.shared is None else np.isnan(rows.X[split.shared])
        )
        taken = [test.holds(rows.X) & ~unknown for _, test in split.test.branches]
        node.test, node.children = split.test, [GrowingNode(0) for _ in taken]
        for child, here in zip(node.children, taken, strict=True):
            share = weights[here].sum() / weights[~unknown].sum()
            passed = np.where(unknown, share * weights, weights)
            pending.append((child, rows[here | unknown], passed[here | unknown]))
    return grown


def id2of3_split(packed: PackedInstances) -> Split | None:
    test = best_test(packed)
    return Split(test) if test else None


def c45_split(packed: PackedInstances) -> Split | None:
    """The best gain ratio among the features, each split in its own best way."""
    held, total = packed.counts_by_literal(packed.everyone), packed.counts(packed.everyone)
    held, groups = held[:, : len(packed.candidates)], list(packed.candidates.groups())
    # Each column is contiguous, like `total`, so that their sums round alike.
    known = np.tile(total, (held.shape[1], 1)).T
    for feature, op, literals in groups:
        if op == "missing":
            known[:, packed.candidates.features[: held.shape[1]] == feature] -= held[:, literals]
    # Most nodes are small, so all two-way splits are scored in one pass, not a feature at a time.
    in_two = _scores(np.stack([held, known - held], axis=1), known, total)
    options = []
    for feature, op, literals in groups:
        if op in ("missing", ">") or not len(literals):
            continue
        if op == "=" and len(literals) > 2 and not packed.candidates.domains[feature].one_hot:
            here = known[:, literals[0]]
            parts, literals = _by_category(held, literals, here)
            scores, at = _scores(parts[:, :, None], here[:, None], total), 0
        else:
            scores, at = in_two, literals[in_two.remaining[literals].argmin()]
            literals = np.array([at])
        if scores.remaining[at] < np.inf:
            gain = scores.gain[at]
            options.append((gain, gain / scores.spread[at], feature, literals, scores.sizes[:, at]))
    best = best_by_ratio(*(np.array([option[i] for option in options]) for i in (0, 1)))
    if best is None:
        return None
    _, _, feature, literals, sizes = options[best]
    conditions = tuple(map(packed.condition, literals))
    if len(conditions) > 1:
        return Split(Switch(conditions), feature)
    return Split(MofN(1, (_missing_to_the_larger(conditions[0], sizes),)), feature)


def _by_category(held: Array, literals: Array, known: Array) -> tuple[Array, Array]:
    """The largest branch comes last, where it also takes any other value."""
    sizes = held[:, literals].sum(axis=0)
    literals = literals[np.argsort(sizes, kind="stable")[np.count_nonzero(sizes == 0) :]]
    parts = held[:, literals[:-1]]
    return np.column_stack([parts, known - parts.sum(axis=1)]), literals


class _Scores(NamedTuple):
    remaining: Floats
    """The information left in the branches, or infinity where they are too small."""
    gain: Floats
    spread: Floats
    sizes: Array


def _scores(parts: Array, known: Array, total: Array) -> _Scores:
    """`parts` holds counts by class, branch and split; `known` is their sum over branches."""
    sizes, remaining = parts.sum(axis=0), information(parts).sum(axis=0)
    # Rows whose value is unknown add no gain, and count as one more branch.
    spread = information(np.vstack([sizes, total.sum() - known.sum(axis=0)]))
    allowed = (sizes >= FEWEST).sum(axis=0) >= 2
    gain = information(known) - remaining
    return _Scores(np.where(allowed, remaining, np.inf), gain, spread, sizes)


def _missing_to_the_larger(condition: Condition, sizes: Array) -> Condition:
    """A missing value fails a condition, so the condition names the smaller side."""
    return replace(condition, op=">") if condition.op == "<=" and sizes[0] > sizes[1] else condition


def pruned(grown: Grown, confidence: float | None) -> GrowingNode:
    """Pessimistic pruning: a subtree goes if a leaf's upper error bound is no more than its own."""
    copies: dict[GrowingNode, tuple[GrowingNode, float]] = {}
    for node in reversed(list(grown.root.preorder())):
        size, right = grown.counts[node].sum(), grown.counts[node].max()
        as_leaf = size * betaincinv(size - right + 1, right, 1 - (confidence or 0))
        below = sum(copies[child][1] for child in node.children)
        if not node.children:
            copies[node] = node, as_leaf
        elif confidence is not None and as_leaf <= below + 0.1:
            copies[node] = GrowingNode(node.label, reason="pruned"), as_leaf
        else:
            copies[node] = replace(node, children=[copies[c][0] for c in node.children]), below
    return copies[grown.root][0]


def held_out_scores(
    rows: Instances,
    domains: Sequence[Domain],
    choose: Callable[[PackedInstances], Split | None],
    rng: np.random.Generator,
) -> Iterator[list[int]]:
    """For each fold, the held-out rows that each of `CONFIDENCES` gets right."""
    shuffled = rng.permutation(len(rows))
    fold = np.empty(len(rows), dtype=np.intp)
    fold[shuffled[np.argsort(rows.y[shuffled], kind="stable")]] = np.arange(len(rows)) % FOLDS
    labels = tuple(range(rows.y.max() + 1))
    for held in (fold == k for k in range(FOLDS if len(rows) >= FOLDS else 0)):
        grown = grow(rows[~held], domains, choose)
        tested = rows[held]
        trees = (freeze(pruned(grown, level), tested, labels) for level in CONFIDENCES)
        yield [sum(t.nodes[i].counts[t.nodes[i].label] for i in t.leaves) for t in trees]


def best_confidence(scores: Iterable[list[int]]) -> float | None:
    """The pruning level with the fewest held-out errors; of equals, the one that prunes most."""
    return CONFIDENCES[int(np.sum(list(scores), axis=0).argmax())]
