"""Round cuts that depend on the training rows alone, so that every seed chooses among the same."""

from decimal import Decimal

import numpy as np

from nbrulex.splits.thresholds import shortest_in_gap
from nbrulex.table.arrays import Floats, Ints
from nbrulex.table.features import Domain
from nbrulex.trees.refined import tuning


def round_cuts(values: Floats, y: Ints, domain: Domain, n: int) -> Floats:
    """About `n` of them, near quantiles of the values, and beside any special codes."""
    order = values.argsort()[: np.count_nonzero(values == values)]
    values, y = values[order], y[order]
    [ends] = (values[:-1] < values[1:]).nonzero()
    first = last = np.arange(len(ends))
    if len(ends) > n:
        # A rare class weighs more, and a value that many rows share takes one step at most.
        weight = np.add.reduceat(np.bincount(y)[y] ** -tuning.CLASS_BALANCE, np.append(0, ends + 1))
        ranks = np.minimum(weight, weight.sum() / n).cumsum()
        shares = (np.arange(n) + tuning.OUTERMOST) / (n - 1 + 2 * tuning.OUTERMOST)
        codes = np.fromiter(_around_codes(values, ends), int)
        first, last = (
            np.append(ranks[:-2].searchsorted(ranks[-1] * (shares + leeway / n)), codes)
            for leeway in (-tuning.LEEWAY, tuning.LEEWAY)
        )
    gaps = zip(values[ends[first]].tolist(), values[ends[last] + 1].tolist(), strict=True)
    cuts = np.unique([_roundest(low, high, domain) for low, high in gaps])
    _, distinct = np.unique(values.searchsorted(cuts, side="right"), return_index=True)
    return np.asarray(cuts[distinct])


def _roundest(low: float, high: float, domain: Domain) -> float:
    """Of equally short decimals, one that ends in 5 is the easiest to repeat."""
    cut = shortest_in_gap(low, high, domain)
    if domain.categorical or domain.origin or not 0 < abs(cut) < 1e15:
        return cut
    written = Decimal(repr(cut)).normalize()
    step = Decimal(5).scaleb(int(written.as_tuple().exponent))
    five = float(round(written / step) * step)
    return five if low <= float(domain.float_type(five)) <= five < high else cut


def _around_codes(values: Floats, cuts: Ints) -> set[int]:
    """The cuts beside special codes such as -999: values that stand far apart or are common."""
    most, ratio = tuning.CODES, tuning.CODE_RATIO
    with np.errstate(all="ignore"):
        widths = np.nan_to_num(values[cuts + 1] / 2 - values[cuts] / 2)
    counts = np.diff([-1, *cuts, len(values) - 1])
    repeated = np.maximum(counts[:-1], counts[1:]) > 2
    wide = (widths > ratio * np.median(widths)) & repeated
    common = [i for i in np.argsort(-counts)[:most] if counts[i] > ratio * np.median(counts)]
    chosen = {i for i in np.argsort(-widths * wide)[:most] if wide[i]}
    return {int(i) for i in (*chosen, *common, *np.subtract(common, 1)) if 0 <= i < len(cuts)}
