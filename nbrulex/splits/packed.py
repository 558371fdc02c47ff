"""Instances and candidate conditions as packed bits, so that counting is a popcount."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN
from nbrulex.sampling.instances import Instances
from nbrulex.splits.candidates import Candidates
from nbrulex.table.arrays import Array, Bools, Floats, Ints
from nbrulex.table.cache import Cache

Mask = NDArray[np.uint64]
"""A set of instances, a bit each."""


def pack(held: Bools) -> Mask:
    held = np.pad(held, (0, -len(held) % 64)) if held.shape[-1] % 64 else held
    return np.packbits(held, axis=-1, bitorder="little").view(np.uint64)


class PackedTest(NamedTuple):
    """Holds when the points of its true literals add up to `m` or more."""

    m: int
    literals: tuple[int, ...]
    points: tuple[int, ...]

    @staticmethod
    def counting(m: int, literals: Sequence[int]) -> "PackedTest":
        return PackedTest(m, tuple(literals), (1,) * len(literals))

    @property
    def n(self) -> int:
        return len(self.literals)

    def with_literal(self, place: int, literal: int) -> "PackedTest":
        return self._replace(
            literals=(*self.literals[:place], literal, *self.literals[place + 1 :])
        )

    def merged(self) -> "PackedTest":
        """With each literal once, and all its points."""
        points = Counter[int]()
        for literal, own in zip(self.literals, self.points, strict=True):
            points[literal] += own
        return PackedTest(self.m, tuple(points), tuple(points.values()))

    def without(self, place: int, m: int) -> "PackedTest":
        _, literals, points = self
        return PackedTest(
            m, literals[:place] + literals[place + 1 :], points[:place] + points[place + 1 :]
        )


class PackedInstances:
    """Instances are laid out so that those in one 64-bit word share a class and a weight.

    Weighted counts by class are then one popcount and one matrix product. Instances of weight 0
    follow every mask, but no search sees them.
    """

    def __init__(
        self, candidates: Candidates, instances: Instances, weights: Floats | None = None
    ) -> None:
        self.candidates = candidates
        y = instances.y
        weights = np.ones(len(y)) if weights is None else weights
        order = np.lexsort((y, weights))
        changes = np.flatnonzero((np.diff(y[order]) != 0) | (np.diff(weights[order]) != 0))
        groups = [np.append(g, np.full(-len(g) % 64, -1)) for g in np.split(order, changes + 1)]
        self.origins = np.concatenate(groups)
        """The instance in each slot, or -1."""
        firsts = self.origins[::64]

        self.everyone = pack(self.origins >= 0)
        self.word_class = y[firsts]
        self.word_weight = weights[firsts].astype(np.float32)
        classes = np.arange(self.word_class.max() + 1)
        self._by_class = (self.word_class[:, None] == classes) * self.word_weight[:, None]
        self._unseen = int(np.argmax(self.word_weight > 0))
        self._passes = Cache[Array]()

        self._X = instances.X
        blocks = [pack(held) for held in candidates.evaluate(self.column)]
        bits = np.concatenate([np.zeros((0, len(firsts)), dtype=np.uint64), *blocks])
        self.literals: list[Mask] = [*bits, *~bits]
        """Where each literal holds: the candidates, their negations, then any added later."""
        self._words = np.ascontiguousarray(bits.T)
        self._conditions: dict[int, Condition] = {}
        self._numbers: dict[Condition, int] = {}

    def column(self, feature: int) -> Floats:
        """A feature's value in each slot."""
        return np.asarray(self._X[feature].take(self.origins))

    def values(self, feature: int, slots: Ints) -> Floats:
        return np.asarray(self._X[feature].take(self.origins[slots]))

    def condition(self, literal: int) -> Condition:
        return self._conditions.get(literal) or self.candidates.condition(literal)

    def feature(self, literal: int) -> int:
        feature = self.condition(literal).feature
        assert isinstance(feature, int)
        return feature

    def literal(self, condition: Condition) -> int:
        """The number of any condition, which need not be a candidate."""
        if condition not in self._numbers:
            number = self.candidates.literal(condition)
            if number is None:
                number = len(self.literals)
                self.literals.append(pack(condition.holds(self._X).take(self.origins)))
            self._conditions[number], self._numbers[condition] = condition, number
        return self._numbers[condition]

    def test(self, m: int, literals: Sequence[int]) -> MofN:
        return MofN(m, tuple(map(self.condition, literals)))

    def by_slot(self) -> Array:
        """For each slot a row of bytes, whose bits say which candidates hold there."""
        bits = self._words.T
        rows = np.zeros((-(-len(bits) // 8), len(self.origins)), np.uint8)
        for bit in range(8):
            some = np.ascontiguousarray(bits[bit::8]).view(np.uint8)
            rows[: len(some)] |= np.unpackbits(some, axis=1, bitorder="little") << bit
        return np.ascontiguousarray(rows.T)

    def unpack(self, mask: Mask) -> Bools:
        return np.unpackbits(mask.view(np.uint8), bitorder="little").view(np.bool_)

    def slots(self, mask: Mask) -> Ints:
        """The slots of the instances in `mask` that a search may see."""
        return np.flatnonzero(self.unpack(mask[self._unseen :])) + 64 * self._unseen

    def weight(self, masks: Mask) -> Array:
        return np.asarray(np.bitwise_count(masks).dot(self.word_weight))

    def counts(self, masks: Mask) -> Array:
        """The weight of each class in a set of instances, or in each of several sets."""
        return np.asarray(np.bitwise_count(masks).dot(self._by_class))

    def counts_by_literal(self, mask: Mask) -> Array:
        """For each class and literal, the weight of the instances in `mask` where it holds."""

        def count() -> Array:
            used, words = self._words_in(mask)
            words &= mask.take(used)[:, None]
            held = self._by_class.take(used, axis=0).T.dot(np.bitwise_count(words).astype("f4"))
            return np.concatenate([held, self.counts(mask)[:, None] - held], axis=1)

        n_counts = len(self.candidates) * self._by_class.shape[1]
        return self._passes.get(mask.tobytes(), count, mask.nbytes + 8 * n_counts)

    def counts_with_each(self, planes: Mask, m: int) -> Array:
        """The classes that pass each m-of-n+1 test, and then each m+1-of-n+1 test."""
        # A new condition decides only the instances that are one short of the threshold.
        counts = [
            self.counts(planes[k])[:, None] + self.counts_by_literal(planes[k - 1] ^ planes[k])
            for k in (m, m + 1)
        ]
        return np.concatenate(counts, axis=1)

    def gain_by_literal(self, mask: Mask, against: Mask) -> Array:
        """The weight in `mask` where each literal holds, with `against` counted negative."""
        against = against & mask

        def gain() -> Array:
            used, words = self._words_in(mask)
            words ^= against.take(used)[:, None]
            words &= mask.take(used)[:, None]
            right = self.word_weight.take(used).dot(np.bitwise_count(words).astype("f4"))
            both: Array = np.concatenate([right, self.weight(mask) - right]) - self.weight(against)
            return both

        key = mask.tobytes(), against.tobytes()
        return self._passes.get(key, gain, 2 * mask.nbytes + 8 * len(self.candidates))

    def best_unused(self, scores: Array, literals: Sequence[int]) -> int:
        """The place of the best score, passing over these literals and their negations."""
        k, best = len(self._words.T), int(scores.argmax())
        if best % k not in literals and best % k + k not in literals:
            return best
        scores = scores.reshape(-1, k).copy()
        scores[:, [literal % k for literal in literals if literal < 2 * k]] = -np.inf
        return int(scores.argmax())

    def at_least(self, test: PackedTest, within: Mask) -> Mask:
        """Row k is the instances that have k points or more, for k up to one past the most."""
        planes, most = np.zeros((sum(test.points) + 2, len(within)), dtype=np.uint64), 0
        planes[0] = within
        for literal, points in zip(test.literals, test.points, strict=True):
            planes[points : most + points + 1] |= planes[: most + 1] & self.literals[literal]
            if points > 1:
                planes[1:points] |= within & self.literals[literal]
            most += points
        return planes

    def holds(self, test: PackedTest) -> Mask:
        return np.array(self.at_least(test, self.everyone)[test.m])

    def extended(self, planes: Mask, literal: int) -> Mask:
        """What `at_least` gives with one more literal."""
        longer = np.concatenate([planes, planes[-1:]])
        longer[1:-1] |= planes[:-1] & self.literals[literal]
        return longer

    def without_each(self, literals: Sequence[int], planes: Mask, k: int) -> Mask:
        """Row i is the instances for which k or more hold, not counting the i-th literal."""
        held = np.array([self.literals[literal] for literal in literals])
        return np.asarray(planes[k + 1] | (planes[k] & ~held))

    def _words_in(self, mask: Mask) -> tuple[Ints, Mask]:
        used = mask[self._unseen :].nonzero()[0] + self._unseen
        return used, self._words.take(used, axis=0)
