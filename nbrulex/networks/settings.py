"""The settings of a rule extraction, and their ranges."""

import math
from dataclasses import dataclass
from typing import Literal

from nbrulex.table.ranges import check_choice, check_number, check_seed

RuleMethod = Literal["refined", "nofm", "subset"]
RULE_METHODS = ("refined", "nofm", "subset")


@dataclass(frozen=True)
class RuleSettings:
    """See `extract_rules`."""

    method: RuleMethod = "refined"
    cluster_distance: float = 0.25
    max_conditions: float | None = None
    random_state: int = 0

    def __post_init__(self) -> None:
        check_choice("method", self.method, RULE_METHODS)
        checked = {
            "cluster_distance": check_number("cluster_distance", self.cluster_distance, 0, 10),
            "random_state": check_seed(self.random_state),
        }
        if self.max_conditions is not None:
            checked["max_conditions"] = check_number(
                "max_conditions", self.max_conditions, 0, math.inf, whole=True
            )
        for name, value in checked.items():
            object.__setattr__(self, name, value)
