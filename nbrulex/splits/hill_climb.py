"""The m-of-n search of ID2-of-3 and TREPAN: a seed condition, grown by two operators."""

import math
from collections.abc import Collection, Hashable

import numpy as np
from scipy.special import chdtrc, xlogy

from nbrulex.logic.tests import MofN
from nbrulex.splits.packed import PackedInstances, PackedTest
from nbrulex.table.arrays import Array, Floats

SIGNIFICANCE = 0.05
_TINY = 1e-9


def information(counts: Array) -> Floats:
    """Entropy times size, of counts along the first axis."""
    counts = np.maximum(counts, 0, dtype=np.float64)
    size = counts.sum(axis=0)
    spread: Floats = xlogy(size, size) - xlogy(counts, counts).sum(axis=0)
    return spread


def gain_and_ratio(yes: Array, total: Array) -> tuple[Floats, Floats]:
    """Of each two-way split, given the classes (first axis) on its yes side."""
    no = total[:, None] - yes
    gain = information(total) - information(yes) - information(no)
    split = information(np.stack([yes.sum(axis=0), no.sum(axis=0)]))
    return gain, gain / np.maximum(split, _TINY)


def best_by_ratio(gain: Floats, ratio: Floats) -> int | None:
    """C4.5's guard against slivers: the best ratio among the splits of at least average gain."""
    useful = gain > 1e-6
    if not useful.any():
        return None
    eligible = useful & (gain >= gain[useful].mean() - _TINY)
    return int(np.argmax(np.where(eligible, np.round(ratio, 9), -1)))


def best_test(
    packed: PackedInstances, most: float = math.inf, alone: Collection[Hashable] = ()
) -> MofN | None:
    """A test of at most `most` conditions. Features in `alone` may only form a test of one."""
    total = packed.counts(packed.everyone)
    gain, ratio = gain_and_ratio(packed.counts_by_literal(packed.everyone), total)
    seed = best_by_ratio(gain, ratio)
    if seed is None:
        return None
    m, literals, score = 1, [seed], ratio[seed]
    barred = np.isin(packed.candidates.features, np.array(list(alone)))
    if barred[seed]:
        return packed.test(m, literals)

    while len(literals) < most:
        barred[literals[-1] % len(packed.candidates) :: len(packed.candidates)] = True
        planes = packed.at_least(PackedTest.counting(m, literals), packed.everyone)
        yes = packed.counts_with_each(planes, m)
        gain, ratio = gain_and_ratio(yes, total)
        # Without this, the ratio would reward each step toward a sliver.
        loses_gain = gain < gain_and_ratio(packed.counts(planes[m])[:, None], total)[0] - _TINY
        best = best_by_ratio(np.where(np.tile(barred, 2) | loses_gain, 0, gain), ratio)
        if best is None or ratio[best] <= score + _TINY:
            break
        if not _changes_the_split(packed.counts(planes[m]), yes[:, best], total):
            break
        rise, literal = divmod(best, len(barred))
        m, literals, score = m + rise, [*literals, literal], ratio[best]
    return packed.test(*_without_idle(packed, m, literals, score))


def _changes_the_split(before: Array, after: Array, total: Array) -> bool:
    """A χ² test that the instances that move differ in class from those that they leave."""
    moved = np.abs(after - before)
    stayed = total - after if after.sum() > before.sum() else after
    table = np.stack([moved, stayed])[:, moved + stayed > 0].astype(np.float64)
    if table.shape[1] < 2 or not table.any(axis=1).all():
        return False
    expected = np.outer(table.sum(axis=1), table.sum(axis=0)) / table.sum()
    return bool(
        chdtrc(table.shape[1] - 1, ((table - expected) ** 2 / expected).sum()) < SIGNIFICANCE
    )


def _without_idle(
    packed: PackedInstances, m: int, literals: list[int], score: float
) -> tuple[int, list[int]]:
    """Drops conditions that later ones have made useless."""
    total = packed.counts(packed.everyone)
    while len(literals) > 1:
        planes = packed.at_least(PackedTest.counting(m, literals), packed.everyone)
        masks = np.vstack([packed.without_each(literals, planes, k) for k in (m, m - 1)])
        gain, ratio = gain_and_ratio(packed.counts(np.vstack([masks, planes[m]])).T, total)
        # A drop that only raises the ratio by making a sliver is no gain.
        best = int(np.argmax(np.where(gain[:-1] >= gain[-1] - _TINY, ratio[:-1], -1)))
        if ratio[best] < score - _TINY or gain[best] < gain[-1] - _TINY:
            break
        fall, place = divmod(best, len(literals))
        m, literals, score = m - fall, literals[:place] + literals[place + 1 :], ratio[best]
    return m, literals
