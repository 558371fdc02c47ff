"""Where to cut an ordered feature, and how to write the cut."""

import math

import numpy as np

from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.features import Domain


@np.errstate(over="ignore")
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
    if max(abs(low), abs(high)) > 1e308:  # Rounding could overflow.
        return low
    first = -math.floor(math.log10(max(abs(low), abs(high)) or 1))
    for digits in range(first, first + 18):
        # Rows often sit on a round value, and the gap just above it may hold no short decimal.
        if digits >= first + 3 and round(low, digits - 2) == low:
            return low
        for nudge in (0, -1, 1) if domain.float_type is not np.float64 else (0,):
            cut = round(middle + nudge * 10.0**-digits if nudge else middle, digits)
            # In a narrower type, the value that prints as the cut may be stored just above it.
            if low < cut < high and float(domain.float_type(cut)) <= cut:
                return cut
    return math.ceil(low) if domain.whole else low


def gaps(values: Floats, y: Ints, most: int) -> tuple[Floats, Floats]:
    """The values on either side of each cut that is worth trying.

    These are all the cuts if they are few. Otherwise they are quantiles in which each class
    weighs the same, so that a rare one is bracketed, and the cut that best parts the classes.
    """
    order = values.argsort()[: np.count_nonzero(values == values)]
    values, y = values[order], y[order]
    [cuts] = (values[:-1] < values[1:]).nonzero()
    if len(cuts) > most:
        sizes = np.bincount(y)
        own_size = sizes[y]
        weight = (1 / own_size).cumsum()[cuts]
        wanted = weight[0] + np.arange(1, most) * ((weight[-1] - weight[0]) / most)
        chosen = {*weight.searchsorted(wanted).tolist(), _purest(y, sizes, own_size, cuts)}
        cuts = cuts[sorted(chosen)]
    return values[cuts], values[cuts + 1]


def _purest(y: Ints, sizes: Ints, own_size: Ints, cuts: Ints) -> int:
    """The cut with the least Gini impurity, in time that does not grow with the classes."""
    # An instance that has k of its class before it adds 2k + 1 to the sum of squared counts.
    before = np.empty(len(y), dtype=np.intp)
    before[y.astype(np.int16).argsort(kind="stable")] = np.arange(len(y))
    before -= (sizes.cumsum() - sizes)[y]
    left = 2 * before.cumsum()[cuts] + cuts + 1
    right = sizes.dot(sizes) - 2 * own_size.cumsum()[cuts] + left
    return int((left / (cuts + 1) + right / (len(y) - 1 - cuts)).argmax())
