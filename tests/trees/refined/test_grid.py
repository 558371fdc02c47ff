import numpy as np

from nbrulex.table.features import Domain
from nbrulex.trees.refined.grid import round_cuts

rng = np.random.default_rng(0)


def cuts_of(values, n, whole=True):
    domain = Domain(values.min(), values.max(), whole=whole)
    return round_cuts(values, rng.integers(0, 2, len(values)), domain, n).tolist()


def test_cuts_are_round_and_spread_over_the_rows():
    assert cuts_of(np.arange(100.0, 201), 5) == [100, 130, 150, 170, 190]
    assert cuts_of(np.arange(100.0, 201), 15)[:6] == [100, 110, 115, 120, 130, 135]


def test_few_values_are_all_told_apart():
    assert cuts_of(np.repeat([0.0, 1, 2, 3], 20), 10) == [0, 1, 2]


def test_a_code_is_cut_off_from_the_real_values():
    values = np.append(rng.uniform(1, 100, 995), [-999] * 5)
    assert -999 <= cuts_of(values, 5, whole=False)[0] < 1
