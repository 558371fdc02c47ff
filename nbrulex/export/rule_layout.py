"""How a rule set is set out: its heads from the top down, and DNA lined up by position."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from nbrulex.logic.condition import Condition
from nbrulex.logic.dna import base_of
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.tests import Test
from nbrulex.table.cells import value_text

LONGEST_GAP = 3
"""A longer run of unused positions shrinks to one column."""


class Term(NamedTuple):
    """A test's conditions of one weight. A strand has a place for each column of its ruler."""

    weight: str
    strands: list[list[Condition | None]]
    others: list[Condition]


def top_down(rules: RuleSet) -> list[str]:
    """The heads that predict, in order of precedence, each followed by those that it rests on."""
    tops = dict.fromkeys(rules.rules[number].head for number, _ in rules.deciding)
    order: dict[str, None] = {}
    pending = list(reversed(tops))
    while pending:
        if (head := pending.pop()) not in order:
            order[head] = None
            pending += [used for used in reversed(used_by(rules, head)) if used not in tops]
    return list(order | dict.fromkeys(rules.by_head))


def used_by(rules: RuleSet, head: str) -> list[str]:
    return list(dict.fromkeys(used for rule in rules.rules_of(head) for used in rule.uses))


def is_defined(rules: RuleSet, head: str) -> bool:
    return all(rule.definition for rule in rules.rules_of(head))


class Ruler:
    """The positions that some rules test, as columns. None stands for a gap."""

    def __init__(self, rules: Iterable[Rule]) -> None:
        conditions = (c for rule in rules for c in rule.conditions)
        self._bases = {c: base for c in conditions if not c.negated and (base := base_of(c))}
        used = sorted({position for position, _ in self._bases.values()})
        self.columns: list[int | None] = [*used[:1]]
        for last, position in pairwise(used):
            near = position - last <= LONGEST_GAP + 1
            self.columns += [*filter(None, range(last + 1, position))] if near else [None]
            self.columns.append(position)
        self._places = {position: place for place, position in enumerate(self.columns)}

    @property
    def marks(self) -> list[str]:
        """The text over each column: where a run starts, and 1 and every fifth if they fit."""
        marks: list[str] = []
        for before, position in zip([None, *self.columns], self.columns, strict=False):
            if position is None:
                marks.append("…")
            else:
                is_round = position == 1 or position % 5 == 0
                marked = before is None or (is_round and not marks[-1])
                marks.append(str(position) if marked else "")
        return marks

    def terms(self, test: Test) -> list[Term]:
        """Empty unless the test has bases to line up."""
        if self._bases.keys().isdisjoint(test.conditions):
            return []
        if not test.is_weighted:
            return [self._term("", test.conditions)]
        return [
            self._term(("+" if weight > 0 else "\N{MINUS SIGN}") + value_text(abs(weight)), some)
            for weight, some in test.terms()
        ]

    def _term(self, weight: str, conditions: Iterable[Condition]) -> Term:
        term = Term(weight, [], [])
        for condition in conditions:
            if condition not in self._bases:
                term.others.append(condition)
                continue
            place = self._places[self._bases[condition][0]]
            if all(strand[place] for strand in term.strands):
                term.strands.append([None] * len(self.columns))
            next(strand for strand in term.strands if not strand[place])[place] = condition
        return term
