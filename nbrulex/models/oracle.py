"""Any classifier, as a function from rows to labels."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from nbrulex.models import pytorch, scikit_learn, xgboost
from nbrulex.models.scikit_learn import NO_REGRESSORS
from nbrulex.table.arrays import Array
from nbrulex.table.frames import Frame, checked
from nbrulex.table.validation import check_choice

Output = Literal["labels", "probabilities", "logits"]
OUTPUTS = ("labels", "probabilities", "logits")


class Oracle:
    """Asks a model about rows. What its numbers mean is decided once, on the rows `X`.

    `answers` holds the labels of those rows.
    """

    def __init__(self, model: Any, X: Frame, output: Output | None = None) -> None:
        if output is not None:
            check_choice("output", output, OUTPUTS)
        self._predict = _predictor(model)
        # A bound method such as `model.predict_proba` has its classes on the model.
        self._classes = getattr(getattr(model, "__self__", model), "classes_", None)
        self._is_classifier = self._classes is not None and hasattr(model, "predict")
        raw = self._ask(X)
        self.output = output or self._output_of(raw)
        self.answers = self._to_labels(raw)

    def labels(self, X: Frame, *, disposable: bool = False) -> Array:
        return self._to_labels(self._ask(X, disposable))

    def _ask(self, X: Frame, disposable: bool = False) -> Array:
        X = checked(X)
        # A model may write to the frame that it is given, so it never gets the user's own.
        given = X if disposable or not hasattr(X, "copy") else X.copy()
        raw = np.asarray(pytorch.detached(self._predict(given)))
        if raw.ndim == 2 and raw.shape[1] == 1:
            raw = raw[:, 0]
        if raw.ndim not in (1, 2) or len(raw) != len(X):
            raise ValueError(
                f"The model gave answers of shape {raw.shape} for {len(X)} rows. It must give "
                "one label, or one row of class scores, for each row."
            )
        if raw.dtype.kind in "Mm":  # As objects, they keep their type when taken one by one.
            raw = pd.Series(raw).to_numpy(dtype=object)
        if pd.isna(raw).any():
            raise ValueError(
                "The model answered NaN or None for some rows. It must give every row a class; "
                "if it cannot take missing values, put an imputer before it in a pipeline."
            )
        return raw

    def _output_of(self, raw: Array) -> Output:
        if raw.ndim == 2:
            return "labels" if self._is_classifier else "logits"
        if self._is_classifier or raw.dtype.kind != "f" or (raw == np.rint(raw)).all():
            return "labels"
        if raw.min() >= 0 and raw.max() <= 1:
            return "probabilities"
        raise ValueError(
            f"The model's answers run from {raw.min():.3g} to {raw.max():.3g}, so they are neither "
            "labels nor probabilities. If they are scores that change class at 0, pass "
            f'output="logits". {NO_REGRESSORS}.'
        )

    def _to_labels(self, raw: Array) -> Array:
        if self.output == "labels":
            if raw.ndim == 2:
                raise ValueError(
                    f"The model gives {raw.shape[1]} labels for each row. Explain one at a time, "
                    "as in `lambda X: model.predict(X)[:, 0]`."
                )
            if raw.dtype.kind == "f" and not self._is_classifier and (raw != np.rint(raw)).any():
                raise ValueError(
                    "The model's answers were taken for labels, but some are fractions. "
                    'Pass output="probabilities" or output="logits".'
                )
            return raw
        if raw.dtype.kind not in "fiub":
            raise ValueError(f"The model's answers are not numbers, so they are not {self.output}.")
        if self.output == "probabilities" and raw.ndim == 1 and (np.abs(raw - 0.5) > 0.501).any():
            raise ValueError(
                "The model's answers were taken for probabilities, but some are outside 0 to 1. "
                f'Pass output="logits" or output="labels". {NO_REGRESSORS}.'
            )
        cut = 0.5 if self.output == "probabilities" else 0.0
        codes = raw.argmax(axis=1) if raw.ndim == 2 else (raw > cut).astype(np.int64)
        return codes if self._classes is None else np.asarray(self._classes)[codes]


def _predictor(model: Any) -> Callable[[Frame], Any]:
    if not isinstance(model, type):
        scikit_learn.check(model)
        if predict := pytorch.predictor(model) or xgboost.predictor(model) or _method(model):
            return predict
    raise TypeError(
        "model must be a fitted classifier with a predict method, a PyTorch module, or a "
        f"function from rows to labels, not {type(model).__name__}."
    )


def _method(model: Any) -> Callable[[Frame], Any] | None:
    predict = getattr(model, "predict", model)
    # Keras would draw a progress bar for every batch of queries.
    if inspect.ismethod(predict) and "verbose" in inspect.signature(predict).parameters:
        return partial(predict, verbose=0)
    return predict if callable(predict) else None
