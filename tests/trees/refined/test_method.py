import itertools

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.frozen import FrozenEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import nbrulex as rx
from nbrulex.extract.trees import TreeExtractor
from nbrulex.trees.settings import TreeSettings

CANCER, DIAGNOSIS = load_breast_cancer(return_X_y=True, as_frame=True)
MODEL = make_pipeline(StandardScaler(), LogisticRegression()).fit(CANCER, DIAGNOSIS)


def uniform(n, columns="abcd", seed=0):
    return pd.DataFrame(np.random.default_rng(seed).random((n, len(columns))), columns=[*columns])


def curved(rows):
    return (rows.a - 0.5) ** 2 + (rows.b - 0.5) ** 2 + 0.1 * rows.c < 0.2


def with_a_pocket(rows):
    """Three classes. Where a <= 0.5, 4% of the rows are in a pocket that takes a third test."""
    return np.where(rows.a > 0.5, 1 + (rows.c > 0.5), 2 * (rows.b > 0.96))


@pytest.mark.parametrize("problem", [1, 2, 3])
def test_the_monks_concepts_come_out_exact(problem):
    X, y = rx.datasets.make_monks(problem)
    answers = dict(zip(X.itertuples(index=False), y, strict=True))
    tree = rx.extract_tree(lambda rows: [answers[r] for r in rows.itertuples(index=False)], X)
    assert (tree.predict(X) == y).all()
    assert tree.n_conditions <= 12


def test_it_is_far_more_faithful_than_cart():
    X, X_test = uniform(300, "abcdefgh"), uniform(5000, "abcdefgh", seed=1)

    def model(rows):
        return rows.to_numpy() @ np.linspace(1, 2, 8) > 6

    cart = DecisionTreeClassifier(max_leaf_nodes=16, random_state=0).fit(X, model(X))
    tree = rx.extract_tree(model, X)
    assert 1 - rx.evaluate(tree, model, X_test).fidelity < 0.6 * (
        1 - cart.score(X_test, model(X_test))
    )
    assert tree.n_tests <= 15
    assert tree.n_conditions <= 20


def test_a_planted_7_of_9_prints_as_that():
    X = uniform(1000, "abcdefghijkl") > 0.3
    tree = rx.extract_tree(lambda rows: rows.iloc[:, :9].sum(axis=1) >= 7, X)
    heading, *conditions, _, _ = str(tree).splitlines()
    # Which of the two equal ways to say it depends on which class is the rarer.
    value = {"at least 7 of": True, "at least 3 of": False}[heading]
    assert conditions == [f"│   {name} = {value}" for name in "abcdefghi"]


def scorecard(rows):
    return (
        3 * (rows.a > 0.3)
        + 2 * (rows.a > 0.7)
        + 4 * (rows.b > 0.5)
        + rows[["c", "d"]].gt(0.4).sum(axis=1) * 2
        >= 8
    )


def test_a_planted_table_comes_out_exact_from_labels_alone():
    tree, X_test = rx.extract_tree(scorecard, uniform(2000)), uniform(5000, seed=1)
    assert rx.evaluate(tree, scorecard, X_test).fidelity > 0.995
    assert (tree.n_tests, tree.columns) == (1, list("abcd"))
    assert tree.conditions["value"].tolist() == [0.3, 0.7, 0.5, 0.4, 0.4]


@pytest.mark.parametrize("threshold", [0.1, 0.5, 0.9])
def test_the_labels_are_the_truth_wherever_the_scores_are_cut(threshold):
    model = FixedThresholdClassifier(FrozenEstimator(MODEL), threshold=threshold).fit(
        CANCER, DIAGNOSIS
    )
    tree = rx.extract_tree(model, CANCER)
    assert tree.predict(CANCER).mean() == pytest.approx(model.predict(CANCER).mean(), abs=0.012)


@pytest.mark.parametrize(("n_classes", "budget"), [(2, 20), (4, 28)])
def test_the_default_budget_grows_with_the_classes(n_classes, budget):
    def model(rows):
        return np.digitize(rows.sum(axis=1), [3.5, 4, 4.5][: n_classes - 1])

    assert budget - 2 <= rx.extract_tree(model, uniform(500, "abcdefgh")).n_conditions <= budget


@pytest.mark.parametrize("method", ["refined", "paper"])
@pytest.mark.parametrize("most", [1, 3])
def test_max_test_size_gives_a_deeper_tree_of_short_tests(method, most):
    tree = rx.extract_tree(MODEL, CANCER, method=method, max_test_size=most, epsilon=0.01)
    assert tree.conditions.groupby("node").size().max() == most
    assert tree.n_tests > 3


def test_two_seeds_tell_the_same_story():
    X = (uniform(500, "abcdefgh") * 4).round()

    def model(rows):
        return rows.to_numpy() @ np.linspace(0.2, 2, 8) > 17.5

    trees = (rx.extract_tree(model, X, random_state=seed) for seed in (0, 1))
    a, b = (set(tree.conditions[["column", "value"]].itertuples(index=False)) for tree in trees)
    assert len(a & b) / len(a | b) >= 0.75


def test_with_even_classes_every_seed_adds_up_points_for_the_same_one():
    X = uniform(250, "abcdef").round(1)
    X = pd.concat([X, 1 - X], ignore_index=True)

    def model(rows):
        return (rows.to_numpy() - 0.5) @ np.sqrt(np.arange(1, 7)) > 0

    trees = [rx.extract_tree(model, X, size_limit=1, random_state=seed).tree for seed in range(5)]
    assert len({tree.nodes[1].label for tree in trees}) == 1


def test_a_simple_model_gets_a_small_tree_with_round_cuts():
    tree = rx.extract_tree(lambda rows: (rows.a > 0.3) & (rows.b <= 0.75), uniform(500))
    conditions = [(c.feature, c.value) for test in tree.tree.tests for c in test.conditions]
    assert sorted(conditions) == [("a", 0.3), ("b", 0.75)]
    assert set(tree.to_frame()["reason"]) == {"pure"}


def test_noise_in_the_answers_buys_no_conditions():
    def noisy(rows):
        return (rows.a > 0.5) ^ (rows.sum(axis=1) * 1e6 % 1 < 0.15)

    assert rx.extract_tree(noisy, uniform(1000)).n_conditions <= 3


@pytest.mark.parametrize("n", [3000, 150_000])
def test_a_class_rarer_than_epsilon_gets_its_rule(n):
    def model(rows):
        return (rows.a > 0.95) & (rows.b > 0.96)

    result = rx.evaluate(rx.extract_tree(model, uniform(n)), model, uniform(50_000, seed=1))
    assert result.per_class.loc[True, "fidelity"] > 0.9
    assert result.fidelity > 0.999


def test_the_size_limit_changes_the_tree():
    X = uniform(500)
    sizes = [rx.extract_tree(with_a_pocket, X, size_limit=k).n_tests for k in (0, 1, 2)]
    assert sizes == [0, 1, 2]


@pytest.mark.parametrize(
    ("strict", "lax"),
    [
        ({"epsilon": 0.01}, {"epsilon": 0.1}),
        ({"epsilon": 0.045, "delta": 0.0001}, {"epsilon": 0.045, "delta": 0.5}),
    ],
    ids=["epsilon", "delta"],
)
def test_the_stopping_rule_changes_the_tree(strict, lax):
    X = uniform(2000)
    trees = [rx.extract_tree(with_a_pocket, X, max_conditions=3, **s) for s in (strict, lax)]
    assert [tree.n_tests for tree in trees] == [3, 2]


def test_s_min_changes_the_tree_and_every_test_stands_on_it():
    trees = {s: rx.extract_tree(curved, uniform(60), s_min=s) for s in (20, 2000)}
    for s_min, tree in trees.items():
        assert min(sum(n.counts) + n.n_queries for n in tree.tree.nodes if n.test) >= s_min
    few, many = (rx.evaluate(t, curved, uniform(5000, seed=1)).fidelity for t in trees.values())
    assert few < many


def test_a_node_just_under_the_purity_bound_rarely_becomes_a_leaf():
    rng, X = np.random.default_rng(0), np.linspace(0, 1, 101)[:, None]

    def share_declared_pure(impurity):
        calls = itertools.count()

        def model(rows):  # It says no to the training rows, and yes to that share of the queries.
            return (rng.random(len(rows)) < impurity) & (next(calls) > 0)

        extractor = TreeExtractor(model, X)
        runs = (TreeSettings(0, 50, 0.1, 0.1, random_state=seed) for seed in range(200))
        return np.mean([[*extractor.steps(s)][-1].tree.nodes[0].reason == "pure" for s in runs])

    assert share_declared_pure(0.102) <= 0.1
    assert share_declared_pure(0.03) > 0.9


def test_other_limits_reuse_the_answers_already_paid_for():
    asked = []

    def model(rows):
        asked.append(len(rows))
        return MODEL.predict(rows)

    extractor = TreeExtractor(model, CANCER)
    *_, first = extractor.steps(TreeSettings())
    for settings in [{"size_limit": 4}, {"epsilon": 0.05}, {"delta": 0.2}]:
        asked.clear()
        *_, tree = extractor.steps(TreeSettings(**settings))
        assert sum(asked) < first.n_queries / 4 < tree.n_queries


def test_the_first_tree_comes_before_the_pool_is_drawn():
    first = next(TreeExtractor(MODEL, CANCER).steps(TreeSettings()))
    assert first.n_queries < 1000
    assert rx.evaluate(first, MODEL, CANCER).fidelity > 0.9


def test_an_interrupt_leaves_nothing_broken():
    calls = []

    def model(rows):
        calls.append(len(rows))
        if len(calls) == 2:
            raise KeyboardInterrupt
        return curved(rows)

    extractor = TreeExtractor(model, uniform(200))
    with pytest.raises(KeyboardInterrupt):
        list(extractor.steps(TreeSettings()))
    assert [*extractor.steps(TreeSettings())][-1] == rx.extract_tree(curved, uniform(200))


@pytest.mark.parametrize(("delay", "shown"), [(3600, False), (0, True)])
def test_only_long_work_shows_a_progress_bar(monkeypatch, capsys, delay, shown):
    monkeypatch.setattr("nbrulex.progress.DELAY", delay)
    rx.extract_tree(curved, uniform(100), size_limit=0)
    printed = capsys.readouterr().err
    assert ("Extracting a tree" in printed, bool(printed)) == (shown, shown)
