"""Cross-validating a model, extractors and learners on the same folds."""

import inspect
import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from joblib.parallel import get_active_backend
from scipy.stats import t as student
from sklearn.base import clone
from sklearn.model_selection import RepeatedStratifiedKFold

from nbrulex.extract.trees import extract_tree
from nbrulex.learners.trees import C45, ID2of3
from nbrulex.progress import with_progress
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.frames import Frame, check_size, take
from nbrulex.table.labels import true_labels
from nbrulex.table.validation import check_choice, check_number, check_seed

if TYPE_CHECKING:
    import altair as alt

MODEL = "model"
SCORES = ("accuracy", "training_accuracy", "fidelity")
FIGURES = (*SCORES, "tests", "rules", "conditions", "seconds")


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns. `folds` has a row for each fold and method."""

    folds: pd.DataFrame

    def to_frame(self) -> pd.DataFrame:
        """Each method's means. `p` is from a paired t-test of its accuracy against the first's."""
        means = self.folds.groupby("method", sort=False)[list(FIGURES)].mean()
        tests = self.t_tests()
        against_first = tests[tests["first"] == means.index[0]].set_index("second")["p"]
        return means.assign(p=against_first).dropna(axis="columns", how="all")

    def t_tests(self, figure: str = "accuracy") -> pd.DataFrame:
        """A paired, two-tailed t-test over the folds for each pair of methods, as in the papers.

        Folds share training rows, so these p-values run small, and more so with repeats.
        """
        check_choice("figure", figure, FIGURES)
        table = self.folds.pivot(index="fold", columns="method", values=figure)
        methods = [name for name in self.folds["method"].unique() if table[name].notna().all()]
        records = []
        for first, second in combinations(methods, 2):
            gaps = (table[first] - table[second]).to_numpy()
            mean, error = gaps.mean(), gaps.std(ddof=1) / np.sqrt(len(gaps))
            t = mean / error if error else np.copysign(np.inf, mean) if mean else 0.0
            records.append((first, second, mean, t, 2 * student.sf(abs(t), len(gaps) - 1)))
        return pd.DataFrame(records, columns=["first", "second", "difference", "t", "p"])

    def chart(self) -> "alt.ConcatChart":
        """Accuracy, fidelity, conditions and seconds: each fold, and the mean."""
        from nbrulex.charts.folds import folds_chart

        return folds_chart(self.folds)

    def __repr__(self) -> str:
        return self.to_frame().round(3).to_string(na_rep="")

    def _repr_html_(self) -> str:
        return self.to_frame().round(3).to_html(na_rep="")


def compare(
    model: Any,
    X: Frame,
    y: Any,
    methods: Mapping[str, Any] | None = None,
    *,
    folds: int = 10,
    repeats: int = 1,
    n_jobs: int | None = None,
    random_state: int = 0,
) -> Comparison:
    """Cross-validate a model, extractors and learners on the same stratified folds.

    Parameters
    ----------
    model
        A scikit-learn classifier or pipeline, of which a fresh copy is fitted on each fold. With
        None, only learners can be compared.
    X, y
        The rows and their true labels.
    methods
        By name. A *learner* is a scikit-learn classifier, fitted to the labels. An *extractor* is a
        function such as `extract_tree`, called with the fold's model and training rows, and with
        their labels too if it has a parameter `y`. The default is both tree methods,
        C4.5 and ID2-of-3.
    folds, repeats, random_state
        The cross-validation.
    n_jobs
        Folds run through joblib, so its backends, such as Dask, can spread them.

    Examples
    --------
    >>> import nbrulex as rx
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.datasets import load_iris
    >>> X, y = load_iris(return_X_y=True)
    >>> result = compare(KNeighborsClassifier(), X, y, {"C4.5": rx.C45()}, folds=3)
    >>> result.to_frame().index.tolist()
    ['model', 'C4.5']
    """
    X = check_size(X)
    y = true_labels(y, X)
    if methods is None:
        extractors = {"refined": extract_tree, "paper": partial(extract_tree, method="paper")}
        methods = {**(extractors if model is not None else {}), "C4.5": C45(), "ID2-of-3": ID2of3()}
    _check_methods(model, methods)
    splitter = RepeatedStratifiedKFold(
        n_splits=int(check_number("folds", folds, 2, 1000, whole=True)),
        n_repeats=int(check_number("repeats", repeats, 1, 1000, whole=True)),
        random_state=check_seed(random_state),
    )
    jobs = (delayed(_fold)(model, methods, X, y, *rows) for rows in splitter.split(y, y))
    # Results arrive as they finish where the backend allows it, which lets the bar move.
    can_stream = get_active_backend()[0].supports_return_generator
    results = Parallel(n_jobs, return_as="generator" if can_stream else "list")(jobs)
    done = with_progress(results, "Cross-validating", splitter.get_n_splits())
    records = [{"fold": i, **record} for i, fold in enumerate(done) for record in fold]
    return Comparison(pd.DataFrame(records).astype(dict.fromkeys(FIGURES, float)))


def _check_methods(model: Any, methods: Mapping[str, Any]) -> None:
    if model is not None and not hasattr(model, "get_params"):
        raise TypeError(
            "compare fits the model anew on each fold, so it must be a scikit-learn classifier."
        )
    if not isinstance(methods, Mapping) or MODEL in methods or (model is None and not methods):
        raise ValueError(
            f'methods must be a dict such as {{"C4.5": rx.C45()}}, with none named {MODEL!r}.'
        )
    for name, method in methods.items():
        if isinstance(method, type) or not (hasattr(method, "fit") or callable(method)):
            raise TypeError(
                f"{name!r} must be a classifier such as rx.C45(), "
                "or a function such as rx.extract_tree."
            )
        if model is None and not hasattr(method, "fit"):
            raise ValueError(f"{name!r} extracts from a model, but model is None.")


def _fold(
    model: Any, methods: Mapping[str, Any], X: Frame, y: Array, train: Ints, test: Ints
) -> list[dict[str, Any]]:
    X_train, X_test = take(X, train), take(X, test)
    records, answers = [], None
    for name, method in (methods if model is None else {MODEL: model, **methods}).items():
        start = time.perf_counter()
        if hasattr(method, "fit"):
            result = clone(method).fit(X_train, y[train])
        else:
            labels = {"y": y[train]} if "y" in inspect.signature(method).parameters else {}
            result = method(model, X_train, **labels)
        seconds = time.perf_counter() - start
        predicted = np.asarray(result.predict(X_test))
        explanation = getattr(result, "explanation_", result)
        records.append(
            {
                "method": name,
                "accuracy": np.mean(predicted == y[test]),
                "training_accuracy": np.mean(result.predict(X_train) == y[train]),
                "fidelity": np.nan if answers is None else np.mean(predicted == answers),
                **{
                    size: getattr(explanation, f"n_{size}", np.nan)
                    for size in ("tests", "rules", "conditions")
                },
                "seconds": seconds,
            }
        )
        if name == MODEL:
            model, answers = result, predicted
    return records
