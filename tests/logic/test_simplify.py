import itertools

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from nbrulex.logic.condition import Condition
from nbrulex.logic.simplify import conjunction
from nbrulex.logic.tests import MofN

GRID = np.array(list(itertools.product([0, 0.5, 1, 1.5, 2, np.nan], repeat=2))).T
ops = st.sampled_from(["<=", "<", ">", ">=", "=", "missing"])
conditions = st.builds(Condition, st.integers(0, 1), ops, st.integers(0, 2), st.booleans())
tests = st.lists(conditions, min_size=1, max_size=4).flatmap(
    lambda some: st.builds(MofN, st.integers(1, len(some)), st.just(tuple(some)))
)


def all_hold(groups):
    return np.all([np.ones(GRID.shape[1], bool), *(group.holds(GRID) for group in groups)], axis=0)


@given(tests)
def test_negation_is_the_true_complement(test):
    assert (test.negation().holds(GRID) == ~test.holds(GRID)).all()


@given(st.lists(tests, max_size=4))
def test_simplifying_changes_no_answer(chain):
    assert (all_hold(conjunction(chain)) == all_hold(chain)).all()


def test_only_what_matters_is_kept():
    over_2, over_5, b, c = (Condition(f, ">", v) for f, v in zip("aabc", (2, 5, 0, 0), strict=True))
    chain = [MofN(1, (over_2,)), MofN(2, (over_2, b, c)), MofN(1, (over_5,))]
    assert conjunction(chain) == (MofN(1, (over_5,)), MofN(1, (b, c)))
