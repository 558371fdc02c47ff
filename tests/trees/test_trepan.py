import numpy as np
import pandas as pd
import pytest

import nbrulex as rx
from nbrulex.extract.trees import TreeExtractor
from nbrulex.trees.settings import TreeSettings


def flags(n, columns, seed=0):
    values = np.random.default_rng(seed).random((n, len(columns))) < 0.5
    return pd.DataFrame(values, columns=list(columns))


def weighted_vote(rows):
    return rows.to_numpy(float) @ np.linspace(1, 3, rows.shape[1]) > rows.shape[1]


def paper(model, X, **settings):
    return rx.extract_tree(model, X, method="paper", **settings)


@pytest.mark.parametrize("seed", range(3))
def test_a_planted_three_of_five_comes_out_as_that_test(seed):
    X = flags(200, "abcdefghij", seed)
    tree = paper(lambda rows: rows[list("acegi")].sum(axis=1) >= 3, X, random_state=seed)
    [test] = tree.tree.tests
    assert test.m == 3
    assert sorted(c.feature for c in test.conditions) == list("acegi")
    assert [tree.tree.nodes[leaf].reason for leaf in tree.tree.leaves] == ["pure", "pure"]


def test_a_node_just_under_the_purity_bound_rarely_becomes_a_leaf():
    # Queries are uniform on 0 to 1 and the rows lie outside the impure part, so the queries decide.
    X = np.linspace(0, 1, 101)[:, None]

    def share_declared_pure(impurity):
        extractor = TreeExtractor(lambda rows: np.abs(rows[:, 0] * 100 % 1 - 0.5) < impurity / 2, X)
        runs = (TreeSettings(0, 300, 0.1, 0.1, method="paper", random_state=i) for i in range(400))
        return np.mean([[*extractor.steps(s)][-1].tree.nodes[0].reason == "pure" for s in runs])

    assert share_declared_pure(0.102) <= 0.1
    assert share_declared_pure(0.03) > 0.95


def test_no_feature_is_in_two_disjunctive_tests_on_a_path():
    tree = paper(weighted_vote, flags(300, "abcdefghijkl")).tree
    assert sum(test.n > 1 for test in tree.tests) > 1
    for leaf in tree.leaves:
        branches = [tree.branch_to(i)[1] for i in tree.path(leaf)[1:]]
        used = [f for t in branches if t.m < t.n for f in {c.feature for c in t.conditions}]
        assert len(used) == len(set(used))


def test_growth_is_best_first():
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 10, (500, 3)), columns=list("abc"))

    def model(rows):
        return np.where(rows.a < 2, rows.b < 3, 2 + (rows.c < 3))

    tree = paper(model, X, size_limit=2, max_conditions=2)
    assert tree.tree.features == ["a", "c"]


def test_each_test_stands_on_s_min_instances():
    tree = paper(weighted_vote, flags(40, "abcdefgh"), s_min=1500).tree
    assert min(sum(node.counts) + node.n_queries for node in tree.nodes if node.test) >= 1500


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"size_limit": 1}, "size_limit"),
        ({"max_conditions": 2}, "max_conditions"),
        ({"max_queries": 900}, "max_queries"),
    ],
)
def test_a_leaf_names_the_limit_that_stopped_it(settings, reason):
    tree = paper(weighted_vote, flags(300, "abcdefghijkl"), **settings)
    assert reason in set(tree.to_frame()["reason"])
    assert tree.n_tests <= settings.get("size_limit", 15)
    assert tree.n_conditions <= settings.get("max_conditions", np.inf)
    assert tree.n_queries <= settings.get("max_queries", np.inf)
