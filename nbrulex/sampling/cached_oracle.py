"""A model with its training rows, and the answers that it has already given."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from nbrulex.models.answers import Answers
from nbrulex.models.model import Output
from nbrulex.models.oracle import Oracle
from nbrulex.sampling.instances import QueryBudget
from nbrulex.sampling.rows import sample_with_every_group
from nbrulex.table.arrays import Array, Floats, Ints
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
    """`X` holds the rows that are worked on, and `positions` their places in the user's table."""

    def __init__(self, oracle: Oracle, X: Frame, positions: Ints) -> None:
        """`oracle` has answered the rows `X`."""
        self.oracle, self.positions = oracle, positions
        self._own_labels: dict[Any, Any] = {}
        self.labels, self._scores = self.compared(oracle.answers), oracle.scores
        most = min(MOST_ROWS, MOST_CELLS // X.shape[1])
        if X.shape[0] > most:
            classes, rng = pd.factorize(self.labels)[0], np.random.default_rng(0)
            kept = np.sort(sample_with_every_group(classes, most, FEWEST_OF_A_CLASS, rng))
            X, self.labels, self.positions = take(X, kept), self.labels[kept], positions[kept]
            self._scores = self._scores[:, kept]
        self.X, self.encoding = X, Encoding(X, oracle.coded_columns(X))
        self._remembered: dict[bytes, Answers] = {}

    @classmethod
    def of(cls, model: Any, X: Frame, output: Output | None = None) -> Self:
        X = check_size(X)
        positions = np.arange(X.shape[0])
        if len(positions) > MOST_LABELLED:
            positions = np.sort(np.random.default_rng(0).choice(positions, MOST_LABELLED, False))
            X = take(X, positions)
        return cls(Oracle(model, X, output), X, positions)

    def budget(self, max_queries: float) -> QueryBudget:
        answers = Answers(self.labels, self._scores)
        return QueryBudget(self._answer, self.encoding.matrix, answers, max_queries)

    def compared(self, labels: Array) -> Array:
        """The labels as the engines see them: plain values, which can be sorted and compared."""
        if labels.dtype == object:
            for label in pd.unique(labels):
                self._own_labels.setdefault(comparable(label), plain(label))
        return comparables(labels)

    def own(self, label: Any) -> Any:
        """The inverse of `compared`, for one label."""
        return self._own_labels.get(label, label)

    def _answer(self, batches: Sequence[Floats]) -> list[Answers]:
        # Keyed by the queries themselves, so that what is remembered cannot change a result.
        keys = [X.tobytes() for X in batches]
        new = {key: X for key, X in zip(keys, batches, strict=True) if key not in self._remembered}
        ends = np.cumsum([X.shape[1] for X in new.values()])
        if new:
            labels, scores = self._ask(np.hstack(list(new.values())))
            parts = map(Answers, np.split(labels, ends[:-1]), np.hsplit(scores, ends[:-1]))
            self._remembered.update(zip(new, parts, strict=True))
        answers = [self._remembered[key] for key in keys]
        while sum(map(len, self._remembered)) > MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return answers

    def _ask(self, X: Floats) -> Answers:
        if X.size == 0:
            return Answers(self.labels[:0], self._scores[:, :0])
        queries = self.encoding.decode(X)
        try:
            labels, scores = self.oracle.ask(queries, disposable=True)
        except Exception as error:
            error.add_note(
                "The model was being asked about generated rows, not your own. They have the "
                "columns and ranges of X, but may combine values in ways that no row of X does."
            )
            raise
        if len(scores) != len(self._scores):  # As when a frame of answers lacks a class.
            scores = np.zeros((len(self._scores), len(labels)), np.float32)
        return Answers(self.compared(labels), scores)
