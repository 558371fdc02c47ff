"""Refined NofM's pruning and rounding against slow versions that run the whole network."""

from dataclasses import replace

import numpy as np
import pytest

from nbrulex.networks.pruning import pruned, saliency
from nbrulex.networks.rounding import rounded, with_best_thresholds
from nbrulex.networks.training import Examples
from tests.networks.test_nofm import X, network

pytestmark = pytest.mark.parametrize("seed", range(5))


def problem(seed):
    """A hidden unit under the output, with the network's own answers as labels."""
    rng = np.random.default_rng(seed)
    rows = [rng.normal(0, 2, 7).round(2), [*rng.normal(0, 1, 7).round(2), 3]]
    net = network(rows, [-rows[0].sum() / 2, -np.sum(rows[1]) / 2])
    return net, Examples.labelled(X, net.probabilities(X).argmax(axis=0), 2)


def least_error_over_biases(net, unit, examples):
    reach = np.abs(net.weights[unit]).sum() + 0.1
    trials = (np.where(np.arange(2) == unit, b, net.bias) for b in np.arange(-reach, reach, 0.0097))
    return min(examples.error(replace(net, bias=bias), boolean=True) for bias in trials)


def test_a_retuned_threshold_is_the_best_there_is(seed):
    net, examples = problem(seed)
    tuned = with_best_thresholds(replace(net, bias=net.bias + 1.5), examples)
    assert examples.error(tuned, boolean=True) == least_error_over_biases(tuned, 1, examples)


def test_rounding_gives_small_whole_weights_with_the_best_threshold(seed):
    net, examples = problem(seed)

    def run():
        yield (yield from rounded(net, examples, 0.25, 0.001, climb=True))

    *_, whole = run()
    assert (whole.weights == np.rint(whole.weights)).all()
    assert np.abs(whole.weights).max() <= 12
    assert examples.error(whole, boolean=True) == least_error_over_biases(whole, 0, examples)
    assert examples.error(whole, boolean=True) < examples.targets.mean(axis=1).min() / 2


def test_saliency_is_the_second_order_change_in_the_outputs_net_input(seed):
    net, _ = problem(seed)
    net = replace(net, weights=net.weights.astype(float), bias=net.bias.astype(float))
    worth, stand_in = saliency(net, X)
    net_input, active = net.forward(X)
    signals, curvature = np.vstack([X.T, active]), active[1] * (1 - active[1]) + 1e-4
    for unit, source in np.argwhere(net.links):
        nudged = replace(net, bias=net.bias + 1e-6 * (np.arange(2) == unit))
        slope = (nudged.forward(X)[0][1] - net_input[1]) / 1e-6
        change = slope * net.weights[unit, source] * (signals[source] - stand_in[unit, source])
        assert worth[unit, source] == pytest.approx(curvature @ change**2, rel=1e-3, abs=1e-6)


def test_pruning_one_link_takes_the_one_that_costs_least(seed):
    net, examples = problem(seed)
    _, stand_in = saliency(net, X)

    def loss_without(link):
        trial = net.copy()
        trial.bias[link[0]] += trial.weights[link] * stand_in[link]
        trial.weights[link] = 0
        return examples[np.arange(0, len(X), 2)].loss(trial)

    cheapest = min(map(tuple, np.argwhere(net.links)), key=loss_without)
    gone = np.argwhere(net.links & ~pruned(net, examples, net.n_links - 1).links)
    assert list(map(tuple, gone)) == [cheapest]
