"""scikit-learn's estimators and pipelines, and whatever else has their `classes_`."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from nbrulex.models.answers import logits_of
from nbrulex.models.model import NO_REGRESSORS, ONE_LABEL, Model
from nbrulex.table.frames import Frame

_LARGEST_PROBABILITY_WINS = {
    "ForestClassifier.predict",
    "GradientBoostingClassifier.predict",
    "HistGradientBoostingClassifier.predict",
    "KNeighborsClassifier.predict",
    "LGBMClassifier.predict",
    "MLPClassifier.predict",
    "XGBClassifier.predict",
}
"""These are known to predict so, which saves running the model twice for labels and scores."""


def describe(estimator: Any, method: Any) -> Model | None:
    is_estimator = hasattr(estimator, "__sklearn_tags__") and not isinstance(estimator, type)
    classes = getattr(estimator, "classes_", None)
    if not is_estimator and (classes is None or not hasattr(estimator, "predict")):
        return None
    predict = method or getattr(estimator, "predict", None)
    if predict is None:
        return None
    names = getattr(estimator, "feature_names_in_", None)
    model = Model(predict, classes=classes, columns=None if names is None else list(names))
    if is_estimator and (refusal := _refusal(estimator)):
        if method is None:
            raise TypeError(refusal)
        return replace(model, refusal=refusal)
    if classes is None:
        return model
    if _is_multilabel(final_step(estimator), classes):
        raise ValueError(f"The model gives {len(classes)} labels for each row. {ONE_LABEL}.")
    name = getattr(method, "__name__", "predict")
    if name == "decision_function" and len(classes) > 2:
        # Its columns may stand for pairs of classes, so only the model can say which wins.
        return replace(model, predict=partial(_own_votes, estimator), output="logits")
    if name == "predict":
        return replace(model, output="labels", with_scores=partial(_with_scores, estimator))
    return replace(model, output="logits") if name == "decision_function" else model


def is_pipeline(estimator: Any) -> bool:
    return f"{type(estimator).__module__}.{type(estimator).__name__}" == "sklearn.pipeline.Pipeline"


def final_step(estimator: Any) -> Any:
    return final_step(estimator[-1]) if is_pipeline(estimator) else estimator


def _refusal(estimator: Any) -> str | None:
    from sklearn.base import is_regressor
    from sklearn.utils.validation import check_is_fitted

    if is_regressor(estimator):
        return f"{type(estimator).__name__} is a regressor. {NO_REGRESSORS}."
    if not hasattr(estimator, "classes_"):
        check_is_fitted(estimator, msg="This %(name)s is not fitted. Call its fit method first.")
    return None


def _is_multilabel(classifier: Any, classes: Any) -> bool:
    if getattr(classifier, "out_activation_", None) == "logistic":  # An MLP's outputs.
        return bool(classifier.n_outputs_ > 1)
    for_each_output = isinstance(classes, list) and isinstance(classes[0], np.ndarray)
    return for_each_output or getattr(classifier, "multilabel_", False)


def _own_votes(classifier: Any, X: Frame) -> Any:
    return 30.0 * (np.asarray(classifier.predict(X))[:, None] == classifier.classes_)


def _with_scores(classifier: Any, X: Frame) -> tuple[Any, Any]:
    while is_pipeline(classifier):  # Its transformers run once for both.
        X, classifier = classifier[:-1].transform(X) if len(classifier) > 1 else X, classifier[-1]
    classes = np.asarray(classifier.classes_)
    if getattr(classifier.predict, "__qualname__", "") in _LARGEST_PROBABILITY_WINS:
        chances = np.asarray(classifier.predict_proba(X))
        is_plain = chances.ndim == 2 and chances.min() >= 0 and np.allclose(chances.sum(axis=1), 1)
        if is_plain and chances.shape[1] == len(classes):
            return classes[chances.argmax(axis=1)], logits_of(chances)
        return classifier.predict(X), None
    labels, logits = classifier.predict(X), np.empty((0, 0))
    # An SVC's probabilities are fitted apart from its answers, and may contradict them.
    if len(classes) == 2 and hasattr(classifier, "decision_function"):
        logits = np.asarray(classifier.decision_function(X))
    elif hasattr(classifier, "predict_proba"):
        logits = logits_of(classifier.predict_proba(X))
    fits = np.shape(logits) in ((len(labels),), (len(labels), len(classes)))
    return labels, logits if fits else None
