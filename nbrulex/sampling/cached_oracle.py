"""A model with its training rows, and the answers that it has already given."""

import time
from collections.abc import Generator, Sequence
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
SECONDS_A_CALL, FEWEST_A_CALL = 0.5, 1000
"""A slow model gets about this long a batch of queries at a time."""
RECHECKED = 200
"""Rows, and as many queries, that are asked again to see whether the model has changed."""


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
        self._rechecked: list[tuple[Floats, Answers]] = []
        self._per_second = float("inf")
        self.n_answered = 0
        """The queries that the model has answered so far."""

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

    def is_stale(self) -> bool:
        """Whether the model now answers otherwise than it did, as after it is fitted again."""
        some = np.unique(np.linspace(0, len(self.labels) - 1, RECHECKED).astype(int))
        labels, scores = self.oracle.ask(take(self.X, some))
        if not _alike(
            Answers(self.compared(labels), scores),
            Answers(self.labels[some], self._scores[:, some]),
        ):
            return True
        # Two models may well agree on every row that they were trained on.
        return any(not _alike(self._ask(X), answers) for X, answers in self._rechecked)

    def _answer(self, batches: Sequence[Floats]) -> Generator[None, None, list[Answers]]:
        # Keyed by the queries themselves, so that what is remembered cannot change a result.
        keys = [X.tobytes() for X in batches]
        new = {key: X for key, X in zip(keys, batches, strict=True) if key not in self._remembered}
        ends = np.cumsum([X.shape[1] for X in new.values()])
        if new:
            labels, scores = yield from self._ask_in_steps(np.hstack(list(new.values())))
            parts = map(Answers, np.split(labels, ends[:-1]), np.hsplit(scores, ends[:-1]))
            self._remembered.update(zip(new, parts, strict=True))
        answers = [self._remembered[key] for key in keys]
        while sum(map(len, self._remembered)) > MOST_REMEMBERED:
            del self._remembered[next(iter(self._remembered))]
        return answers

    def _ask_in_steps(self, X: Floats) -> Generator[None, None, Answers]:
        parts, done = [], 0
        while True:
            most = int(min(max(SECONDS_A_CALL * self._per_second, FEWEST_A_CALL), X.shape[1]))
            some = X[:, done : done + most]
            parts.append(self._ask(some))
            if n := some.shape[1]:
                kept = Answers(parts[-1].labels[:RECHECKED], parts[-1].scores[:, :RECHECKED])
                self._rechecked = [(some[:, :RECHECKED].copy(), kept)]
            done, self.n_answered = done + n, self.n_answered + n
            if done == X.shape[1]:
                labels, scores = zip(*parts, strict=True)
                return Answers(np.concatenate(labels), np.hstack(scores))
            yield

    def _ask(self, X: Floats) -> Answers:
        if X.size == 0:
            return Answers(self.labels[:0], self._scores[:, :0])
        queries, start = self.encoding.decode(X), time.perf_counter()
        try:
            labels, scores = self.oracle.ask(queries, disposable=True)
        except Exception as error:
            error.add_note(
                "The model was being asked about generated rows, not your own. They have the "
                "columns and ranges of X, but may combine values in ways that no row of X does."
            )
            raise
        self._per_second = X.shape[1] / (time.perf_counter() - start)
        if len(scores) != len(self._scores):  # As when a frame of answers lacks a class.
            scores = np.zeros((len(self._scores), len(labels)), np.float32)
        return Answers(self.compared(labels), scores)


def _alike(a: Answers, b: Answers) -> bool:
    same_scores = a.scores.shape == b.scores.shape and np.allclose(a.scores, b.scores, atol=1e-3)
    return same_scores and np.array_equal(a.labels, b.labels)
