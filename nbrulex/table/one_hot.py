"""Finding the 0/1 columns that together stand for one category."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from nbrulex.table.features import Category, Domain, OneHot
from nbrulex.table.inference import Encoded, rare_codes

_CHANCE = 1e-3
"""Columns that only sit side by side are a group if chance explains their never meeting less."""


def group_one_hots(encoded: list[Encoded]) -> list[Encoded]:
    """The same features, with each group of one-hot columns made into one."""
    flags = {
        place: feature
        for place, (feature, _) in enumerate(encoded)
        if isinstance(feature, Category)
        and feature.categories == (0, 1)
        and not feature.domain.has_missing
    }
    merged = dict(enumerate(encoded))
    for places in [*_sharing_a_prefix(flags), *_side_by_side(flags, encoded)]:
        if len(places) < 2 or any(merged.get(place) is not encoded[place] for place in places):
            continue
        hot = np.array([encoded[place].values for place in places])
        if hot.sum(axis=0).max() > 1:
            continue
        codes = np.where(hot.any(axis=0), hot.argmax(axis=0), len(places)).astype(np.float64)
        domain = Domain(
            0, len(places) - 1, ordered=False, whole=True, categorical=True, one_hot=True
        )
        domain = replace(domain, unnamed=rare_codes(codes, len(places)))
        for place in places[1:]:
            del merged[place]
        merged[places[0]] = Encoded(OneHot(tuple(flags[place] for place in places), domain), codes)
    return list(merged.values())


def _sharing_a_prefix(flags: dict[int, Category]) -> list[list[int]]:
    """Shortest prefix first, since a category's own name may hold a separator too."""
    groups = defaultdict(list)
    for place, feature in flags.items():
        name = str(feature.name)
        for separator in re.finditer(r"[\W_]", name):
            groups[name[: separator.end()]].append(place)
    return [groups[prefix] for prefix in sorted(groups, key=len)]


def _side_by_side(flags: dict[int, Category], encoded: list[Encoded]) -> Iterator[list[int]]:
    """Runs of adjacent columns that are never set together: all that an array has to show."""
    remaining = list(flags)
    while remaining:
        run = [remaining.pop(0)]
        taken, expected_clashes = encoded[run[0]].values, 0.0
        while remaining and remaining[0] == run[-1] + 1:
            values = encoded[remaining[0]].values
            if (taken * values).any():
                break
            expected_clashes += taken.mean() * values.sum()
            taken = taken + values
            run.append(remaining.pop(0))
        if taken.all() or np.exp(-expected_clashes) < _CHANCE:
            yield run
