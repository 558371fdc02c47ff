"""Models other than the network, and data beyond the twelve tasks."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from sklearn import datasets
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

from nbrulex.datasets.source import Labelled, data_folder

MODELS = {
    "random forest": RandomForestClassifier(random_state=0),
    "gradient boosting": HistGradientBoostingClassifier(random_state=0),
    "SVM": SVC(),
    "nearest neighbours": KNeighborsClassifier(),
}


def _penguins() -> Labelled:
    birds = pd.read_csv(data_folder() / "penguins/penguins.csv")
    return birds.drop(columns="species"), birds["species"]


def _diabetes() -> Labelled:
    patients, progression = datasets.load_diabetes(return_X_y=True, as_frame=True)
    return patients, progression > progression.median()


def _clusters() -> Labelled:
    X, y = datasets.make_classification(1500, 12, n_informative=5, n_classes=3, random_state=0)
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y)


def _friedman() -> Labelled:
    X, y = datasets.make_friedman1(1500, noise=1.0, random_state=0)
    return pd.DataFrame(X).add_prefix("x"), pd.Series(y > y.mean())


OTHER_DATA: dict[str, Callable[[], Labelled]] = {
    "wine": partial(datasets.load_wine, return_X_y=True, as_frame=True),
    "diabetes": _diabetes,
    "penguins": _penguins,
    "clusters": _clusters,
    "friedman": _friedman,
}
