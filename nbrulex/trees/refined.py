"""The refined method: TREPAN with better queries, a better search and a price on conditions."""

from collections.abc import Iterator, Sequence

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.search.candidates import Candidates
from nbrulex.search.instances import Questioner, stream
from nbrulex.table.arrays import Array
from nbrulex.table.features import Domain
from nbrulex.trees.limits import check_fits, room
from nbrulex.trees.optimise import optimise
from nbrulex.trees.pool import Pool, first_pool, topped_up
from nbrulex.trees.settings import TreeSettings
from nbrulex.trees.stage import Stage
from nbrulex.trees.workbench import Size

CUTS = 8
MANY_CLASSES = 12
"""With more, a feature gets a cut for each class, since it alone may part them all."""
MOST_CUTS = 128
MOST_CANDIDATES = 2400
"""Wide tables get fewer cuts for each feature. Thresholds slide to their place afterwards."""
MOST_COUNTS = 120_000
"""Candidates times classes."""
PREVIEW_ROWS = 2000
TOP_UP_ROUNDS = 3


def refined(
    questioner: Questioner, domains: Sequence[Domain], settings: TreeSettings
) -> Iterator[Tree | None]:
    """Yields a rough tree at once, None between steps, and last of all the finished tree."""
    check_fits(len(domains), len(questioner.labels), settings)
    size = Size(settings.size_limit, settings.effective_max_conditions)
    rng = stream(settings.random_state)
    n_classes = len(questioner.labels)
    most_cuts = n_classes if n_classes > MANY_CLASSES else CUTS
    most_candidates = min(MOST_CANDIDATES, MOST_COUNTS // n_classes)
    cuts = int(np.clip(most_candidates // len(domains), 3, min(most_cuts, MOST_CUTS)))

    rows = questioner.rows[rng.permutation(len(questioner.rows))[:PREVIEW_ROWS]]
    candidates = Candidates(rows, domains, min(cuts, 6))
    stage = Stage(Pool(rows, np.ones(len(rows)), len(rows)), candidates, questioner, settings)
    tree = yield from stage.bench.grow(stage.bench.stump, np.inf, size)
    yield stage.freeze(tree, explained=False)

    pool = first_pool(questioner, domains, settings)
    yield None
    seen = np.flatnonzero(pool.weights)
    # Cuts come from a sample with every class in it, however rare.
    chances = 1 / np.sqrt(np.bincount(pool.instances.y[seen]).clip(1))[pool.instances.y[seen]]
    sample = seen[np.argsort(rng.exponential(size=len(seen)) / chances)[:3000]]
    candidates = Candidates(pool.instances[sample], domains, cuts)
    stage = Stage(pool, candidates, questioner, settings)
    yield None
    tree = yield from optimise(stage.bench, size, rng)
    tree = stage.polish(tree, size)

    most = len(pool.instances) + room(len(domains))
    for _ in range(TOP_UP_ROUNDS):
        outline = stage.freeze(tree, explained=False)
        wanted = _shortfalls(outline, pool, settings.s_min, most - len(pool.instances))
        if not wanted.any() or questioner.remaining == 0:
            break
        yield None
        pool = yield from topped_up(pool, outline, wanted, questioner, domains, rng)
        yield None
        before, stage = stage, Stage(pool, candidates, questioner, settings)
        tree = stage.bench.adopt(tree, before.board)
        del before
        yield None
        tree = stage.polish(stage.bench.retune(tree, stage.bench.floor, size), size)
    tree = stage.without_starved(stage.confirmed(tree, size))
    yield stage.freeze(tree, explained=True)


def _shortfalls(tree: Tree, pool: Pool, s_min: int, most: int) -> Array:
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
            # Some to spare, since the tests may yet move.
            wanted[under] += np.ceil(
                (1.25 * s_min - have) * sizes[under] / max(sizes[under].sum(), 1)
            ).astype(int)
    return wanted
