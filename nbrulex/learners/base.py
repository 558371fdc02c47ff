"""What scikit-learn asks of every classifier."""

from copy import copy
from typing import Any, NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags, assert_all_finite
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, column_or_1d, validate_data

from nbrulex.explanation.theory import Theory
from nbrulex.logic.rules import RuleSet
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.cells import plain
from nbrulex.table.encoding import Encoding
from nbrulex.table.frames import Frame, check_size, checked
from nbrulex.table.labels import check_order, true_labels


class Training(NamedTuple):
    X: Frame
    encoding: Encoding
    codes: Ints
    labels: list[Any]

    def rules_of(self, theory: Theory | None) -> RuleSet:
        """Without a theory, there are no rules and the commonest class is the default."""
        if theory is None:
            return RuleSet((), (), self.labels[np.bincount(self.codes).argmax()])
        if not isinstance(theory, Theory):
            raise TypeError("theory must be a Theory. Make one with Theory.parse or Theory.read.")
        return theory.for_training(self.X, self.labels)


class Learner(ClassifierMixin, BaseEstimator):  # type: ignore[misc]  # scikit-learn has no types.
    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def fit(self, X: Frame, y: Any) -> Self:
        # On a copy, so that an error or an interrupt leaves the earlier fit whole.
        fitted = copy(self)
        fitted._fit(X, y)
        self.__dict__ = fitted.__dict__
        return self

    def _fit(self, X: Frame, y: Any) -> None:
        raise NotImplementedError

    def predict(self, X: Frame) -> Array:
        X = self._rows(X)
        return np.asarray(self.explanation_.predict(X).astype(self.classes_.dtype))

    def _training(self, X: Frame, y: Any) -> Training:
        X = check_size(_table(X))
        validate_data(self, X, y, skip_check_array=True)
        check_order(y, X)
        y = true_labels(column_or_1d(y, warn=True), X)
        if y.dtype.kind == "f":
            assert_all_finite(y, input_name="y")
        check_classification_targets(y)
        self.classes_, codes = np.unique(y, return_inverse=True)
        return Training(X, Encoding(X), codes, [plain(label) for label in self.classes_])

    def _rows(self, X: Frame) -> Frame:
        """A frame is read by name, so only an array has to have the training table's shape."""
        check_is_fitted(self)
        X = _table(X)
        if isinstance(X, np.ndarray) and not hasattr(self, "feature_names_in_"):
            validate_data(self, X, skip_check_array=True, reset=False)
        return X


def _table(X: Frame) -> Frame:
    if hasattr(X, "columns") or (isinstance(X, list) and np.ndim(X) == 2):
        return checked(X)
    return check_array(X, dtype=None, ensure_all_finite=False)
