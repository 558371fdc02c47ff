from sklearn.utils.estimator_checks import parametrize_with_checks

import nbrulex as rx


@parametrize_with_checks([rx.C45(), rx.ID2of3(), rx.Either(), rx.KBANN()])
def test_scikit_learns_checks(estimator, check, monkeypatch):
    monkeypatch.setenv("SCIPY_ARRAY_API", "1")  # Without it, one check skips itself.
    check(estimator)
