"""LightGBM's Booster and classifier. Neither looks at the names of the columns that it is given."""

import sys
from dataclasses import replace
from typing import Any

from nbrulex.models import scikit_learn
from nbrulex.models.model import NO_REGRESSORS, Model

_CLASSIFYING = ("binary", "multiclass", "multiclassova", "cross_entropy")


def describe(model: Any, method: Any) -> Model | None:
    is_alone = not scikit_learn.is_pipeline(model) or len(model) == 1
    booster = _booster_of(scikit_learn.final_step(model)) if is_alone else None
    if booster is None:
        return None
    described = scikit_learn.describe(model, method) or _bare(booster)
    names = booster.feature_name()
    unnamed = names == [f"Column_{place}" for place in range(len(names))]
    return replace(described, columns=None if unnamed else names, checks_columns=False)


def category_places(model: Any) -> list[int]:
    if (booster := _booster_of(model)) is None:
        return []
    about = booster.dump_model(num_iteration=1)["feature_infos"]
    return [i for i, name in enumerate(booster.feature_name()) if about.get(name, {}).get("values")]


def _booster_of(model: Any) -> Any:
    lightgbm, booster = sys.modules.get("lightgbm"), getattr(model, "booster_", model)
    return booster if lightgbm and isinstance(booster, lightgbm.Booster) else None


def _bare(booster: Any) -> Model:
    objective = booster.dump_model(num_iteration=1).get("objective", "custom").split()[0]
    if objective in _CLASSIFYING:
        return Model(booster.predict, "probabilities")
    refusal = (
        f"This Booster's objective is {objective}, so it is taken for a regressor. If it gives "
        f'class scores, pass output="probabilities" or output="logits". {NO_REGRESSORS}.'
    )
    return Model(booster.predict, refusal=refusal)
