"""Improving one test of a finished tree, with the subtrees on its two sides held still.

Only the instances that one side gets right and the other wrong matter, and each should go to its
right side. That is a two-class problem whose error is exactly the change in the whole tree's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbrulex.splits.packed import Mask, PackedInstances, PackedTest
from nbrulex.splits.thresholds import shortest_in_gap
from nbrulex.table.arrays import Array
from nbrulex.trees.refined import tuning

_TINY = 1e-2


class Choice(NamedTuple):
    score: float
    """The weight that the test sends to the correct side."""
    test: PackedTest


@dataclass(frozen=True)
class NodeObjective:
    packed: PackedInstances
    decisive: Mask
    belongs_to_no: Mask

    def score(self, held: Mask) -> Array:
        return self.packed.weight((held ^ self.belongs_to_no) & self.decisive)

    def swapped(self, test: PackedTest) -> PackedTest:
        """With each condition in turn exchanged for the best other."""
        planes = self.packed.at_least(test, self.decisive)
        now = float(self.score(planes[test.m]))
        for place in range(test.n):
            others = test.literals[:place] + test.literals[place + 1 :]
            score, literal = self._best_added(others, *self._decided_by(test, place, planes))
            if score > now + _TINY:
                now, test = score, test.with_literal(place, literal)
                planes = self.packed.at_least(test, self.decisive)
        return test

    def resized(self, test: PackedTest, price: float, most: float) -> PackedTest:
        """Adds conditions of one point, drops conditions and moves m, for as long as that pays."""
        while True:
            planes = self.packed.at_least(test, self.decisive)
            scores = self.score(planes[1:-1])
            options = [Choice(float(scores.max()), test._replace(m=int(scores.argmax()) + 1))]
            options += self.drops(test, planes)
            if test.n < min(most, len(self.packed.candidates)):
                for m in (test.m, test.m + 1):
                    score, literal = self._best_added(
                        test.literals, planes[m], planes[m - 1] ^ planes[m]
                    )
                    options.append(
                        Choice(score, PackedTest(m, (*test.literals, literal), (*test.points, 1)))
                    )
            best = max(options, key=lambda option: option.score - price * option.test.n)
            if best.score - scores[test.m - 1] <= price * (best.test.n - test.n) + _TINY:
                return test
            test = best.test

    def drops(self, test: PackedTest, planes: Mask) -> Iterator[Choice]:
        """The best condition to do without, for each total that could then serve."""
        if test.n > 1:
            points = np.array(test.points)
            held = np.array([self.packed.literals[literal] for literal in test.literals])
            for m in range(max(test.m - max(test.points), 1), test.m + 1):
                scores = self.score(
                    planes.take(m + points, axis=0, mode="clip") | (planes[m] & ~held)
                )
                place = int(np.where(m <= points.sum() - points, scores, -1).argmax())
                if m <= points.sum() - points[place]:
                    yield Choice(float(scores[place]), test.without(place, m))

    def with_whole_points(
        self, literals: tuple[int, ...], weights: Array, price: float
    ) -> PackedTest:
        """The weights, scaled and rounded as serves best, and the total that then serves best."""
        options = []
        for most in range(1, tuning.MOST_POINTS + 1):
            points = np.rint(weights * most / weights.max()).clip(1).astype(int)
            test = PackedTest(0, literals, tuple(points.tolist()))
            scores = self.score(self.packed.at_least(test, self.decisive)[1:-1])
            [ties] = np.nonzero(scores == scores.max())
            score = float(scores.max()) - tuning.POINT_PRICE * price * most
            options.append(Choice(score, test._replace(m=int(ties[len(ties) // 2]) + 1)))
        return max(options, key=lambda option: option.score).test

    def slide(self, test: PackedTest, slack: float) -> PackedTest:
        """Moves each cut to the roundest within `slack` of the best; off the grid only if sure."""
        errors = tuning.SIGNIFICANT if test.n > tuning.LONG_TEST else 1
        planes = self.packed.at_least(test, self.decisive)
        for place, literal in enumerate(test.literals):
            condition = self.packed.condition(literal)
            feature = self.packed.feature(literal)
            domain = self.packed.candidates.domains[feature]
            if condition.op not in ("<=", ">"):
                continue
            slots = self.packed.slots(self._decided_by(test, place, planes)[1])
            values = self.packed.values(feature, slots)
            order = np.argsort(values)[: np.count_nonzero(values == values)]
            slots, values = slots[order], values[order]
            cuts = np.flatnonzero(values[:-1] < values[1:])
            if len(cuts) == 0:
                continue
            belongs_to_no = self.packed.unpack(self.belongs_to_no)[slots]
            low_holds = (condition.op == "<=") != condition.negated
            gains = (
                np.where(belongs_to_no == low_holds, -1, 1) * self.packed.word_weight[slots // 64]
            )
            scores = np.cumsum(gains, dtype=np.float64)[cuts]
            # Where little is at stake, the best cut should not be traded for a round one.
            poor = np.flatnonzero(scores < scores.max() - min(slack, 0.01 * np.abs(gains).sum()))
            best = scores.argmax()
            first = poor[poor < best].max(initial=-1) + 1
            last = poor[poor > best].min(initial=len(cuts)) - 1
            cut = shortest_in_gap(float(values[cuts[first]]), float(values[cuts[last] + 1]), domain)
            crossing = gains[(values <= cut) != (values <= condition.value)]
            gain = np.sign(cut - condition.value) * crossing.sum()
            is_on_grid = literal < 2 * len(self.packed.candidates)
            if not is_on_grid or gain > errors * np.linalg.norm(crossing):
                moved = self.packed.literal(replace(condition, value=cut))
                if moved != literal:
                    test = test.with_literal(place, moved)
                    planes = self.packed.at_least(test, self.decisive)
        return test.merged()

    def _decided_by(self, test: PackedTest, place: int, planes: Mask) -> tuple[Mask, Mask]:
        """Where the test holds without this condition, and where this condition decides it."""
        fails, m, points = ~self.packed.literals[test.literals[place]], test.m, test.points[place]
        anyway = planes[min(m + points, len(planes) - 1)] | (planes[m] & fails)
        return anyway, anyway ^ (planes[m] | (planes[max(m - points, 0)] & fails))

    def _best_added(
        self, others: tuple[int, ...], anyway: Mask, decided: Mask
    ) -> tuple[float, int]:
        gains = self.packed.gain_by_literal(decided, self.belongs_to_no)
        best = self.packed.best_unused(gains, others)
        return float(self.score(anyway) + gains[best]), best
