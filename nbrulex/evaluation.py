"""Fidelity and accuracy, with their intervals."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from nbrulex.table.arrays import Array
from nbrulex.table.cells import comparable, comparables, plain


@dataclass(frozen=True)
class Share:
    """So many hits among so many rows."""

    hits: int
    rows: int

    @property
    def value(self) -> float:
        return self.hits / self.rows

    @property
    def interval(self) -> tuple[float, float]:
        """The exact (Clopper-Pearson) 95% interval."""
        misses = self.rows - self.hits
        low = betaincinv(self.hits, misses + 1, 0.025) if self.hits else 0.0
        high = betaincinv(self.hits + 1, misses, 0.975) if misses else 1.0
        return float(low), float(high)

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.value:.1%} ({100 * low:.1f} to {100 * high:.1f})"


@dataclass(frozen=True, repr=False)
class Evaluation:
    """How well an explanation follows its model, and the true labels, on some rows.

    Attributes
    ----------
    fidelity, fidelity_interval
        The share of rows on which explanation and model agree, and its exact 95% interval.
    baseline
        The share of the model's commonest answer: the fidelity of a tree with one leaf.
    accuracy, accuracy_interval, model_accuracy
        Against the true labels; None without them.
    per_class
        Fidelity among the rows that the model gives each class.
    """

    agreement: Share
    by_class: dict[Any, Share]
    correct: Share | None = None
    model_correct: Share | None = None

    @property
    def n_rows(self) -> int:
        return self.agreement.rows

    @property
    def fidelity(self) -> float:
        return self.agreement.value

    @property
    def fidelity_interval(self) -> tuple[float, float]:
        return self.agreement.interval

    @property
    def baseline(self) -> float:
        return max(share.rows for share in self.by_class.values()) / self.n_rows

    @property
    def accuracy(self) -> float | None:
        return self.correct.value if self.correct else None

    @property
    def accuracy_interval(self) -> tuple[float, float] | None:
        return self.correct.interval if self.correct else None

    @property
    def model_accuracy(self) -> float | None:
        return self.model_correct.value if self.model_correct else None

    @property
    def per_class(self) -> pd.DataFrame:
        return pd.DataFrame(
            [(share.rows, share.value, *share.interval) for share in self.by_class.values()],
            index=pd.Index(list(self.by_class), name="class", tupleize_cols=False),
            columns=["rows", "fidelity", "low", "high"],
        )

    def __repr__(self) -> str:
        lines = [
            f"Fidelity {self.agreement} on {self.n_rows:,} rows; "
            f"the model's commonest answer covers {self.baseline:.1%}"
        ]
        for label, share in self.by_class.items():
            lines.append(f"  where the model says {label}: {share} on {share.rows:,} rows")
        if self.correct:
            lines.append(f"Accuracy {self.correct}; the model's is {self.model_correct}")
        return "\n".join(lines)


def true_labels(y: Any, n_rows: int, like: Array | None = None) -> Array:
    """`y` as an array with one label for each row, of the same kind as the answers `like`."""
    labels = np.asarray(y)
    if labels.shape not in ((n_rows,), (n_rows, 1)):
        raise ValueError(
            f"y has shape {labels.shape}, but X has {n_rows:,} rows: give one label a row."
        )
    if pd.isna(labels).any():
        raise ValueError("y has missing labels. Drop those rows from X and y.")
    labels = labels.ravel()
    if like is not None and _is_text(labels[0]) != _is_text(like[0]):
        raise ValueError(
            f"y holds labels such as {plain(labels[0])!r}, but the model answers "
            f"{plain(like[0])!r}. Encode y as it was when the model was trained."
        )
    return labels


def score(predicted: Array, answers: Array, truth: Any = None) -> Evaluation:
    """Compares an explanation's labels with the model's answers and, if given, the true labels."""
    if len(answers) == 0:
        raise ValueError("X has no rows to evaluate on.")
    predicted, said = comparables(predicted), comparables(answers)
    agrees = predicted == said
    codes, _ = pd.factorize(said, sort=True)
    _, firsts = np.unique(codes, return_index=True)
    by_class = {plain(answers[row]): _share(agrees[codes == codes[row]]) for row in firsts}
    if truth is None:
        return Evaluation(_share(agrees), by_class)
    truth = comparables(true_labels(truth, len(answers), like=answers))
    return Evaluation(_share(agrees), by_class, _share(predicted == truth), _share(said == truth))


def _is_text(label: Any) -> bool:
    return isinstance(comparable(label), str)


def _share(hits: Array) -> Share:
    return Share(int(hits.sum()), len(hits))
