"""What training changed: refined rules set against the theory that they came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from nbrulex.logic.condition import OPPOSITES, Condition, Head
from nbrulex.logic.decoding import without_negation
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.wording import condition_text, conditions_text
from nbrulex.table.arrays import Bools
from nbrulex.table.cells import Table
from nbrulex.table.schema import Schema

Kind = Literal[
    "unchanged",
    "loosened",
    "tightened",
    "shifted",
    "rule dropped",
    "rule added",
    "cut moved",
    "conditions dropped",
    "conditions added",
]
_DROPPED: tuple[Kind, Kind] = "rule dropped", "conditions dropped"
_ADDED: tuple[Kind, Kind] = "rule added", "conditions added"
ONE_WAY = 0.9
"""A head is loosened or tightened if this share of the rows that moved went the same way."""


class Coverage(NamedTuple):
    """The rows on which a head held before training, holds after it, and both."""

    head: str
    before: int
    after: int
    both: int

    @property
    def verdict(self) -> Kind:
        gained, lost = self.after - self.both, self.before - self.both
        if not gained + lost:
            return "unchanged"
        if max(gained, lost) < ONE_WAY * (gained + lost):
            return "shifted"
        return "loosened" if gained > lost else "tightened"


@dataclass(frozen=True)
class Change:
    head: str
    kind: Kind
    conditions: tuple[Condition, ...] = ()
    """For a cut that moved, the old one and then the new."""

    def text(self, schema: Schema) -> str:
        if self.kind != "cut moved":
            return conditions_text(self.conditions, schema)
        old, *new = self.conditions
        return f"{condition_text(old, schema)} → {conditions_text(new, schema)}"


def held(before: RuleSet, after: RuleSet, table: Table) -> dict[str, tuple[Bools, Bools]]:
    """Where each head of either holds, before and after. One that is not there holds nowhere."""
    old, new = (rules.derive(table).table.columns for rules in (before, after))
    nowhere = np.zeros(table.n_rows, bool)
    return {
        head: (np.asarray(old.get(Head(head), nowhere)), np.asarray(new.get(Head(head), nowhere)))
        for head in _families(before, after)
    }


def coverage(before: RuleSet, after: RuleSet, table: Table) -> tuple[Coverage, ...]:
    return tuple(
        Coverage(head, int(old.sum()), int(new.sum()), int((old & new).sum()))
        for head, (old, new) in held(before, after, table).items()
    )


def changes(
    before: RuleSet, after: RuleSet, covered: tuple[Coverage, ...], schema: Schema
) -> Iterator[Change]:
    """For each head, what became of its rows, and then what became of its conditions."""
    verdicts = {own.head: own.verdict for own in covered}
    for head, family in _families(before, after).items():
        was, now = _asked(before.rules_of(head), schema), _asked(family, schema)
        if not family or head not in before.by_head:
            yield Change(head, "rule added" if family else "rule dropped", tuple(now or was))
            continue
        if head in verdicts:
            yield Change(head, verdicts[head])
        dropped, added = [c for c in was if c not in now], [c for c in now if c not in was]
        for old in list(dropped):
            if new := [c for c in added if _cut_side(c) == _cut_side(old) is not None]:
                yield Change(head, "cut moved", (old, *new))
                dropped, added = (
                    [c for c in dropped if c != old],
                    [c for c in added if c not in new],
                )
        yield from _gone_or_new(head, before.rules_of(head), dropped, schema, _DROPPED)
        yield from _gone_or_new(head, family, added, schema, _ADDED)


def _gone_or_new(
    head: str,
    rules: list[Rule],
    conditions: list[Condition],
    schema: Schema,
    kinds: tuple[Kind, Kind],
) -> Iterator[Change]:
    """Each of several rules that these conditions make up whole, and then the rest of them."""
    rest = conditions
    for own in (_asked([rule], schema) for rule in rules if len(rules) > 1):
        if own and set(own) <= set(conditions):
            yield Change(head, kinds[0], tuple(own))
            rest = [condition for condition in rest if condition not in own]
    if rest:
        yield Change(head, kinds[1], tuple(rest))


def _families(before: RuleSet, after: RuleSet) -> dict[str, list[Rule]]:
    """Each head's new rules, with those of its parts, which are named as in `minus_35-2`."""
    heads = dict.fromkeys(rule.head for rule in before.rules if not rule.definition)
    families: dict[str, list[Rule]] = {head: [] for head in heads}
    for rule in after.rules:
        if not rule.definition:
            stems = [head for head in heads if f"{rule.head}-".startswith(f"{head}-")]
            families.setdefault(max(stems, key=len, default=rule.head), []).append(rule)
    return families


def _asked(rules: list[Rule], schema: Schema) -> list[Condition]:
    """What counts in the favour of a head, however it is split into rules and parts."""
    parts = {Head(rule.head) for rule in rules}
    asked = (
        without_negation(condition if weight > 0 else condition.negation(), schema)
        for rule in rules
        for test in rule.body
        for condition, weight in zip(test.conditions, test.in_integers()[1], strict=True)
    )
    return [condition for condition in dict.fromkeys(asked) if condition.feature not in parts]


def _cut_side(condition: Condition) -> tuple[object, bool] | None:
    """Its column, and whether it asks for high values, if it is a cut."""
    if condition.op not in OPPOSITES:
        return None
    return condition.feature, condition.op.startswith(">") != condition.negated
