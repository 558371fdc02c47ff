"""The settings of a rule extraction, and their ranges."""

from dataclasses import dataclass
from typing import Literal

from nbrulex.table.validation import (
    COUNT,
    SEED,
    check_choice,
    check_fields,
)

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
        check_fields(self, cluster_distance=(0, 10, False), max_conditions=COUNT, random_state=SEED)
