"""The instances that the refined method works on, shared by all nodes."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.search.instances import Instances, Questioner, stream
from nbrulex.search.neighbours import Neighbourhood, anchors_for, around_rows, rank_within, spread
from nbrulex.search.purity import purity_batches
from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.features import Domain
from nbrulex.trees.limits import MOST_CELLS, room
from nbrulex.trees.settings import TreeSettings

POOL = 20
"""Instances to grow on, in multiples of S_min."""
FRESH = 4
"""Queries that are kept from the search, in multiples of S_min."""
ROW_SHARE = 0.2
ROW_WEIGHTS = (3.0, 16.0)
"""The training rows together weigh that share of the queries, within these limits for a row."""


@dataclass(frozen=True)
class Pool:
    """The training rows come first. Fresh queries have weight 0."""

    instances: Instances
    weights: Floats
    n_rows: int


def first_pool(questioner: Questioner, domains: Sequence[Domain], settings: TreeSettings) -> Pool:
    rows, seed = questioner.rows, settings.random_state
    draw = around_rows(rows, domains, stream(seed, 0))
    unit = min(settings.s_min, max(MOST_CELLS // ((POOL + FRESH) * len(domains)), 100), 10_000)
    sizes = [max(POOL * unit - len(rows), POOL * unit // 4, settings.s_min)]
    sizes += purity_batches(FRESH * unit, settings.effective_epsilon, settings.delta)
    if sum(sizes) > 0.8 * questioner.remaining:  # The rest is for the nodes that few reach.
        spare = max(0.8 * questioner.remaining - max(settings.s_min - len(rows), 0), 0)
        sizes = [int(size * spare / sum(sizes)) for size in sizes]
        sizes[0] += int(min(max(settings.s_min - len(rows), 0), questioner.remaining))

    batches = [draw(size, stream(seed, number)) for number, size in enumerate(sizes, 1)]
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
) -> Generator[None, None, Pool]:
    """With up to `wanted[leaf]` more queries in each leaf, whose total weight stays as it was."""
    X, seen = pool.instances.X, pool.weights > 0
    leaves = tree.apply(X, X.shape[1])
    members = np.flatnonzero(seen & (wanted[leaves] > 0))
    anchors = members[anchors_for(leaves[members], rng)]
    around, home = Neighbourhood(X[:, anchors], domains), leaves[anchors]
    lacking, batches = wanted.copy(), []
    places: list[Ints] = []
    for attempt in range(5):
        if not lacking[home].any():
            break
        chances = lacking[home] / np.bincount(home)[home]
        n = min((2 + attempt) * lacking.sum(), room(len(domains)))
        drawn = around.draw(rng.permutation(spread(chances, n, rng)), rng)
        reached = tree.apply(drawn, drawn.shape[1])
        kept = rank_within(reached) < lacking[reached]
        kept &= np.cumsum(kept) <= questioner.remaining - (wanted - lacking).sum()
        batches.append(drawn[:, kept])
        places.append(reached[kept])
        lacking -= np.bincount(places[-1], minlength=len(wanted))
        del drawn
        yield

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
