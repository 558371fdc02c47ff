"""Giving each Boolean unit small whole weights, chosen by what the whole network then answers."""

from collections.abc import Generator
from dataclasses import dataclass

import numpy as np

from nbrulex.networks import tuning
from nbrulex.networks.network import Network
from nbrulex.networks.pruning import signals
from nbrulex.networks.training import Examples
from nbrulex.table.arrays import Array, Ints


@dataclass(frozen=True)
class UnitObjective:
    """The examples whose class hangs on one unit: its links' signals, and the gain if it is on."""

    signals: Ints
    gain: Array

    def best_threshold(self, sums: Ints) -> tuple[float, int]:
        """The gain from being on where the sum passes the best threshold, and that threshold."""
        low = sums.min()
        above = np.append(np.bincount(sums - low, self.gain)[::-1].cumsum()[::-1], 0)
        ties = np.flatnonzero(above >= above.max() - 1e-9)
        return float(above.max()), int(ties[len(ties) // 2] + low - 1)


def rounded(
    network: Network, examples: Examples, distance: float, price: float, climb: bool
) -> Generator[None, None, Network]:
    """Weights that differ do so by at least `distance`, on the scale of the network given.

    `price` is the error that one more link, or one more distinct weight, has to make up for.
    """
    network = network.copy()
    for unit in reversed(range(len(network.units))):
        links = np.flatnonzero(network.weights[unit])
        objective = _objective(network, unit, links, examples) if len(links) else None
        weights, threshold = np.zeros(len(links), dtype=np.intp), -int(network.bias[unit] > 0)
        if objective and len(objective.gain):
            weights = _scaled(network.weights[unit, links], objective, distance, price)
            weights = _climbed(weights, objective, price) if climb else weights
            _, threshold = objective.best_threshold(weights @ objective.signals)
        network.weights[unit, links], network.bias[unit] = weights, -threshold - 0.5
        if len(links):
            yield
    return network


def with_best_thresholds(network: Network, examples: Examples) -> Network:
    """Moves a Boolean unit's bias wherever that classes more examples rightly.

    Weights are taken in hundredths, as the rules will state them.
    """
    network = network.copy()
    for unit in 2 * list(range(len(network.units))):
        links = np.flatnonzero(network.weights[unit])
        if len(links) and len((objective := _objective(network, unit, links, examples)).gain):
            sums = np.rint(100 * network.weights[unit, links]).astype(np.intp) @ objective.signals
            gain, threshold = objective.best_threshold(sums)
            if gain > objective.gain[sums > round(-100 * float(network.bias[unit]))].sum() + 1e-6:
                network.bias[unit] = -(threshold + 0.25) / 100  # Clear of any tie.
    return network


def _objective(network: Network, unit: int, links: Ints, examples: Examples) -> UnitObjective:
    forced, right = network.copy(), []
    for forced.bias[unit] in (1e6, -1e6):
        right.append(
            (forced.probabilities(examples.X, boolean=True) * examples.targets).sum(axis=0)
        )
    gain = (right[0] - right[1]) / len(examples)
    decisive = np.flatnonzero(gain)
    sent = signals(network, examples.X[decisive], boolean=True)[links]
    return UnitObjective(sent.astype(np.intp), gain[decisive])


def _scaled(weights: Array, objective: UnitObjective, distance: float, price: float) -> Ints:
    heaviest = np.abs(weights).max()
    scales = [top for top in tuning.HEAVIEST if top == 1 or heaviest / top >= distance]
    options: list[Ints] = [np.rint(weights / heaviest * top).astype(np.intp) for top in scales]
    options.append(np.sign(weights).astype(np.intp))
    return max(
        options,
        key=lambda w: objective.best_threshold(w @ objective.signals)[0] - price * _complexity(w),
    )


def _complexity(weights: Ints) -> int:
    sizes = np.abs(weights[weights != 0]).tolist()
    return len(sizes) + len(set(sizes))


def _climbed(weights: Ints, objective: UnitObjective, price: float) -> Ints:
    """Moves one weight at a time by 1, or to 0, while that pays."""
    heaviest, sums = np.abs(weights).max(), weights @ objective.signals
    best = objective.best_threshold(sums)[0] - price * _complexity(weights)
    for _ in range(3):
        before = best
        for link in np.flatnonzero(weights):
            for change in sorted({-1, 1, -int(weights[link])}):
                trial = weights.copy()
                trial[link] += change
                moved = sums + change * objective.signals[link]
                score = objective.best_threshold(moved)[0] - price * _complexity(trial)
                if score > best + 0.1 * price and abs(trial[link]) <= heaviest:
                    weights, sums, best = trial, moved, score
                    break
        if best == before:
            break
    return weights
