"""Fitting a points table to a node, from the model's scores where it has them."""

from functools import cache

import numpy as np

from nbrulex.sampling.instances import Instances
from nbrulex.splits.packed import PackedInstances, PackedTest
from nbrulex.table.arrays import Array, Ints
from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.logistic import Problem, sparse_logistic
from nbrulex.trees.refined.retune import NodeObjective


def confidence(instances: Instances) -> Array:
    """For each instance, from ½ on the model's boundary to 1 far from it.

    It is 1 throughout without scores, and for over two classes, where scores were of no help.
    """
    scores, y = instances.scores, instances.y
    if len(scores) != 2:
        return np.ones(len(y), np.float32)
    # The labels are the truth, so the boundary is where they change, be that at ½ or not.
    odds, first = scores[1] - scores[0], y == y[0]
    second = first if odds[first].mean() > odds.mean() else ~first
    margins = np.abs(odds - np.quantile(odds, 1 - second.mean()))
    width = np.quantile(margins, tuning.UNSURE) + 1e-6
    return np.asarray(0.5 + 0.5 * np.tanh(margins / width), np.float32)


class TableFitter:
    def __init__(self, packed: PackedInstances, instances: Instances) -> None:
        self._packed, self._by_slot = packed, packed.by_slot()
        self._confidence = confidence(instances)[packed.origins]

    def fitted(self, objective: NodeObjective, most: float, price: float) -> PackedTest | None:
        """A table of at most `most` conditions, if any tells the two sides apart."""
        packed, k = self._packed, len(self._packed.candidates)
        slots = packed.slots(objective.decisive)
        if not len(slots):
            return None
        sure, by_slot = self._confidence[slots], self._by_slot.take(slots, axis=0)

        def rows(instances: Ints) -> Array:
            bits = by_slot.take(instances, axis=0)
            return np.unpackbits(bits, axis=1, count=k, bitorder="little").astype(np.float32)

        @cache
        def column(candidate: int) -> Array:
            return packed.unpack(packed.literals[candidate]).take(slots)

        problem = Problem(
            rows,
            column,
            np.where(packed.unpack(objective.belongs_to_no)[slots], 1 - sure, sure),
            packed.word_weight[slots // 64],
            packed.candidates.features[:k],
        )
        chosen, coefficients = sparse_logistic(problem, int(min(most, tuning.LARGEST_TABLE)))
        weights = coefficients[1:]
        if not weights.any():
            return None
        literals = tuple(c + k * bool(w < 0) for c, w in zip(chosen, weights, strict=True))
        return objective.with_whole_points(literals, np.abs(weights), price)
