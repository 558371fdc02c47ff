"""Further tables and models. The class is whether a quantity is over its median."""

from collections.abc import Callable
from functools import partial

import pandas as pd
from sklearn.datasets import load_diabetes
from sklearn.svm import SVC

from benchmarks.tasks import Task, boosting, fitted, forest, network
from nbrulex.datasets.source import Labelled, data_folder


def _over_median(rows: pd.DataFrame, quantity: str) -> Labelled:
    return rows.drop(columns=quantity), rows[quantity] > rows[quantity].median()


def _file(path: str, quantity: str, names: list[str] | None = None) -> Labelled:
    rows = pd.read_csv(data_folder() / path, names=names)
    return _over_median(rows.drop(columns="name", errors="ignore"), quantity)


OTHER_DATA: dict[str, Callable[[], Labelled]] = {
    "housing": partial(_file, "housing/housing.csv", "median_house_value"),
    "concrete": partial(_file, "concrete/concrete.csv", "strength"),
    "mpg": partial(_file, "auto_mpg/mpg.csv", "mpg"),
    "abalone": partial(_file, "abalone/abalone.data", "x8", [f"x{i}" for i in range(9)]),
    "diabetes": lambda: _over_median(load_diabetes(as_frame=True).frame, "target"),
}
_FITS = {"network": network, "boosting": boosting, "forest": forest, "SVM": partial(fitted, SVC())}
OTHER = {
    f"{table}, {model}": Task(data, fit)
    for table, data in OTHER_DATA.items()
    for model, fit in _FITS.items()
}
