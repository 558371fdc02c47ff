"""`reliance`."""

import math
from typing import Any

import pandas as pd

from nbrulex.models.model import Output
from nbrulex.sampling.cached_oracle import CachedOracle
from nbrulex.sampling.response import responding, shares_at_stake
from nbrulex.table.frames import Frame

QUERIES = 60_000
ROWS = (30, 2000)
"""The columns that the model responds to share the queries, each getting this many rows."""


def reliance(model: Any, X: Frame, *, output: Output | None = None) -> "pd.Series[float]":
    """For each column, the share of the model's answers that change when it is shuffled.

    Columns come in order of that share. One-hot columns are shuffled together, and each gets
    the share of its group.

    Parameters
    ----------
    model, X, output
        As for `extract_tree`.

    Examples
    --------
    >>> X = pd.DataFrame({"height": range(100, 200), "age": range(100)})
    >>> reliance(lambda rows: rows["age"] >= 50, X).round(1).to_dict()
    {'age': 0.5, 'height': 0.0}
    """
    return reliance_of(CachedOracle.of(model, X, output))


def reliance_of(cached: CachedOracle) -> "pd.Series[float]":
    budget, features = cached.budget(math.inf), cached.encoding.features
    doubtful = sorted(responding(budget, range(len(features)), math.inf))
    shares: dict[int, float] = {}
    for _ in range(2):  # A column that matters on few rows may show only in a larger sample.
        n = min(max(QUERIES // max(len(doubtful), 1), ROWS[0]), ROWS[1])
        shares |= shares_at_stake(budget, doubtful, n)
        doubtful = [feature for feature in doubtful if not shares[feature] and n < ROWS[1]]
    by_name = {name: shares.get(i, 0.0) for i, one in enumerate(features) for name in one.names}
    return pd.Series(by_name, name="reliance").sort_values(ascending=False, kind="stable")
