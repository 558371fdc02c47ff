"""The refined method's search for a new test: Gini gain, less a price for each condition."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nbrulex.splits.packed import Mask, PackedInstances
from nbrulex.table.arrays import Array
from nbrulex.trees.refined import tuning


class Split(NamedTuple):
    gain: float
    m: int
    literals: tuple[int, ...]


def gini_gain(yes: Array, total: Array) -> Array:
    """Of each two-way split, given the classes (first axis) on its yes side."""
    no = total[:, None] - yes
    ones = np.ones(len(total), dtype=np.float32)  # A product is quicker than a sum on a short axis.
    purity = ones.dot(yes * yes) / (ones.dot(yes) + 1e-3) + ones.dot(no * no) / (
        ones.dot(no) + 1e-3
    )
    return np.asarray(purity - total.dot(total) / ones.dot(total))


def best_split(packed: PackedInstances, reach: Mask, price: float, most: float) -> Split:
    """The better of two ways to build up a test of at most `most` conditions."""
    best = next(_by_operators(packed, reach))
    if most == 1 or packed.weight(reach) - packed.counts(reach).max() < price / 2:
        return best
    for path in (_by_operators, _by_correlation):
        own, misses = -np.inf, 0
        for split in path(packed, reach):
            worth = split.gain - price * (len(split.literals) - 1)
            own, misses = (worth, 0) if worth > own else (own, misses + 1)
            if worth > best.gain - price * (len(best.literals) - 1):
                best = split
            if misses > tuning.PATIENCE or len(split.literals) >= min(most, len(packed.candidates)):
                break
    return best


def _by_operators(packed: PackedInstances, reach: Mask) -> Iterator[Split]:
    """TREPAN's two operators. They find conjunctions and small groups."""
    total = packed.counts(reach)
    gain = gini_gain(packed.counts_by_literal(reach), total)
    best = int(gain.argmax())
    split = Split(float(gain[best]), 1, (best,))
    planes = packed.at_least((), reach)
    while True:
        yield split
        _, m, literals = split
        planes = packed.extended(planes, literals[-1])
        gain = gini_gain(packed.counts_with_each(planes, m), total)
        best = packed.best_unused(gain, literals)
        rise, literal = divmod(best, 2 * len(packed.candidates))
        split = Split(float(gain[best]), m + rise, (*literals, literal))


def _by_correlation(packed: PackedInstances, reach: Mask) -> Iterator[Split]:
    """Adds the condition that best makes the count of true ones follow the commonest class.

    This looks at every instance, not only those at the threshold, so it finds the long votes by
    which a smooth model decides.
    """
    total, held = packed.counts(reach), packed.counts_by_literal(reach)
    size = held.sum(axis=0, dtype=np.float64)
    share = size / total.sum()
    with_class = held[total.argmax()] - share * total.max()
    # The count's covariance with the class, and its variance, were each literal added to it.
    covariance, variance = with_class, size * (1 - share)
    literals: tuple[int, ...] = ()
    planes = packed.at_least(literals, reach)
    count_covariance = count_variance = 0.0
    while True:
        best = packed.best_unused(covariance / np.sqrt(np.maximum(variance, 1e-3)), literals)
        literals += (best,)
        planes = packed.extended(planes, best)
        gain = gini_gain(packed.counts(planes[1:-1]).T, total)
        yield Split(float(gain.max()), int(gain.argmax()) + 1, literals)
        together = packed.counts_by_literal(reach & packed.literals[best]).sum(axis=0)
        step, count_covariance = covariance[best] - count_covariance, covariance[best]
        spread, count_variance = variance[best] - count_variance, variance[best]
        covariance = covariance + step
        variance = variance + spread + 2 * (together - share * size[best])
