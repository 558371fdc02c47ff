"""What a model's numbers mean, and the labels and scores that they come to."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.special import log_softmax

from nbrulex.models.model import NO_REGRESSORS, ONE_LABEL, Output
from nbrulex.table.arrays import Array

_SUM_TOLERANCE = 0.02
"""Probabilities may have been rounded, or held in half precision."""


class Answers(NamedTuple):
    labels: Array
    scores: Array
    """Log-probabilities, a row for each class and a column for each answer. It may have no rows."""


def labels_only(labels: Array) -> Answers:
    return Answers(labels, np.empty((0, len(labels)), np.float32))


def logits_of(probabilities: Any) -> Array:
    chances = np.asarray(probabilities, np.float64)
    chances = np.column_stack([1 - chances, chances]) if chances.ndim == 1 else chances
    return np.asarray(np.log(chances.clip(1e-12)))


def scores_of(logits: Any) -> Array:
    """From a column for each class, or from one column that changes class at 0."""
    logits = np.nan_to_num(np.asarray(logits, np.float64)).clip(-1e30, 1e30).T
    logits = np.vstack([np.zeros_like(logits), logits]) if logits.ndim == 1 else logits
    return np.asarray(log_softmax(np.ascontiguousarray(logits), axis=0), np.float32)


def meaning_of(raw: Array, from_a_network: bool) -> Output:
    """For a model that records none. Answers that could mean two things are refused."""
    if raw.ndim == 2:
        return _meaning_of_columns(raw, from_a_network)
    if raw.dtype.kind != "f" or (raw == np.rint(raw)).all():
        return "labels"
    span = f"The model's answers run from {raw.min():.3g} to {raw.max():.3g}"
    if raw.min() < 0 or raw.max() > 1:
        raise ValueError(
            f"{span}, so they are neither labels nor probabilities. If they are scores that "
            f'change class at 0, pass output="logits". {NO_REGRESSORS}.'
        )
    if not raw.min() <= 0.5 < raw.max():
        raise ValueError(
            f"{span}, so as probabilities they would all give one class. If that is what they "
            'are, pass output="probabilities", or cut them yourself, as in '
            f"`lambda X: model(X) > 0.2`. {NO_REGRESSORS}."
        )
    return "probabilities"


def _meaning_of_columns(raw: Array, from_a_network: bool) -> Output:
    if raw.dtype.kind not in "fiub":
        return "labels"
    if raw.min() >= 0 and np.allclose(raw.sum(axis=1), 1, atol=_SUM_TOLERANCE):
        return "probabilities"
    if np.isin(raw, (0, 1)).all():
        return "labels"
    are_logs = raw.max() <= 0 and np.allclose(np.exp(raw).sum(axis=1), 1, atol=_SUM_TOLERANCE)
    if are_logs or (from_a_network and not (raw.min() >= 0 and raw.max() <= 1)):
        return "logits"
    raise ValueError(
        f"The model gives {raw.shape[1]} numbers for each row, which do not add up to 1. If they "
        'are class scores of which the largest wins, pass output="logits". If they are separate '
        f"answers: {ONE_LABEL}. {NO_REGRESSORS}."
    )


def read(raw: Array, output: Output, classes: Any, any_labels: bool) -> Answers:
    """`any_labels` says that the model is a classifier, whose labels may even be fractions."""
    if output == "labels":
        if raw.ndim == 2:
            raise ValueError(f"The model gives {raw.shape[1]} labels for each row. {ONE_LABEL}.")
        if raw.dtype.kind == "f" and not any_labels and (raw != np.rint(raw)).any():
            raise ValueError(
                "The model's answers were taken for labels, but some are fractions. "
                'Pass output="probabilities" or output="logits".'
            )
        return labels_only(raw)
    if raw.dtype.kind not in "fiub":
        raise ValueError(f"The model's answers are not numbers, so they are not {output}.")
    if output == "probabilities" and raw.ndim == 1 and (np.abs(raw - 0.5) > 0.501).any():
        raise ValueError(
            "The model's answers were taken for probabilities, but some are outside 0 to 1. "
            f'Pass output="logits" or output="labels". {NO_REGRESSORS}.'
        )
    cut = 0.5 if output == "probabilities" else 0.0
    codes = raw.argmax(axis=1) if raw.ndim == 2 else (raw > cut).astype(np.int64)
    labels = codes if classes is None else pd.Index(classes, tupleize_cols=False).to_numpy()[codes]
    return Answers(labels, scores_of(logits_of(raw) if output == "probabilities" else raw))
