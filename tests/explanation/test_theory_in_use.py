"""A theory is as usable as any explanation."""

import re
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx

rng = np.random.default_rng(0)
X = pd.DataFrame(
    {
        "age": rng.integers(20, 80, 300),
        "dose": rng.choice([0.5, 1.5, 2.5, np.nan], 300),
        "smoker": rng.random(300) < 0.5,
        "thal": rng.choice(["fixed", "normal"], 300),
    }
)
TEXT = "ill :- 2 of (age > 60, smoker, at-risk). at-risk :- thal = fixed, dose > 1 or missing."
THEORY = rx.Theory.parse(f"{TEXT} default well.")


def model(rows):
    return THEORY.predict(rows)


def test_an_edited_theory_gets_its_new_score():
    assert rx.evaluate(rx.Theory.parse(TEXT), model, X).fidelity == 1
    edited = rx.Theory.parse(str(THEORY).replace("60", "50"))
    result = rx.evaluate(edited, model, X, model(X))
    assert result.fidelity == result.accuracy == np.mean(edited.predict(X) == model(X)) < 1
    assert rx.view(edited, X, model=model)._view["figures"][0]["value"] == f"{result.fidelity:.1%}"


def test_printed_rules_keep_the_models_own_labels():
    def old(rows):
        return (rows["age"] > 60).astype(int)

    assert rx.evaluate(rx.Theory.parse(str(rx.extract_rules(old, X))), old, X).fidelity == 1


def test_its_exports_answer_as_it_does():
    expected = THEORY.predict(X).tolist()
    exec(THEORY.to_python(), names := {})
    assert list(map(names["predict"], X.to_dict("records"))) == expected
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("t", database)
        assert [v for (v,) in database.execute(f"SELECT {THEORY.to_sql()} FROM t")] == expected
    assert [THEORY.explain(X.iloc[i]).label for i in range(20)] == expected[:20]


def test_its_pictures_claim_no_training_rows():
    assert "dose &gt; 1 or is missing" in THEORY.to_svg()
    assert "rows" not in THEORY.to_svg()
    assert "Fidelity on given rows: 100.0%" in THEORY.to_html(X, model=model)
    assert rx.view(THEORY).explanation.n_rules == 2


def test_without_a_default_the_error_shows_the_line_to_add():
    with pytest.raises(ValueError, match="default other"):
        rx.Theory.parse(TEXT).to_sql()


@pytest.mark.parametrize("max_test_size", [None, 1, 3])
def test_a_trees_theory_writes_each_test_once(max_test_size):
    def three_ways(rows):
        return np.digitize(
            rows["age"] / 20 + rows["smoker"] * (rows["thal"] == "fixed") + rows["dose"].fillna(0),
            [3, 4.5],
        )

    tree = rx.extract_tree(three_ways, X, max_test_size=max_test_size)
    theory = rx.Theory.parse(str(tree.to_theory()))
    assert (theory.predict(X) == tree.predict(X)).all()
    on_columns = [c for rule in theory.rules.rules for c in rule.conditions if c.feature in X]
    assert len(on_columns) <= tree.n_conditions + tree.n_tests
    assert theory.n_conditions <= tree.n_conditions + 2 * tree.n_tests
    assert not re.search(r"age [<>]=? \d+ or missing", str(tree.to_theory()))
