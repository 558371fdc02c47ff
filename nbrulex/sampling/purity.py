"""The stopping rule: a node is a leaf once P(majority share < 1 - ε) < δ."""

import math

from scipy.special import bdtr


def is_pure(agreeing: int, draws: int, epsilon: float, delta: float) -> bool:
    """The exact one-sided binomial test, on classes drawn afresh and looked at once."""
    return draws > 0 and bool(bdtr(draws - agreeing, draws, epsilon) < delta)


def purity_draws(epsilon: float, delta: float) -> int:
    """Three times the fewest draws that could show purity."""
    return 3 * (math.floor(math.log(delta) / math.log1p(-epsilon)) + 1)


def purity_batches(first: int, epsilon: float, delta: float) -> list[int]:
    """Batch sizes that add up to `purity_draws` or more.

    The number of draws is settled before any is seen, so δ need not be shared among looks. A
    smaller ε or δ only appends batches, so the answers to the earlier ones can be reused.
    """
    sizes = [first]
    while sum(sizes) < purity_draws(epsilon, delta):
        sizes.append(sum(sizes))
    return sizes
