"""The refined NofM: prune by effect and retrain on queries, then round to small whole weights."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbrulex.logic.rules import RuleSet
from nbrulex.networks import tuning
from nbrulex.networks.network import Network
from nbrulex.networks.pruning import pruned, without_offsets
from nbrulex.networks.restate import restate
from nbrulex.networks.rounding import rounded
from nbrulex.networks.settings import RuleSettings
from nbrulex.networks.training import Examples, Trainer


def refined_nofm(
    network: Network, examples: Examples, settings: RuleSettings, rng: np.random.Generator
) -> Iterator[RuleSet | None]:
    """Yields each best rule set so far. With a `limit`, the conditions within it come cheap."""
    distance, limit = settings.cluster_distance, settings.max_conditions
    price = min(tuning.PRICE / examples.n_rows**0.5, tuning.HIGHEST_PRICE)
    usual = tuning.LARGEST + tuning.PER_CLASS * len(network.outputs[2:])
    if limit is None:
        limit = usual
    else:
        price *= tuning.PRICE_WITHIN_LIMIT
    # Every lower limit sees the same sizes, so that none loses a rule set that fits it.
    largest = min(max(limit, usual), tuning.MOST_LINKS)
    best: tuple[Network, Examples] | None = None

    def cost(boolean: Network, examples: Examples) -> float:
        rules = restate(boolean)
        if rules.n_conditions > limit:
            return np.inf
        size = rules.n_conditions + tuning.RULE_COST * rules.n_rules
        return examples.error(boolean, True) + price * size

    least = np.inf
    for start in _starts(without_offsets(network, examples.X), examples, rng):
        own, misses = np.inf, 0
        for smaller, seen in _pruning(start, examples, largest, rng):
            if smaller.n_links > tuning.NEAR * largest:
                yield None
                continue
            steep = _retrained(smaller, seen, rng, boolean=True)
            boolean = yield from rounded(
                steep, seen, distance, price, climb=steep.n_links <= tuning.FEW_LINKS
            )
            now = cost(boolean, seen)
            own, misses = (now, 0) if now < own else (own, misses + (own < np.inf))
            if now < least:
                least, best = now, (steep, seen)
            yield restate(boolean) if now == least < np.inf else None
            if misses == tuning.SIZE_PATIENCE:
                break

    assert best is not None  # With no links at all, any limit is met.
    steep, examples = best
    climbed = yield from rounded(steep, examples, distance, price, climb=True)
    climbed = yield from rounded(climbed, examples, 0, price, climb=True)
    if cost(climbed, examples) < least:
        yield restate(climbed)


def _retrained(
    network: Network, examples: Examples, rng: np.random.Generator, boolean: bool = False
) -> Network:
    rate = tuning.RATE / 2 if boolean else tuning.RATE
    return Trainer(network, examples, rng).run(tuning.STEPS, rate, boolean=boolean, anneal=True)


def _starts(network: Network, examples: Examples, rng: np.random.Generator) -> Iterator[Network]:
    """The network and, if it has free hidden units, the same without: they cost conditions too."""
    yield network
    if network.n_free:
        flat, n = network.copy(), len(network.inputs)
        flat.weights[:, n : n + flat.n_free], flat.links[:, n : n + flat.n_free] = 0, False
        yield without_offsets(_retrained(flat, examples, rng), examples.X)


def _pruning(
    network: Network, examples: Examples, largest: float, rng: np.random.Generator
) -> Iterator[tuple[Network, Examples]]:
    """Ever smaller networks, each retrained, down to one with no links."""
    while True:
        far = network.n_links > tuning.FAR_ABOVE * largest
        size = int(network.n_links * (tuning.FAST_SHRINK if far else tuning.SHRINK))
        network, kept = pruned(network, examples, size).compact()
        examples = replace(examples, X=examples.X.compress(kept, axis=1))
        network = _retrained(network, examples, rng)
        yield network, examples
        if network.n_links == 0:
            return
