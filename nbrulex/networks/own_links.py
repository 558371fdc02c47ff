"""The links that keep a head to its meaning: on its own columns and heads, in their direction."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence

import numpy as np

from nbrulex.logic.condition import OPPOSITES, Condition
from nbrulex.logic.dna import base_of
from nbrulex.networks import tuning
from nbrulex.table.arrays import Bools, Ints

_EITHER_WAY = 0


def own_links(weights: Mapping[Condition, int], sources: Sequence[Condition]) -> tuple[Bools, Ints]:
    """Which sources a unit with these weights may use, and the sign that each is held to, or 0."""
    by_feature: dict[Hashable, dict[Condition, int]] = defaultdict(dict)
    for condition, weight in weights.items():
        by_feature[condition.feature][condition] = int(np.sign(weight))
    positions = [base[0] for base in map(base_of, weights) if base]

    def sign(source: Condition) -> int | None:
        own = by_feature.get(source.feature, {})
        if source in own:
            return own[source]
        base = base_of(source)
        if base and any(abs(base[0] - position) <= tuning.NEARBY for position in positions):
            return _EITHER_WAY
        return _sign_on_own_column(source, own)

    signs = list(map(sign, sources))
    return np.array([s is not None for s in signs]), np.array([s or 0 for s in signs], np.intp)


def _sign_on_own_column(source: Condition, own: Mapping[Condition, int]) -> int | None:
    """Another cut may count as the rule's own do. Another category may only count the other way."""
    if source.op in OPPOSITES:
        signs = {s * _upward(c) * _upward(source) for c, s in own.items() if c.op in OPPOSITES}
    elif source.op == "=":
        named = {c: s for c, s in own.items() if c.op in ("=", "in")}
        signs = {s for c, s in named.items() if source.value in c.categories()}
        signs = signs or {-s for s in named.values()}
    else:
        return None
    return None if not signs else signs.pop() if len(signs) == 1 else _EITHER_WAY


def _upward(condition: Condition) -> int:
    return 1 if condition.op.startswith(">") else -1
