import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer, load_iris
from sklearn.linear_model import LogisticRegression

import nbrulex as rx
from nbrulex.extract.rules import RuleExtractor
from nbrulex.networks.settings import RULE_METHODS, RuleSettings

X, X_TEST = (
    pd.DataFrame(np.random.default_rng(seed).random((500, 9)) < 0.5, columns=list("abcdefghi"))
    for seed in (0, 1)
)
THEORY = rx.Theory.parse("""
    ill :- symptoms, exposed.
    symptoms :- a, b, c.
    exposed :- d, e.
""")


def truth(rows):
    return np.where((rows[list("abc")].sum(axis=1) >= 2) & rows.d, "ill", "well")


NET = rx.KBANN(THEORY).fit(X, truth(X))


@pytest.mark.parametrize("method", RULE_METHODS)
def test_rules_keep_the_theorys_names_and_parse_back(method):
    rules = rx.extract_rules(NET, X, truth(X), method=method)
    assert rx.evaluate(rules, NET, X_TEST, truth(X_TEST)).accuracy > 0.97
    assert {"ill", "symptoms"} <= set(rules.to_frame()["head"])
    assert (rx.Theory.parse(str(rules)).predict(X_TEST) == rules.predict(X_TEST)).all()


def test_what_training_changed_is_reported():
    changes = rx.extract_rules(NET, X).changes
    assert changes[["head", "change", "conditions"]].to_numpy().tolist() == [
        ["ill", "loosened", ""],
        ["symptoms", "loosened", ""],
        ["exposed", "loosened", ""],
        ["exposed", "conditions dropped", "e = True"],
    ]
    assert changes["rows_after"][0] == (truth(X) == "ill").sum()


def test_refined_rules_can_be_fed_in_again():
    theory = rx.Theory.parse(str(rx.extract_rules(NET, X)))
    again = rx.KBANN(theory, max_epochs=0).fit(X, truth(X))
    assert (again.predict(X_TEST) == truth(X_TEST)).all()


def test_a_row_is_explained_by_the_rules_that_decided_it():
    row = dict.fromkeys(X, False) | {"a": True, "c": True, "d": True}
    account = rx.extract_rules(NET, X).explain(row)
    assert account.label == "ill"
    assert "✓ symptoms: at least 2 of\n    ✓ a = True\n    ✗ b = True" in str(account)


def weighted_vote(rows):
    return rows.to_numpy(float) @ np.arange(1, 10) > 22


@pytest.mark.parametrize("method", RULE_METHODS)
@pytest.mark.parametrize("limit", [0, 5])
def test_the_condition_limit_holds(method, limit):
    net = rx.KBANN().fit(X, weighted_vote(X))
    assert rx.extract_rules(net, X, method=method, max_conditions=limit).n_conditions <= limit


@pytest.mark.parametrize("method", ["refined", "nofm"])
def test_a_larger_clustering_distance_gives_fewer_weights(method):
    net = rx.KBANN(hidden_units=0).fit(X, weighted_vote(X))

    def n_weights(distance):
        [rule] = rx.extract_rules(net, X, method=method, cluster_distance=distance).rules.rules
        return len({abs(w) for group in rule.body for w in group.in_integers()[1]})

    assert n_weights(10) == 1 < n_weights(0.1)


def test_any_model_with_numbers_and_three_classes():
    rows = pd.DataFrame(
        np.random.default_rng(0).random((2000, 3)) * 2000, columns=["rent", "b", "c"]
    )

    def model(rows):
        return np.where(rows.rent > 1200, 7, np.where(rows.b > 300, 8, 9))

    rules = rx.extract_rules(model, rows[:500])
    assert rx.evaluate(rules, model, rows[500:]).fidelity > 0.995
    assert rules.n_conditions <= 3
    assert "rent > 1200" in str(rules) or "rent <= 1200" in str(rules)


def test_a_model_that_always_says_the_same_gets_only_a_default():
    assert str(rx.extract_rules(lambda rows: ["no"] * len(rows), X)) == "default no."


def test_a_result_does_not_depend_on_what_was_cached():
    extractor = RuleExtractor(NET, X)
    for settings in [{"max_conditions": 3}, {"method": "nofm"}, {"cluster_distance": 1}]:
        *_, rules = filter(None, extractor.steps(RuleSettings(**settings)))
        assert rules == rx.extract_rules(NET, X, **settings)


def test_a_tight_limit_keeps_the_rule_of_a_class_that_is_never_in_doubt():
    rows, species = load_iris(return_X_y=True, as_frame=True)
    model = LogisticRegression(max_iter=500).fit(rows, species)
    rules = rx.extract_rules(model, rows, max_conditions=2)
    assert rx.evaluate(rules, model, rows).fidelity > 0.95


def test_nofm_stays_accurate_where_units_are_far_from_boolean():
    rows, y = load_breast_cancer(return_X_y=True, as_frame=True)
    theory = rx.Theory.parse("""
        predict 0 if malignant.
        malignant :- large, irregular.
        large :- "worst radius" > 18, "worst area" > 1000.
        irregular :- "worst concavity" > 0.3, "worst texture" > 25.
    """)
    for part in (slice(0, None, 2), slice(1, None, 2), slice(150, None)):
        net = rx.KBANN(theory).fit(rows[part], y[part])
        rules = rx.extract_rules(net, rows[part], y[part], method="nofm")
        assert rx.evaluate(rules, net, rows[part]).fidelity > 0.93
