"""The settings of a tree extraction, and their ranges."""

import math
from dataclasses import dataclass
from typing import Literal

from nbrulex.table.validation import (
    COUNT,
    SEED,
    check_choice,
    check_fields,
)

Method = Literal["refined", "paper"]
METHODS = ("refined", "paper")


@dataclass(frozen=True)
class TreeSettings:
    """See `extract_tree`. None means automatic; the methods give the value in force."""

    size_limit: int = 15
    s_min: int = 1000
    epsilon: float | None = None
    delta: float = 0.05
    max_conditions: float | None = None
    method: Method = "refined"
    max_queries: float = math.inf
    random_state: int = 0
    max_test_size: float | None = None

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        check_fields(self, size_limit=(0, 500, True), s_min=(10, 100_000, True), random_state=SEED)
        check_fields(self, epsilon=(0.001, 0.5, False), delta=(0.0001, 0.5, False))
        check_fields(self, max_conditions=COUNT, max_queries=COUNT)
        check_fields(self, max_test_size=(1, math.inf, True))

    @property
    def effective_epsilon(self) -> float:
        if self.epsilon is not None:
            return self.epsilon
        return 0.05 if self.method == "paper" else 0.01

    @property
    def most_in_a_test(self) -> float:
        return self.max_test_size or math.inf

    def most_conditions(self, n_classes: int) -> float:
        if self.max_conditions is not None:
            return self.max_conditions
        if self.method == "paper":
            return math.inf
        return self.size_limit + 5 + 4 * max(n_classes - 2, 0)
