"""XGBoost's Booster. Its classifier class is read as scikit-learn's are."""

import json
import sys
from functools import partial
from typing import Any

from nbrulex.models.model import NO_REGRESSORS, ONE_LABEL, Model, Output
from nbrulex.table.frames import Frame

_OUTPUTS: dict[str, Output] = {
    "binary:logistic": "probabilities",
    "binary:logitraw": "logits",
    "binary:hinge": "labels",
    "multi:softprob": "probabilities",
    "multi:softmax": "labels",
}


def describe(booster: Any, method: Any) -> Model | None:
    xgboost = sys.modules.get("xgboost")
    if not xgboost or not isinstance(booster, xgboost.Booster):
        return None
    learner = json.loads(booster.save_config())["learner"]
    objective, n_labels = learner["objective"]["name"], learner["learner_model_param"]["num_target"]
    if objective in _OUTPUTS and int(n_labels) > 1:
        raise ValueError(f"The model gives {n_labels} labels for each row. {ONE_LABEL}.")
    refusal = (
        f"This Booster's objective is {objective}, so it is a regressor. If it does give class "
        f'scores, pass output="probabilities" or output="logits". {NO_REGRESSORS}.'
    )
    is_linear = learner["gradient_booster"]["name"] == "gblinear"
    return Model(
        partial(_through_a_dmatrix, xgboost, booster) if is_linear else booster.inplace_predict,
        _OUTPUTS.get(objective),
        refusal=None if objective in _OUTPUTS else refusal,
        columns=booster.feature_names,
    )


def category_places(model: Any) -> list[int]:
    if hasattr(model, "get_booster"):
        model = model.get_booster()
    kinds = getattr(model, "feature_types", None) or []
    return [place for place, kind in enumerate(kinds) if kind == "c"]


def _through_a_dmatrix(xgboost: Any, booster: Any, X: Frame) -> Any:
    return booster.predict(xgboost.DMatrix(X))
