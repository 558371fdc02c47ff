"""The Boolean inputs by which a table's columns enter a network."""

from collections.abc import Iterator, Sequence

import numpy as np

from nbrulex.logic.condition import Condition
from nbrulex.logic.decoding import decode_condition
from nbrulex.splits.candidates import MOST_CATEGORIES
from nbrulex.splits.thresholds import shortest_in_gap
from nbrulex.table.arrays import Floats
from nbrulex.table.encoding import Encoding
from nbrulex.table.features import Domain

CUTS = 7
MOST_INPUTS = 6400
"""A wide table shares these among its features, down to one cut or four categories each."""


def table_inputs(encoding: Encoding, domains: Sequence[Domain] | None = None) -> list[Condition]:
    """One for each category, one for being missing, and a few round cuts near the quantiles."""
    share = MOST_INPUTS // len(encoding.domains)
    return [
        decode_condition(condition, encoding.features)
        for feature, (values, domain) in enumerate(
            zip(encoding.matrix, domains or encoding.domains, strict=True)
        )
        if domain.tested
        for condition in _conditions(feature, values, domain, share)
    ]


def _conditions(feature: int, values: Floats, domain: Domain, share: int) -> Iterator[Condition]:
    if domain.has_missing:
        yield Condition(feature, "missing")
    values = np.sort(values[~np.isnan(values)])
    distinct, counts = np.unique(values, return_counts=True)
    if not domain.ordered:
        named = ~np.isin(distinct, list(domain.unnamed))
        distinct, counts = distinct[named], counts[named]
        most = int(np.clip(share, 4, MOST_CATEGORIES))
        commonest = np.sort(distinct[np.argsort(-counts, kind="stable")[:most]])
        two_valued = domain.high == 1 and not domain.has_missing and not domain.one_hot
        for code in commonest[int(two_valued) :]:
            if code <= domain.high:
                yield Condition(feature, "=", float(code))
        return
    gaps = np.column_stack([distinct[:-1], distinct[1:]])
    cuts = int(np.clip(share, 1, CUTS))
    if len(gaps) > cuts:
        # A value that many rows share, such as zero, takes up no more than two cuts' room.
        ranks = np.minimum(counts, 2 * len(values) / cuts).cumsum()
        windows = (np.arange(1, cuts + 1)[:, None] + [-0.2, 0.2]) / (cuts + 1) * ranks[-1]
        ends = np.minimum(ranks.searchsorted(windows), len(distinct) - 2) + np.array([0, 1])
        gaps = distinct[ends]
    for cut in dict.fromkeys(shortest_in_gap(low, high, domain) for low, high in gaps.tolist()):
        yield Condition(feature, ">", cut)
