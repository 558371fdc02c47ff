"""Backpropagation on cross-entropy, with weights that decay toward where they started."""

from dataclasses import dataclass, replace

import numpy as np

from nbrulex.networks import tuning
from nbrulex.networks.network import Network, sigmoid
from nbrulex.table.arrays import Array, Ints


@dataclass(frozen=True)
class Examples:
    X: Array
    """A row for each example."""
    targets: Array
    """A row for each class: its probability, times the example's weight."""
    n_rows: int = 0
    """How many of the examples are training rows."""

    def __len__(self) -> int:
        return len(self.X)

    def __getitem__(self, which: Array) -> "Examples":
        return Examples(self.X.take(which, axis=0), self.targets.take(which, axis=1))

    @staticmethod
    def labelled(X: Array, y: Ints, n_classes: int) -> "Examples":
        return Examples(X, np.eye(n_classes, dtype=np.float32)[:, y])

    def weighted(self, class_weights: Array) -> "Examples":
        """With the same weight in all."""
        targets = self.targets * class_weights[:, None].astype(np.float32)
        return replace(self, targets=targets * (self.targets.sum() / targets.sum()))

    def joined(self, other: "Examples") -> "Examples":
        """These training rows and those queries, weighted so that the mean weight is 1."""
        targets = np.hstack([self.targets, other.targets])
        return Examples(
            np.vstack([self.X, other.X]), targets / targets.sum(axis=0).mean(), len(self)
        )

    def loss(self, network: Network) -> float:
        return float(-(self.targets * np.log(network.probabilities(self.X) + 1e-6)).sum())

    def error(self, network: Network, boolean: bool) -> float:
        answers = network.probabilities(self.X, boolean).argmax(axis=0)
        return float(1 - self.targets[answers, np.arange(len(self))].sum() / self.targets.sum())


def backpropagate(network: Network, net_input: Array, slopes: Array) -> Array:
    """Carries slopes with respect to the outputs' net inputs back to every unit's."""
    n = len(network.inputs)
    for level in network.levels[-2::-1]:
        soft = sigmoid(net_input[level])
        above = network.weights[level.stop :, n + level.start : n + level.stop]
        slopes[level] += (above.T @ slopes[level.stop :]) * (soft * (1 - soft))
    return slopes


def loss_slopes(network: Network, net_input: Array, targets: Array) -> Array:
    on = sigmoid(net_input[list(network.outputs)])
    credit = targets[list(network.classes)]
    if len(set(network.classes)) < len(network.classes):  # Places of one class share its credit.
        places = network.places(on) + 1e-12
        credit = credit * places / network.by_class(places)[list(network.classes)]
    slopes = np.zeros_like(net_input)
    undecided = credit.sum(axis=0)
    for place, unit in enumerate(network.outputs):
        slopes[unit] += on[place] * undecided - credit[place]
        undecided -= credit[place]
    return backpropagate(network, net_input, slopes)


class Trainer:
    """Adam, on its own copy of a network.

    It steps as if every input were centred, so that a new weight does not also shift the bias.
    """

    def __init__(self, network: Network, examples: Examples, rng: np.random.Generator) -> None:
        self.network, self._examples, self._rng = network.copy(), examples, rng
        self._centre = np.append(examples.X.mean(axis=0), np.zeros(len(network.units), np.float32))
        self._moments = np.zeros((2, len(network.units), len(self._centre) + 1), dtype=np.float32)
        self._steps = 0

    def run(
        self,
        steps: int,
        rate: float,
        decay: Array | float = 0,
        toward: Array | float = 0,
        boolean: bool = False,
        biases_only: bool = False,
        anneal: bool = False,
    ) -> Network:
        """`anneal` lowers the rate to nothing as it goes.

        With Boolean units, the slope of the sigmoid stands in for that of the step.
        """
        network, examples, n = self.network, self._examples, len(self.network.inputs)
        gradient = np.empty_like(self._moments[0])
        mean, square = self._moments
        movable = network.links & (not biases_only)
        signs = network.signs * movable if network.signs.any() else None
        for now in np.linspace(rate, 0 if anneal else rate, steps, endpoint=False).tolist():
            batch = examples
            if len(examples) > tuning.BATCH:
                batch = examples[self._rng.integers(len(examples), size=tuning.BATCH)]
            net_input, active = network.forward(batch.X, boolean)
            slopes = loss_slopes(network, net_input, batch.targets) / len(batch)
            gradient[:, :n], gradient[:, n:-1] = slopes @ batch.X, slopes @ active.T
            gradient[:, -1] = slopes.sum(axis=1)
            gradient[:, :-1] += (
                decay * (network.weights - toward).clip(-tuning.KNEE, tuning.KNEE)
                - gradient[:, -1:] * self._centre
            )
            self._steps += 1
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient * gradient - square)
            size = now * (1 - 0.99**self._steps) ** 0.5 / (1 - 0.9**self._steps)
            step = size * mean / (np.sqrt(square) + 1e-7)
            step[:, :-1] *= movable
            if signs is not None:  # A weight that would change its sign stops at zero.
                crossing = signs * (network.weights - step[:, :-1]) < 0
                step[:, :-1][crossing] = network.weights[crossing]
            network.weights[:] -= step[:, :-1]
            network.bias[:] -= step[:, -1] - step[:, :-1] @ self._centre
        return network


def _softened(network: Network, n_rows: int) -> Network:
    """The same thresholds with gentler slopes, so that a rule that nearly holds can learn.

    The more rows there are to learn from, the less the rules' own conditions start out weighing.
    """
    on_inputs = np.clip(tuning.INPUT_SLOPES[1] * (100 / n_rows) ** 0.3, *tuning.INPUT_SLOPES)
    lightest = np.abs(network.weights).min(axis=1, where=network.weights != 0, initial=np.inf)
    over_units = network.weights[:, len(network.inputs) :].any(axis=1)
    slope = np.where(over_units, tuning.UNIT_SLOPE, on_inputs)
    scale = np.where(np.isfinite(lightest), slope / lightest, 1)
    scale = np.minimum(scale, 1).astype(np.float32)
    return replace(network, weights=network.weights * scale[:, None], bias=network.bias * scale)


def train(
    network: Network, examples: Examples, max_epochs: int, decay: float, rng: np.random.Generator
) -> tuple[Network, int]:
    """The trained network, and the epochs that it ran for.

    Training stops early on a held-out tenth of the rows. A small table can spare none, and there
    the decay alone guards against overfitting.
    """
    if max_epochs == 0:
        return network, 0
    order = rng.permutation(len(examples))
    n_held = len(examples) // 10 if len(examples) >= tuning.FEWEST_TO_HOLD_OUT else 0
    held, rest = examples[order[:n_held]], examples[order[n_held:]]
    # A link that the theory lacks must earn its weight.
    pull = np.where(network.weights != 0, tuning.OWN_DECAY, 1).astype(np.float32) * decay
    free = slice(len(network.inputs), len(network.inputs) + network.n_free)
    pull[:, free] = tuning.OWN_DECAY * decay
    network = _softened(network, len(examples))
    network.weights[:, free] = rng.normal(0, 0.5, pull[:, free].shape) * network.links[:, free]
    trainer = Trainer(network, rest, rng)
    # A rough theory is mostly too strict or too lax. Putting that right first leaves the weights
    # nearer to the theory's than if they had to make up for it.
    trainer.run(tuning.BIAS_STEPS, tuning.BIAS_RATE, biases_only=True)
    steps = int(np.clip(len(rest) // tuning.BATCH, *tuning.STEPS_PER_EPOCH))
    best, least, epoch, best_epoch = network, np.inf, 0, 0
    while epoch < max_epochs and epoch - best_epoch < tuning.EPOCH_PATIENCE:
        epoch += 1
        rate = tuning.RATE / (1 + epoch / tuning.RATE_HALVED)
        trained = trainer.run(steps, rate, pull / len(rest), network.weights)
        loss = held.loss(trained)
        if loss < least or not n_held:
            best, least, best_epoch = trained.copy(), loss, epoch
    if n_held:  # The held-out rows have done their job, and can now be learnt from.
        last, pull = Trainer(best, examples, rng), pull / len(examples)
        best = last.run(tuning.LAST_STEPS, tuning.RATE / 2, pull, network.weights, anneal=True)
    return best, epoch
