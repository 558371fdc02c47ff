"""What training changed: refined rules set against the theory that they came from."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import Rule, RuleSet

Kind = Literal[
    "rule dropped", "rule added", "conditions dropped", "conditions added", "loosened", "tightened"
]


@dataclass(frozen=True)
class Change:
    head: str
    kind: Kind
    conditions: tuple[Condition, ...]


def changes(before: RuleSet, after: RuleSet) -> Iterator[Change]:
    """Each new rule is taken to come from the old one of its head that it shares most with."""
    heads = dict.fromkeys(rule.head for rule in before.rules if not rule.definition)
    families: dict[str, list[Rule]] = {head: [] for head in heads}
    for rule in after.rules:
        if not rule.definition:
            # A part of a head's rules is named for it, as in `minus_35-2`.
            stems = [head for head in heads if f"{rule.head}-".startswith(f"{head}-")]
            families.setdefault(max(stems, key=len, default=rule.head), []).append(rule)

    for head, family in families.items():
        olds = [before.rules[number] for number in before.by_head.get(head, [])]
        parts = {Head(rule.head) for rule in family}
        unmatched = list(olds)
        for new in family:
            now = [c for c in _asked(new) if c.feature not in parts]
            if not now:
                continue
            old = max(
                olds, key=lambda r: (len({*now} & {*_asked(r)}), r in unmatched), default=None
            )
            if old is None or not {*now} & {*_asked(old)}:
                yield Change(head, "rule added", tuple(now))
                continue
            unmatched = [rule for rule in unmatched if rule is not old]
            was = _asked(old)
            if dropped := tuple(c for c in was if c not in now):
                yield Change(head, "conditions dropped", dropped)
            if added := tuple(c for c in now if c not in was):
                yield Change(head, "conditions added", added)
            if _spare(new) != _spare(old):
                kept = tuple(c for c in was if c in now)
                yield Change(head, "loosened" if _spare(new) > _spare(old) else "tightened", kept)
        for old in unmatched:
            yield Change(head, "rule dropped", tuple(_asked(old)))


def _asked(rule: Rule) -> list[Condition]:
    """What counts in the rule's favour."""
    asked: list[Condition] = []
    for test in rule.body:
        _, weights = test.in_integers()
        asked += [
            c if w > 0 else c.negation() for c, w in zip(test.conditions, weights, strict=True)
        ]
    return asked


def _spare(rule: Rule) -> int:
    """The most conditions that can go against the rule while it still fires."""
    spare = 0
    for test in rule.body:
        least, weights = test.in_integers()
        room = sum(weight for weight in weights if weight > 0) - least
        for weight in sorted(map(abs, weights)):
            room -= weight
            spare += room >= 0
    return spare
