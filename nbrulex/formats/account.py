"""Why one row got its answer."""

from dataclasses import dataclass
from typing import Any

from nbrulex.formats.text import condition_text, quantifier, threshold_text, value_text
from nbrulex.logic.condition import MofN
from nbrulex.logic.rules import Group, RuleSet
from nbrulex.logic.tree import Tree
from nbrulex.table.cells import Table
from nbrulex.table.schema import Schema


@dataclass(frozen=True)
class Step:
    """One test: whether it held, and each of its conditions with whether that did."""

    quantifier: str
    held: bool
    conditions: tuple[tuple[str, bool], ...]


@dataclass(frozen=True, repr=False)
class Account:
    label: Any
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        lines = []
        for step in self.steps:
            if step.quantifier:
                lines.append(_ticked(step.quantifier, step.held))
            indent = "    " if step.quantifier else ""
            lines.extend(indent + _ticked(*condition) for condition in step.conditions)
        return "\n".join([*lines, f"→ {value_text(self.label)}"])


def tree_account(tree: Tree, schema: Schema, row: Table) -> Account:
    leaf = int(tree.apply(row, 1)[0])
    tests = [tree.nodes[i].test for i in tree.path(leaf)]
    steps = tuple(_step(test, schema, row) for test in tests if test)
    return Account(tree.labels[tree.nodes[leaf].label], steps)


def rules_account(rules: RuleSet, schema: Schema, row: Table) -> Account:
    """The rules that were tried until one fired, and those that they rest on."""
    place = int(rules.decide(row)[0])
    tried = [number for number, _ in rules.deciding[: place + 1]]
    table, fires = rules.derive(row)
    for head in rules.below([name for number in tried for name in rules.rules[number].uses]):
        own = [number for number in rules.by_head[head] if not rules.rules[number].definition]
        tried += [number for number in own if fires[number]][:1] or own
    steps = tuple(
        _step(group, schema, table, f"{'and ' * bool(i)}{rules.rules[number].head}: ")
        for number in dict.fromkeys(tried)
        for i, group in enumerate(rules.rules[number].body)
    )
    return Account(rules.labels[rules.classify(row)[0]], steps)


def _step(group: Group, schema: Schema, row: Table, lead: str = "") -> Step:
    texts = [condition_text(condition, schema) for condition in group.conditions]
    if isinstance(group, MofN):
        heading = quantifier(group)
    else:
        heading = threshold_text(group)
        texts = [f"{text} ({weight:+g})" for text, weight in zip(texts, group.weights, strict=True)]
    held = [bool(condition.holds(row)[0]) for condition in group.conditions]
    return Step(
        (lead + heading).strip(), bool(group.holds(row)[0]), tuple(zip(texts, held, strict=True))
    )


def _ticked(text: str, held: bool) -> str:
    return f"{'✓' if held else '✗'} {text}"
