"""Where to cut an ordered feature, and how to write the cut."""

import math

import numpy as np

from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.features import Domain


def shortest_in_gap(low: float, high: float, domain: Domain) -> float:
    """The shortest decimal `t` for which `x <= t` takes `low` and leaves `high`."""
    if domain.categorical or domain.origin or domain.low == domain.high:
        return low
    low, high = max(low, domain.low), min(high, domain.high)
    if domain.whole:
        # Of equally short cuts the lower one reads better: `children <= 2`, not `<= 2.5`.
        low, high = low - 0.5, high - 0.5
    middle = low / 2 + high / 2
    if low < 0 < high:
        return 0.0
    first = -math.floor(math.log10(max(abs(low), abs(high)) or 1))
    for digits in range(first, first + 18):
        if low < (cut := round(middle, digits)) < high:
            return cut
    return math.ceil(low) if domain.whole else low


def gaps(values: Floats, y: Ints, most: int) -> tuple[Floats, Floats]:
    """The values on either side of each cut that is worth trying.

    These are all the cuts if they are few. Otherwise they are quantiles in which each class
    weighs the same, so that a rare one is bracketed, and the cut that best parts the classes.
    """
    order = np.argsort(values)[: len(values) - np.isnan(values).sum()]
    values, y = values[order], y[order]
    cuts = np.flatnonzero(values[:-1] < values[1:])
    if len(cuts) > most:
        sizes = np.bincount(y)
        weight = np.cumsum(1 / sizes[y])[cuts]
        wanted = np.linspace(weight[0], weight[-1], most + 1)[1:-1]
        cuts = cuts[np.unique(np.append(weight.searchsorted(wanted), _purest(y, sizes, cuts)))]
    return values[cuts], values[cuts + 1]


def _purest(y: Ints, sizes: Ints, cuts: Ints) -> np.intp:
    """The cut with the least Gini impurity, in time that does not grow with the classes."""
    # An instance that has k of its class before it adds 2k + 1 to the sum of squared counts.
    before = np.empty(len(y))
    before[np.argsort(y.astype(np.int16), kind="stable")] = np.arange(len(y))
    before -= (np.cumsum(sizes) - sizes)[y]
    left = np.cumsum(2 * before + 1)[cuts]
    right = (sizes**2).sum() - np.cumsum(2 * (sizes[y] - before) - 1)[cuts]
    return np.argmax(left / (cuts + 1) + right / (len(y) - cuts - 1))
