"""Choosing among the training rows, and weighing them against queries."""

import numpy as np

from nbrulex.table.arrays import Ints

ROW_SHARE, LIGHTEST_ROW = 0.2, 3
"""Fidelity is judged on real rows, so together they weigh that share of the queries, or more."""


def row_weight(n_rows: int, n_queries: int) -> float:
    return max(ROW_SHARE * n_queries / n_rows, LIGHTEST_ROW)


def sample_with_every_group(groups: Ints, n: int, fewest: int, rng: np.random.Generator) -> Ints:
    """`n` positions at random, and more where that leaves a group with under `fewest`."""
    shuffled = rng.permutation(len(groups))
    return shuffled[(np.arange(len(groups)) < n) | (rank_within(groups[shuffled]) < fewest)]


def rank_within(groups: Ints) -> Ints:
    """For each item, how many of its group come before it."""
    order = np.argsort(groups, kind="stable")
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(groups)) - groups[order].searchsorted(groups[order])
    return ranks
