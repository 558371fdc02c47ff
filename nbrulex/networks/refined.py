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
PATIENCE = 5
"""Pruning stops after this many sizes in a row that are no better."""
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
    best: tuple[Network, Examples] | None = None

    def cost(boolean: Network, examples: Examples) -> float:
        rules = restate(boolean)
        if rules.n_conditions > limit:
            return np.inf
        return examples.error(boolean, True) + price * (rules.n_conditions + RULE * rules.n_rules)

    least = np.inf
    for start in _starts(without_offsets(network, examples.X), examples, rng):
        own, misses = np.inf, 0
        for smaller, seen in _pruning(start, examples, largest, rng):
            if smaller.n_links > 1.2 * largest:
                yield None
                continue
            steep = Trainer(smaller, seen, rng).run(STEPS, RATE / 2, boolean=True, cool=True)
            boolean = yield from rounded(steep, seen, distance, price, climb=False)
            now = cost(boolean, seen)
            own, misses = (now, 0) if now < own else (own, misses + (own < np.inf))
            if now < least:
                least, best = now, (steep, seen)
            yield restate(boolean) if now == least < np.inf else None
            if misses == PATIENCE:
                break

    assert best is not None  # With no links at all, any limit is met.
    steep, examples = best
    climbed = yield from rounded(steep, examples, distance, price, climb=True)
    climbed = yield from rounded(climbed, examples, 0, price, climb=True)
    if cost(climbed, examples) < least:
        yield restate(climbed)


def _starts(network: Network, examples: Examples, rng: np.random.Generator) -> Iterator[Network]:
    """The network and, if it has free hidden units, the same without: they cost conditions too."""
    yield network
    if network.n_free:
        flat, n = network.copy(), len(network.inputs)
        flat.weights[:, n : n + flat.n_free], flat.links[:, n : n + flat.n_free] = 0, False
        yield without_offsets(Trainer(flat, examples, rng).run(STEPS, RATE, cool=True), examples.X)


def _pruning(
    network: Network, examples: Examples, largest: float, rng: np.random.Generator
) -> Iterator[tuple[Network, Examples]]:
    """Ever smaller networks, each retrained, down to one with no links."""
    while True:
        size = int(network.n_links * (0.5 if network.n_links > 3 * largest else SHRINK))
        network, kept = pruned(network, examples, size).compact()
        examples = replace(examples, X=examples.X.compress(kept, axis=1))
        network = Trainer(network, examples, rng).run(STEPS, RATE, cool=True)
        yield network, examples
        if network.n_links == 0:
            return
