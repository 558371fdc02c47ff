"""The tasks that the defaults were tuned on, with their folds, models and CART baseline.

`python -m benchmarks.tasks [TASK ...]` prints the baseline. Files are read from the folder that
NBRULEX_DATA names, at the paths below. Values keep the files' own codes: renaming a category would
reorder the network's inputs, and so move every figure.
"""

import argparse
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.impute import SimpleImputer
from sklearn.model_selection import StratifiedKFold
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from nbrulex.datasets import load_coding
from nbrulex.datasets.source import Labelled, data_folder


class Fold(NamedTuple):
    """One split of a task, with the model that was trained on it."""

    model: Pipeline
    X_train: pd.DataFrame
    X_test: pd.DataFrame
    y_train: pd.Series
    y_test: pd.Series


def _read(path: str, label: str, **options: Any) -> Labelled:
    """A file with no header. Its columns become x0, x1 and so on, and `label` is one of them."""
    rows = pd.read_csv(data_folder() / path, header=None, **options).add_prefix("x")
    return rows.drop(columns=label), rows[label]


def _voting() -> Labelled:
    votes, party = _read("voting/house-votes-84.data", "x0")
    del votes["x4"]  # The TREPAN paper does without physician-fee-freeze.
    return votes, party


def _heart() -> Labelled:
    findings, grade = _read("heart/processed.cleveland.data", "x13", na_values="?")
    return findings.astype({f"x{i}": "category" for i in (1, 2, 5, 6, 8, 10, 12)}), grade != 0


def _coding() -> Labelled:
    codons, frame = load_coding()
    return codons, (frame == "coding").rename(None)


def _sequences(path: str, before: int, after: int) -> Labelled:
    """A column for each base around a site. Biologists number them with no position 0."""
    rows, label = _read(path, "x0")
    names = [f"p{position}" for position in (*range(-before, 0), *range(1, after + 1))]
    return pd.DataFrame([list(text.strip().upper()) for text in rows["x2"]], columns=names), label


def _telco() -> Labelled:
    customers = pd.read_csv(data_folder() / "telco_churn/Telco-Customer-Churn.csv", na_values=" ")
    del customers["customerID"]
    churn = customers.pop("Churn")
    return customers, churn


TASKS: dict[str, Callable[[], Labelled]] = {
    "voting": _voting,
    "heart": _heart,
    "promoters": partial(_sequences, "promoters/promoters.data", before=50, after=7),
    "coding": _coding,
    "splice": partial(_sequences, "splice/splice.data", before=30, after=30),
    "cancer": partial(load_breast_cancer, return_X_y=True, as_frame=True),
    "german": partial(_read, "german_credit/german.data", "x20", sep=" "),
    "adult": partial(_read, "adult/adult.data", "x14", na_values="?", skipinitialspace=True),
    "spam": partial(_read, "spambase/spambase.data", "x57"),
    "tictactoe": partial(_read, "tic_tac_toe/tic-tac-toe.data", "x9"),
    "car": partial(_read, "car/car.data", "x6"),
    "telco": _telco,
}


def _is_small(X: pd.DataFrame) -> bool:
    return len(X) < 2_000


def encoder(X: pd.DataFrame) -> ColumnTransformer:
    """Numbers imputed and standardised, followed by all other columns one-hot."""
    numeric = X.select_dtypes("number").columns
    standardise = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
    spread = OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    return ColumnTransformer(
        [("numbers", standardise, list(numeric)), ("others", spread, list(X.columns.drop(numeric)))]
    )


def network(X: pd.DataFrame, y: pd.Series) -> Pipeline:
    """The model to explain: ten hidden units, held back harder where rows are few."""
    classifier = MLPClassifier(
        hidden_layer_sizes=(10,),
        alpha=1.0 if _is_small(X) else 0.05,
        max_iter=300 if _is_small(X) else 40,
        learning_rate_init=0.005,
        random_state=0,
    )
    model = make_pipeline(encoder(X), classifier)
    # The number of epochs is part of the recipe, whether or not the loss has settled.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return model.fit(X, y)


def fitted(classifier: Any, X: pd.DataFrame, y: pd.Series) -> Pipeline:
    return make_pipeline(encoder(X), clone(classifier)).fit(X, y)


boosting = partial(fitted, HistGradientBoostingClassifier(max_iter=50, random_state=0))
forest = partial(fitted, RandomForestClassifier(50, min_samples_leaf=3, random_state=0))


class Task(NamedTuple):
    data: Callable[[], Labelled]
    fit: Callable[..., Pipeline] = network


# Tic-tac-toe is left out: its network comes out exactly, which would flatter any mean.
NETWORKS = {name: Task(data) for name, data in TASKS.items() if name != "tictactoe"}
# Models in which columns interact, and tables with many classes.
HARD = {
    "adult, boosting": Task(TASKS["adult"], boosting),
    "telco, boosting": Task(_telco, boosting),
    "spam, forest": Task(TASKS["spam"], forest),
    "german, forest": Task(TASKS["german"], forest),
    "heart, neighbours": Task(_heart, partial(fitted, KNeighborsClassifier(15))),
    "segment, forest": Task(partial(_read, "segment/segment.dat", "x19", sep=" "), forest),
    "pendigits, network": Task(partial(_read, "pendigits/pendigits.tra", "x16")),
}


def folds(
    X: pd.DataFrame, y: pd.Series, fit: Callable[..., Pipeline] = network, seed: int = 0
) -> Iterator[Fold]:
    """Stratified folds, ten for a small task and four for a large one, each with `fit`'s model."""
    splits = StratifiedKFold(n_splits=10 if _is_small(X) else 4, shuffle=True, random_state=seed)
    for sides in splits.split(X, y):
        X_train, X_test = (X.iloc[rows] for rows in sides)
        y_train, y_test = (y.iloc[rows] for rows in sides)
        yield Fold(fit(X_train, y_train), X_train, X_test, y_train, y_test)


def cart(fold: Fold, tests: int) -> Pipeline:
    """The baseline: scikit-learn's tree with at most `tests` splits, taught by the model."""
    surrogate = make_pipeline(
        encoder(fold.X_train), DecisionTreeClassifier(max_leaf_nodes=tests + 1, random_state=0)
    )
    return surrogate.fit(fold.X_train, fold.model.predict(fold.X_train))


def disagreement(surrogate: Any, fold: Fold) -> float:
    """The share of test rows on which `surrogate.predict` and the model differ."""
    differs = surrogate.predict(fold.X_test) != fold.model.predict(fold.X_test)
    return float(differs.mean())


def baseline(task: str) -> pd.Series:
    """The network's accuracy and CART's fidelity at two sizes, as means over the folds."""
    return pd.DataFrame(
        {"network accuracy": fold.model.score(fold.X_test, fold.y_test)}
        | {f"CART fidelity, {n} tests": 1 - disagreement(cart(fold, n), fold) for n in (15, 36)}
        for fold in folds(*TASKS[task]())
    ).mean()


def main() -> None:
    parser = argparse.ArgumentParser(description="Print the CART baseline.")
    parser.add_argument("tasks", nargs="*", help=f"any of {', '.join(TASKS)}; all by default")
    names = parser.parse_args().tasks or list(TASKS)
    if unknown := [name for name in names if name not in TASKS]:
        parser.error(f"there is no task {unknown[0]!r}; choose from {', '.join(TASKS)}")
    figures = pd.DataFrame({name: baseline(name) for name in names}).T
    print(figures.to_string(float_format="{:.1%}".format))


if __name__ == "__main__":
    main()
