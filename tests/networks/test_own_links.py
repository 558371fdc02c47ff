"""A head keeps its meaning, and `changes` says what became of it."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import recall_score

import nbrulex as rx
from benchmarks.own_links import foreign_columns
from nbrulex.explanation.rules import RuleExplanation
from nbrulex.logic.condition import Condition
from nbrulex.networks.own_links import own_links
from nbrulex.table.encoding import Encoding

rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "age": rng.integers(20, 80, 600),
        "plan": rng.choice(["monthly", "yearly", "student"], 600),
        "fibre": rng.random(600) < 0.5,
        "fee": rng.integers(10, 100, 600),
    }
)
THEORY = rx.Theory.parse(
    "quits :- uncommitted, young. uncommitted :- plan = monthly. young :- age < 30."
)
Y = np.where(X["fibre"] & (X["age"] < 50), "quits", "stays")


@pytest.mark.parametrize("method", ["refined", "nofm", "subset"])
def test_another_column_goes_into_the_rule_that_predicts(method):
    net = rx.KBANN(THEORY).fit(X, Y)
    rules = rx.extract_rules(net, X, Y, method=method)
    assert foreign_columns(net.theory_, rules.rules) == 0
    assert "fibre" in rules.columns
    assert np.mean(rules.predict(X) == Y) > 0.93


def test_the_papers_network_lets_it_into_any_head():
    net = rx.KBANN(THEORY, links="all").fit(X, Y)
    assert foreign_columns(net.theory_, rx.extract_rules(net, X, Y).rules) > 0


def test_a_head_is_never_turned_round():
    y = np.where((X["age"] > 50) & (X["plan"] == "monthly"), "quits", "stays")
    network = rx.KBANN(THEORY).fit(X, y).network_
    ages = pd.concat([X[:1]] * 60).assign(age=range(20, 80))
    _, active = network.forward(network.encode(Encoding(X).schema.read(ages, network.features)))
    assert (np.diff(active[network.units.index("young")]) <= 1e-6).all()


def test_own_links_are_other_cuts_other_categories_and_nearby_positions():
    own = {
        Condition("age", "<", 30): 1,
        Condition("plan", "=", "a"): -1,
        Condition("p5", "=", "A"): 1,
    }
    expected = {
        Condition("age", ">", 40): -1,
        Condition("age", "missing"): None,
        Condition("plan", "=", "b"): 1,
        Condition("fee", ">", 3): None,
        Condition("p5", "=", "A"): 1,
        Condition("p7", "=", "T"): 0,
        Condition("p20", "=", "T"): None,
    }
    links, signs = own_links(own, list(expected))
    assert [s if link else None for link, s in zip(links, signs, strict=True)] == [
        *expected.values()
    ]


def test_class_weights_reach_the_rules():
    y = np.where(rng.random(600) < 0.05 + 0.35 * (X["plan"] == "monthly"), "quits", "stays")

    def recall(class_weight):
        net = rx.KBANN(THEORY, class_weight=class_weight).fit(X, y)
        return recall_score(y, rx.extract_rules(net, X, y).predict(X), pos_label="quits")

    assert recall(None) < 0.5 < min(recall("balanced"), recall({"quits": 5}))


@pytest.mark.parametrize(
    ("settings", "message"),
    [({"links": "some"}, "'own' or 'all'"), ({"class_weight": {"quits": -1}}, "0 or more")],
)
def test_bad_settings_are_named(settings, message):
    with pytest.raises(ValueError, match=message):
        rx.KBANN(THEORY, **settings).fit(X, Y)


def test_a_lower_limit_keeps_a_rule_set_that_fits_it():
    net = rx.KBANN(THEORY).fit(X, Y)
    roomy = rx.extract_rules(net, X, Y, max_conditions=12)
    assert rx.extract_rules(net, X, Y, max_conditions=roomy.n_conditions).rules == roomy.rules


def changes(before, after):
    old, new = (
        rx.Theory.parse(f"quits :- h. {text}").for_training(X, ["quits", "stays"])
        for text in (before, after)
    )
    return RuleExplanation.counted(new, Encoding(X).schema, X, Y, old).changes


ANY = "h :- 1 of (age > 45, plan = monthly, fee > 80)."


@pytest.mark.parametrize(
    ("after", "said"),
    [
        ("h :- age > 45. h :- plan = monthly. h :- fee > 80.", [("unchanged", "")]),
        (ANY.replace("45", "70"), [("tightened", ""), ("cut moved", "age > 45 → age > 70")]),
        (ANY.replace("> 80", ">= 50"), [("loosened", ""), ("cut moved", "fee > 80 → fee ≥ 50")]),
        (
            "h :- age > 45 or plan = yearly or fee > 80.",
            [
                ("shifted", ""),
                ("conditions dropped", "plan = monthly"),
                ("conditions added", "plan = yearly"),
            ],
        ),
    ],
)
def test_changes_are_measured_on_rows(after, said):
    found = changes(ANY, after).query("head == 'h'")
    assert list(zip(found["change"], found["conditions"], strict=True)) == said
    held = [
        (rx.Theory.parse(f"{text} default no.").predict(X) == "h").sum() for text in (ANY, after)
    ]
    assert found[["rows_before", "rows_after"]].iloc[0].tolist() == held


def test_changes_print_whole():
    found = changes("h :- fibre.", f"h :- 3 of ({', '.join(f'fee > {n}' for n in range(20, 40))}).")
    assert "fee > 39" in repr(found)
    assert "fee &gt; 39" in found._repr_html_()
