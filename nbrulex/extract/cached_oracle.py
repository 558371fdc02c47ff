"""A model with its training rows, and the answers that it has already given."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.models.oracle import Oracle, Output
from nbrulex.sampling.instances import QueryBudget
from nbrulex.sampling.rows import sample_with_every_group
from nbrulex.table.arrays import Array, Floats
from nbrulex.table.cells import comparable, comparables, plain
from nbrulex.table.encoding import Encoding
from nbrulex.table.frames import Frame, check_size, take

MOST_LABELLED = 100_000
"""Of a longer table, the model is asked about a sample of this many rows."""
MOST_ROWS = 25_000
MOST_CELLS = 10_000_000
"""Of those, an extraction works on about this many: fewer, if the table is very wide."""
FEWEST_OF_A_CLASS = 10
MOST_REMEMBERED = 320_000_000
"""Bytes of queries that are kept with their answers. Past this, the oldest are forgotten."""


class CachedOracle:
    def __init__(self, model: Any, X: Frame, output: Output | None = None) -> None:
        X = check_size(X)
        rng = np.random.default_rng(0)
        self.positions = np.arange(len(X))
        """Those of the rows that are worked on."""
        if len(X) > MOST_LABELLED:
            self.positions = np.sort(rng.choice(len(X), MOST_LABELLED, replace=False))
            X = take(X, self.positions)
        self.oracle = Oracle(model, X, output)
        self._own_labels: dict[Any, Any] = {}
        self.labels = self.compared(self.oracle.answers)
        most = min(MOST_ROWS, MOST_CELLS // X.shape[1])
        if len(X) > most:
            classes, _ = pd.factorize(self.labels)
            kept = np.sort(sample_with_every_group(classes, most, FEWEST_OF_A_CLASS, rng))
            X, self.labels, self.positions = take(X, kept), self.labels[kept], self.positions[kept]
        self.X, self.encoding = X, Encoding(X)
        self._remembered: dict[bytes, Array] = {}

    def budget(self, max_queries: float) -> QueryBudget:
        return QueryBudget(self._answer, self.encoding.matrix, self.labels, max_queries)

    def compared(self, labels: Array) -> Array:
        """The labels as the engines see them: plain values, which can be sorted and compared."""
        if labels.dtype == object:
            for label in pd.unique(labels):
                self._own_labels.setdefault(comparable(label), plain(label))
        return comparables(labels)

    def own(self, label: Any) -> Any:
        """The inverse of `compared`, for one label."""
        return self._own_labels.get(label, label)

    def _answer(self, batches: Sequence[Floats]) -> list[Array]:
        # Keyed by the queries themselves, so that what is remembered cannot change a result.
        keys = [X.tobytes() for X in batches]
        new = {key: X for key, X in zip(keys, batches, strict=True) if key not in self._remembered}
        ends = np.cumsum([X.shape[1] for X in new.values()])
        if new:
            labels = self._ask(np.hstack(list(new.values())))
            self._remembered.update(zip(new, np.split(labels, ends[:-1]), strict=True))
        answers = [self._remembered[key] for key in keys]
        while sum(map(len, self._remembered)) > MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return answers

    def _ask(self, X: Floats) -> Array:
        if X.size == 0:
            return self.labels[:0]
        queries = self.encoding.decode(X)
        try:
            return self.compared(self.oracle.labels(queries, disposable=True))
        except Exception as error:
            error.add_note(
                "The model was being asked about generated rows, not your own. They have the "
                "columns and ranges of X, but may combine values in ways that no row of X does."
            )
            raise
