"""The Boolean inputs by which a table's columns enter a network."""

from collections.abc import Iterator

import numpy as np

from nbrulex.logic.condition import Condition
from nbrulex.logic.decoding import decode_condition
from nbrulex.search.thresholds import shortest_in_gap
from nbrulex.table.arrays import Floats
from nbrulex.table.encoding import Encoding
from nbrulex.table.features import Domain

CUTS = 7
MOST_CATEGORIES = 64


def table_inputs(encoding: Encoding) -> list[Condition]:
    """One for each category, one for being missing, and a few round cuts near the quantiles."""
    return [
        decode_condition(condition, encoding.features)
        for feature, (values, domain) in enumerate(
            zip(encoding.matrix, encoding.domains, strict=True)
        )
        if domain.tested
        for condition in _conditions(feature, values, domain)
    ]


def _conditions(feature: int, values: Floats, domain: Domain) -> Iterator[Condition]:
    if domain.has_missing:
        yield Condition(feature, "missing")
    values = np.sort(values[~np.isnan(values)])
    distinct, counts = np.unique(values, return_counts=True)
    if not domain.ordered:
        commonest = np.sort(distinct[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]])
        two_valued = domain.high == 1 and not domain.has_missing and not domain.one_hot
        for code in commonest[int(two_valued) :]:
            if code <= domain.high:
                yield Condition(feature, "=", float(code))
        return
    gaps = np.column_stack([distinct[:-1], distinct[1:]])
    if len(gaps) > CUTS:
        # A value that many rows share, such as zero, takes up no more than two cuts' room.
        ranks = np.minimum(counts, 2 * len(values) / CUTS).cumsum()
        windows = (np.arange(1, CUTS + 1)[:, None] + [-0.2, 0.2]) / (CUTS + 1) * ranks[-1]
        ends = np.minimum(ranks.searchsorted(windows), len(distinct) - 2) + np.array([0, 1])
        gaps = distinct[ends]
    for cut in dict.fromkeys(shortest_in_gap(low, high, domain) for low, high in gaps.tolist()):
        yield Condition(feature, ">", cut)
