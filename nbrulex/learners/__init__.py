"""The scikit-learn classifiers."""

from nbrulex.learners.either import Either
from nbrulex.learners.kbann import KBANN
from nbrulex.learners.trees import C45, ID2of3

__all__ = ["C45", "KBANN", "Either", "ID2of3"]
