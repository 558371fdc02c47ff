"""Instances: training rows and queries, with the classes that the model gave them."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.models.answers import Answers, labels_only
from nbrulex.table.arrays import Array, Floats, Ints
from nbrulex.table.cells import plain

MAX_CLASSES = 1000


@dataclass(frozen=True)
class Instances:
    X: Floats
    """A row for each feature, a column for each instance."""
    y: Ints
    scores: Array
    """As in `Answers`."""

    @staticmethod
    def labelled(X: Floats, y: Ints) -> "Instances":
        return Instances(X, y, labels_only(y).scores)

    def __len__(self) -> int:
        return len(self.y)

    def __getitem__(self, which: Array | slice) -> "Instances":
        if isinstance(which, slice):
            return Instances(self.X[:, which], self.y[which], self.scores[:, which])
        at = np.flatnonzero(which) if which.dtype == bool else which
        return Instances(self.X.take(at, axis=1), self.y[at], self.scores.take(at, axis=1))

    def __add__(self, other: "Instances") -> "Instances":
        return Instances.joined([self, other])

    @staticmethod
    def joined(parts: Sequence["Instances"]) -> "Instances":
        X, scores = np.hstack([p.X for p in parts]), np.hstack([p.scores for p in parts])
        return Instances(X, np.concatenate([p.y for p in parts]), scores)


class QueryBudget:
    """One extraction's dealings with the model: it numbers the classes and counts the queries."""

    def __init__(
        self,
        answer: Callable[[Sequence[Floats]], Generator[None, None, list[Answers]]],
        X: Floats,
        answers: Answers,
        max_queries: float,
    ) -> None:
        self._answer = answer
        self._codes: dict[Any, int] = {}
        self.max_queries = max_queries
        self.n_queries = 0
        self.rows = Instances(X, self._encode(answers.labels), answers.scores)

    @property
    def labels(self) -> tuple[Any, ...]:
        """The training rows' classes in order, then any that only queries brought out."""
        return tuple(self._codes)

    @property
    def remaining(self) -> float:
        return self.max_queries - self.n_queries

    def ask(self, batches: Sequence[Floats]) -> list[Instances]:
        """Labels all the batches together."""
        steps = self.ask_in_steps(batches)
        try:
            while True:
                next(steps)
        except StopIteration as end:
            return list(end.value)

    def ask_in_steps(self, batches: Sequence[Floats]) -> Generator[None, None, list[Instances]]:
        """As `ask`, but it pauses between calls to a slow model, so that it can be stopped."""
        self.n_queries += sum(batch.shape[1] for batch in batches)
        assert self.remaining >= 0
        answers = yield from self._answer(batches)
        return [
            Instances(batch, self._encode(labels), scores)
            for batch, (labels, scores) in zip(batches, answers, strict=True)
        ]

    def _encode(self, labels: Array) -> Ints:
        codes, distinct = pd.factorize(labels, sort=True)
        known = [self._codes.setdefault(plain(label), len(self._codes)) for label in distinct]
        if len(self._codes) > MAX_CLASSES:
            raise ValueError(
                f"The model gives {len(self._codes):,} different answers; the limit is "
                f"{MAX_CLASSES:,} classes. Regressors are not supported."
            )
        return np.array(known, dtype=np.intp)[codes]


def random_stream(seed: int, *place: int) -> np.random.Generator:
    """Random numbers that depend on the seed and on a place in the work, and on nothing else."""
    return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=place))
