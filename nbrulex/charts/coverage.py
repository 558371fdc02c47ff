"""The parts of a tree or rule set that a chart can name, and the rows that each one covers."""

from typing import Any, NamedTuple

import numpy as np

from nbrulex.explanation.rules import RuleExplanation
from nbrulex.explanation.tree import TreeExplanation
from nbrulex.logic.layout import rule_text
from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.wording import node_name
from nbrulex.table.arrays import Array, Bools
from nbrulex.table.frames import Frame
from nbrulex.table.validation import check_number

AnyExplanation = TreeExplanation | RuleExplanation


class Words(NamedTuple):
    """What a chart calls the whole, a part that gives an answer, and any part."""

    whole: str
    end: str
    part: str


def words_for(explanation: AnyExplanation) -> Words:
    if isinstance(explanation, TreeExplanation):
        return Words("tree", "leaf", "node")
    return Words("rule set", "rule", "rule")


def deciders(explanation: AnyExplanation, X: Frame) -> tuple[Array, dict[Any, str]]:
    """The number of the leaf or rule that decides each row, and each one's rule in words."""
    if isinstance(explanation, TreeExplanation):
        return explanation.apply(X), explanation.to_frame()["rule"].to_dict()
    rules, schema = explanation.rules, explanation.schema
    texts: dict[Any, str] = {i: rule_text(rules.rules[i].body, schema) for i, _ in rules.deciding}
    texts["default"] = "no rule fires"
    winners = rules.decide(rules.derive(explanation.read(X)))
    return np.array(list(texts), object)[winners], texts


def covered(explanation: AnyExplanation, X: Frame, node: int | str) -> tuple[str, list[str], Bools]:
    """A part's name, its rules in words, and the rows that reach it or fire it."""
    schema = explanation.schema
    if isinstance(explanation, RuleExplanation):
        rules, numbers = explanation.rules, rule_numbers(explanation, "node", node)
        _, fires = rules.derive(explanation.read(X))
        texts = [rule_text(rules.rules[number].body, schema) for number in numbers]
        name = node if isinstance(node, str) else f"Rule {node}"
        return name, texts, np.logical_or.reduce([fires[number] for number in numbers])
    tree, leaves = explanation.tree, explanation.apply(X)
    i = int(check_number("node", node, 0, len(tree.nodes) - 1, whole=True))
    texts = [rule_text(leaf_rule(tree, i), schema)] if i else []
    return node_name(tree, i), texts, tree.reaching(i, leaves)


def rule_numbers(explanation: RuleExplanation, argument: str, rule: int | str) -> list[int]:
    """The rules that a number or a head stands for."""
    rules = explanation.rules
    if not rules.rules:
        raise ValueError("This rule set has only a default, so there is no rule to chart.")
    if not isinstance(rule, str):
        return [int(check_number(argument, rule, 0, len(rules.rules) - 1, whole=True))]
    if rule not in rules.by_head:
        heads = list(dict.fromkeys(r.head for r in rules.rules if not r.definition))
        raise ValueError(
            f"{argument}={rule!r} is not a head of these rules. "
            f"Choose one such as {', '.join(map(repr, heads[:5]))}."
        )
    return rules.by_head[rule]
