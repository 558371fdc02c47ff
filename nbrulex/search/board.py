"""Instances and candidate conditions as packed bits, so that counting is a popcount."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from nbrulex.logic.condition import MofN
from nbrulex.search.candidates import Candidates
from nbrulex.search.instances import Instances
from nbrulex.table.arrays import Array, Bools, Floats

Mask = NDArray[np.uint64]
"""A set of instances, a bit each."""


def pack(held: Bools) -> Mask:
    return np.packbits(held, axis=-1, bitorder="little").view(np.uint64)


class Board:
    """Instances are laid out so that those in one 64-bit word share a class and a weight.

    Weighted counts by class are then one popcount and one matrix product.
    """

    def __init__(
        self, candidates: Candidates, instances: Instances, weights: Floats | None = None
    ) -> None:
        self.candidates = candidates
        y = instances.y
        weights = np.ones(len(y)) if weights is None else weights
        order = np.lexsort((weights, y))
        changes = np.flatnonzero((np.diff(y[order]) != 0) | (np.diff(weights[order]) != 0))
        groups = [np.append(g, np.full(-len(g) % 64, -1)) for g in np.split(order, changes + 1)]
        slots = np.concatenate(groups)
        firsts = slots[::64]

        self.everyone = pack(slots >= 0)
        self.word_class = y[firsts]
        self.word_weight = weights[firsts].astype(np.float32)
        self._by_class = np.zeros((len(firsts), y.max() + 1), dtype=np.float32)
        self._by_class[np.arange(len(firsts)), self.word_class] = self.word_weight

        self.X = instances.X.take(slots, axis=1)
        blocks = [pack(held) for held in candidates.evaluate(self.X)]
        bits = np.concatenate([np.zeros((0, len(firsts)), dtype=np.uint64), *blocks])
        self.literals: Mask = np.concatenate([bits, ~bits]) & self.everyone
        """Where each literal holds."""
        self._words = np.ascontiguousarray(bits.T)

    def counts(self, masks: Mask) -> Array:
        """The weight of each class in a set of instances, or in each of several sets."""
        return np.bitwise_count(masks) @ self._by_class

    def counts_by_literal(self, mask: Mask) -> Array:
        """For each class and literal, the weight of the instances in `mask` where it holds."""
        used = np.flatnonzero(mask)
        words = self._words[used]
        words &= mask[used, None]
        held = self._by_class[used].T @ np.bitwise_count(words).astype(np.float32)
        return np.concatenate([held, self.counts(mask)[:, None] - held], axis=1)

    def at_least(self, literals: Sequence[int], within: Mask) -> Mask:
        """Row k is the instances for which k or more of the literals hold, for k up to n + 1."""
        planes = np.zeros((len(literals) + 2, len(within)), dtype=np.uint64)
        planes[0] = within
        for n, literal in enumerate(literals, 1):
            planes[1 : n + 1] |= planes[:n] & self.literals[literal]
        return planes

    def without_each(self, literals: Sequence[int], planes: Mask, k: int) -> Mask:
        """Row i is the instances for which k or more hold, not counting the i-th literal."""
        masks: Mask = planes[k + 1] | (planes[k] & ~self.literals[list(literals)])
        return masks

    def test(self, m: int, literals: Sequence[int]) -> MofN:
        return MofN(m, tuple(self.candidates.condition(literal) for literal in literals))
