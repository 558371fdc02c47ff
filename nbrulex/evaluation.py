"""Fidelity and accuracy, with their intervals."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import betaincinv

from nbrulex.logic.wording import percent
from nbrulex.table.arrays import Array
from nbrulex.table.cells import comparables, plain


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
        return f"{percent(self.value)} ({self.interval_text})"

    @property
    def interval_text(self) -> str:
        return " to ".join(percent(end).removesuffix("%") for end in self.interval)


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
    untested
        The part of `reliance`, on these rows, that is above 0 and that the explanation does not
        test. The model is asked when this is first read.
    """

    agreement: Share
    by_class: dict[Any, Share]
    correct: Share | None = None
    model_correct: Share | None = None
    warning: str = ""
    measure_untested: Callable[[], "pd.Series[float]"] = field(default=pd.Series, compare=False)

    @cached_property
    def untested(self) -> "pd.Series[float]":
        return self.measure_untested()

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
            f"the model's commonest answer covers {percent(self.baseline)}"
        ]
        for label, share in self.by_class.items():
            lines.append(f"  where the model says {label}: {share} on {share.rows:,} rows")
        if self.correct:
            lines.append(f"Accuracy {self.correct}; the model's is {self.model_correct}")
        return "\n".join(filter(None, [*lines, self.warning]))


def score(predicted: Array, answers: Array, truth: Array | None = None) -> Evaluation:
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
    truth = comparables(truth)
    return Evaluation(_share(agrees), by_class, _share(predicted == truth), _share(said == truth))


def _share(hits: Array) -> Share:
    return Share(int(hits.sum()), len(hits))
