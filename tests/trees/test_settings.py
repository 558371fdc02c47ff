import math
import re

import numpy as np
import pytest

from nbrulex.trees.settings import TreeSettings


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        ("size_limit", -1, "a whole number from 0 to 500"),
        ("size_limit", 2.5, "a whole number from 0 to 500"),
        ("s_min", 10**9, "a whole number from 10 to 100,000"),
        ("epsilon", 0, "a number from 0.001 to 0.5"),
        ("delta", math.nan, "a number from 0.0001 to 0.5"),
        ("delta", "0.05", "a number from 0.0001 to 0.5"),
        ("max_conditions", True, "a whole number from 0 to math.inf"),
        ("max_queries", -5, "a whole number from 0 to math.inf"),
        ("random_state", None, "a whole number from 0 to 4,294,967,295"),
        ("method", "best", "'"),
    ],
)
def test_a_setting_out_of_range_is_named_with_its_range(name, value, allowed):
    with pytest.raises(ValueError, match=re.escape(f"{name} must be {allowed}")):
        TreeSettings(**{name: value})


def test_numpy_numbers_become_plain_ones():
    assert repr(TreeSettings(size_limit=np.int64(4), s_min=1e3)) == repr(TreeSettings(size_limit=4))
