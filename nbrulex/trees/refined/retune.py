"""Improving one test of a finished tree, with the subtrees on its two sides held still.

Only the instances that one side gets correct and the other wrong matter, and each should go to its
correct side. That is a two-class problem whose error is exactly the change in the whole tree's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from nbrulex.splits.packed import Mask, PackedInstances
from nbrulex.splits.thresholds import shortest_in_gap
from nbrulex.table.arrays import Array

_TINY = 1e-2


class Choice(NamedTuple):
    score: float
    """The weight that the test sends to the correct side."""
    m: int
    literals: tuple[int, ...]


@dataclass(frozen=True)
class NodeObjective:
    packed: PackedInstances
    decisive: Mask
    belongs_to_no: Mask

    def score(self, held: Mask) -> Array:
        return self.packed.weight((held ^ self.belongs_to_no) & self.decisive)

    def swapped(self, m: int, literals: tuple[int, ...]) -> tuple[int, ...]:
        """With each condition in turn exchanged for the best other."""
        planes = self.packed.at_least(literals, self.decisive)
        now = float(self.score(planes[m]))
        for place in range(len(literals)):
            others = literals[:place] + literals[place + 1 :]
            best = self._best_added(others, m, *self._decided_by(literals[place], m, planes))
            if best.score > now + _TINY:
                now, literals = best.score, (*others[:place], best.literals[-1], *others[place:])
                planes = self.packed.at_least(literals, self.decisive)
        return literals

    def resized(self, m: int, literals: tuple[int, ...], price: float, most: float) -> Choice:
        """Adds conditions, drops them and moves m, for as long as that pays."""
        planes = self.packed.at_least(literals, self.decisive)
        now = Choice(float(self.score(planes[m])), m, literals)
        while True:
            scores = self.score(planes[1:-1])
            options = [Choice(float(scores.max()), int(scores.argmax()) + 1, now.literals)]
            options += self.drops(now.m, now.literals, planes)
            if len(now.literals) < min(most, len(self.packed.candidates)):
                for k in (now.m, now.m + 1):
                    options.append(
                        self._best_added(now.literals, k, planes[k], planes[k - 1] ^ planes[k])
                    )
            best = max(options, key=lambda option: option.score - price * len(option.literals))
            if best.score - now.score <= price * (len(best.literals) - len(now.literals)) + _TINY:
                return now
            now, planes = best, self.packed.at_least(best.literals, self.decisive)

    def drops(self, m: int, literals: tuple[int, ...], planes: Mask) -> Iterator[Choice]:
        """The best condition to do without, keeping m and lowering it."""
        for k in (m, m - 1):
            if 1 <= k < len(literals):
                scores = self.score(self.packed.without_each(literals, planes, k))
                place = int(scores.argmax())
                yield Choice(float(scores[place]), k, literals[:place] + literals[place + 1 :])

    def slide(self, m: int, literals: tuple[int, ...], slack: float) -> tuple[int, ...]:
        """Moves each threshold to the shortest decimal that is within `slack` of the best cut."""
        for place, literal in enumerate(literals):
            condition = self.packed.condition(literal)
            feature = self.packed.feature(literal)
            domain = self.packed.candidates.domains[feature]
            if condition.op not in ("<=", ">"):
                continue
            _, decided = self._decided_by(literal, m, self.packed.at_least(literals, self.decisive))
            slots = self.packed.slots(decided)
            column = self.packed.column(feature)
            slots = slots[np.argsort(column[slots])]
            slots = slots[~np.isnan(column[slots])]
            values = column[slots]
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
            moved = self.packed.literal(replace(condition, value=cut))
            if (
                moved not in literals
                and gains[values <= cut].sum() >= gains[values <= condition.value].sum() - slack
            ):
                literals = (*literals[:place], moved, *literals[place + 1 :])
        return literals

    def _decided_by(self, literal: int, m: int, planes: Mask) -> tuple[Mask, Mask]:
        """Where the test holds without this condition, and where this condition decides it."""
        fails = ~self.packed.literals[literal]
        anyway = planes[m + 1] | (planes[m] & fails)
        return anyway, anyway ^ (planes[m] | (planes[m - 1] & fails))

    def _best_added(self, literals: tuple[int, ...], m: int, anyway: Mask, decided: Mask) -> Choice:
        gains = self.packed.gain_by_literal(decided, self.belongs_to_no)
        best = self.packed.best_unused(gains, literals)
        return Choice(float(self.score(anyway) + gains[best]), m, (*literals, best))
