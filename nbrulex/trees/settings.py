"""The settings of a tree extraction, and their ranges."""

import math
from dataclasses import dataclass
from typing import Literal

from nbrulex.table.ranges import check_choice, check_number, check_seed

Method = Literal["refined", "paper"]
METHODS = ("refined", "paper")


@dataclass(frozen=True)
class TreeSettings:
    """See `extract_tree`. None means automatic; the properties give the value in force."""

    size_limit: int = 15
    s_min: int = 1000
    epsilon: float | None = None
    delta: float = 0.05
    max_conditions: float | None = None
    method: Method = "refined"
    max_queries: float = math.inf
    random_state: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        checked = {
            "size_limit": check_number("size_limit", self.size_limit, 0, 500, whole=True),
            "s_min": check_number("s_min", self.s_min, 10, 100_000, whole=True),
            "delta": check_number("delta", self.delta, 0.0001, 0.5),
            "max_queries": check_number("max_queries", self.max_queries, 0, math.inf, whole=True),
            "random_state": check_seed(self.random_state),
        }
        if self.epsilon is not None:
            checked["epsilon"] = check_number("epsilon", self.epsilon, 0.001, 0.5)
        if self.max_conditions is not None:
            checked["max_conditions"] = check_number(
                "max_conditions", self.max_conditions, 0, math.inf, whole=True
            )
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    @property
    def effective_epsilon(self) -> float:
        if self.epsilon is not None:
            return self.epsilon
        return 0.05 if self.method == "paper" else 0.01

    @property
    def effective_max_conditions(self) -> float:
        if self.max_conditions is not None:
            return self.max_conditions
        return math.inf if self.method == "paper" else 2 * self.size_limit + 6
