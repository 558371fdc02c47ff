"""statsmodels' results, all of which have a `predict` that gives numbers."""

from dataclasses import replace
from typing import Any

from nbrulex.models.model import NO_REGRESSORS, Model

_CLASSIFYING = {"BinaryModel", "Binomial", "OrderedModel"}


def describe(results: Any, method: Any) -> Model | None:
    if not type(results).__module__.startswith("statsmodels.") or not hasattr(results, "model"):
        return None
    fitted = results.model
    kinds = {*type(fitted).__mro__, type(getattr(fitted, "family", None))}
    model = Model(method or results.predict)
    if getattr(fitted, "formula", None) is None:  # It multiplies by position, whatever the names.
        model = replace(model, columns=fitted.exog_names)
    if _CLASSIFYING.isdisjoint(kind.__name__ for kind in kinds):
        return replace(model, refusal=f"{type(fitted).__name__} is a regressor. {NO_REGRESSORS}.")
    return replace(model, output="probabilities")
