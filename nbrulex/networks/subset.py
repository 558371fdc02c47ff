"""SUBSET: a rule for each set of links that is enough by itself to turn a unit on."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.simplify import conjunction
from nbrulex.logic.tests import MofN, Test
from nbrulex.networks.network import Network
from nbrulex.networks.nofm import with_best_biases
from nbrulex.networks.pruning import signals, without, without_offsets
from nbrulex.networks.restate import assemble
from nbrulex.networks.settings import RuleSettings
from nbrulex.networks.training import Examples
from nbrulex.table.arrays import Array, Bools

POSITIVE_SETS = 30
NEGATIVE_SETS = 5
"""βp and βn. Without such limits the search would not end."""

Body = tuple[Test, ...]


def subset(
    network: Network, examples: Examples, settings: RuleSettings, rng: np.random.Generator
) -> Iterator[RuleSet | None]:
    """Links lighter than `distance` are set aside, and the examples say which sets to try."""
    distance, limit = settings.cluster_distance, settings.max_conditions
    network = without_offsets(network, examples.X)
    usual = signals(network, examples.X).mean(axis=1)
    network = without(network, np.abs(network.weights) < distance, usual)
    network = with_best_biases(network, examples, rng)
    sent = signals(network, examples.X, boolean=True) > 0
    for most in (POSITIVE_SETS, 20, 12, 8, 5, 3, 2, 1, 0):
        bodies: dict[str, list[Body]] = {}
        for unit, name in enumerate(network.units):
            yield None
            bodies[name] = _bodies(network, unit, sent, most, bodies)
        rules = assemble(network, bodies)
        if limit is None or rules.n_conditions <= limit:
            yield rules
            return


def _bodies(
    network: Network, unit: int, sent: Bools, most: int, below: dict[str, list[Body]]
) -> list[Body]:
    def has_rules(source: Condition) -> bool:
        return not isinstance(source.feature, Head) or below.get(source.feature.name) != []

    weights = network.weights[unit] * np.array([has_rules(source) for source in network.sources])
    bias = float(network.bias[unit])
    on = weights @ sent + bias > 0
    bodies: list[Body] = []
    for positive in _minimal_sets(weights, sent[:, on], -bias, most):
        spare = weights[positive].sum() + bias
        cancelled = sent[:, sent[positive].all(axis=0) & ~on]
        negatives = _minimal_sets(-weights, cancelled, spare - 1e-6, NEGATIVE_SETS)
        wanted, *unwanted = (
            MofN(len(s), tuple(network.sources[i] for i in s)) for s in (positive, *negatives)
        )
        bodies.append(conjunction([wanted, *(test.negation() for test in unwanted if test.n)]))
    return [()] if () in bodies else bodies


def _minimal_sets(weights: Array, sent: Bools, bar: float, most: int) -> list[list[int]]:
    """Of the sets of an example's heaviest true links that just pass `bar`, those covering most."""
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights > 0)]
    true = sent[order]
    running = (weights[order, None] * true).cumsum(axis=0)
    chosen = true & (running - weights[order, None] <= bar)
    found = Counter(tuple(order[links].tolist()) for links in chosen.T)
    covers = {links: sent[list(links)].all(axis=0) for links, _ in found.most_common(20 * most)}
    sets: list[list[int]] = []
    left = np.ones(sent.shape[1], dtype=bool)
    while len(sets) < most and left.any() and covers:
        best = max(covers, key=lambda links: np.count_nonzero(covers[links] & left))
        if not (covers[best] & left).any():
            break
        left &= ~covers.pop(best)
        sets.append(list(best))
    return sets
