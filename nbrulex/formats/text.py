"""Conditions, tests and trees in words. Every display takes its wording from here."""

import datetime as dt
from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np

from nbrulex.logic.condition import OPPOSITES, Condition, Head, MofN, Switch
from nbrulex.logic.rules import Group, Weighted
from nbrulex.logic.tree import Reason, Tree
from nbrulex.table.schema import Schema

_SIGNS = {"<=": "≤", ">=": "≥"}
_REASONS: dict[Reason, str] = {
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


def name_text(name: Hashable) -> str:
    """A column named by its position reads `x3`."""
    return f"x{name}" if isinstance(name, int) else str(name)


def value_text(value: Any) -> str:
    if isinstance(value, dt.datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if isinstance(value, float) and (value == 0 or 1e-9 < abs(value) < 1e16):
        return np.format_float_positional(value, trim="-")
    return str(value)


def plural(count: int, noun: str) -> str:
    many = f"{noun[:-1]}ies" if noun.endswith("y") else f"{noun}s"
    return f"{count:,} {noun if count == 1 else many}"


def condition_text(condition: Condition, schema: Schema) -> str:
    if isinstance(condition.feature, Head):
        return "not " * condition.negated + condition.feature.name
    name, op = name_text(condition.feature), condition.op
    if op == "in":
        values = ", ".join(map(value_text, condition.value))
        return f"{name} {'not ' * condition.negated}in {{{values}}}"
    if op == "missing":
        return f"{name} is not missing" if condition.negated else f"{name} is missing"
    value = value_text(condition.value)
    if condition.value == "" or value != value.strip():
        value = f'"{value}"'
    if not condition.negated:
        return f"{name} {_SIGNS.get(op, op)} {value}"
    column = schema.by_name[condition.feature]
    or_missing = (" or blank" if column.as_text else " or missing") * column.has_missing
    if op == "=" and isinstance(condition.value, bool):
        return f"{name} = {not condition.value}{or_missing}"
    opposite = OPPOSITES.get(op, "≠")
    return f"{name} {_SIGNS.get(opposite, opposite)} {value}{or_missing}"


def quantifier(test: MofN) -> str:
    """Empty for a test of one condition."""
    if isinstance(test, Switch):
        return "which of"
    if test.n == 1:
        return ""
    return {1: "any of", test.n: "all of"}.get(test.m, f"at least {test.m} of")


def mofn_text(test: MofN, schema: Schema) -> str:
    conditions = ", ".join(condition_text(c, schema) for c in test.conditions)
    return conditions if test.n == 1 else f"{quantifier(test)} ({conditions})"


def group_text(group: Group, schema: Schema) -> str:
    if isinstance(group, MofN):
        return mofn_text(group, schema)
    terms = [
        f"{value_text(weight)} for each of ({', '.join(condition_text(c, schema) for c in some)})"
        for weight, some in group.terms()
    ]
    return f"{threshold_text(group)}, counting {'; '.join(terms)}"


def threshold_text(group: Weighted) -> str:
    return f"more than {value_text(group.threshold)} points"


def rule_text(groups: Sequence[Group], schema: Schema) -> str:
    return " and ".join(group_text(group, schema) for group in groups) or "always"


def reason_text(reason: Reason) -> str:
    return _REASONS[reason]


def left_out_text(schema: Schema) -> list[str]:
    columns = [f"{name_text(c.name)} ({c.left_out})" for c in schema.columns if c.left_out]
    return [f"Left out: {', '.join(columns)}"] if columns else []


def tree_text(tree: Tree, schema: Schema) -> str:
    lines = []
    pending = [(0, "", "")]
    while pending:
        i, lead, indent = pending.pop()
        node = tree.nodes[i]
        if node.test is None:
            why = f"; {reason_text(node.reason)}" if i == 0 and node.reason else ""
            rows = plural(sum(node.counts), "row")
            lines.append(f"{lead}→ {value_text(tree.labels[node.label])}  ({rows}{why})")
            continue
        conditions = [condition_text(c, schema) for c in node.test.conditions]
        if node.test.n == 1:
            lines.append(lead + conditions[0])
        else:
            lines.append(lead + quantifier(node.test))
            lines.extend(f"{indent}│   {condition}" for condition in conditions)
        for child in reversed(node.children):
            name, _ = tree.branch_to(child)
            fork, rail = ("└─", "  ") if child == node.children[-1] else ("├─", "│ ")
            pending.append((child, f"{indent}{fork} {name}: ", f"{indent}{rail} "))
    return "\n".join(lines + left_out_text(schema))
