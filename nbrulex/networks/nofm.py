"""NofM as published: Table 1 of Towell and Shavlik (1991)."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbrulex.logic.rules import RuleSet
from nbrulex.networks.network import Network
from nbrulex.networks.pruning import saliency, signals, without, without_offsets
from nbrulex.networks.restate import restate
from nbrulex.networks.training import Examples, Trainer
from nbrulex.table.arrays import Array, Bools


def nofm(
    network: Network,
    examples: Examples,
    distance: float,
    limit: float | None,
    rng: np.random.Generator,
) -> Iterator[RuleSet | None]:
    network = averaged(without_offsets(network, examples.X), distance)  # Steps 1 and 2.
    network = eliminated(network, examples)  # Step 3.
    while True:
        yield None
        rules = restate(with_best_biases(network, examples, rng))  # Steps 4 to 6.
        if limit is None or rules.n_conditions <= limit:
            yield rules
            return
        network = _fewer_groups(
            network, examples, max(network.n_links - rules.n_conditions + limit, 0)
        )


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


def _groups(network: Network, unit: int) -> Iterator[Bools]:
    """Lightest first."""
    for weight in sorted(set(network.weights[unit, network.links[unit]].tolist()), key=abs):
        group = np.zeros_like(network.links)
        group[unit] = network.weights[unit] == np.float32(weight)
        yield group


def eliminated(network: Network, examples: Examples) -> Network:
    """Without each group that no example needs in order to stay rightly classed."""
    wanted = examples.targets.argmax(axis=0)
    right = network.probabilities(examples.X).argmax(axis=0) == wanted
    for unit in range(len(network.units)):
        for group in list(_groups(network, unit)):
            usual = signals(network, examples.X).mean(axis=1)
            # The paper drops a group outright. If that shifts the unit too far, its mean may stay.
            for trial in (without(network, group, usual * 0), without(network, group, usual)):
                if (trial.probabilities(examples.X).argmax(axis=0) == wanted)[right].all():
                    network = trial
                    break
    return network


def with_best_biases(network: Network, examples: Examples, rng: np.random.Generator) -> Network:
    """The biases retrained while the units steepen, since the rules will take them as Boolean."""
    for _ in range(3):
        network = Trainer(network, examples, rng).run(80, 0.1, biases_only=True)
        network = replace(network, weights=2 * network.weights, bias=2 * network.bias)
    return replace(network, weights=network.weights / 8, bias=(network.bias / 8).round(2))


def _fewer_groups(network: Network, examples: Examples, n_links: float) -> Network:
    """Beyond the paper: for a limit on conditions, the groups that do least for their size go."""
    worth, usual = saliency(network, examples.X)
    groups = [group for unit in range(len(network.units)) for group in _groups(network, unit)]
    for group in sorted(groups, key=lambda group: worth[group].mean()):
        network = without(network, group, usual)
        if network.n_links <= n_links:
            break
    return network
