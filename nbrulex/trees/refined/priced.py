"""The refined method's search for a new test: Gini gain, less a price for each condition."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from nbrulex.splits.packed import Mask, PackedInstances, PackedTest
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
    """Built up to at most `most` conditions, for as long as each is worth its price."""

    def worth(split: Split) -> float:
        return split.gain - price * len(split.literals)

    splits = _by_operators(packed, reach)
    best = last = next(splits)
    if packed.weight(reach) - packed.counts(reach).max() < price / 2:
        return best
    most = min(most, len(packed.candidates))
    while len(last.literals) < min(most, len(best.literals) + tuning.PATIENCE + 1):
        last = next(splits)
        best = max(best, last, key=worth)
    return best


def _by_operators(packed: PackedInstances, reach: Mask) -> Iterator[Split]:
    """Each split is the last with one more condition, by the best of TREPAN's two operators."""
    total = packed.counts(reach)
    gain = gini_gain(packed.counts_by_literal(reach), total)
    best = int(gain.argmax())
    split = Split(float(gain[best]), 1, (best,))
    planes = packed.at_least(PackedTest.counting(0, ()), reach)
    while True:
        yield split
        _, m, literals = split
        planes = packed.extended(planes, literals[-1])
        gain = gini_gain(packed.counts_with_each(planes, m), total)
        best = packed.best_unused(gain, literals)
        rise, literal = divmod(best, 2 * len(packed.candidates))
        split = Split(float(gain[best]), m + rise, (*literals, literal))
