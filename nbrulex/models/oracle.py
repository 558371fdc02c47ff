"""Any classifier, as a function from rows to labels and scores."""

import inspect
from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbrulex.models import lightgbm, pytorch, scikit_learn, statsmodels, xgboost
from nbrulex.models.answers import Answers, meaning_of, read, scores_of
from nbrulex.models.categories import coded_columns
from nbrulex.models.model import OUTPUTS, Model, Output
from nbrulex.table.arrays import Array
from nbrulex.table.frames import Frame, as_pandas, checked, column_names, is_frame, select
from nbrulex.table.inference import Codes
from nbrulex.table.validation import check_choice, closest

_LIBRARIES: list[Callable[[Any, Any], Model | None]] = [
    library.describe for library in (pytorch, xgboost, lightgbm, statsmodels, scikit_learn)
]


class Earlier(NamedTuple):
    """How the model was asked when an explanation was extracted from it."""

    output: Output | None
    columns: Sequence[Hashable]


class Oracle:
    """Asks a model about rows. What its numbers mean is decided once, on the rows `X`.

    `answers` holds the labels of those rows, and `scores` their scores.
    """

    def __init__(
        self, model: Any, X: Frame, output: Output | None = None, earlier: Earlier | None = None
    ) -> None:
        if output is not None:
            check_choice("output", output, OUTPUTS)
        self._source, self._model = model, _described(model)
        self._order = earlier.columns if earlier else column_names(X)
        # These rows may be too few to show what numbers mean, but labels always show themselves.
        if earlier and "labels" not in (earlier.output, self._model.output):
            output = earlier.output
        if self._model.refusal and output is None:
            raise TypeError(self._model.refusal)
        self.classes = self._model.classes
        self.output: Output | None = output or self._model.output
        self.answers, self.scores = self.ask(X)

    def labels(self, X: Frame) -> Array:
        return self.ask(X, with_scores=False).labels

    def ask(self, X: Frame, *, disposable: bool = False, with_scores: bool = True) -> Answers:
        model, X = self._model, self._arranged(checked(X))
        # A model may write to the frame that it is given, so it never gets the user's own.
        X = X if disposable or not hasattr(X, "copy") else X.copy()
        n_rows, logits = X.shape[0], None
        if model.with_scores and with_scores and self.output == "labels":
            given, logits = model.with_scores(X)
        else:
            given = model.predict(X)
        raw = self._as_array(pytorch.detached(given), n_rows)
        self.output = self.output or meaning_of(raw, pytorch.is_tensor(given))
        answers = read(raw, self.output, self.classes, any_labels=model.output == "labels")
        return answers if logits is None else answers._replace(scores=scores_of(logits))

    def coded_columns(self, X: Frame) -> dict[Hashable, Codes]:
        """The columns of `X` that the model reads as categories, though they may hold numbers."""
        return coded_columns(self._source, column_names(self._arranged(checked(X))))

    def _arranged(self, X: Frame) -> Frame:
        """With the columns in the order that the model records, or else in that of training."""
        if not is_frame(X):
            return X
        present = column_names(X)
        if recorded := self._model.columns:
            # LightGBM records a space as an underscore.
            known = {str(name).replace(" ", "_"): name for name in present}
            known |= {str(name): name for name in present}
            if not (absent := [name for name in recorded if name not in known]):
                return select(X, [known[name] for name in recorded])
            if not self._model.checks_columns and present != list(range(len(present))):
                near = "".join(f" The nearest is {n!r}." for n in closest(absent[0], present))
                raise ValueError(f"The model was fitted on {absent[0]!r}, which X lacks.{near}")
        places = {name: place for place, name in enumerate(self._order)}
        return select(X, sorted(present, key=lambda name: places.get(name, len(places))))

    def _as_array(self, given: Any, n_rows: int) -> Array:
        if is_frame(given):
            given = as_pandas(given)
            if given.shape[1] > 1 and list(given) != list(range(given.shape[1])):
                # The columns are named for the classes. Scores keep the order first seen.
                if self.classes is None or set(self.classes) != set(given):
                    self.classes = list(given)
                given = given[list(self.classes)]
        raw = np.asarray(given.toarray() if hasattr(given, "toarray") else given)
        if raw.ndim == 2 and raw.shape[1] == 1:
            raw = raw[:, 0]
        if raw.ndim not in (1, 2) or len(raw) != n_rows:
            raise ValueError(
                f"The model gave answers of shape {raw.shape} for {n_rows} rows. It must give "
                "one label, or one row of class scores, for each row."
            )
        if raw.dtype.kind in "Mm":  # As objects, they keep their type when taken one by one.
            raw = pd.Series(raw).to_numpy(dtype=object)
        if pd.isna(raw).any():
            raise ValueError(
                "The model answered NaN or None for some rows. It must give every row a class; "
                "if it cannot take missing values, put an imputer before it in a pipeline."
            )
        return raw


def _described(model: Any) -> Model:
    """A bound method, such as `model.predict_proba`, is read together with its model."""
    owner, method = (model.__self__, model) if inspect.ismethod(model) else (model, None)
    if not isinstance(model, type):
        for describe in _LIBRARIES:
            if described := describe(owner, method):
                return described
        predict = getattr(model, "predict", model)
        # Keras would draw a progress bar for every batch of queries.
        if inspect.ismethod(predict) and "verbose" in inspect.signature(predict).parameters:
            return Model(partial(predict, verbose=0))
        if callable(predict):
            return Model(predict)
    raise TypeError(
        "model must be a fitted classifier with a predict method, a PyTorch module, or a "
        f"function from rows to labels, not {type(model).__name__}."
    )
