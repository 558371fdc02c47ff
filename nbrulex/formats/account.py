"""Why one row got its answer."""

from dataclasses import dataclass
from typing import Any

from nbrulex.formats.text import condition_text, quantifier, value_text
from nbrulex.logic.condition import MofN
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


def _step(test: MofN, schema: Schema, row: Table) -> Step:
    conditions = tuple((condition_text(c, schema), bool(c.holds(row)[0])) for c in test.conditions)
    return Step(quantifier(test), bool(test.holds(row)[0]), conditions)


def _ticked(text: str, held: bool) -> str:
    return f"{'✓' if held else '✗'} {text}"
