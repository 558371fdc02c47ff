"""Why one row got its answer."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from nbrulex.logic.bands import clause_of
from nbrulex.logic.layout import Line, layout_of, points_text
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.table.cells import Table, value_text
from nbrulex.table.schema import Schema


@dataclass(frozen=True)
class Step:
    """One test: whether it held, and each of its conditions with whether that did.

    A points table has the row's band of each column, most points first, and whether it scored.
    """

    heading: str
    held: bool
    conditions: tuple[tuple[str, bool], ...]


@dataclass(frozen=True, repr=False)
class DecisionPath:
    label: Any
    steps: tuple[Step, ...]

    def __repr__(self) -> str:
        lines = []
        for step in self.steps:
            if step.heading:
                lines.append(_ticked(step.heading, step.held))
            indent = "    " if step.heading else ""
            lines.extend(indent + _ticked(*condition) for condition in step.conditions)
        return "\n".join([*lines, f"→ {value_text(self.label)}"])


def tree_path(tree: Tree, schema: Schema, row: Table) -> DecisionPath:
    leaf = int(tree.apply(row, 1)[0])
    tests = [tree.nodes[i].test for i in tree.path(leaf)]
    steps = tuple(_step(test, schema, row) for test in tests if test)
    return DecisionPath(tree.labels[tree.nodes[leaf].label], steps)


def rules_path(rules: RuleSet, schema: Schema, row: Table) -> DecisionPath:
    """The rules that were tried until one fired, and those that they rest on."""
    table, fires = derived = rules.derive(row)
    place = int(rules.decide(derived)[0])
    tried = [number for number, _ in rules.deciding[: place + 1]]
    for head in rules.below([name for number in tried for name in rules.rules[number].uses]):
        own = [number for number in rules.by_head[head] if not rules.rules[number].definition]
        tried += [number for number in own if fires[number]][:1] or own
    steps = tuple(
        _step(test, schema, table, f"{'and ' * bool(i)}{rules.rules[number].head}: ")
        for number in dict.fromkeys(tried)
        for i, test in enumerate(rules.rules[number].body)
    )
    return DecisionPath(rules.labels[rules.classify(row)[0]], steps)


def _step(test: Test, schema: Schema, row: Table, lead: str = "") -> Step:
    heading, clauses, lines = layout_of(test, schema)
    conditions = [(clause.text, bool(clause.holds(row)[0])) for clause in clauses]
    if lines:
        scored = sorted((_scored(line, row) for line in lines), key=lambda pair: -pair[1])
        conditions = [(f"{text}: {points_text(points)}", points > 0) for text, points in scored]
        heading += f" (it has {points_text(sum(points for _, points in scored))})"
    return Step((lead + heading).strip(), bool(test.holds(row)[0]), tuple(conditions))


def _scored(line: Line, row: Table) -> tuple[str, Decimal]:
    for band in line.bands:
        if (clause := clause_of([band])).holds(row)[0]:
            return clause.text, band.points
    return f"{line.name} is missing or unknown", line.otherwise


def _ticked(text: str, held: bool) -> str:
    return f"{'✓' if held else '✗'} {text}"
