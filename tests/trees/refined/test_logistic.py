from itertools import combinations

import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.logistic import Problem, sparse_logistic


@pytest.mark.parametrize("seed", range(3))
def test_it_finds_what_trying_every_subset_finds(seed):
    rng = np.random.default_rng(seed)
    held = (rng.random((2000, 8)) + 0.4 * rng.random((2000, 1)) > 0.7).astype(np.float32)
    y = rng.random(2000) < expit(held @ [3, -2.5, 2, 0.5, 0.3, 0, 0, 0] - 1.5)

    def fitted(subset):
        # Here the intercept is held back too, as a column of ones.
        X = np.column_stack([np.ones(2000), held[:, subset]])
        model = LogisticRegression(C=1 / tuning.RIDGE, fit_intercept=False).fit(X, y)
        return log_loss(y, model.predict_proba(X)), model.coef_[0]

    problem = Problem(lambda i: held[i], lambda c: held[:, c], 1.0 * y, np.ones(2000), np.arange(8))
    chosen, coefficients = sparse_logistic(problem, 3)
    assert set(chosen) == set(min(combinations(range(8), 3), key=lambda s: fitted(s)[0]))
    assert coefficients == pytest.approx(fitted(chosen)[1], abs=0.25)
