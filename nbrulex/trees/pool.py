"""The instances that the refined method works on, shared by all nodes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.search.instances import Instances, Questioner, stream
from nbrulex.search.neighbours import ANCHORS, Neighbourhood
from nbrulex.search.purity import purity_batches
from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.features import Domain
from nbrulex.trees.settings import TreeSettings

POOL = 20
"""Instances to grow on, in multiples of S_min."""
FRESH = 4
"""Queries that are kept from the search, in multiples of S_min."""
MOST_CELLS = 30_000_000
ROW_SHARE = 0.2
ROW_WEIGHTS = (3.0, 16.0)
"""The training rows together weigh that share of the queries, within these limits for a row."""
RARE = 0.02
"""At least this share of the queries is drawn around each class."""


@dataclass(frozen=True)
class Pool:
    """The training rows come first. Fresh queries have weight 0."""

    instances: Instances
    weights: Floats
    n_rows: int


def first_pool(questioner: Questioner, domains: Sequence[Domain], settings: TreeSettings) -> Pool:
    rows, seed = questioner.rows, settings.random_state
    rng = stream(seed, 0)
    anchors = _anchors(rows.y, rng)
    around = Neighbourhood(rows.X[:, anchors], domains)
    # Each class gets its share of the rows or, if that is rare, more.
    shares = np.bincount(rows.y) / len(rows)
    shares = np.maximum(shares, min(RARE, 0.5 / len(shares)))
    chances = (shares / np.bincount(rows.y[anchors]))[rows.y[anchors]]

    unit = min(settings.s_min, max(MOST_CELLS // ((POOL + FRESH) * len(domains)), 100), 10_000)
    sizes = [max(POOL * unit - len(rows), POOL * unit // 4, settings.s_min)]
    sizes += purity_batches(FRESH * unit, settings.effective_epsilon, settings.delta)
    if sum(sizes) > 0.8 * questioner.remaining:  # The rest is for the nodes that few reach.
        spare = max(0.8 * questioner.remaining - max(settings.s_min - len(rows), 0), 0)
        sizes = [int(size * spare / sum(sizes)) for size in sizes]
        sizes[0] += int(min(max(settings.s_min - len(rows), 0), questioner.remaining))

    batches = []
    for number, size in enumerate(sizes, 1):
        rng = stream(seed, number)
        batches.append(around.draw(_spread(chances, size, rng), rng))
    instances = Instances.joined([rows, *questioner.ask(batches)])
    row_weight = np.clip(round(ROW_SHARE * sizes[0] / len(rows)), *ROW_WEIGHTS)
    weights = np.repeat([row_weight, 1, 0], [len(rows), sizes[0], sum(sizes[1:])])
    return Pool(instances, weights, len(rows))


def topped_up(
    pool: Pool,
    tree: Tree,
    wanted: Ints,
    questioner: Questioner,
    domains: Sequence[Domain],
    rng: np.random.Generator,
) -> Pool:
    """With up to `wanted[leaf]` more queries in each leaf, whose total weight stays as it was."""
    X, seen = pool.instances.X, pool.weights > 0
    leaves = tree.apply(X, X.shape[1])
    members = np.flatnonzero(seen & (wanted[leaves] > 0))
    anchors = members[_anchors(leaves[members], rng)]
    around, home = Neighbourhood(X[:, anchors], domains), leaves[anchors]
    lacking, batches = wanted.copy(), []
    places: list[Ints] = []
    for attempt in range(5):
        if not lacking[home].any():
            break
        chances = lacking[home] / np.bincount(home)[home]
        drawn = around.draw(
            rng.permutation(_spread(chances, (2 + attempt) * lacking.sum(), rng)), rng
        )
        reached = tree.apply(drawn, drawn.shape[1])
        kept = _rank_within(reached) < lacking[reached]
        kept &= np.cumsum(kept) <= questioner.remaining - (wanted - lacking).sum()
        batches.append(drawn[:, kept])
        places.append(reached[kept])
        lacking -= np.bincount(places[-1], minlength=len(wanted))

    [added] = questioner.ask([np.hstack(batches)])
    leaves = np.concatenate([leaves, *places])
    weights = np.append(pool.weights, np.ones(len(added)))
    before = np.bincount(leaves[: len(seen)], pool.weights, len(wanted))
    after = np.bincount(leaves, weights, len(wanted))
    return Pool(
        pool.instances + added,
        weights * before[leaves] / np.maximum(after[leaves], 1e-9),
        pool.n_rows,
    )


def _anchors(groups: Ints, rng: np.random.Generator) -> Ints:
    """A sample in which even the smallest group has its members."""
    shuffled = rng.permutation(len(groups))
    early = np.arange(len(groups)) < ANCHORS
    return shuffled[
        early | (_rank_within(groups[shuffled]) < min(50, ANCHORS // len(np.unique(groups)) + 1))
    ]


def _rank_within(groups: Ints) -> Ints:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(groups)) - groups[order].searchsorted(groups[order])
    return ranks


def _spread(chances: Floats, n: int, rng: np.random.Generator) -> Ints:
    """`n` independent choices, in order."""
    return np.repeat(np.arange(len(chances)), rng.multinomial(n, chances / chances.sum()))
