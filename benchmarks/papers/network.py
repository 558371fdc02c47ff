"""The TREPAN paper's network: its size chosen by cross-validation, its training stopped early."""

from copy import deepcopy
from typing import Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.model_selection import GridSearchCV, StratifiedKFold, train_test_split
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline, make_pipeline

from benchmarks.tasks import encoder

HIDDEN_UNITS = [0, 5, 10, 20, 40]
MAX_EPOCHS = 200
PATIENCE = 10


class StoppedNetwork(ClassifierMixin, BaseEstimator):
    """Keeps the weights of the epoch with the least loss on a held-out tenth of the rows.

    MLPClassifier's own early stopping watches accuracy. On a few dozen rows that can stand still
    for many epochs, or peak by luck in the first, and leave a network that has learnt nothing.
    """

    def __init__(self, hidden_units: int = 0) -> None:
        self.hidden_units = hidden_units

    def fit(self, X: np.ndarray, y: np.ndarray) -> Self:
        self.classes_, codes = np.unique(y, return_inverse=True)
        X, X_held, codes, held = train_test_split(
            X, codes, test_size=0.1, stratify=codes, random_state=0
        )
        network = MLPClassifier(
            (self.hidden_units,) if self.hidden_units else (),
            learning_rate_init=0.005,
            batch_size=int(
                np.clip(len(X) // 8, 1, 200)
            ),  # A small table gets eight steps, not one.
            random_state=np.random.RandomState(0),  # A plain seed would shuffle all epochs alike.
        )
        least, best_epoch = np.inf, 0
        for epoch in range(MAX_EPOCHS):
            network.partial_fit(X, codes, classes=None if epoch else np.unique(codes))
            loss = -np.log(network.predict_proba(X_held)[np.arange(len(held)), held] + 1e-12).mean()
            if loss < least - network.tol:
                self.network_, least, best_epoch = deepcopy(network), loss, epoch
            elif epoch - best_epoch >= PATIENCE:
                break
        return self

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        return self.network_.predict_proba(X)

    def predict(self, X: np.ndarray) -> np.ndarray:
        return self.classes_[self.network_.predict(X)]


def chosen_network(X: pd.DataFrame, inner_folds: int) -> Pipeline:
    """Not yet fitted: `X` gives only the columns and their types."""
    splits = StratifiedKFold(inner_folds, shuffle=True, random_state=0)
    search = GridSearchCV(
        StoppedNetwork(), {"hidden_units": HIDDEN_UNITS}, cv=splits, error_score="raise"
    )
    return make_pipeline(encoder(X), search)
