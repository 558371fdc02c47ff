"""The instances that the refined method works on, shared by all nodes."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.sampling.instances import Instances, QueryBudget, random_stream
from nbrulex.sampling.neighbours import Neighbourhood, anchors_for, around_rows, sorted_choices
from nbrulex.sampling.purity import purity_batches
from nbrulex.sampling.rows import rank_within, row_weight
from nbrulex.table.arrays import Array, Floats, Ints
from nbrulex.table.features import Domain
from nbrulex.trees.limits import MOST_CELLS, max_instances
from nbrulex.trees.refined import tuning
from nbrulex.trees.settings import TreeSettings


@dataclass(frozen=True)
class Pool:
    """The training rows come first. Fresh queries have weight 0."""

    instances: Instances
    weights: Floats
    n_rows: int


def first_pool(
    budget: QueryBudget, domains: Sequence[Domain], settings: TreeSettings
) -> Generator[None, None, Pool]:
    rows, seed = budget.rows, settings.random_state
    draw = around_rows(rows, domains, random_stream(seed, 0))
    unit = min(
        settings.s_min,
        max(MOST_CELLS // ((tuning.POOL + tuning.FRESH) * len(domains)), 100),
        10_000,
    )
    sizes = [max(tuning.POOL * unit - len(rows), tuning.POOL * unit // 4, settings.s_min)]
    sizes += purity_batches(tuning.FRESH * unit, settings.effective_epsilon, settings.delta)
    if sum(sizes) > tuning.POOL_SHARE * budget.remaining:
        spare = max(tuning.POOL_SHARE * budget.remaining - max(settings.s_min - len(rows), 0), 0)
        sizes = [int(size * spare / sum(sizes)) for size in sizes]
        sizes[0] += int(min(max(settings.s_min - len(rows), 0), budget.remaining))

    batches = [draw(size, random_stream(seed, number)) for number, size in enumerate(sizes, 1)]
    instances = Instances.joined([rows, *(yield from budget.ask_in_steps(batches))])
    weight = min(round(row_weight(len(rows), sizes[0])), tuning.HEAVIEST_ROW)
    weights = np.repeat([weight, 1.0, 0], [len(rows), sizes[0], sum(sizes[1:])])
    return Pool(instances, weights, len(rows))


def topped_up(
    pool: Pool,
    tree: Tree,
    wanted: Ints,
    budget: QueryBudget,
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
        n = min((2 + attempt) * lacking.sum(), max_instances(len(domains)))
        drawn = around.draw(rng.permutation(sorted_choices(chances, n, rng)), rng)
        reached = tree.apply(drawn, drawn.shape[1])
        kept = rank_within(reached) < lacking[reached]
        kept &= np.cumsum(kept) <= budget.remaining - (wanted - lacking).sum()
        batches.append(drawn[:, kept])
        places.append(reached[kept])
        lacking -= np.bincount(places[-1], minlength=len(wanted))
        del drawn
        yield

    [added] = yield from budget.ask_in_steps([np.hstack(batches)])
    leaves = np.concatenate([leaves, *places])
    weights = np.append(pool.weights, np.ones(len(added)))
    before = np.bincount(leaves[: len(seen)], pool.weights, len(wanted))
    after = np.bincount(leaves, weights, len(wanted))
    return Pool(
        pool.instances + added,
        weights * before[leaves] / np.maximum(after[leaves], 1e-9),
        pool.n_rows,
    )


def shortfalls(tree: Tree, pool: Pool, s_min: int, most: int) -> Array:
    """The queries that each leaf needs for the test above it to stand on S_min instances.

    If that comes to more than `most`, the tests that fewest instances reach go without.
    """
    leaves = tree.apply(pool.instances.X, len(pool.instances))[pool.weights > 0]
    sizes = np.bincount(leaves, minlength=len(tree.nodes))
    fewest = 0.0
    while (wanted := _wanted(tree, sizes, s_min, fewest)).sum() > most:
        fewest = 1.2 * fewest + 1
    return wanted


def _wanted(tree: Tree, sizes: Array, s_min: int, fewest: float) -> Array:
    wanted = np.zeros_like(sizes)
    for i in reversed(range(len(tree.nodes))):
        under = slice(i, tree.end(i))
        have = sizes[under].sum() + wanted[under].sum()
        if tree.nodes[i].test and have < s_min and sizes[under].sum() >= fewest:
            lacking = (tuning.TOP_UP_SPARE * s_min - have) * sizes[under]
            wanted[under] += np.ceil(lacking / max(sizes[under].sum(), 1)).astype(int)
    return wanted
