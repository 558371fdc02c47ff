"""What an explorer extracts from: the model, its tables, and the results so far."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from nbrulex.explanation.base import Explanation
from nbrulex.extract.rules import RuleExtractor
from nbrulex.extract.trees import TreeExtractor
from nbrulex.learners.kbann import KBANN
from nbrulex.models.model import Output
from nbrulex.notebook.controls import Settings, python_call
from nbrulex.table.frames import Frame, copied
from nbrulex.table.labels import true_labels
from nbrulex.views.rows import Rows


class Source:
    """It keeps the tables as they were given, and starts afresh if the model's answers change."""

    def __init__(
        self, model: Any, X: Frame, y: Any, X_test: Frame, y_test: Any, output: Output | None
    ) -> None:
        self._model, self._output = model, output
        self._X, self._y = copied(X), _copied_labels(y, X)
        self._shown = self._X, self._y, "training rows"
        if X_test is not None:
            self._shown = copied(X_test), _copied_labels(y_test, X_test), "test rows"
        self._extractor: TreeExtractor | RuleExtractor | None = None
        self._finished: dict[Settings, Explanation] = {}
        self._rows: Rows | None = None

    @property
    def n_answered(self) -> int:
        return self._extractor.cached.n_answered if self._extractor else 0

    def steps(self, settings: Any) -> Iterator[Explanation | None]:
        """The last is the finished result."""
        if self._extractor is None or self._extractor.cached.is_stale():
            self.release()
            self._extractor = (
                RuleExtractor(self._model, self._X, self._y, self._output)
                if isinstance(self._model, KBANN)
                else TreeExtractor(self._model, self._X, self._output)
            )
        if settings not in self._finished:
            last = None
            for result in self._extractor.steps(settings):
                last = result or last
                yield result
            assert last is not None
            self._finished[settings] = last
        yield self._finished[settings]

    def rows(self, explanation: Explanation) -> Rows:
        """The same object, for as long as the model is the same."""
        assert self._extractor is not None
        X, y, name = self._shown
        if self._rows is None:
            self._rows = explanation.rows(X, self._extractor.oracle.labels(X), y, name)
        return self._rows

    def release(self) -> None:
        """Let go of the model's answers and of the results. They are found again if wanted."""
        self._extractor, self._finished, self._rows = None, {}, None

    def call(self, settings: Settings) -> str:
        return python_call(settings, self._output, labelled=self._y is not None)


def _copied_labels(y: Any, X: Frame) -> Any:
    return None if y is None else np.array(true_labels(y, X))
