"""XGBoost's Booster, whose own `predict` takes only a DMatrix."""

from collections.abc import Callable
from typing import Any

from nbrulex.table.frames import Frame


def predictor(model: Any) -> Callable[[Frame], Any] | None:
    return getattr(model, "inplace_predict", None)
