"""The conditions that a search may choose from."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from nbrulex.logic.condition import Condition, Op
from nbrulex.sampling.instances import Instances
from nbrulex.splits.thresholds import gaps, shortest_in_gap
from nbrulex.table.arrays import Bools, Floats, Ints
from nbrulex.table.features import Domain

MOST_CATEGORIES = 64
"""Of a feature with more categories, only those that say most about the class are tried."""

Grid = Callable[[Floats, Ints, Domain, int], Floats]
"""From a feature's values, their classes and its domain: about this many places to cut it."""


class _Block(NamedTuple):
    feature: int
    op: Op
    values: Floats
    next_values: Floats | None = None
    """For a threshold that is yet to be rounded, the far side of the gap that it stands in."""


class Candidates:
    """With k candidates, *literal* i is candidate i, and literal k + i is its negation."""

    def __init__(
        self,
        instances: Instances,
        domains: Sequence[Domain],
        most_cuts: int,
        most_categories: int = MOST_CATEGORIES,
        grid: Grid | None = None,
    ) -> None:
        """Without a grid, cuts stand in gaps between values, and are rounded once chosen."""
        self.domains, self._blocks = domains, list[_Block]()
        for feature, (values, domain) in enumerate(zip(instances.X, domains, strict=True)):
            if not domain.tested:
                continue
            if domain.has_missing:
                self._blocks.append(_Block(feature, "missing", np.zeros(1)))
            if not domain.ordered:
                codes = _categories(values, instances.y, domain, most_categories)
                self._blocks.append(_Block(feature, "=", codes))
                continue
            low, high = (
                (grid(values, instances.y, domain, most_cuts), None)
                if grid
                else gaps(values, instances.y, most_cuts)
            )
            self._blocks.append(_Block(feature, "<=", low, high))
            if domain.has_missing:  # With their negations, the two send missing values either way.
                self._blocks.append(_Block(feature, ">", low, high))
        sizes = [len(block.values) for block in self._blocks]
        self._starts = np.cumsum([0, *sizes])
        self.features = np.tile(np.repeat([block.feature for block in self._blocks], sizes), 2)
        """The feature of each literal."""

    def __len__(self) -> int:
        return int(self._starts[-1])

    def evaluate(self, column: Callable[[int], Floats]) -> Iterator[Bools]:
        """Where each candidate holds, some candidates at a time."""
        for feature, op, values, _ in self._blocks:
            yield np.atleast_2d(
                Condition(feature, op, values[:, None]).holds({feature: column(feature)})
            )

    def groups(self) -> Iterator[tuple[int, Op, Ints]]:
        """The candidates of each feature and operator. A feature's `is missing` comes first."""
        for block, start in zip(self._blocks, self._starts, strict=False):
            yield block.feature, block.op, np.arange(start, start + len(block.values))

    def condition(self, literal: int) -> Condition:
        negated, candidate = divmod(literal, len(self))
        at = int(self._starts.searchsorted(candidate, side="right")) - 1
        feature, op, values, next_values = self._blocks[at]
        place = candidate - self._starts[at]
        value = None if op == "missing" else float(values[place])
        if value is not None and next_values is not None:
            value = shortest_in_gap(value, float(next_values[place]), self.domains[feature])
        return Condition(feature, op, value, bool(negated))

    def literal(self, condition: Condition) -> int | None:
        """The inverse of `condition`."""
        for start, (feature, op, values, _) in zip(self._starts, self._blocks, strict=False):
            if (feature, op) == (condition.feature, condition.op):
                place = max(values.searchsorted(condition.value or 0, side="right") - 1, 0)
                literal = int(start + place) + condition.negated * len(self)
                return literal if len(values) and self.condition(literal) == condition else None
        return None


def _categories(values: Floats, y: Ints, domain: Domain, most: int) -> Floats:
    codes = np.setdiff1d(np.arange(domain.high + 1), list(domain.unnamed))
    if domain.high == 1 and not domain.has_missing and not domain.one_hot:
        codes = codes[1:]
    elif len(codes) > most:
        known = values <= domain.high
        counts = np.zeros((int(domain.high) + 1, y.max() + 1))
        np.add.at(counts, (values[known].astype(np.intp), y[known]), 1)
        expected = counts.sum(axis=1, keepdims=True) * np.bincount(y) / len(y)
        surprise = ((counts - expected) ** 2 / (expected + 1)).sum(axis=1)[codes.astype(np.intp)]
        codes = np.sort(codes[np.argsort(-surprise, kind="stable")[:most]])
    return codes
