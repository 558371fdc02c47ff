"""The engines at the edges of docs/limits.md, and just past them."""

import math
import os
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx
from nbrulex.trees import limits

ENGINES = {
    "refined tree": rx.extract_tree,
    "paper tree": lambda model, X: rx.extract_tree(model, X, method="paper"),
    "refined rules": rx.extract_rules,
    "nofm": lambda model, X: rx.extract_rules(model, X, method="nofm"),
    "subset": lambda model, X: rx.extract_rules(model, X, method="subset"),
    "kbann": lambda model, X: rx.KBANN(weight_decay=0).fit(X, model(X)),
}
every_engine = pytest.mark.parametrize("engine", ENGINES.values(), ids=ENGINES)
both_methods = pytest.mark.parametrize("method", ["refined", "paper"])

CAPPED = """
import resource
resource.setrlimit(resource.RLIMIT_AS, (4 << 30, 4 << 30))
import numpy as np, nbrulex as rx

def table(rows, columns):
    return np.random.default_rng(0).normal(size=(rows, columns))

def sign(X):
    return X[:, 0] > 0

def classes(n):
    return lambda X: np.arange(len(X)) % n
"""


def capped(code):
    """What `code` prints in a process that has 4 GB."""
    done = subprocess.run(
        [sys.executable, "-c", CAPPED + code],
        env=os.environ | {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"},
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def test_past_a_limit_comes_a_refusal_that_names_it():
    refusals = {
        "rx.extract_tree(sign, table(5, 10_001))": "limit is 10,000",
        "rx.extract_tree(classes(1001), table(1001, 2))": "limit is 1,000 classes",
        "rx.extract_tree(sign, table(5, 2), size_limit=501)": "from 0 to 500",
        "rx.extract_tree(sign, table(5, 2), s_min=100_001)": "to 100,000",
        "rx.extract_tree(sign, table(5, 201), s_min=100_000)": "20,000,000. Lower s_min",
        "rx.extract_tree(sign, table(5, 201), s_min=100_000, method='paper')": "Lower s_min",
        "rx.extract_tree(sign, table(5, 800), epsilon=0.001, delta=0.0001)": "Raise epsilon",
        "rx.extract_tree(classes(1000), table(1000, 201))": "200,000. Merge some classes",
        "rx.KBANN().fit(table(1005, 2), np.arange(1005) % 201)": "their rules is 200",
        "rx.extract_rules(classes(201), table(201, 2))": "their rules is 200",
        "rx.KBANN(hidden_units=1000).fit(X := table(50, 900), sign(X))": "5,000,000 weights",
        "rx.KBANN(hidden_units=1000).fit(X := table(150_000, 1), sign(X))": "150,000,000",
    }
    tries = "".join(f"try: {call}\nexcept ValueError as error: print(error)\n" for call in refusals)
    for expected, message in zip(refusals.values(), capped(tries), strict=True):
        assert expected in message


def test_two_thousand_columns_fit_in_memory():
    code = """
X = table(100, 2000)
for method in ("refined", "paper"):
    tree = rx.extract_tree(sign, X, size_limit=1, s_min=200, method=method)
    print(np.mean(tree.predict(X) == sign(X)))
"""
    assert [float(fidelity) > 0.95 for fidelity in capped(code)] == [True, True]


@every_engine
@pytest.mark.parametrize("n_rows", [1, 2, 5])
def test_a_few_rows(engine, n_rows):
    X = pd.DataFrame({"a": [1.5, 2, 3, 4, 5], "b": list("xyxyz")}).iloc[:n_rows]

    def model(rows):
        return (rows["a"] > 1.7).to_numpy()

    assert engine(model, X).predict(X).tolist() == model(X).tolist()


@every_engine
def test_no_column_can_be_tested(engine):
    X = pd.DataFrame({"a": [1] * 30, "b": [np.nan] * 30})
    assert set(engine(lambda rows: np.arange(len(rows)) % 5 > 0, X).predict(X)) == {True}


@every_engine
def test_infinities_and_the_largest_floats(engine):
    X = np.random.default_rng(0).uniform(-1, 1, (200, 2)) * [1, 1.7e308]
    X[:10, 0], X[10:20, 0] = np.inf, -np.inf

    def model(rows):
        return (rows > 0).all(axis=1)

    assert np.mean(engine(model, X).predict(X) == model(X)) > 0.9


@every_engine
def test_a_category_with_ten_thousand_values(engine):
    X = pd.DataFrame({"word": [f"v{i}" for i in range(9999)] * 2 + ["common"] * 5000})

    def model(rows):
        return (rows["word"] == "common").to_numpy()

    assert (engine(model, X).predict(X) == model(X)).all()


@both_methods
def test_a_hundred_classes(method):
    X = np.arange(1000)[:, None] % 100
    tree = rx.extract_tree(lambda rows: rows[:, 0], X, size_limit=120, s_min=50, method=method)
    assert len(set(tree.predict(X))) > 50


def test_a_region_that_no_row_reaches():
    X = np.array([[0, 0], [0, 1], [1, 0]] * 20)
    tree = rx.extract_tree(lambda rows: rows.all(axis=1), X, method="paper")
    assert tree.predict(np.array([[1, 1], [1, 0]])).tolist() == [True, False]


def test_a_long_table_is_predicted_in_blocks(monkeypatch):
    X = np.random.default_rng(0).normal(size=(100, 2))
    net = rx.KBANN().fit(X, X[:, 0] > 0)
    whole = net.predict_proba(X)
    monkeypatch.setattr("nbrulex.learners.kbann.BLOCK", 500)
    assert net.predict_proba(X) == pytest.approx(whole)


def wavy(rng, n_columns, n_classes):
    weights = rng.normal(size=(n_columns, n_classes))
    return lambda rows: (np.sin(1.5 * rows) @ weights).argmax(axis=1)


def instances(node):
    return sum(node.counts) + node.n_queries


@both_methods
def test_tests_stand_on_s_min_when_there_is_little_room_for_queries(method, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 1000 * limits.NARROWEST)
    rng = np.random.default_rng(0)
    found = rx.extract_tree(
        wavy(rng, 3, 7), rng.normal(size=(200, 3)), size_limit=60, method=method
    )
    assert found.n_tests > 10
    assert all(instances(node) >= 1000 for node in found.tree.nodes if node.test)
    if method == "refined":
        assert "no_queries" in {node.reason for node in found.tree.nodes}


@pytest.mark.parametrize("seed", range(60))
def test_odd_settings_are_kept_to_and_each_leaf_says_why(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    X = rng.normal(size=(pick(3, 20, 200, 1500), pick(1, 3, 8))).round(pick(0, 6))
    answer, asked = wavy(rng, X.shape[1], pick(2, 3, 7)), []

    def model(rows):
        asked.append(len(rows))
        return answer(rows)

    found = rx.extract_tree(
        model,
        X,
        size_limit=pick(0, 1, 2, 5, 15, 40),
        s_min=pick(10, 50, 300, 1000),
        max_conditions=pick(None, 0, 1, 3, 7, math.inf),
        max_queries=pick(0, 7, 300, 1200, 5000, math.inf, math.inf),
        epsilon=pick(0.001, 0.01, 0.2, 0.5),
        delta=pick(0.0001, 0.05, 0.5),
        max_test_size=pick(None, None, 1, 3),
        random_state=seed,
    )
    settings = found.settings
    most_conditions = settings.most_conditions(len(found.tree.labels))
    assert all(test.n <= settings.most_in_a_test for test in found.tree.tests)
    assert found.n_tests <= settings.size_limit
    assert found.n_conditions <= most_conditions
    assert sum(asked) - len(X) <= found.n_queries <= settings.max_queries
    for node in found.tree.nodes:
        rows = sum(node.counts)
        assert {
            None: node.test and instances(node) >= settings.s_min,
            "size_limit": found.n_tests == settings.size_limit,
            "max_conditions": found.n_conditions == most_conditions,
            "max_queries": settings.max_queries - found.n_queries < settings.s_min,
            "no_queries": instances(node) < settings.s_min,
            "constant": len(found.tree.labels) == 1,
            "pure": rows < 30 or node.counts[node.label] >= (0.85 - settings.epsilon) * rows,
            "no_test": node.test is None,
        }[node.reason]


@pytest.mark.parametrize("seed", range(3))
def test_nofm_under_a_tight_limit_keeps_a_rule(seed):
    rng = np.random.default_rng(seed)
    X, weights = rng.normal(size=(300, 12)), rng.normal(size=12)
    rules = rx.extract_rules(lambda rows: rows @ weights > 0, X, method="nofm", max_conditions=20)
    assert 0 < rules.n_conditions <= 20
