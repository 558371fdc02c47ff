"""The refined method: TREPAN with better queries, a better search and a price on conditions."""

from collections.abc import Iterator, Sequence

import numpy as np

from nbrulex.logic.tree import Tree
from nbrulex.sampling.instances import Instances, QueryBudget, random_stream
from nbrulex.splits.candidates import Candidates
from nbrulex.table.features import Domain
from nbrulex.trees.limits import max_instances
from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.optimise import optimise
from nbrulex.trees.refined.pool import Pool, first_pool, shortfalls, topped_up
from nbrulex.trees.refined.search import Size
from nbrulex.trees.refined.stopping import StoppingRules
from nbrulex.trees.settings import TreeSettings


def refined(
    budget: QueryBudget, domains: Sequence[Domain], settings: TreeSettings
) -> Iterator[Tree | None]:
    """Yields a preview, None between steps, and the finished tree. docs/trees.md has the stages."""
    size = Size(settings.size_limit, settings.effective_max_conditions)
    rng, cuts = random_stream(settings.random_state), _cuts_each(len(domains), len(budget.labels))
    yield from _preview(budget, domains, settings, min(cuts, tuning.PREVIEW_CUTS), size, rng)

    # 1 and 2: one pool of queries that look like the data.
    pool = first_pool(budget, domains, settings)
    yield None
    rules = StoppingRules(
        pool,
        Candidates(_for_cuts(pool, rng), domains, cuts, int(min(2 * size.conditions, 1000))),
        budget,
        settings,
    )
    yield None
    # 3 and 4: grow at a price on each condition, and improve the whole tree.
    tree = rules.with_round_thresholds((yield from optimise(rules.search, size, rng)), size)
    # 5 and 6: top up the nodes with fewer than S_min instances, retune, and round the thresholds.
    most = len(pool.instances) + max_instances(len(domains))
    for _ in range(tuning.TOP_UP_ROUNDS):
        so_far = rules.freeze(tree, with_reasons=False)
        wanted = shortfalls(so_far, pool, settings.s_min, most - len(pool.instances))
        if not wanted.any() or budget.remaining == 0:
            break
        pool = yield from topped_up(pool, so_far, wanted, budget, domains, rng)
        before, rules = rules.packed, StoppingRules(pool, rules.packed.candidates, budget, settings)
        tree = rules.search.transferred(tree, before)
        del before
        yield None
        tree = rules.search.retune(tree, rules.search.min_gain, size)
        tree = rules.with_round_thresholds(tree, size)
    # 7: fresh queries decide what stays.
    tree = rules.without_tests_below_s_min(rules.confirmed(tree, size))
    tree = rules.without_empty_leaves(tree)
    yield rules.freeze(tree, with_reasons=True)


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
    yield rules.freeze(tree, with_reasons=False)


def _cuts_each(n_features: int, n_classes: int) -> int:
    most = min(n_classes, tuning.MOST_CUTS) if n_classes > tuning.MANY_CLASSES else tuning.CUTS
    candidates = min(tuning.MOST_CANDIDATES, tuning.MOST_COUNTS // n_classes)
    return int(np.clip(candidates // n_features, 3, most))


def _for_cuts(pool: Pool, rng: np.random.Generator) -> Instances:
    """A sample that favours rare classes, so that cuts fall around them too."""
    seen = np.flatnonzero(pool.weights)
    chances = 1 / np.sqrt(np.bincount(pool.instances.y[seen]).clip(1))[pool.instances.y[seen]]
    order = np.argsort(rng.exponential(size=len(seen)) / chances)
    return pool.instances[seen[order[: tuning.CUT_SAMPLE]]]
