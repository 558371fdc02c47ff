import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import nbrulex as rx
from nbrulex.extract.trees import TreeExtractor
from nbrulex.trees.settings import METHODS, TreeSettings

pytestmark = pytest.mark.parametrize("method", METHODS)

X, y = load_wine(return_X_y=True, as_frame=True)
X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
MODEL = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)


class Counted:
    def __init__(self):
        self.rows = 0

    def predict(self, rows):
        self.rows += len(rows)
        return MODEL.predict(rows)


def test_a_three_class_pipeline_is_followed_on_held_out_rows(method):
    tree = rx.extract_tree(MODEL, X_train, method=method)
    result = rx.evaluate(tree, MODEL, X_test, y_test)
    agrees = tree.predict(X_test) == MODEL.predict(X_test)
    assert result.fidelity == agrees.mean() > 0.85
    assert result.fidelity_interval[0] < result.fidelity <= result.fidelity_interval[1]
    assert result.accuracy == (tree.predict(X_test) == y_test).mean()
    assert result.model_accuracy == MODEL.score(X_test, y_test)
    assert result.per_class["rows"].tolist() == np.bincount(MODEL.predict(X_test)).tolist()


def test_counts_rules_and_paths_agree_with_apply(method):
    tree = rx.extract_tree(MODEL, X_train, method=method, size_limit=4)
    rules, leaves = tree.to_frame(), pd.Series(tree.apply(X_train))
    assert rules["training_rows"].to_dict() == {
        leaf: (leaves == leaf).sum() for leaf in rules.index
    }
    assert (rules["class"][leaves] == tree.predict(X_train)).all()
    path = tree.explain(X_train.iloc[0])
    turns = [tree.tree.branch_to(i)[0] == "yes" for i in tree.tree.path(leaves[0])[1:]]
    assert [step.held for step in path.steps] == turns
    assert path.label == tree.predict(X_train)[0]


def test_a_result_does_not_depend_on_what_was_cached(method):
    extractor = TreeExtractor(MODEL, X_train)
    for settings in [{"size_limit": 6}, {"epsilon": 0.1, "s_min": 300}, {"size_limit": 3}]:
        *_, tree = extractor.steps(TreeSettings(method=method, **settings))
        assert tree == rx.extract_tree(MODEL, X_train, method=method, **settings)


@pytest.mark.parametrize("cap", [0, 500, 2500, np.inf])
def test_queries_are_counted_and_capped(method, cap):
    model = Counted()
    tree = rx.extract_tree(model, X_train, method=method, max_queries=cap)
    assert model.rows - len(X_train) == tree.n_queries <= cap


def test_a_model_that_always_says_the_same_gets_one_leaf(method):
    tree = rx.extract_tree(lambda rows: ["no"] * len(rows), X_train, method=method)
    assert str(tree) == "→ no  (133 rows; the model gave this answer to every row and query)"


def test_categories_and_missing_values_read_in_the_users_terms(method):
    rng = np.random.default_rng(0)
    dose = np.where(rng.random(200) < 0.2, np.nan, rng.random(200))
    rows = pd.DataFrame({"soil": rng.choice(["clay", "sand", "loam"], 200), "dose": dose})
    tree = rx.extract_tree(lambda r: r.dose.isna() | (r.soil == "sand"), rows, method=method)
    rules = tree.to_frame().set_index("class")["rule"]
    assert sorted(rules[True].removeprefix("any of (")[:-1].split(", ")) == [
        "dose is missing",
        "soil = sand",
    ]
