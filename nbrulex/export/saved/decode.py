"""JSON values as schemas, trees and rule sets. What does not fit together raises ValueError."""

import datetime as dt
from collections.abc import Callable
from dataclasses import fields
from typing import Any, get_args

from nbrulex.export.saved.file import Json
from nbrulex.logic.condition import Condition, Head, Op
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Node, Tree
from nbrulex.table.schema import Column, Schema


def value(item: Any) -> Any:
    match item:
        case list():
            return tuple(map(value, item))
        case {"head": str(name)}:
            return Head(name)
        case {"datetime": text}:
            return dt.datetime.fromisoformat(text)
        case {"float": text}:
            return float(text)
    _require(not isinstance(item, dict), "a value is of an unknown kind")
    return item


def schema(columns: list[Json]) -> Schema:
    keys = [field.name for field in fields(Column)]
    return Schema(tuple(Column(*(value(column[key]) for key in keys)) for column in columns))


def tree(saved: Json, table: Schema) -> Tree:
    whole = Tree(tuple(map(_node, saved["nodes"])), value(saved["labels"]))
    pending = [0]
    for number, node in enumerate(whole.nodes):
        _require(pending.pop() == number, "the nodes are not in preorder")
        _require(len(node.children) == len(node.branches), "a node has the wrong children")
        _require(node.label in range(len(whole.labels)), "a node has an unknown label")
        _require(len(node.counts) == len(whole.labels), "a node has the wrong counts")
        pending.extend(reversed(node.children))
    _require(not pending, "a node is missing")
    _require(set(whole.features) <= set(table.by_name), "a test has an unknown column")
    return whole


def rule_set(saved: Json, table: Schema) -> RuleSet:
    rules = (Rule(r["head"], tuple(map(_test, r["body"])), r["definition"]) for r in saved["rules"])
    whole = RuleSet(tuple(rules), value(saved["outputs"]), value(saved["default"]))
    used = [name for rule in whole.rules for name in rule.uses] + [h for h, _ in whole.outputs]
    _require(set(used) <= set(whole.by_head), "a head has no rule")
    _require(whole.default is not None, "the default class is missing")
    _require(set(whole.features) <= set(table.by_name), "a rule has an unknown column")
    return whole


def _node(saved: Json) -> Node:
    test = saved["test"] and _test(saved["test"])
    children, counts = value(saved["children"]), value(saved["counts"])
    return Node(test, children, saved["label"], counts, saved["queries"], saved["reason"])


def _test(saved: Json) -> Test:
    [kind] = (k for k in Test.__subclasses__() if set(k.saved_keys.values()) == set(saved))
    parts = {field: saved[key] for field, key in kind.saved_keys.items()}
    conditions = tuple(map(_condition, parts.pop("conditions")))
    build: Callable[..., Test] = kind
    test = build(conditions=conditions, **{field: value(item) for field, item in parts.items()})
    least, weights = test.in_integers()  # These are written into exported code as they stand.
    _require(type(least) is int and len(weights) == test.n > 0, "a test lacks one of its numbers")
    _require(test.is_weighted or 1 <= least <= test.n, "a test's m is out of range")
    return test


def _condition(saved: Json) -> Condition:
    # An operator and a flag are written into exported code as they stand.
    _require(saved["op"] in get_args(Op), "a condition has an unknown operator")
    feature, compared, order = (value(saved[key]) for key in ("feature", "value", "order"))
    return Condition(
        feature, saved["op"], compared, bool(saved["negated"]), order, bool(saved["exact"])
    )


def _require(holds: bool, fault: str) -> None:
    if not holds:
        raise ValueError(fault)
