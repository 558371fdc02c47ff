"""Models as people have them, through both tree methods and rule extraction."""

import copy
import enum
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import nbrulex as rx
from tests.extraction import EXTRACTORS, conditions, faithful

RNG = np.random.default_rng(0)
X = pd.DataFrame({"rooms": np.arange(120) % 6, "rent": RNG.uniform(400, 2000, 120).round()})
HOMES = X.assign(town=pd.Categorical(RNG.choice(["Ayr", "Bath", "Cork"], 120)))
Colour = enum.Enum("Colour", "RED BLUE")


@pytest.fixture(params=EXTRACTORS)
def extract(request):
    return EXTRACTORS[request.param]


def library(name):
    return pytest.importorskip(name, reason="needs the interop group")


def test_a_pipelines_cut_is_in_the_users_units(extract):
    network = MLPClassifier((4,), solver="lbfgs", alpha=0.1, random_state=0)
    model = make_pipeline(StandardScaler(), network).fit(X[["rent"]], X["rent"] > 1200)
    assert conditions(extract(model, X[["rent"]]))[0].value == pytest.approx(1200, abs=30)


def test_a_pipeline_that_picks_columns_by_name(extract):
    pick = make_column_transformer((OneHotEncoder(), ["town"]), (StandardScaler(), ["rooms"]))
    model = make_pipeline(pick, LogisticRegression(C=100))
    model.fit(HOMES, (HOMES["town"] == "Bath") & (HOMES["rooms"] > 2))
    assert {c.feature for c in conditions(extract(model, HOMES))} == {"town", "rooms"}


@pytest.mark.parametrize(
    "labels",
    [
        ("no", "yes"),
        (False, True),
        (-7, 2**40),
        (1.0, 2.0),
        (pd.Interval(0, 1), pd.Interval(1, 2)),
        ((0, "a"), (1, "b")),
        (pd.Timestamp("2021-01-01"), pd.Timestamp("2022-01-01")),
        tuple(pd.to_datetime(["2021-01-01", "2022-01-01"]).as_unit("ns")),
        (Decimal("0.5"), Decimal("1.5")),
        tuple(Colour),
    ],
    ids=lambda labels: type(labels[0]).__name__,
)
def test_labels_come_back_in_their_type(extract, labels):
    def model(rows):
        return pd.Series(labels).iloc[(rows["rooms"] > 2).astype(int)]

    found, _ = faithful(extract, model, X)
    assert set(map(type, found.predict(X).tolist())) == {type(labels[0])}
    report = rx.evaluate(found, model, X, model(X))
    assert (report.accuracy, set(report.by_class)) == (1, set(labels))
    assert len(report.per_class) == 2
    assert len(found.to_frame()) > 0
    assert "rooms" in str(found.explain(X.iloc[0]))
    assert "rooms" in found.to_html(X, model=model, y=model(X))


def test_one_column_of_numbers(extract):
    expected = (X["rooms"] > 2).astype(int).tolist()
    assert extract(lambda rows: rows[["rooms"]] / 5, X).predict(X).tolist() == expected
    with pytest.raises(ValueError, match=r'output="logits".*Regressors are not supported'):
        extract(lambda rows: rows["rooms"] - 2.5, X)
    logits = extract(lambda rows: rows["rooms"] - 2.5, X, output="logits")
    assert logits.predict(X).tolist() == expected
    # These rows alone would pass for probabilities.
    assert rx.evaluate(logits, lambda rows: rows["rooms"] - 2.6, X[X["rooms"] == 3]).fidelity == 1


def test_a_pytorch_module_left_in_training_mode(extract):
    torch = library("torch")
    nn = torch.nn
    torch.manual_seed(0)
    module = nn.Sequential(nn.BatchNorm1d(2, momentum=None), nn.Dropout(0.5), nn.Linear(2, 2))
    module(torch.tensor(X.to_numpy(), dtype=torch.float32))
    module[2].weight.data, module[2].bias.data = torch.tensor([[0.0, 0], [1, 0]]), torch.zeros(2)
    before = copy.deepcopy(module.state_dict())
    found = extract(module, X)
    assert found == extract(module, X)
    assert found.predict(X).tolist() == (X["rooms"] > 2).tolist()
    assert all(part.training for part in module.modules())
    assert all(torch.equal(value, before[key]) for key, value in module.state_dict().items())


def test_tensors_that_numpy_would_refuse(extract):
    torch = library("torch")
    scale = torch.ones(1, dtype=torch.bfloat16, requires_grad=True)

    def model(rows):
        return scale * torch.tensor(rows["rooms"].to_numpy()) / 5

    assert extract(model, X).predict(X).tolist() == (X["rooms"] > 2).tolist()


@pytest.mark.parametrize("as_booster", [False, True])
@pytest.mark.parametrize("name", ["xgboost", "lightgbm"])
def test_boosted_trees_with_native_categories(extract, name, as_booster):
    y, module = (HOMES["town"] == "Bath").astype(int), library(name)
    if name == "xgboost":
        model = module.XGBClassifier(n_estimators=10, enable_categorical=True, n_jobs=1)
        booster = model.fit(HOMES, y).get_booster()
    else:
        model = module.LGBMClassifier(n_estimators=20, verbose=-1, n_jobs=1)
        booster = model.fit(HOMES, y).booster_
    found = extract(booster if as_booster else model, HOMES)
    assert [(c.feature, c.value) for c in conditions(found)] == [("town", "Bath")]
    assert found.predict(HOMES).tolist() == y.tolist()


def test_a_keras_style_predict(extract):
    class Model:
        def predict(self, x, batch_size=None, verbose="auto"):
            assert verbose == 0
            return np.eye(3, dtype="float32")[np.asarray(x)[:, 0].astype(int) // 2] * 0.7 + 0.1

    assert extract(Model(), X).predict(X).tolist() == (X["rooms"] // 2).tolist()


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (make_pipeline(LinearRegression()).fit(X, X["rooms"]), "is a regressor.*wrap it"),
        (make_pipeline(StandardScaler(), LogisticRegression()), "not fitted. Call its fit"),
        (LogisticRegression, "must be a fitted classifier"),
        (lambda rows: np.zeros(3), r"shape \(3,\) for 120 rows. It must give"),
        (lambda rows: np.full(len(rows), np.nan), "answered NaN.*imputer"),
    ],
)
def test_an_unusable_model_is_told_why(extract, model, message):
    with pytest.raises((TypeError, ValueError), match=message):
        extract(model, X)


def test_labels_are_not_cut_as_probabilities(extract):
    model = LogisticRegression().fit(X[["rooms"]], 1 + (X["rooms"] > 2))
    with pytest.raises(ValueError, match="outside 0 to 1"):
        extract(model, X[["rooms"]], output="probabilities")


def test_an_error_on_a_query_comes_through_with_a_note(extract):
    known = {rent: rent > 1200 for rent in X["rent"]}
    with pytest.raises(KeyError, match="generated rows"):
        extract(lambda rows: [known[rent] for rent in rows["rent"]], X)


@pytest.mark.parametrize("extract", [rx.extract_tree, rx.extract_rules])
def test_a_rare_class_gets_its_rule(extract):
    train, test = np.random.default_rng(0).random((2, 3000, 4))

    def model(rows):
        return (rows[:, 0] > 0.93) & (rows[:, 1] > 0.93)

    report = rx.evaluate(extract(model, train), model, test)
    assert report.baseline > 0.99
    assert report.per_class["fidelity"].min() > 0.85
    assert "where the model says True" in str(report)


def test_a_model_that_always_says_the_same(extract):
    found, _ = faithful(extract, lambda rows: ["same"] * len(rows), X)
    assert found.n_conditions == 0
    assert extract is rx.extract_rules or "gave this answer to every row" in str(found)
