"""Queries that look like the data: a row, with some of its cells taken from rows near it."""

from collections.abc import Callable, Sequence

import numpy as np

from nbrulex.sampling.instances import Instances
from nbrulex.sampling.rows import sample_with_every_group
from nbrulex.table.arrays import Array, Floats, Ints
from nbrulex.table.features import Domain

ANCHORS = 2000
"""Rows that queries are drawn around. Finding their neighbours takes time in its square."""
ANCHORS_OF_A_GROUP = 50
"""At least, so that a rare class or a small leaf has neighbours of its own kind."""
NEIGHBOURS = 20
"""Enough to vary a row, and few enough that their cells still suit each other."""
MOST_COMPARED = 1000
"""On a wider table, rows are near each other by an even sample of the features."""
MIXING = 1.2
"""The share of a query's cells that come from neighbours is uniform up to this, capped at all."""
JITTER = 0.5
"""A number moves by about this share of its distance to a neighbour's, to fill the gap between."""
RARE = 0.02
"""At least this share of the queries is drawn around each class."""
REPEATS = 5
"""Whole numbers that rows hold this often may be codes, so no others are made up between them."""
COMMON = 0.1
"""A value that this share of rows has, such as a zero, is a fact and not a measurement."""


class Neighbourhood:
    def __init__(self, anchors: Floats, domains: Sequence[Domain]) -> None:
        self._anchors, self._domains = anchors, domains
        self._near = _nearest(_embed(anchors, domains))

    @np.errstate(over="ignore")  # A step past the largest float is clipped like any other.
    def draw(self, around: Ints, rng: np.random.Generator) -> Floats:
        """One query around each of the given anchors."""
        n, width = len(around), self._near.shape[1]
        mixing = (rng.random(n) * MIXING).astype(np.float32)
        first = around * width

        def donors(cells: Array, borrow: Array | bool) -> Array:
            return np.asarray(
                cells.take(first + rng.integers(1, width, n, dtype=np.uint8) * borrow)
            )

        X = np.empty((len(self._domains), n))
        for feature, domain in enumerate(self._domains):
            values = self._anchors[feature]
            if not domain.tested:
                X[feature] = values[around]
                continue
            cells = (values if domain.categorical else domain.snap(values))[self._near].ravel()
            X[feature] = drawn = donors(cells, rng.random(n, dtype=np.float32) < mixing)
            distinct, counts = np.unique(values, return_counts=True)
            if domain.categorical or (domain.whole and len(distinct) * REPEATS <= len(values)):
                continue
            step = donors(cells, True) - drawn
            step[~np.isfinite(step)] = 0
            for common in distinct[counts > max(COMMON * len(values), 2)]:
                step *= drawn != common
            X[feature] = domain.snap(drawn + step * (JITTER * rng.standard_normal(n, np.float32)))
        return X


def around_rows(
    rows: Instances, domains: Sequence[Domain], rng: np.random.Generator
) -> Callable[[int, np.random.Generator], Floats]:
    """A source of queries in which each class has its share of the rows or, if it is rare, more."""
    anchors = anchors_for(rows.y, rng)
    around = Neighbourhood(rows.X[:, anchors], domains)
    shares = np.bincount(rows.y) / len(rows)
    shares = np.maximum(shares, min(RARE, 0.5 / len(shares)))
    chances = (shares / np.bincount(rows.y[anchors]))[rows.y[anchors]]
    return lambda n, rng: around.draw(sorted_choices(chances, n, rng), rng)


def anchors_for(groups: Ints, rng: np.random.Generator) -> Ints:
    fewest = min(ANCHORS_OF_A_GROUP, ANCHORS // len(np.unique(groups)) + 1)
    return sample_with_every_group(groups, ANCHORS, fewest, rng)


def sorted_choices(chances: Floats, n: int, rng: np.random.Generator) -> Ints:
    """`n` independent choices, in order."""
    return np.repeat(np.arange(len(chances)), rng.multinomial(n, chances / chances.sum()))


def _embed(X: Floats, domains: Sequence[Domain]) -> Array:
    """Ranks for ordered features and indicators for the rest, so that all count about alike."""
    parts = [np.zeros((1, X.shape[1]))]
    tested = [pair for pair in zip(X, domains, strict=True) if pair[1].tested]
    for values, domain in tested[:: len(tested) // MOST_COMPARED + 1]:
        if domain.ordered:
            ordered = np.sort(values)
            ranks = ordered.searchsorted(values) + ordered.searchsorted(values, side="right")
            parts.append(ranks[None] / len(values))
        else:
            kinds = int(min(domain.high + 1 + (domain.has_missing or domain.one_hot), 16))
            codes = np.nan_to_num(values, nan=-1).astype(np.intp) % kinds
            parts.append(0.7 * (codes == np.arange(kinds)[:, None]))
    return np.vstack(parts, dtype=np.float32)


def _nearest(points: Array) -> Ints:
    """Row i is point i itself, and then its neighbours."""
    n = points.shape[1]
    k = max(min(NEIGHBOURS, n - 1), 1)
    distances = points.T @ points
    distances *= -2
    distances += (points * points).sum(axis=0)
    np.fill_diagonal(distances, np.inf)
    return np.column_stack([np.arange(n), np.argpartition(distances, k - 1, axis=1)[:, :k]])
