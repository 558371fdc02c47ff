"""What a model's answers mean, and what it must be given, are read from what it records."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import CalibratedClassifierCV
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import FixedThresholdClassifier, GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, OrdinalEncoder, StandardScaler
from sklearn.svm import SVC

import nbrulex as rx
from nbrulex.models.oracle import Oracle
from tests.extraction import conditions
from tests.models.test_models import library

RNG = np.random.default_rng(0)
X = pd.DataFrame({"age": RNG.integers(20, 80, 400), "hours a week": RNG.integers(20, 80, 400)})
Y = (X["age"] > 50).astype(int)
THREE = np.digitize(X["age"], [40, 60])
TAGS = np.column_stack([Y, X["hours a week"] > 50, X["age"] > 30]).astype(int)
SMALL = 0.1 + X["age"] / 270
BRANCHES = [101, 115, 130, 230, 245, 260, 310, 333, 404, 500, 512, 777]
SHOPS = X.assign(shop=RNG.choice(BRANCHES, 400))


def booster(name, labels, rows=X, **settings):
    module = library(name)
    if name == "xgboost":
        return module.train({"nthread": 1, **settings}, module.DMatrix(rows, labels), 10)
    data = module.Dataset(rows, labels, categorical_feature=settings.pop("categories", "auto"))
    return module.train({"verbose": -1, "num_threads": 1, **settings}, data, 20)


def tagger():
    return OneVsRestClassifier(LogisticRegression()).fit(X, TAGS)


@pytest.mark.parametrize(
    "model",
    [
        tagger,
        lambda: tagger().predict,
        lambda: tagger().predict_proba,
        lambda: lambda rows: tagger().predict(rows),
        lambda: lambda rows: tagger().predict_proba(rows),
        lambda: RandomForestClassifier(5).fit(X, TAGS),
        lambda: booster("xgboost", TAGS, objective="binary:logistic"),
        lambda: library("xgboost").XGBClassifier(n_estimators=5, n_jobs=1).fit(X, TAGS),
        lambda: lambda rows: pd.DataFrame({"predict": 1 * (rows.age > 50), "p0": 0.3, "p1": 0.7}),
    ],
)
def test_several_labels_a_row_are_refused_showing_how_to_pick_one(model):
    with pytest.raises(ValueError, match=r"model\.predict\(X\)\[:, 0\]"):
        rx.extract_tree(model(), X)


def ols():
    return library("statsmodels.api").OLS(SMALL * 2, X).fit()


@pytest.mark.parametrize(
    "model",
    [
        lambda: booster("xgboost", SMALL),
        lambda: booster("lightgbm", SMALL * 2, objective="regression"),
        lambda: booster("lightgbm", SMALL * 2, objective="regression").predict,
        lambda: LinearRegression().fit(X, X * [1, -1]).predict,
        lambda: lambda rows: LinearRegression().fit(X, X).predict(rows),
        lambda: lambda rows: 0.1 + rows["age"] / 270,
        ols,
        lambda: ols().predict,
    ],
)
def test_a_regressor_is_never_taken_for_a_classifier(model):
    with pytest.raises((TypeError, ValueError), match="Regressors are not supported"):
        rx.extract_tree(model(), X)


def test_the_votes_of_a_one_vs_one_svc_are_its_own_answers():
    svc = SVC(decision_function_shape="ovo").fit(X, THREE)
    for output in (None, "logits"):
        tree = rx.extract_tree(svc.decision_function, X, output=output)
        assert (
            np.mean(tree.predict(X) == svc.predict(X)) == rx.evaluate(tree, svc, X).fidelity > 0.95
        )


@pytest.mark.parametrize("names", [["stay", "leave"], [1, 0]])
def test_a_frame_of_answers_names_the_classes(names):
    def model(rows):
        return pd.DataFrame({names[0]: 1 - rows["age"] / 101, names[1]: rows["age"] / 101})

    assert rx.extract_tree(model, X).predict(X).tolist() == [names[old] for old in Y]


def test_a_linear_booster_and_a_logit():
    scaled = (X - 50.5) / 10
    linear = booster("xgboost", Y, scaled, booster="gblinear", objective="binary:logistic")
    logit = library("statsmodels.api").Logit(Y ^ (RNG.random(400) < 0.05), scaled).fit(disp=0)
    for model in (linear, logit):
        assert np.mean(rx.extract_tree(model, scaled.iloc[:, ::-1]).predict(scaled) == Y) > 0.93


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("dtype", ["float32", "float64"])
@pytest.mark.parametrize("form", ["frozen", "traced", "program", "exported", "any batch"])
def test_modules_that_cannot_change_their_mode(form, dtype):
    torch = library("torch")
    module = torch.nn.Sequential(torch.nn.Linear(2, 2)).eval()
    module[0].weight.data, module[0].bias.data = (
        torch.tensor([[0.0, 0], [1, 0]]),
        torch.tensor([50.5, 0]),
    )
    example = torch.zeros(64, 2, dtype=getattr(torch, dtype))
    module, batch = module.to(example.dtype), {0: torch.export.Dim("batch")}
    model = {
        "frozen": lambda: torch.jit.freeze(torch.jit.script(module)),
        "traced": lambda: torch.jit.trace(module, example),
        "program": lambda: torch.export.export(module, (example,)),
        "exported": lambda: torch.export.export(module, (example,)).module(),
        "any batch": lambda: torch.export.export(
            module, (example,), dynamic_shapes=[batch]
        ).module(),
    }[form]()
    assert rx.extract_tree(model, X, s_min=100).predict(X).tolist() == Y.tolist()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("y", [Y, THREE])
@pytest.mark.parametrize(
    "classifier",
    [LogisticRegression(), RandomForestClassifier(4), KNeighborsClassifier(4), MLPClassifier()],
)
def test_scores_come_beside_the_models_own_labels(classifier, y):
    model = make_pipeline(StandardScaler(), classifier).fit(X, y)
    oracle = Oracle(model, X + 0.5)
    assert oracle.answers.tolist() == model.predict(X + 0.5).tolist()
    assert np.exp(oracle.scores.T) == pytest.approx(model.predict_proba(X + 0.5), abs=1e-5)


def test_a_tuned_threshold_is_not_overruled_by_its_scores():
    model = FixedThresholdClassifier(LogisticRegression(C=0.001), threshold=0.8).fit(X, Y)
    assert rx.extract_tree(model, X).predict(X).tolist() == model.predict(X).tolist() != Y.tolist()


@pytest.mark.parametrize(
    ("y", "message"),
    [
        (Y + 1, "look shifted"),
        (2 * Y - 1, "look shifted"),
        (Y.sample(frac=1, random_state=0), "another order"),
    ],
)
def test_labels_that_do_not_fit_the_model_or_the_rows(y, message):
    model = LogisticRegression().fit(X, Y)
    tree = rx.extract_tree(model, X)
    for call in (
        lambda: rx.evaluate(tree, model, X, y),
        lambda: rx.view(tree, X, y=y),
        lambda: tree.to_html(X, model=model, y=y),
        lambda: rx.extract_rules(model, X, y),
    ):
        with pytest.raises(ValueError, match=message):
            call()


def test_a_class_that_the_model_never_gives_is_no_fault():
    model = LogisticRegression().fit(X, Y)
    y = Y.mask(X.index < 40, 2)
    assert rx.evaluate(rx.extract_tree(model, X), model, X, y).accuracy == 0.9


@pytest.mark.parametrize(
    "model",
    [
        lambda: booster("lightgbm", Y, objective="binary"),
        lambda: library("lightgbm").LGBMClassifier(verbose=-1, n_jobs=1).fit(X, Y),
        lambda: make_pipeline(library("lightgbm").LGBMClassifier(verbose=-1, n_jobs=1)).fit(X, Y),
        lambda: booster("xgboost", Y, objective="binary:logistic"),
        lambda: LogisticRegression().fit(X, Y),
    ],
)
def test_columns_go_to_the_model_in_its_own_order(model):
    model, swapped = model(), X.iloc[:, ::-1].assign(extra=1)
    tree = rx.extract_tree(model, swapped)
    assert [(c.feature, c.value) for c in conditions(tree)] == [("age", 50)]
    assert rx.evaluate(tree, model, X).fidelity == rx.evaluate(tree, model, swapped).fidelity == 1


def test_a_function_gets_test_columns_in_the_order_of_training():
    def model(rows):
        return rows.to_numpy()[:, 0] > 50

    assert rx.evaluate(rx.extract_tree(model, X), model, X.iloc[:, ::-1]).fidelity == 1
    assert rx.explore(model, X, X_test=X.iloc[:, ::-1])._view["figures"][0]["value"] == "100.0%"


def test_lightgbm_is_not_given_columns_that_it_never_saw():
    with pytest.raises(ValueError, match=r"fitted on 'age', which X lacks. The nearest is 'Age'"):
        rx.extract_tree(booster("lightgbm", Y, objective="binary"), X.rename(columns=str.title))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array])
def test_a_sparse_table_stays_sparse(kind):
    rows = kind(RNG.integers(1, 9, (400, 4)) * (RNG.random((400, 4)) < 0.5) * 1.0)
    y = np.isin(rows.toarray()[:, 1], [0, 7, 8])
    model = library("xgboost").XGBClassifier(n_estimators=9, n_jobs=1).fit(rows, y)
    assert np.mean(model.predict(rows.toarray()) == y) < 0.9
    for found in (rx.extract_tree(model, rows), rx.extract_rules(model, rows)):
        assert rx.evaluate(found, model, rows, y).accuracy == 1
        assert found.explain(rows[[0]]).label == y[0]
        assert "x1" in found.to_html(rows, model=model)


def one_hot_pipeline(*steps):
    pick = make_column_transformer((make_pipeline(*steps, OneHotEncoder()), ["shop"]))
    return make_pipeline(pick, LogisticRegression(C=100))


@pytest.mark.parametrize(
    "fit",
    [
        lambda y: one_hot_pipeline().fit(SHOPS, y),
        lambda y: one_hot_pipeline(SimpleImputer()).fit(SHOPS, y),
        lambda y: GridSearchCV(one_hot_pipeline(), {}, cv=2).fit(SHOPS, y),
        lambda y: CalibratedClassifierCV(one_hot_pipeline(), cv=2).fit(SHOPS, y),
        lambda y: HistGradientBoostingClassifier(categorical_features=["shop"]).fit(SHOPS, y),
        lambda y: make_pipeline(
            make_column_transformer((OrdinalEncoder(), [2]), remainder="passthrough"),
            HistGradientBoostingClassifier(categorical_features=[0]),
        ).fit(SHOPS, y),
        lambda y: booster(
            "lightgbm", y, SHOPS, objective="binary", categories=["shop"], min_data_per_group=5
        ),
    ],
)
def test_numbers_that_the_model_reads_as_categories(fit):
    model = fit(SHOPS["shop"].isin([130, 404]))
    for found in (rx.extract_tree(model, SHOPS), rx.extract_tree(model, SHOPS, method="paper")):
        assert {(c.op, c.value) for c in conditions(found)} == {("=", 130), ("=", 404)}


def test_ordinal_codes_keep_their_order_and_none_is_invented():
    model = make_pipeline(OrdinalEncoder(), LogisticRegression()).fit(SHOPS, SHOPS["shop"] > 250)
    [condition] = conditions(rx.extract_tree(model, SHOPS))
    assert condition.op in ("<=", ">")
    assert 245 <= condition.value < 260


@pytest.mark.parametrize("in_pandas", [False, True])
def test_arrows_types_reach_the_model_as_they_are(in_pandas):
    pa = library("pyarrow")
    days = pd.date_range("2021-01-01", periods=400).date
    table = pa.table(
        {
            "age": X["age"].to_numpy(),
            "tags": [[i % 3] for i in range(400)],
            "town": pa.array(["Ayr", "Bath", None, "Cork"] * 100, pa.string_view()),
            "kind": pa.array(["a", "b"] * 200).dictionary_encode(),
            "day": pa.array([None, *days[1:]], pa.date32()),
            "at": pa.array(pd.date_range("2021-01-01", periods=400, tz="Europe/Oslo")),
            "rate": [None, 0.5, 1.5, 2.0] * 100,
        }
    )
    rows = table.to_pandas(types_mapper=pd.ArrowDtype) if in_pandas else table

    def model(asked):
        assert type(asked) is type(rows)
        assert asked.dtypes.equals(rows.dtypes) if in_pandas else asked.schema == rows.schema
        cells = (pa.table(asked) if in_pandas else asked).to_pydict()
        pairs = zip(cells["town"], cells["day"], strict=True)
        return [town == "Bath" and (day or days[0]) > days[99] for town, day in pairs]

    tree = rx.extract_tree(model, rows, s_min=200)
    assert rx.evaluate(tree, model, rows).fidelity == 1
    assert {c.feature for c in conditions(tree)} == {"town", "day"}
    assert "Bath" in tree.to_html(rows, model=model)
    assert tree.explain(rows[1:2]).label is False
