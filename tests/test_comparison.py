from functools import partial

import joblib
import pandas as pd
import pytest
from scipy.stats import ttest_rel
from sklearn.datasets import load_iris
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import RepeatedStratifiedKFold, cross_val_score

import nbrulex as rx

X, Y = load_iris(return_X_y=True, as_frame=True)
MODEL = LogisticRegression(max_iter=500)
METHODS = {
    "stump": partial(rx.extract_tree, size_limit=1, s_min=100),
    "rules": partial(rx.extract_rules, max_conditions=4),
    "C4.5": rx.C45(confidence=0.25),
}


@pytest.fixture(scope="module")
def result():
    return rx.compare(MODEL, X, Y, METHODS, folds=3)


def test_each_method_has_the_figures_that_apply_to_it(result):
    table = result.to_frame()
    folds = RepeatedStratifiedKFold(n_splits=3, n_repeats=1, random_state=0)
    for name, estimator in [("model", MODEL), ("C4.5", METHODS["C4.5"])]:
        expected = cross_val_score(estimator, X, Y, cv=folds).mean()
        assert table.loc[name, "accuracy"] == pytest.approx(expected)
    assert table["tests"].notna().tolist() == [False, True, False, True]
    assert table["rules"].notna().tolist() == [False, False, True, False]
    assert table.loc["stump", "fidelity"] < 0.75 < 0.9 < table.loc["rules", "fidelity"]
    assert not hasattr(MODEL, "coef_")


def test_the_t_tests_are_paired(result):
    by_fold = result.folds.pivot(index="fold", columns="method", values="accuracy")
    expected = ttest_rel(by_fold["model"], by_fold["stump"]).pvalue
    assert result.to_frame().loc["stump", "p"] == pytest.approx(expected)
    assert len(result.t_tests()) == 6
    assert len(result.t_tests("fidelity")) == 3


def test_the_chart_renders(result):
    svg = pytest.importorskip("vl_convert").vegalite_to_svg(result.chart().to_dict())
    assert all(word in svg for word in ("stump", "Fidelity to the model", "Seconds"))


def test_a_dask_cluster_gives_the_same_table(result):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        distributed.LocalCluster(host="127.0.0.1", **options) as cluster,
        distributed.Client(cluster),
        joblib.parallel_config(backend="dask"),
    ):
        spread = rx.compare(MODEL, X, Y, METHODS, folds=3, n_jobs=-1)
    pd.testing.assert_frame_equal(*(r.to_frame().drop(columns="seconds") for r in (result, spread)))


@pytest.mark.parametrize(
    ("model", "methods", "message"),
    [
        (None, {"tree": rx.extract_tree}, "'tree' extracts from a model, but model is None"),
        (MODEL, {"C4.5": rx.C45}, r"must be a classifier such as rx\.C45\(\)"),
        (MODEL, [rx.C45()], "methods must be a dict"),
        (len, None, "must be a scikit-learn classifier"),
    ],
)
def test_wrong_arguments_are_named(model, methods, message):
    with pytest.raises((TypeError, ValueError), match=message):
        rx.compare(model, X, Y, methods)
