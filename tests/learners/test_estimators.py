import numpy as np
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import nbrulex as rx


@parametrize_with_checks([rx.C45(), rx.ID2of3(), rx.Either(), rx.KBANN()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips itself.
    check(estimator)


@pytest.mark.parametrize("learner", [rx.C45, rx.ID2of3, rx.Either, rx.KBANN])
def test_an_interrupted_refit_leaves_the_earlier_fit_whole(learner, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    X = np.arange(40.0)[:, None]
    fitted = learner().fit(X, np.where(X[:, 0] > 19, "old", "young"))
    before = fitted.predict(X).tolist()
    monkeypatch.setattr("nbrulex.learners.base.Encoding", interrupt)
    with pytest.raises(KeyboardInterrupt):
        fitted.fit(np.hstack([X, X]), np.arange(40) % 3)
    assert (fitted.classes_.tolist(), fitted.predict(X).tolist()) == (["old", "young"], before)
