import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.model_selection import StratifiedKFold, cross_validate

import nbrulex as rx
from tests.networks.test_kbann import FLAGS, theories

X = pd.DataFrame(itertools.product([False, True], repeat=5), columns=list("abcde"))
Y = np.where((X.a & X.b | X.c) & X.d, "cup", "other")


@pytest.mark.parametrize(
    ("body", "changes"),
    [
        ("held :- a, b. held :- c.", []),
        ("held :- a, b, e. held :- c.", [["held", "conditions dropped", "e = True"]]),
        ("held :- a. held :- c.", [["held", "conditions added", "b = True"]]),
        ("held :- a, b. held :- c. held :- e.", [["held", "rule dropped", "e = True"]]),
        ("held :- a, b.", [["held", "rule added", "c = True"]]),
    ],
)
def test_each_kind_of_fault_is_mended_where_it_is(body, changes):
    either = rx.Either(rx.Theory.parse(f"cup :- held, d. {body}")).fit(X, Y)
    assert either.score(X, Y) == 1
    found = either.explanation_.changes.query("conditions != ''")
    assert found[["head", "change", "conditions"]].to_numpy().tolist() == changes


@given(theories(weighted=False), st.integers(0, 100))
def test_any_theory_is_made_to_fit_its_training_rows(theory, seed):
    rows = FLAGS.assign(x=np.resize([1, 3, 5, np.nan], len(FLAGS)))
    y = np.random.default_rng(seed).choice(list("abc"), len(rows))
    assert rx.Either(theory).fit(rows, y).score(rows, y) == 1


def test_rows_that_contradict_each_other_do_no_harm():
    rows, y = pd.concat([X, X.head(1)]), [*Y, "cup"]
    assert rx.Either(rx.Theory.parse("cup :- d.")).fit(rows, y).score(X, Y) == 1


def test_a_weighted_rule_is_refused():
    with pytest.raises(ValueError, match="cannot revise the weighted rule for cup"):
        rx.Either(rx.Theory.parse("cup :- 1 < 2 * nt(a) + 1 * nt(b, c).")).fit(X, Y)


@pytest.mark.usefixtures("data_folder")
def test_promoters():
    scores = cross_validate(
        rx.Either(rx.datasets.load_theory("promoters")),
        *rx.datasets.load_promoters(),
        cv=StratifiedKFold(10, shuffle=True, random_state=0),
        return_train_score=True,
        error_score="raise",
    )
    assert scores["train_score"].min() == 1
    assert scores["test_score"].mean() >= 0.75
