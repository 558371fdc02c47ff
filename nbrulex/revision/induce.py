"""Inducing conjunctions that tell some rows from others."""

from collections.abc import Sequence

import numpy as np

from nbrulex.logic.condition import Condition
from nbrulex.splits.packed import Mask, pack
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.cells import Table


class Inducer:
    def __init__(self, inputs: Sequence[Condition], table: Table) -> None:
        self._conditions = [*inputs, *(condition.negation() for condition in inputs)]
        self._held = np.array([pack(condition.holds(table)) for condition in self._conditions])

    def cover(self, positive: Bools, negative: Bools) -> list[tuple[Condition, ...]]:
        """Conjunctions that hold for no negative row, and together for the positive ones.

        A positive row that no conjunction can tell from a negative one is passed over.
        """
        left, against = pack(positive), pack(negative)
        found = []
        while left.any():
            chosen = []
            good, bad = left, against
            while bad.any() and self._conditions:
                p, n = self._counts(good), self._counts(bad)
                n_good, n_bad = int(np.bitwise_count(good).sum()), int(np.bitwise_count(bad).sum())
                # FOIL's information gain, among the conditions that shut out some negative row.
                gain = p * (np.log((p + 1e-9) / (p + n + 1e-9)) - np.log(n_good / (n_good + n_bad)))
                best = int(np.argmax(np.where((p > 0) & (n < n_bad), gain, -np.inf)))
                if p[best] == 0 or n[best] == n_bad:
                    break
                chosen.append(self._conditions[best])
                good, bad = good & self._held[best], bad & self._held[best]
            left = left & ~good
            if not bad.any():
                found.append(tuple(chosen))
        return found

    def _counts(self, rows: Mask) -> Ints:
        return np.asarray(np.bitwise_count(self._held & rows).sum(axis=1, dtype=np.intp))
