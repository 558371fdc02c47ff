"""Real files, read with a plain `read_csv`, behind an ordinary pipeline."""

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, OneHotEncoder, StandardScaler

import nbrulex as rx

FILES = {
    "penguins/penguins_raw.csv": ({}, "Species", {"Region", "Stage", "Individual ID"}),
    "telco_churn/Telco-Customer-Churn.csv": ({}, "Churn", {"customerID"}),
    "adult/adult.data": ({"header": None, "nrows": 4000}, 14, set()),
}


def pipeline(X, idle):
    numbers = [name for name in X if X[name].dtype.kind in "if" or name == "TotalCharges"]
    others = [name for name in X if name not in {*numbers, *idle}]
    parse = FunctionTransformer(lambda rows: rows.apply(pd.to_numeric, errors="coerce"))
    encode = make_column_transformer(
        (make_pipeline(parse, SimpleImputer(), StandardScaler()), numbers),
        (OneHotEncoder(handle_unknown="ignore"), others),
    )
    return make_pipeline(encode, LogisticRegression(max_iter=1000))


@pytest.mark.parametrize("extract", [rx.extract_tree, rx.extract_rules])
@pytest.mark.parametrize("file", FILES)
def test_from_the_file_to_a_page(data_folder, file, extract):
    options, label, idle = FILES[file]
    X = pd.read_csv(data_folder / file, **options)
    y = X.pop(label)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    model = pipeline(X, idle).fit(X_train, y_train)
    found = extract(model, X_train)
    report = rx.evaluate(found, model, X_test, y_test)
    assert report.fidelity > max(0.9, report.baseline)
    assert set(found.left_out) == idle
    for rule in found.to_theory().rules.rules:
        assert all(len(set(group.conditions)) == len(group.conditions) for group in rule.body)
    assert str(found.explain(X_test.iloc[0])).endswith(found.predict(X_test)[0])
    assert np.array_equal(
        rx.Theory.parse(str(found.to_theory())).predict(X_test), found.predict(X_test)
    )
    assert found.predict(X_test)[0].strip(" <") in found.to_html(X_test, model=model, y=y_test)
