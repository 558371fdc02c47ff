import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbrulex.splits.thresholds import gaps, shortest_in_gap
from nbrulex.table.features import Domain

REAL, WHOLE = Domain(-1e300, 1e300), Domain(-1e15, 1e15, whole=True)


@pytest.mark.parametrize(
    ("low", "high", "domain", "cut"),
    [
        (1187.3, 1243.9, REAL, 1200),
        (0.000002, 0.000006, REAL, 0.000004),
        (-0.3, 17.5, REAL, 0),
        (0.7, 0.70006, REAL, 0.7),
        (2, 3, WHOLE, 2),
        (0, 1, WHOLE, 0),
        (1170, 1260, WHOLE, 1200),
    ],
)
def test_a_cut_is_the_shortest_decimal_in_its_gap(low, high, domain, cut):
    assert shortest_in_gap(low, high, domain) == cut


@given(st.lists(st.floats(-1e300, 1e300), min_size=2, max_size=2, unique=True))
def test_a_cut_always_parts_its_gap(pair):
    low, high = sorted(pair)
    assert low <= shortest_in_gap(low, high, REAL) < high


def test_the_place_where_the_answer_changes_is_a_candidate():
    values = np.arange(1000.0)
    low, _ = gaps(values, (values > 993).astype(int), most=4)
    assert 993 in low
