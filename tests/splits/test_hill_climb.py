"""The packed search against a slow one that evaluates every test on every instance."""

import numpy as np
import pytest
from scipy.stats import chi2_contingency, entropy

from nbrulex.logic.tests import MofN
from nbrulex.sampling.instances import Instances
from nbrulex.splits.candidates import Candidates
from nbrulex.splits.hill_climb import best_test
from nbrulex.splits.packed import PackedInstances, PackedTest
from nbrulex.table.features import Domain

DOMAINS = [
    Domain(0, 1),
    Domain(0, 1, has_missing=True),
    Domain(0, 5, whole=True),
    Domain(0, 2, ordered=False, whole=True, categorical=True),
    Domain(0, 1, ordered=False, whole=True, categorical=True),
]


def instances(seed, n=300):
    rng = np.random.default_rng(seed)
    X = np.array([rng.random(n), rng.random(n), *(rng.integers(0, k, n) for k in (6, 3, 2))])
    votes = np.sum([X[0] > 0.4, X[1] < 0.7, X[2] > 2, X[3] == 1, X[4] == 0], axis=0)
    y = np.digitize(votes + rng.normal(0, 0.4, n), [2.5, 3.5][: 1 + seed % 2])
    X[1, rng.random(n) < 0.2] = np.nan
    return Instances.labelled(X, y)


def gain_and_ratio(test, data):
    held = test.holds(data.X)
    sides = [y for y in (data.y[held], data.y[~held]) if len(y)]
    if len(sides) < 2:
        return 0, 0
    gain = entropy(np.bincount(data.y)) - sum(
        len(y) / len(data) * entropy(np.bincount(y)) for y in sides
    )
    return gain, gain / entropy([len(y) for y in sides])


def best_of(tests, data):
    gains, ratios = np.array([gain_and_ratio(test, data) for test in tests]).T
    eligible = gains >= gains[gains > 1e-8].mean() - 1e-12
    return tests[np.argmax(np.where(eligible, ratios.round(9), -1))]


def significant(before, after, data):
    was, now = before.holds(data.X), after.holds(data.X)
    moved = was != now
    stayed = ~moved & (was == was[moved][0])
    table = np.array([np.bincount(data.y[rows], minlength=3) for rows in (moved, stayed)])
    return chi2_contingency(table[:, table.any(axis=0)], correction=False).pvalue < 0.05


def brute_force(conditions, data):
    test = best_of([MofN(1, (c,)) for c in conditions], data)
    while True:
        unused = [c for c in conditions if not {c, c.negation()} & set(test.conditions)]
        grown = [MofN(m, (*test.conditions, c)) for m in (test.m, test.m + 1) for c in unused]
        gain = gain_and_ratio(test, data)[0]
        grown = [longer for longer in grown if gain_and_ratio(longer, data)[0] >= gain - 1e-12]
        best = best_of(grown or [test], data)
        better = gain_and_ratio(best, data)[1] > gain_and_ratio(test, data)[1] + 1e-9
        if not better or not significant(test, best, data):
            return test
        test = best


@pytest.mark.parametrize("seed", range(8))
def test_packed_search_agrees_with_brute_force(seed):
    data = instances(seed)
    candidates = Candidates(data, DOMAINS, most_cuts=4)
    conditions = [candidates.condition(i) for i in range(2 * len(candidates))]
    found, expected = best_test(PackedInstances(candidates, data)), brute_force(conditions, data)
    assert set(found.conditions) <= set(expected.conditions)  # Idle ones may have been dropped.
    assert (found.holds(data.X) == expected.holds(data.X)).all()


def test_packed_counts_are_the_weighted_counts():
    data = instances(1)
    weights = np.random.default_rng(0).integers(1, 4, len(data)).astype(float)
    packed = PackedInstances(Candidates(data, DOMAINS, most_cuts=4), data, weights)
    literals = [0, 7, len(packed.candidates) + 15]
    within = packed.test(2, literals).holds(data.X)
    counts = packed.counts_by_literal(packed.holds(PackedTest.counting(2, literals)))
    for literal, counted in enumerate(counts.T):
        rows = within & packed.candidates.condition(literal).holds(data.X)
        assert counted.tolist() == np.bincount(data.y[rows], weights[rows], 3).tolist()


def test_a_feature_that_must_stand_alone_joins_no_group():
    data = instances(0)
    packed = PackedInstances(Candidates(data, DOMAINS, most_cuts=4), data)
    last = best_test(packed).conditions[-1].feature
    test = best_test(packed, alone={last})
    assert test.n > 1
    assert last not in {c.feature for c in test.conditions}
