"""What a model records about itself, in the same form for every library."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from nbrulex.table.frames import Frame

Output = Literal["labels", "probabilities", "logits"]
OUTPUTS = ("labels", "probabilities", "logits")

NO_REGRESSORS = "Regressors are not supported; to explain one, wrap it so that it returns a class"
ONE_LABEL = "Explain one at a time, as in `lambda X: model.predict(X)[:, 0] > 0.5`"


@dataclass(frozen=True)
class Model:
    predict: Callable[[Frame], Any]
    output: Output | None = None
    """What `predict` gives, if the model records that."""
    classes: Any = None
    with_scores: Callable[[Frame], tuple[Any, Any]] | None = None
    """A classifier's labels together with its logits."""
    refusal: str | None = None
    """Why it is taken for no classifier, unless the user says what its answers mean."""
    columns: Sequence[str] | None = None
    """The names that it was fitted on, in order."""
    checks_columns: bool = True
    """Whether it would itself refuse a table that lacks one of them."""
