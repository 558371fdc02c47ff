"""The user's true labels, checked against their rows and against the model's answers."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array
from nbrulex.table.cells import comparable, comparables, plain
from nbrulex.table.frames import Frame, checked


def true_labels(y: Any, X: Frame, like: Array | None = None, classes: Iterable[Any] = ()) -> Array:
    """One label for each row. `like` holds the model's answers, and `classes` its other labels."""
    labels, n_rows = np.asarray(y), checked(X).shape[0]
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"y has shape {labels.shape}, but X has {n_rows:,} rows: give one label a row."
        )
    if pd.isna(labels).any():
        raise ValueError("y has missing labels. Drop those rows from X and y.")
    check_order(y, X)
    if like is not None and n_rows:
        _check_encoding(comparables(labels.ravel()), comparables(like), classes)
    return labels.ravel()


def check_order(y: Any, X: Frame) -> None:
    if not isinstance(y, pd.Series | pd.DataFrame) or not isinstance(X, pd.DataFrame):
        return
    if len(y) == len(X) and not y.index.equals(X.index) and set(y.index) == set(X.index):
        raise ValueError(
            "y has the index labels of X in another order. To match rows by label, pass "
            "y.loc[X.index]; to match them by position, pass y.to_numpy()."
        )


def _check_encoding(truth: Array, answers: Array, classes: Iterable[Any]) -> None:
    given = pd.unique(truth).tolist()
    known = list({*pd.unique(answers).tolist(), *map(comparable, classes)})
    if not (strange := [label for label in given if label not in known]):
        return
    problem = f"y holds labels such as {strange[0]!r}, but the model answers {plain(answers[0])!r}"
    advice = "Encode y as it was when the model was trained."
    kinds = [{isinstance(label, str) for label in some} for some in (given, known)]
    if kinds[0].isdisjoint(kinds[1]):
        raise ValueError(f"{problem}. {advice}")
    if len(truth) != len(answers) or len(kinds[0] | kinds[1]) > 1:
        return
    # A class that the model never gives is no fault, unless other codes would fit it better.
    recodings = (
        [dict(zip(sorted(given), sorted(known), strict=True))] if len(given) == len(known) else []
    )
    if kinds[0] == {False}:
        recodings += [{label: label + shift for label in given} for shift in (-1, 1)]
    right = np.mean(truth == answers)
    for codes in recodings:
        if np.mean(pd.Series(truth).map(codes).to_numpy() == answers) > right + 0.2:
            raise ValueError(
                f"The labels look shifted: y holds {sorted(given)[:5]}, but the model answers "
                f"{sorted(known)[:5]}. {advice}"
            )
