"""A tree tests only what the model responds to, and says what it cannot test."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import nbrulex as rx
from tests.extraction import conditions

RNG = np.random.default_rng(0)
N = 1000
X = pd.DataFrame({"age": RNG.integers(20, 80, N), "amount": RNG.normal(size=N).round(2)})
X["gender"] = np.where(X["age"] / 20 + X["amount"] + RNG.normal(0, 0.2, N) > 2.5, "F", "M")
X["note"] = [f"{word} {i}" for i, word in enumerate(np.where(RNG.random(N) < 0.3, "angry", "calm"))]


def reads_the_note(rows):
    return rows["note"].str.startswith("angry")


def test_the_share_is_that_of_answers_that_change():
    shares = rx.reliance(lambda rows: (rows["age"] >= 50) & (rows["amount"] > 0), X)
    assert shares.to_dict() == pytest.approx(
        {"age": 0.25, "amount": 0.25, "gender": 0, "note": 0}, abs=0.03
    )
    assert shares[["gender", "note"]].tolist() == [0, 0]


def test_one_hot_columns_are_shuffled_together():
    days = pd.get_dummies(pd.DataFrame({"day": RNG.choice(["mon", "tue", "wed"], N)}))
    assert rx.reliance(lambda rows: rows.sum(axis=1) == 1, days).tolist() == [0, 0, 0]


@pytest.mark.parametrize("width", [5, 300, 2000])
def test_the_few_columns_that_matter_are_found_with_no_more_queries_in_a_wide_table(width):
    rows, asked = np.random.default_rng(width).random((N, width)), []

    def model(rows):  # The last column matters only for a class of 1%.
        asked.append(len(rows))
        return (rows[:, 1] > 0.5) + 2 * ((rows[:, 2] > 0.9) & (rows[:, -1] > 0.9))

    shares = rx.reliance(model, rows)
    assert set(shares[shares > 0].index) == {1, 2, width - 1}
    assert sum(asked) < 15_000


@pytest.mark.parametrize("with_scores", [False, True])
def test_a_column_that_the_model_never_reads_is_never_tested(with_scores):
    pick = make_column_transformer(("passthrough", ["age", "amount"]))
    fitted = make_pipeline(pick, LogisticRegression()).fit(X, X["gender"])
    model = fitted if with_scores else lambda rows: fitted.predict(rows)
    found = [rx.extract_tree(model, X, max_conditions=4, random_state=seed) for seed in range(5)]
    for one in [*found, rx.extract_rules(model, X, max_conditions=4)]:
        assert {c.feature for c in conditions(one)} == {"age", "amount"}


def test_every_output_says_that_the_model_relies_on_free_text(tmp_path):
    tree = rx.extract_tree(reads_the_note, X)
    assert tree.n_tests == 0
    tree.save(tmp_path / "tree.json")
    result = rx.evaluate(tree, reads_the_note, X)
    assert result.untested.to_dict() == pytest.approx({"note": 0.42}, abs=0.04)
    assert tree.schema.by_name["note"].reliance == pytest.approx(0.42, abs=0.06)
    rules, paper = (
        rx.extract_rules(reads_the_note, X),
        rx.extract_tree(reads_the_note, X, method="paper"),
    )
    shown = [tree, tree.to_svg(), tree.to_html(), result, rx.view(tree)._view["warning"], paper]
    for output in [*shown, rx.load(tmp_path / "tree.json"), rules, rules.to_svg()]:
        assert "relies on note" in str(output)


def test_untested_lists_what_matters_and_is_not_in_the_tree():
    def model(rows):
        return (rows["age"] > 50) | (rows["amount"] > 1.5)

    result = rx.evaluate(rx.extract_tree(model, X, max_conditions=1), model, X)
    assert result.untested.to_dict() == {"amount": rx.reliance(model, X)["amount"]}
    assert "relies on" not in str(result)


def test_untested_is_not_measured_on_a_model_that_was_refitted_since():
    model = LogisticRegression().fit(X[["age"]], X["age"] > 50)
    result = rx.evaluate(rx.extract_tree(model, X), model, X)
    model.fit(X[["age"]], X["age"] > 30)
    with pytest.raises(ValueError, match="changed since"):
        _ = result.untested
