"""Which features a model responds to, and how many of its answers rest on each.

Queries near the data keep correlated columns together, so a column that the model never reads can
seem to explain it. Here a feature counts only once a change to it alone has moved an answer or a
score. The queries are bounded in number, so their cost grows only as the columns do.
"""

from collections.abc import Sequence

import numpy as np

from nbrulex.sampling.instances import Instances, QueryBudget, random_stream
from nbrulex.sampling.rows import rank_within
from nbrulex.table.arrays import Array, Bools, Floats, Ints

TRACED = 600
"""Queries for one call that changes features one by one: ten rows of a table with 60 columns."""
SWEPT = 1200
"""Rows in which all the doubtful features change at once, to find any that matters on 0.3%."""
MOST_STEPS = 64
"""More features change in blocks, and only the blocks that matter are taken apart."""
MOST_SWEEPS = 3
MOST_CELLS = 5_000_000
"""In one call, so that a very wide table gets fewer rows."""
TOLERANCE = 1e-5
"""On a probability. Sums in another order move it by less."""


def responding(budget: QueryBudget, features: Sequence[int], allowed: float) -> set[int]:
    """Those of `features` that the model is seen to respond to, within `allowed` queries."""
    return _Probe(budget, features, allowed).run()


def shares_at_stake(budget: QueryBudget, features: Sequence[int], n: int) -> dict[int, float]:
    """For each feature, the share of answers that change when it is shuffled, on `n` rows."""
    rows, rng = budget.rows, random_stream(0, 1)
    chosen = _evenly_by_class(rows.y, n, rng)
    weights = np.bincount(rows.y)[rows.y[chosen]] / np.bincount(rows.y[chosen])[rows.y[chosen]]
    base, shares = rows[chosen], {}
    at_once = max(MOST_CELLS // max(base.X.size, 1), 1)
    for first in range(0, len(features) if n else 0, at_once):
        some = features[first : first + at_once]
        batches = [base.X.copy() for _ in some]
        for feature, X in zip(some, batches, strict=True):
            X[feature] = rows.X[feature, random_stream(0, 2, feature).integers(len(rows), size=n)]
        for feature, after in zip(some, budget.ask(batches), strict=True):
            shares[feature] = float(np.average(after.y != base.y, weights=weights))
    return shares


class _Probe:
    def __init__(self, budget: QueryBudget, features: Sequence[int], allowed: float) -> None:
        self._budget, self._rows, self._rng = budget, budget.rows, random_stream(0, 0)
        self._last = budget.n_queries + allowed
        self._features, self._found = np.array(features, np.intp), set[int]()
        self._on_boundary = [self._rows.X[:, :0]]
        """Queries next to which the label was seen to change."""
        sample = self._rows.X[:, _evenly_by_class(self._rows.y, SWEPT, self._rng)]
        self._values = {feature: np.unique(sample[feature]) for feature in features}

    def run(self) -> set[int]:
        n = self._room(TRACED) // (min(len(self._features), MOST_STEPS) + 1)
        start = self._rows.X[:, _evenly_by_class(self._rows.y, n, self._rng)]
        self._trace(start, self._changed(start, self._doubtful()))
        for _ in range(MOST_SWEEPS):
            if not len(self._doubtful()) or not self._sweep():
                break
        return self._found

    def _doubtful(self) -> Ints:
        return self._rng.permutation(self._features[~np.isin(self._features, list(self._found))])

    def _room(self, wanted: int) -> int:
        most = max(MOST_CELLS // len(self._rows.X), 4 * MOST_STEPS)
        return int(min(wanted, most, self._last - self._budget.n_queries))

    def _changed(self, X: Floats, features: Ints) -> Floats:
        """With another of its values for each of these features, however rare that is."""
        X = X.copy()
        for feature in features.tolist():
            values = self._values[feature]
            steps = self._rng.integers(1, max(len(values), 2), X.shape[1])
            X[feature] = values[(values.searchsorted(X[feature]) + steps) % len(values)]
        return X

    def _sweep(self) -> bool:
        """Changes all doubtful features at once, and traces what moves. False if nothing does."""
        doubtful, near = self._doubtful(), np.hstack(self._on_boundary)
        # On the boundary even a weak feature flips the label, so there each is tried alone.
        n_near = min(near.shape[1], self._room(TRACED) // (len(doubtful) + 1), MOST_STEPS // 4)
        near = near[:, self._rng.permutation(near.shape[1])[:n_near]]
        alone = [self._changed(near, feature[None]) for feature in doubtful if n_near]
        n = self._room(SWEPT + n_near * (len(alone) + 1)) - n_near * (len(alone) + 1)
        start = self._rows[_evenly_by_class(self._rows.y, n, self._rng)]
        end, before, *after = self._budget.ask([self._changed(start.X, doubtful), near, *alone])
        self._found.update(
            f for f, one in zip(doubtful.tolist(), after, strict=False) if _moves(before, one).any()
        )
        moves = _moves(start, end)
        most_first = np.argsort(-moves, kind="stable")[: np.count_nonzero(moves)]
        self._trace(start.X[:, most_first], end.X[:, most_first])
        return bool(moves.any())

    def _trace(self, start: Floats, end: Floats) -> None:
        """Goes from each start to its end a feature at a time, and notes the steps that matter."""
        pending = [(self._doubtful(), start, end)] if start.size else []
        while pending := [walk for walk in pending if len(walk[0])]:
            lengths = np.cumsum([min(len(features), MOST_STEPS) + 1 for features, _, _ in pending])
            pending = pending[: lengths.searchsorted(self._room(TRACED), side="right")]
            n = self._room(TRACED) // lengths[max(len(pending) - 1, 0)]
            walks = [_Walk(features, start[:, :n], end[:, :n]) for features, start, end in pending]
            answered = self._budget.ask([walk.X for walk in walks]) if walks else []
            blocks = []
            for walk, points in zip(walks, answered, strict=True):
                before, after = points[: -walk.n], points[walk.n :]
                self._on_boundary.append(before.X[:, before.y != after.y])
                moves = _moves(before, after).reshape(-1, walk.n)
                for step in np.flatnonzero(moves.any(axis=1)):
                    moved = (
                        step * walk.n + np.argsort(-moves[step])[: np.count_nonzero(moves[step])]
                    )
                    block = walk.blocks[step], before.X[:, moved], after.X[:, moved]
                    blocks.append((moves[step].sum(), block))
            blocks.sort(key=lambda block: -block[0])
            self._found.update(int(b[0][0]) for _, b in blocks if len(b[0]) == 1)
            pending = [block for _, block in blocks if len(block[0]) > 1]


class _Walk:
    """`n` rows at their start, and again after each block of features has taken its end value."""

    def __init__(self, features: Ints, start: Floats, end: Floats) -> None:
        self.n = start.shape[1]
        self.blocks = np.array_split(features, min(len(features), MOST_STEPS))
        self.X = np.tile(start, len(self.blocks) + 1)
        for step, block in enumerate(self.blocks, 1):
            self.X[block, step * self.n :] = np.tile(end[block], len(self.blocks) + 1 - step)


def _moves(before: Instances, after: Instances) -> Array:
    """How far each answer moved: 1 or more for another label, and 0 within the tolerance."""
    shift = np.abs(np.exp(after.scores) - np.exp(before.scores)).max(axis=0, initial=0)
    flipped: Bools = before.y != after.y
    return np.asarray(flipped + shift * (shift > TOLERANCE))


def _evenly_by_class(y: Ints, n: int, rng: np.random.Generator) -> Ints:
    """`n` rows, in which a rare class has more than its share. Rows repeat if they must."""
    shuffled = rng.permutation(len(y))
    places = rank_within(y[shuffled]) / np.sqrt(np.bincount(y))[y[shuffled]]
    return np.resize(shuffled[np.argsort(places, kind="stable")], n)
