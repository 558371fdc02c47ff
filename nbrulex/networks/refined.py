"""The refined NofM: prune by effect and retrain on queries, then round to small whole weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbrulex.logic.rules import RuleSet
from nbrulex.networks.network import Network
from nbrulex.networks.pruning import pruned, without_offsets
from nbrulex.networks.restate import restate
from nbrulex.networks.rounding import rounded
from nbrulex.networks.training import Examples, Trainer

PRICE = 0.013
"""A condition must put right this share of the examples, over √rows: with few training rows, a
small gain on queries says little about real ones."""
RULE = 3
"""A rule costs as much as this many conditions."""
STEPS = 120
"""Of retraining after each pruning, and again with Boolean units."""
RATE = 0.05
SHRINK = 0.82
MOST_LINKS = 400
LARGEST = 100
"""The condition limit where none is given, for up to three classes."""


def refined_nofm(
    network: Network,
    examples: Examples,
    distance: float,
    limit: float | None,
    rng: np.random.Generator,
) -> Iterator[RuleSet | None]:
    """Yields each best rule set so far. With a `limit`, the conditions within it come cheap."""
    price = min(PRICE / examples.n_rows**0.5, 0.001) / (1 if limit is None else 4)
    limit = LARGEST + 20 * len(network.outputs[2:]) if limit is None else limit
    largest = min(limit, MOST_LINKS)
    network = without_offsets(network, examples.X)
    best: tuple[Network, Examples] | None = None

    def cost(boolean: Network, examples: Examples) -> float:
        rules = restate(boolean)
        if rules.n_conditions > limit:
            return np.inf
        return examples.error(boolean, True) + price * (rules.n_conditions + RULE * rules.n_rules)

    least, size, misses = np.inf, network.n_links, 0
    while (size or best is None) and misses < 5:
        size = int(size * (0.5 if size > 3 * largest else SHRINK))
        network, kept = pruned(network, examples.X, size).compact()
        examples = replace(examples, X=examples.X.compress(kept, axis=1))
        network = Trainer(network, examples, rng).run(STEPS, RATE, cool=True)
        size = network.n_links
        if size > 1.2 * largest:
            yield None
            continue
        steep = Trainer(network, examples, rng).run(STEPS, RATE / 2, boolean=True, cool=True)
        boolean = yield from rounded(steep, examples, distance, price, climb=False)
        now, misses = cost(boolean, examples), misses + (best is not None)
        if now < least:
            least, best, misses = now, (steep, examples), 0
        yield restate(boolean) if now == least < np.inf else None

    assert best is not None  # With no links at all, any limit is met.
    steep, examples = best
    climbed = yield from rounded(steep, examples, distance, price, climb=True)
    climbed = yield from rounded(climbed, examples, 0, price, climb=True)
    if cost(climbed, examples) < least:
        yield restate(climbed)
