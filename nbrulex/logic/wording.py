"""Conditions, tests and nodes in words. Every display takes its wording from here."""

from collections.abc import Hashable, Iterable
from typing import Any

from nbrulex.logic.condition import OPPOSITES, Condition, Head
from nbrulex.logic.tree import Reason, Tree
from nbrulex.table.cells import name_text, value_text
from nbrulex.table.schema import Schema

_SIGNS = {"<=": "≤", ">=": "≥"}
REASONS: dict[Reason, str] = {
    "pure": "pure: with confidence 1 - δ, at least 1 - ε of the queries here get this answer",
    "size_limit": "the tree has reached its size limit",
    "max_conditions": "the tree has reached its condition limit",
    "max_queries": "max_queries leaves too few instances to choose a test from",
    "no_test": "no test here improves fidelity",
    "no_queries": "too few queries can be drawn here to choose a test from",
    "constant": "the model gave this answer to every row and query",
    "no_split": "its training rows agree, or no test parts them",
    "pruned": "the tests below it were pruned",
}
_STOPS: dict[Reason, str] = {
    "size_limit": "Stopped by the size limit.",
    "max_conditions": "Stopped by the condition limit.",
    "max_queries": "Stopped by max_queries.",
    "no_queries": "Stopped by S_min: too few queries can be drawn at a leaf.",
    "no_test": "No further test within the limits improves fidelity.",
    "pure": "Stopped by ε and δ: every leaf is pure.",
}


def plural(count: int, noun: str) -> str:
    many = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else many}"


def percent(share: float) -> str:
    """Only all reads as 100%, and only none as 0%."""
    return f"{share if share in (0, 1) else min(max(share, 0.001), 0.999):.1%}"


def reliance_warning(schema: Schema) -> str:
    """Empty unless the model relies on a column that no condition may test."""
    columns = sorted((c for c in schema.columns if c.reliance), key=lambda c: -c.reliance)
    named = ", ".join(
        f"{name_text(c.name)} ({percent(c.reliance)} of its answers)" for c in columns
    )
    return named and f"The model relies on {named}, which cannot be tested here."


def feature_text(feature: Hashable) -> str:
    return feature.name if isinstance(feature, Head) else name_text(feature)


def quoted(value: Any) -> str:
    """In quotes only if it would not show otherwise."""
    text = value_text(value)
    return text if text and text == text.strip() else f'"{text}"'


def comparison_text(op: str, value: Any) -> str:
    return f"{_SIGNS.get(op, op)} {quoted(value)}"


def condition_text(condition: Condition, schema: Schema) -> str:
    name, op = feature_text(condition.feature), condition.op
    if isinstance(condition.feature, Head):
        return "not " * condition.negated + name
    if op == "in":
        values = ", ".join(map(value_text, condition.value))
        return f"{name} {'not ' * condition.negated}in {{{values}}}"
    if op == "missing":
        return f"{name} is not missing" if condition.negated else f"{name} is missing"
    if not condition.negated:
        return f"{name} {comparison_text(op, condition.value)}"
    column = schema.by_name[condition.feature]
    or_missing = (" or is blank" if column.as_text else " or is missing") * column.has_missing
    if op == "=" and isinstance(condition.value, bool):
        return f"{name} = {not condition.value}{or_missing}"
    return f"{name} {comparison_text(OPPOSITES.get(op, '≠'), condition.value)}{or_missing}"


def conditions_text(conditions: Iterable[Condition], schema: Schema) -> str:
    return ", ".join(condition_text(condition, schema) for condition in conditions)


def why_it_stopped(tree: Tree) -> str:
    """The limit that held the tree back, if one did."""
    reasons = {node.reason for node in tree.nodes}
    return next((text for reason, text in _STOPS.items() if reason in reasons), "")


def node_name(tree: Tree, i: int) -> str:
    return f"{'Test' if tree.nodes[i].test else 'Leaf'} {i}" if i else "Whole tree"
