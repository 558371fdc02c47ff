"""The stopping rule: a node is a leaf once P(majority share < 1 - ε) < δ."""

import math

import numpy as np
from scipy.special import bdtr

from nbrulex.table.arrays import Ints


def is_pure(y: Ints, label: int, epsilon: float, delta: float) -> bool:
    """The exact one-sided binomial test, on classes drawn afresh and looked at once."""
    return len(y) > 0 and bool(bdtr(np.count_nonzero(y != label), len(y), epsilon) < delta)


def draws_needed(epsilon: float, delta: float) -> int:
    """The fewest draws that can show purity, which they do if all agree."""
    return math.floor(math.log(delta) / math.log1p(-epsilon)) + 1
