"""Inducing conjunctions that tell some rows from others."""

from collections.abc import Sequence

import numpy as np

from nbrulex.logic.condition import Condition
from nbrulex.table.arrays import Bools
from nbrulex.table.cells import Table


class Inducer:
    def __init__(self, inputs: Sequence[Condition], table: Table) -> None:
        self._conditions = [*inputs, *(condition.negation() for condition in inputs)]
        held = np.array([condition.holds(table) for condition in self._conditions], dtype=bool)
        self._held = np.ascontiguousarray(held.reshape(-1, table.n_rows).T)

    def cover(self, positive: Bools, negative: Bools) -> list[tuple[Condition, ...]]:
        """Conjunctions that hold for no negative row, and together for the positive ones.

        A positive row that no conjunction can tell from a negative one is passed over.
        """
        left, against = self._held[positive], self._held[negative]
        found = []
        while len(left):
            chosen: list[int] = []
            good, bad = left, against
            while len(bad) and self._conditions:
                p, n = good.sum(axis=0), bad.sum(axis=0)
                # FOIL's information gain, among the conditions that shut out some negative row.
                gain = p * (
                    np.log((p + 1e-9) / (p + n + 1e-9)) - np.log(len(good) / (len(good) + len(bad)))
                )
                best = int(np.argmax(np.where((p > 0) & (n < len(bad)), gain, -np.inf)))
                if p[best] == 0 or n[best] == len(bad):
                    break
                chosen.append(best)
                good, bad = good[good[:, best]], bad[bad[:, best]]
            left = left[~left[:, chosen].all(axis=1)]
            if not len(bad):
                found.append(tuple(self._conditions[i] for i in chosen))
        return found
