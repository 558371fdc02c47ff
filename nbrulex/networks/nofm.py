"""NofM as published: Table 1 of Towell and Shavlik (1991)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbrulex.logic.rules import RuleSet
from nbrulex.networks.network import Network
from nbrulex.networks.pruning import saliency, signals, without, without_offsets
from nbrulex.networks.restate import restate
from nbrulex.networks.rounding import with_best_thresholds
from nbrulex.networks.settings import RuleSettings
from nbrulex.networks.training import Examples, Trainer
from nbrulex.table.arrays import Array, Bools

STRIDE = 0.3
"""For a limit on conditions, about this share of the links goes before they are weighed anew."""
FIRST_EXAMPLES = 256
"""A trial is first put to this many examples, which is where most of those that fail do so."""


def nofm(
    network: Network, examples: Examples, settings: RuleSettings, rng: np.random.Generator
) -> Iterator[RuleSet | None]:
    distance, limit = settings.cluster_distance, settings.max_conditions
    network = averaged(without_offsets(network, examples.X), distance)  # Steps 1 and 2.
    for smaller in eliminations(network, examples):  # Step 3.
        network = smaller
        yield None
    while True:
        yield None
        rules = restate(with_best_biases(network, examples, rng))  # Steps 4 to 6.
        if limit is None or rules.n_conditions <= limit:
            yield rules
            return
        # In one long stride the few links out of a unit could go, and take all its rules along.
        excess = min(rules.n_conditions - limit, STRIDE * network.n_links)
        network = _fewer_groups(network, examples, network.n_links - excess)


def clustered(weights: Array, distance: float) -> Array:
    """Each weight as its group's mean. The closest groups merge while within `distance`."""
    means, which, sizes = np.unique(weights.round(2), return_inverse=True, return_counts=True)
    means, group = means.astype(np.float64), np.arange(len(means))
    while len(means) > 1 and (gaps := np.diff(means)).min() < distance:
        i = int(gaps.argmin())
        means[i] = np.average(means[i : i + 2], weights=sizes[i : i + 2])
        sizes[i] += sizes[i + 1]
        means, sizes, group = np.delete(means, i + 1), np.delete(sizes, i + 1), group - (group > i)
    return np.asarray(means[group[which]].round(2))


def averaged(network: Network, distance: float) -> Network:
    network = network.copy()
    for weights, links in zip(network.weights, network.links, strict=True):
        weights[links] = clustered(weights[links], distance)
    network.links[:] &= network.weights != 0
    return network


def _groups(network: Network, unit: int) -> list[Bools]:
    """Each as a mask over the unit's links, lightest first."""
    weights = sorted(set(network.weights[unit, network.links[unit]].tolist()), key=abs)
    return [network.weights[unit] == np.float32(weight) for weight in weights]


def _without_group(network: Network, unit: int, group: Bools, stand_in: Array) -> Network:
    links = np.zeros_like(network.links)
    links[unit] = group
    return without(network, links, stand_in)


def eliminations(network: Network, examples: Examples) -> Iterator[Network]:
    """Drops each group that no example needs in order to stay rightly classed.

    It yields the network as it stands before each group is tried, and at the end.
    """
    wanted = examples.targets.argmax(axis=0)
    right = network.probabilities(examples.X).argmax(axis=0) == wanted
    usual = signals(network, examples.X).mean(axis=1)

    def agrees(trial: Network, part: slice) -> bool:
        answers = trial.probabilities(examples.X[part]).argmax(axis=0)
        return bool((answers == wanted[part])[right[part]].all())

    for unit in range(len(network.units)):
        for group in _groups(network, unit):
            yield network
            # The paper drops a group outright. If that shifts the unit too far, its mean may stay.
            for stand_in in (usual * 0, usual):
                trial = _without_group(network, unit, group, stand_in)
                if agrees(trial, slice(FIRST_EXAMPLES)) and agrees(trial, slice(None)):
                    network, usual = trial, signals(trial, examples.X).mean(axis=1)
                    break
    yield network


def with_best_biases(network: Network, examples: Examples, rng: np.random.Generator) -> Network:
    """The biases retrained while the units steepen, since the rules will take them as Boolean."""
    for _ in range(3):
        network = Trainer(network, examples, rng).run(80, 0.1, biases_only=True)
        network = replace(network, weights=2 * network.weights, bias=2 * network.bias)
    network = replace(network, weights=network.weights / 8, bias=(network.bias / 8).round(2))
    return with_best_thresholds(network, examples)


def _fewer_groups(network: Network, examples: Examples, n_links: float) -> Network:
    """Beyond the paper: for a limit on conditions, the groups that do least for their size go."""
    worth, usual = saliency(network, examples.X)
    groups = [
        (unit, group) for unit in range(len(network.units)) for group in _groups(network, unit)
    ]
    for unit, group in sorted(groups, key=lambda place: worth[place].mean()):
        network = _without_group(network, unit, group, usual)
        if network.n_links <= n_links:
            break
    return network
