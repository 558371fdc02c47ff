"""A column is judged by what it holds, and values that point to one person are never named."""

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx
from nbrulex.evaluation import Share
from tests.extraction import conditions

RNG = np.random.default_rng(0)


def fidelity(model, X, **settings):
    return rx.evaluate(rx.extract_tree(model, X, **settings), model, X).fidelity


def test_an_identifier_that_leaks_the_outcome_is_at_the_root():
    X = pd.DataFrame({"customer_id": np.arange(5000, 5600), "age": RNG.integers(20, 80, 600)})
    tree = rx.extract_tree(lambda rows: rows["customer_id"] <= 5200, X)
    assert str(tree).startswith("customer_id ≤ 5200\n")


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("glycemic_index", np.arange(30, 90)),
        ("body_mass_index", [f"{18 + i / 4}" for i in range(60)]),
        ("dose", [f"{i}" if i % 9 else "?" for i in range(60)]),
        ("dose", [i if i % 9 else "N/A" for i in range(60)]),
    ],
)
def test_numbers_are_numbers_whatever_their_name_or_marker(name, cells):
    X = pd.DataFrame({name: cells})
    tree = rx.extract_tree(lambda rows: pd.to_numeric(rows[name], errors="coerce") > 31, X)
    assert tree.schema.columns[0].kind == "number"
    assert tree.predict(X).tolist() == (pd.to_numeric(X[name], errors="coerce") > 31).tolist()


def test_iso_dates_are_cut_and_ambiguous_ones_are_left_out_with_the_reason():
    days = pd.date_range("2021-01-01", periods=90)
    X = pd.DataFrame({"signed": days.strftime("%Y-%m-%d"), "paid": days.strftime("%d/%m/%Y")})
    tree = rx.extract_tree(lambda rows: rows["signed"] <= "2021-03-01", X)
    assert str(tree).startswith("signed ≤ 2021-03-01\n")
    assert "the day or the month first" in tree.left_out["paid"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("code", [-999, -888])
def test_a_special_code_is_found(seed, code):
    rng = np.random.default_rng(seed)
    months = np.where(
        rng.random(2000) < 0.2, rng.choice([-999, -888, -888], 2000), rng.integers(0, 120, 2000)
    )
    X = pd.DataFrame({"months": months, "noise": rng.random(2000)})
    assert fidelity(lambda r: (r["months"] == code) | (r["months"] > 60), X, random_state=seed) == 1


@pytest.mark.parametrize("change", [0.15, 0.25, 0.35, 0.45])
@pytest.mark.parametrize("method", ["refined", "paper"])
def test_a_cut_on_single_precision_reads_as_it_acts(change, method):
    printed = pd.DataFrame({"v": [0.1, 0.2, 0.3, 0.4, 0.5] * 40})
    stored = printed.astype("float32")
    for settings in ({}, {"max_queries": 0, "s_min": 10}):
        tree = rx.extract_tree(lambda rows: rows["v"] > change, stored, method=method, **settings)
        assert (tree.predict(printed) == (printed["v"] > change)).all()
        assert (tree.predict(stored) == (printed["v"] > change)).all()


@pytest.mark.parametrize("seed", range(3))
def test_every_leaf_holds_a_training_row(seed):
    rng = np.random.default_rng(seed)
    X = pd.DataFrame({"debt": rng.lognormal(9, 1, 200), "income": rng.lognormal(10, 0.5, 200)})
    X["ratio"] = X["debt"] / X["income"]
    tree = rx.extract_tree(lambda r: r["debt"] / r["income"] + 0.2 * r["ratio"] > 0.5, X)
    assert tree.n_tests
    assert tree.to_frame()["training_rows"].min() > 0


def test_two_hundred_districts_of_which_half_mean_yes():
    X = pd.DataFrame(
        {"district": [f"d{i}" for i in RNG.integers(0, 200, 6000)], "age": RNG.random(6000)}
    )
    yes = [f"d{i}" for i in RNG.permutation(200)[:100]]
    assert fidelity(lambda rows: rows["district"].isin(yes), X, max_conditions=200) > 0.95


@pytest.mark.parametrize(
    ("name", "patients", "dtype"),
    [
        ("patient_id", 100, "str"),
        ("patientID", 12, "str"),
        ("patient", 230, "str"),
        ("patient", 230, "ordered"),
    ],
)
def test_no_output_names_a_patient(name, patients, dtype, tmp_path):
    cells = pd.Series([f"p{i}@example.org" for i in RNG.integers(0, patients, 600)])
    cells = cells.astype(pd.CategoricalDtype(ordered=True)) if dtype == "ordered" else cells
    X = pd.DataFrame({name: cells, "age": RNG.integers(20, 80, 600)})

    def model(rows):
        return rows[name].astype(str).str.contains("[1-4]@") ^ (rows["age"] > 70)

    learners = (rx.C45(confidence=None), rx.ID2of3(confidence=None), rx.Either())
    found = [learner.fit(X, model(X)).explanation_ for learner in learners]
    found += [rx.extract_tree(model, X, method=method) for method in ("refined", "paper")]
    for one in [*found, rx.extract_rules(model, X)]:
        one.save(tmp_path / "saved.json")
        assert "@example" not in one.to_html() + (tmp_path / "saved.json").read_text()


def test_of_many_values_only_those_that_ten_rows_hold_are_named():
    X = pd.DataFrame({"town": [f"small {i % 25}" for i in range(225)] + ["Bath", "Cork"] * 100})
    model = lambda rows: rows["town"].isin(["Bath", "small 3"])  # noqa: E731
    for found in (rx.extract_tree(model, X), rx.C45().fit(X, model(X)).explanation_):
        assert {c.value for c in conditions(found)} <= {"Bath", "Cork"} != set()
        assert found.predict(X.tail(2)).tolist() == [True, False]


def test_only_a_perfect_score_prints_as_100_percent():
    assert str(Share(8999, 9000)) == "99.9% (99.9 to 99.9)"
    assert str(Share(9000, 9000)) == "100.0% (99.9 to 100.0)"
    assert str(Share(1, 9000)).startswith("0.1%")
