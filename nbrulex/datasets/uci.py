"""Tables from the UCI Machine Learning Repository. Each is a source, a parser and a loader."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from nbrulex.datasets.source import Labelled, Source, check_classes

UCI = "https://archive.ics.uci.edu/ml/machine-learning-databases"
VOTING = Source("voting", f"{UCI}/voting-records/house-votes-84.data")
HEART = Source("heart", f"{UCI}/heart-disease/processed.cleveland.data")

BILLS = [
    "handicapped-infants",
    "water-project-cost-sharing",
    "adoption-of-the-budget-resolution",
    "physician-fee-freeze",
    "el-salvador-aid",
    "religious-groups-in-schools",
    "anti-satellite-test-ban",
    "aid-to-nicaraguan-contras",
    "mx-missile",
    "immigration",
    "synfuels-corporation-cutback",
    "education-spending",
    "superfund-right-to-sue",
    "crime",
    "duty-free-exports",
    "export-administration-act-south-africa",
]
VOTES = {"y": "yea", "n": "nay", "?": "neither"}

# The file's columns in order: what a category's codes mean, or None for a number.
HEART_COLUMNS: dict[str, dict[int, str] | None] = {
    "age": None,
    "sex": {0: "female", 1: "male"},
    "chest pain": {1: "typical angina", 2: "atypical angina", 3: "non-anginal", 4: "asymptomatic"},
    "resting blood pressure": None,
    "cholesterol": None,
    "high fasting blood sugar": {0: "no", 1: "yes"},
    "resting ECG": {0: "normal", 1: "ST-T abnormality", 2: "hypertrophy"},
    "max heart rate": None,
    "exercise angina": {0: "no", 1: "yes"},
    "ST depression": None,
    "ST slope": {1: "upsloping", 2: "flat", 3: "downsloping"},
    "major vessels": None,
    "thal": {3: "normal", 6: "fixed defect", 7: "reversible defect"},
}


def load_voting() -> Labelled:
    """How the members of the 1984 US House of Representatives voted, and their party.

    As in the TREPAN paper, physician-fee-freeze is left out: alone it nearly gives the party away.
    The data are J. Schlimmer's, from the Congressional Quarterly Almanac, published by UCI.

    Returns
    -------
    X : DataFrame
        435 rows and 15 bills. A vote is ``yea``, ``nay`` or ``neither``; none is missing.
    y : Series
        ``democrat`` or ``republican``.

    Examples
    --------
    >>> X, y = load_voting()
    >>> X.shape, X.loc[0, "crime"], y[0]
    ((435, 15), 'yea', 'republican')
    """
    return VOTING.read(_parse_voting)


def load_heart() -> Labelled:
    """Findings on patients of the Cleveland Clinic, and whether they have heart disease.

    As in the TREPAN paper, the four grades of disease are one class. The data are by R. Detrano,
    A. Janosi, W. Steinbrunn and M. Pfisterer, published by UCI.

    Returns
    -------
    X : DataFrame
        303 rows, with 6 numeric and 7 categorical columns. Six values are missing.
    y : Series
        ``healthy`` or ``ill``.

    Examples
    --------
    >>> X, y = load_heart()
    >>> X.shape, X.loc[0, "chest pain"], y[0]
    ((303, 13), 'typical angina', 'healthy')
    """
    return HEART.read(_parse_heart)


def _parse_voting(path: Path) -> Labelled:
    frame = pd.read_csv(path, names=["party", *BILLS])
    check_classes(frame["party"], {"democrat": 267, "republican": 168})
    kept = [bill for bill in BILLS if bill != "physician-fee-freeze"]
    return pd.DataFrame({bill: _decode(frame[bill], VOTES) for bill in kept}), frame["party"]


def _parse_heart(path: Path) -> Labelled:
    X = pd.read_csv(path, names=[*HEART_COLUMNS, "diagnosis"], na_values="?", dtype=float)
    y = X.pop("diagnosis").map({0: "healthy"} | dict.fromkeys([1, 2, 3, 4], "ill"))
    check_classes(y, {"healthy": 164, "ill": 139})
    for name, meanings in HEART_COLUMNS.items():
        if meanings:
            X[name] = _decode(X[name], meanings)
    return X, y


def _decode(codes: pd.Series, meanings: Mapping[Any, str]) -> pd.Series:
    """A categorical column in words. A code with no meaning is an error, not a missing value."""
    unknown = set(codes.dropna()) - set(meanings)
    if unknown:
        raise ValueError(f"the column {codes.name!r} holds the unknown code {unknown.pop()!r}")
    return codes.map(meanings).astype(pd.CategoricalDtype(list(meanings.values())))
