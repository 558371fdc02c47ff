"""Schemas, trees and rule sets as JSON values. Every key is spelt out, since files outlive code."""

import datetime as dt
import math
from typing import Any

from nbrulex.export.saved.file import Json
from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.table.schema import Schema


def value(item: Any) -> Any:
    """Text, Booleans, integers and floats are JSON's own, and keep their types."""
    if isinstance(item, tuple):
        return [value(part) for part in item]
    if isinstance(item, Head):
        return {"head": item.name}
    if isinstance(item, dt.datetime):
        return {"datetime": item.isoformat()}
    if isinstance(item, float) and not math.isfinite(item):
        return {"float": repr(item)}
    if item is None or isinstance(item, str | int | float):
        return item
    raise TypeError(f"{item!r} cannot be saved: only text, numbers, Booleans and dates can.")


def schema(table: Schema) -> list[Json]:
    return [{key: value(item) for key, item in vars(column).items()} for column in table.columns]


def tree(whole: Tree) -> Json:
    nodes = [
        {
            "test": node.test and _test(node.test),
            "children": node.children,
            "label": node.label,
            "counts": node.counts,
            "queries": node.n_queries,
            "reason": node.reason,
        }
        for node in whole.nodes
    ]
    return {"labels": value(whole.labels), "nodes": nodes}


def rule_set(whole: RuleSet) -> Json:
    rules = [
        {"head": rule.head, "body": list(map(_test, rule.body)), "definition": rule.definition}
        for rule in whole.rules
    ]
    return {"rules": rules, "outputs": value(whole.outputs), "default": value(whole.default)}


def _test(test: Test) -> Json:
    saved = {key: getattr(test, field) for field, key in test.saved_keys.items()}
    return saved | {test.saved_keys["conditions"]: list(map(_condition, test.conditions))}


def _condition(condition: Condition) -> Json:
    return {
        "feature": value(condition.feature),
        "op": condition.op,
        "value": value(condition.value),
        "negated": condition.negated,
        "order": value(condition.order),
        "exact": condition.exact,
    }
