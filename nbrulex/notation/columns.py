"""What a theory's own words say of the columns that it tests, where there is no table to ask."""

import datetime as dt
from collections import defaultdict
from collections.abc import Hashable
from dataclasses import replace

from nbrulex.logic.condition import OPPOSITES, Condition, Head
from nbrulex.logic.rules import RuleSet
from nbrulex.table.schema import Column, Kind, Schema


def on_columns(rules: RuleSet) -> tuple[RuleSet, Schema]:
    """A bare name that has no rule is a true-or-false column."""

    def bound(condition: Condition) -> Condition:
        feature = condition.feature
        if isinstance(feature, Head) and feature.name not in rules.by_head:
            return replace(condition, feature=feature.name)
        return condition

    needed = rules.needed().with_conditions(bound)
    tested: dict[Hashable, list[Condition]] = defaultdict(list)
    for condition in (c for rule in needed.rules for c in rule.conditions):
        tested[condition.feature].append(condition)
    return needed, Schema(tuple(_column(name, tested[name]) for name in needed.features))


def _column(name: Hashable, conditions: list[Condition]) -> Column:
    kind: Kind = "category"
    if any(isinstance(c.value, dt.datetime) for c in conditions):
        kind = "date"
    elif any(c.op in OPPOSITES and not c.order for c in conditions):
        kind = "number"
    speaks_of_missing = (c.op == "missing" or (c.negated and c.op in OPPOSITES) for c in conditions)
    return Column(name, kind, any(speaks_of_missing))
