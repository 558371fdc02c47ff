import itertools

import numpy as np
import pytest
from scipy.stats import chisquare

from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN
from nbrulex.sampling.marginals import Marginals, marginal
from nbrulex.table.features import Domain

CHANCES = [[0.2, 0.8], [0.5, 0.3, 0.2], [0.1, 0.2, 0.3, 0.4], [0.9, 0.1], [0.4, 0.6]]
X = np.array([np.repeat(np.arange(len(p)), np.rint(np.array(p) * 10).astype(int)) for p in CHANCES])
DOMAINS = [Domain(0, len(p) - 1, whole=True, categorical=True) for p in CHANCES]
a, b, d, e = (Condition(feature, "=", 1) for feature in (0, 1, 3, 4))
low, lower = Condition(2, "<=", 2), Condition(2, "<=", 0)


@pytest.mark.parametrize(
    "constraints",
    [
        [],
        [MofN(2, (a, b, d))],
        [MofN(2, (a, b)).negation(), MofN(1, (d, e))],
        [MofN(2, (low, lower, d, b))],
        [MofN(3, (low, lower.negation(), d, a)), MofN(1, (Condition(2, ">", 1),)), MofN(1, (b, e))],
    ],
)
def test_draws_follow_the_exact_conditional_distribution(constraints):
    grid = np.array(list(itertools.product(*(range(len(p)) for p in CHANCES)))).T
    exact = np.prod([np.take(p, values) for p, values in zip(CHANCES, grid, strict=True)], axis=0)
    for test in constraints:
        exact *= test.holds(grid)

    drawn = Marginals(X.astype(float), DOMAINS).draw(60_000, constraints, np.random.default_rng(0))
    cells = np.ravel_multi_index(drawn.astype(int), [len(p) for p in CHANCES])
    seen = np.bincount(cells, minlength=len(exact))
    assert seen[exact == 0].sum() == 0
    assert chisquare(seen[exact > 0], 60_000 * exact[exact > 0] / exact.sum()).pvalue > 0.001


def test_continuous_and_missing_values_obey_their_constraints():
    rng = np.random.default_rng(0)
    rows = rng.normal(size=(3, 200))
    rows[1, :40] = np.nan
    domains = [Domain(np.nanmin(values), np.nanmax(values)) for values in rows]
    rare = MofN(2, (Condition(0, ">", 2), Condition(1, "missing"), Condition(2, "<=", -2)))
    drawn = Marginals(rows, domains).draw(2000, [rare], rng)
    assert drawn.shape == (3, 2000)
    assert rare.holds(drawn).all()


def test_an_impossible_region_gives_no_draws():
    never = [MofN(1, (a, b)), MofN(2, (a.negation(), b.negation()))]
    assert Marginals(X.astype(float), DOMAINS).draw(5, never, np.random.default_rng(0)).size == 0


@pytest.mark.parametrize("scale", [1e-6, 1, 1e6])
def test_the_kernel_scales_with_the_range(scale):
    values = np.repeat([0, 0.5, 1], [1, 398, 1]) * scale
    support, mass = marginal(values, Domain(0, scale))
    assert (support.min(), support.max()) == (0, scale)
    assert np.sqrt(mass @ (support / scale - 0.5) ** 2) == pytest.approx(0.06, abs=0.005)
