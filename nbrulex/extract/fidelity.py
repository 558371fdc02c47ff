"""`evaluate`."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.evaluation import Evaluation, score
from nbrulex.explanation.base import Explanation
from nbrulex.explanation.theory import Theory
from nbrulex.logic.wording import reliance_warning
from nbrulex.models.oracle import Oracle
from nbrulex.probes.reliance import reliance_of
from nbrulex.sampling.cached_oracle import CachedOracle
from nbrulex.table.frames import Frame, check_size, is_frame
from nbrulex.table.labels import true_labels


def evaluate(explanation: Explanation | Theory, model: Any, X: Frame, y: Any = None) -> Evaluation:
    """Measure an explanation's fidelity to its model and, given `y`, the accuracy of both.

    Use rows that were held out from the extraction: fidelity on training rows flatters.

    Examples
    --------
    >>> import numpy as np, nbrulex as rx
    >>> X_train, X_test = np.random.default_rng(0).integers(0, 6, (2, 100, 3))
    >>> model = lambda rows: rows[:, 0] > 2
    >>> evaluate(rx.extract_tree(model, X_train), model, X_test).fidelity
    1.0
    """
    X = check_size(X)
    if isinstance(explanation, Theory):
        explanation = explanation.as_explanation(X, model, y)
    oracle = explanation.oracle(model, X)
    truth = None if y is None else true_labels(y, X, oracle.answers, explanation.logic.labels)
    return replace(
        score(explanation.predict(X), oracle.answers, truth),
        warning=reliance_warning(explanation.schema),
        measure_untested=partial(_untested, explanation, oracle, X),
    )


def _untested(explanation: Explanation, oracle: Oracle, X: Frame) -> "pd.Series[float]":
    if np.mean(oracle.labels(X) != oracle.answers) > 0.001:
        raise ValueError("The model or the rows have changed since `evaluate`. Call it again.")
    cached = CachedOracle(oracle, X, np.arange(X.shape[0]))
    shares = reliance_of(cached)
    if not is_frame(X):
        shares = shares.rename(dict(enumerate(explanation.schema.by_name)))
    tested = set(explanation.logic.features)
    # To test one of a group of one-hot columns is to test the group.
    tested.update(*(f.names for f in cached.encoding.features if tested.intersection(f.names)))
    return shares[(shares > 0) & ~shares.index.isin(tested)]
