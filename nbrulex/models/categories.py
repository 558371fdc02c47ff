"""Finding the columns that a model reads as categories, by following them through its parts."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.models import lightgbm, xgboost
from nbrulex.table.inference import Codes

_ENCODERS = {"OneHotEncoder", "TargetEncoder", "CategoricalNB"}
_KEEP_CODES = {"SimpleImputer", "FunctionTransformer", "OrdinalEncoder"}
_PARTS = ("best_estimator_", "estimator_", "estimators_", "calibrated_classifiers_", "estimator")
"""Where a search, an ensemble or a wrapper keeps the fitted models that get its whole input."""

Found = dict[Hashable, Codes]
Sources = Sequence[Hashable | None]
"""For each column that a step is given, the user's column whose values it still holds."""


def coded_columns(model: Any, columns: Sequence[Hashable]) -> Found:
    found: Found = {}
    _follow(getattr(model, "__self__", model), columns, found)
    return found


def _follow(step: Any, sources: Sources, found: Found) -> Sources:
    """Adds to `found`, and gives the sources of the step's output, or none if it makes new ones."""
    kinds = {kind.__name__ for kind in type(step).__mro__}
    if step is None or isinstance(step, str):
        return [] if step == "drop" else sources
    if not sources or getattr(step, "n_features_in_", len(sources)) != len(sources):
        return []
    if "Pipeline" in kinds:
        for _, part in step.steps:
            sources = _follow(part, sources, found)
        return sources
    if "ColumnTransformer" in kinds:
        return _through_columns(step, sources, found)
    flags = getattr(step, "is_categorical_", None)
    places = [*lightgbm.category_places(step), *xgboost.category_places(step)]
    places += [] if flags is None else np.flatnonzero(flags).tolist()
    unordered = sources if kinds & _ENCODERS else [sources[place] for place in places]
    found.update(dict.fromkeys(unordered, "unordered"))
    for source in sources if "OrdinalEncoder" in kinds else ():
        found.setdefault(source, "ordered")
    parts: Any = next((getattr(step, name) for name in _PARTS if hasattr(step, name)), [])
    for part in [*(parts if isinstance(parts, list) else [parts])[:10], *_unions(step)]:
        if hasattr(part, "n_features_in_") or hasattr(part, "calibrators"):
            _follow(part, sources, found)
    return sources if kinds & _KEEP_CODES and getattr(step, "func", None) is None else []


def _unions(step: Any) -> list[Any]:
    return [part for _, part in getattr(step, "transformer_list", [])]


def _through_columns(step: Any, sources: Sources, found: Found) -> Sources:
    places = pd.Series(range(len(sources)), getattr(step, "feature_names_in_", None))
    outputs: list[Hashable | None] = []
    for name, part, chosen in step.transformers_:
        keys = [chosen.start, chosen.stop] if isinstance(chosen, slice) else np.atleast_1d(chosen)
        by_name = any(isinstance(key, str) for key in keys)
        taken = np.atleast_1d((places.loc if by_name else places.iloc)[chosen])
        kept = _follow(part, [sources[place] for place in taken], found)
        width = step.output_indices_[name].stop - step.output_indices_[name].start
        outputs += kept if len(kept) == width else [None] * width
    return outputs
