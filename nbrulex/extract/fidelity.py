"""`evaluate`."""

from typing import Any

from nbrulex.evaluation import Evaluation, score
from nbrulex.explanation.base import Explanation
from nbrulex.table.frames import Frame, check_size


def evaluate(explanation: Explanation, model: Any, X: Frame, y: Any = None) -> Evaluation:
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
    answers = explanation.oracle(model, check_size(X)).answers
    return score(explanation.predict(X), answers, y)
