"""Taking links out of a trained network with the least harm."""

from collections import defaultdict

import numpy as np

from nbrulex.networks import tuning
from nbrulex.networks.network import Network, sigmoid
from nbrulex.networks.training import Examples, backpropagate
from nbrulex.table.arrays import Array, Bools


def signals(network: Network, X: Array, boolean: bool = False) -> Array:
    """What each source sends for each example, a row a source."""
    return np.vstack([X.T, network.forward(X, boolean)[1]])


def without_offsets(network: Network, X: Array) -> Network:
    """Just one of a feature's categories holds, so a constant can move from them all to the bias.

    It is chosen so that most of their weights come to zero.
    """
    network = network.copy()
    groups = defaultdict(list)
    for place, condition in enumerate(network.inputs):
        if condition.op == "=":
            groups[condition.feature].append(place)
    for places in groups.values():
        shares = X[:, places].mean(axis=0)
        common = [place for place, share in zip(places, shares, strict=True) if share > 0.01]
        if len(common) < 2 or abs(shares.sum() - 1) > 1e-3:
            continue
        ordered = np.sort(network.weights[:, common], axis=1)
        low, high = ordered[:, (len(common) - 1) // 2], ordered[:, len(common) // 2]
        offset = np.where(np.abs(low) <= np.abs(high), low, high) * network.links[:, places].all(
            axis=1
        )
        network.weights[:, common] -= offset[:, None]
        network.bias[:] += offset
    return network


def saliency(network: Network, X: Array) -> tuple[Array, Array]:
    """For each link, about how much the loss would rise without it, and the signal to stand in.

    That signal is the link's mean over the examples on which its unit sways the answer.
    """
    net_input, active = network.forward(X)
    sensitivity = np.zeros_like(net_input)
    for output in network.outputs:
        slopes = np.zeros_like(net_input)
        on = sigmoid(net_input[output])
        slopes[output] = np.sqrt(on * (1 - on) + 1e-4)
        sensitivity += backpropagate(network, net_input, slopes) ** 2
    total = sensitivity.sum(axis=1, keepdims=True) + 1e-20
    from_inputs = sensitivity @ X
    mean = np.hstack([from_inputs, sensitivity @ active.T]) / total
    mean_square = np.hstack([from_inputs, sensitivity @ (active * active).T]) / total
    return network.weights**2 * total * np.maximum(mean_square - mean**2, 0), mean


def without(network: Network, links: Bools, stand_in: Array) -> Network:
    """The links' usual contribution moves into the bias."""
    network = network.copy()
    network.bias[:] += (network.weights * stand_in * links).sum(axis=1)
    network.weights[links], network.links[links] = 0, False
    return network


def _losses(network: Network, examples: Examples, stand_in: Array) -> Array:
    """The loss without each link. `saliency` overlooks a unit that is never in any doubt."""
    losses = np.zeros(network.links.shape)
    for link in map(tuple, np.argwhere(network.links)):
        alone = np.zeros_like(network.links)
        alone[link] = True
        losses[link] = examples.loss(without(network, alone, stand_in))
    return losses


def pruned(network: Network, examples: Examples, n_links: int) -> Network:
    """With at most `n_links`, and none into a unit that feeds nothing or out of an unfed one."""
    worth, mean = saliency(network, examples.X)
    if network.n_links <= tuning.FEW_LINKS:
        worth = _losses(network, examples[np.arange(0, len(examples), 2)], mean)
    ranked = np.argsort(np.where(network.links, -worth, 1), axis=None, kind="stable")
    kept = np.zeros_like(network.links)
    kept.flat[ranked[:n_links]] = True
    kept &= network.links
    between = kept[:, len(network.inputs) :]
    for level in network.levels:
        between[:, level] &= kept[level].any(axis=1)
    for unit in reversed(range(len(network.units))):
        kept[unit] &= unit in network.outputs or between[:, unit].any()
    return without(network, network.links & ~kept, mean)
