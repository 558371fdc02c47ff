"""The refined method: TREPAN with better queries, a better search and a price on conditions."""

from collections.abc import Iterator, Sequence

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.sampling.instances import QueryBudget, random_stream
from nbrulex.splits.candidates import MOST_CATEGORIES, Candidates
from nbrulex.table.features import Domain
from nbrulex.trees.limits import max_instances
from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.grid import round_cuts
from nbrulex.trees.refined.optimise import optimise
from nbrulex.trees.refined.pool import Pool, first_pool, shortfalls, topped_up
from nbrulex.trees.refined.search import Size
from nbrulex.trees.refined.stopping import StoppingRules
from nbrulex.trees.refined.tables import TableFitter
from nbrulex.trees.settings import TreeSettings


def refined(
    budget: QueryBudget, domains: Sequence[Domain], settings: TreeSettings
) -> Iterator[Tree | None]:
    """Yields a preview, None between steps, and the finished tree. docs/trees.md has the stages."""
    n_classes = len(budget.labels)
    size = Size(settings.size_limit, settings.most_conditions(n_classes), settings.most_in_a_test)
    rng, cuts = random_stream(settings.random_state), _cuts_each(len(domains), n_classes)
    yield from _preview(budget, domains, settings, min(cuts, tuning.PREVIEW_CUTS), size, rng)

    # 1 and 2: one pool of queries that look like the data, and a grid of round cuts.
    pool = yield from first_pool(budget, domains, settings)
    yield None
    categories = int(np.clip(2 * size.conditions, MOST_CATEGORIES, 1000))
    candidates = Candidates(budget.rows, domains, cuts, categories, round_cuts)
    rules = StoppingRules(pool, candidates, budget, settings)
    yield None
    # 3 and 4: fit a points table, grow a tree, and improve the better of the two.
    fitter = TableFitter(rules.packed, pool.instances)
    tree = yield from optimise(rules.search, fitter, size, np.bincount(budget.rows.y))
    del fitter  # It holds the first pool.
    tree = rules.with_round_numbers(tree, size)
    # 5 and 6: top up the nodes with fewer than S_min instances, retune, and round the numbers.
    most = len(pool.instances) + max_instances(len(domains))
    for _ in range(tuning.TOP_UP_ROUNDS):
        so_far = rules.freeze(tree)
        wanted = shortfalls(so_far, pool, settings.s_min, most - len(pool.instances))
        if not wanted.any() or budget.remaining == 0:
            break
        pool = yield from topped_up(pool, so_far, wanted, budget, domains, rng)
        before, rules = rules.packed, StoppingRules(pool, candidates, budget, settings)
        tree = rules.search.transferred(tree, before)
        del before
        yield None
        tree = rules.search.retune(tree, rules.search.min_gain, size)
        tree = rules.with_round_numbers(tree, size)
    # 7: drop the tests that stand on too little.
    tree = rules.without_empty_leaves(rules.without_tests_below_s_min(tree))
    yield rules.freeze(tree, size)


def _preview(
    budget: QueryBudget,
    domains: Sequence[Domain],
    settings: TreeSettings,
    cuts: int,
    size: Size,
    rng: np.random.Generator,
) -> Iterator[Tree | None]:
    """An ordinary tree on the training rows alone."""
    rows = budget.rows[rng.permutation(len(budget.rows))[: tuning.PREVIEW_ROWS]]
    pool = Pool(rows, np.ones(len(rows)), len(rows))
    rules = StoppingRules(pool, Candidates(rows, domains, cuts), budget, settings)
    tree = yield from rules.search.grow(rules.search.single_leaf, np.inf, size)
    yield rules.freeze(tree)


def _cuts_each(n_features: int, n_classes: int) -> int:
    most = int(np.clip(tuning.CUTS_IN_ALL // n_features, *tuning.CUTS))
    if n_classes > tuning.MANY_CLASSES:
        most = max(most, min(n_classes, tuning.MOST_CUTS))
    candidates = min(tuning.MOST_CANDIDATES, tuning.MOST_COUNTS // n_classes)
    return int(np.clip(candidates // n_features, 3, most))
