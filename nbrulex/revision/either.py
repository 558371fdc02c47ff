"""Symbolic theory revision, after the outline of EITHER (Ourston and Mooney 1990).

For each class in turn, rules that prove rows of other classes are retracted or narrowed, and then
antecedents that block its own rows are removed or worked around.
"""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from nbrulex.logic.condition import Condition, Head, reference
from nbrulex.logic.rules import Derived, Rule, RuleSet, unused_name
from nbrulex.logic.simplify import conjunction
from nbrulex.logic.tests import MofN
from nbrulex.revision.induce import Inducer
from nbrulex.table.arrays import Array, Bools
from nbrulex.table.cells import Cells, Table

Obstacle = tuple[int, Condition]
"""An antecedent of a rule, by the rule's number."""

MOST_EDITS = 200
MOST_NEW_RULES = 40
"""For one class. What is still wrong after either is put right at the top rules."""


def revise(theory: RuleSet, table: Table, y: Array, inputs: Sequence[Condition]) -> RuleSet:
    inducer = Inducer(inputs, table)
    taken = set(theory.by_head)
    unruled = [label for label in dict.fromkeys(y.tolist()) if label not in theory.labels]
    outputs = (*theory.outputs, *((unused_name(str(label), taken), label) for label in unruled))
    rules, undecided = list(theory.rules), np.ones(len(y), dtype=bool)
    done: set[str] = set()
    for head, label in outputs:
        goal = _Goal(head, rules, table, undecided & (y == label), undecided & (y != label), done)
        goal.specialise(inducer)
        goal.generalise(inducer)
        rules = goal.rules
        undecided &= ~goal.proved(rules)
        done.update(RuleSet(tuple(rules)).below([head]))
    return _without_dead_rules(RuleSet(tuple(rules), outputs, theory.default))


class _Goal:
    """One head, which should be proved for the positive rows and not for the negative ones."""

    def __init__(
        self,
        head: str,
        rules: list[Rule],
        table: Table,
        positive: Bools,
        negative: Bools,
        done: set[str],
    ) -> None:
        self.head, self.rules, self.table = head, rules, table
        self._most_rules = len(rules) + MOST_NEW_RULES
        self.positive, self.negative, self._done = positive, negative, done

    def derive(self, rules: list[Rule]) -> Derived:
        # A head that has lost all its rules is false.
        heads = {self.head, *(name for rule in rules for name in rule.uses)}
        false: dict[Hashable, Cells] = {
            Head(name): np.zeros(self.table.n_rows, dtype=bool) for name in heads
        }
        return RuleSet(tuple(rules)).derive(
            Table({**false, **self.table.columns}, self.table.n_rows)
        )

    def proved(self, rules: list[Rule]) -> Bools:
        return np.asarray(self.derive(rules)[0][Head(self.head)])

    def _editable(self) -> list[int]:
        """The rules that help to prove the head. Those that an earlier class rests on are fixed."""
        whole = RuleSet(tuple(self.rules))
        heads = [h for h in whole.below([self.head]) if h == self.head or h not in self._done]
        numbers = [number for head in reversed(heads) for number in whole.by_head[head]]
        return [
            i for i in numbers if not self.rules[i].definition or self.rules[i].head == self.head
        ]

    def _instead(self, number: int, new: Sequence[Rule]) -> list[Rule]:
        return [*self.rules[:number], *new, *self.rules[number + 1 :]]

    def specialise(self, inducer: Inducer) -> None:
        """Covers false positives greedily with rules to retract, and narrows those still needed."""
        for edit in range(MOST_EDITS + len(self.rules)):
            proved = self.proved(self.rules)
            if not (proved & self.negative).any():
                return
            fires = self.derive(self.rules)[1]
            options = []
            for number in self._editable():
                if not (fires[number] & proved & self.negative).any():
                    continue
                lost = proved & ~self.proved(self._instead(number, []))
                if self.rules[number].head == self.head:  # Even if another proves them too.
                    lost |= fires[number] & self.negative
                elif edit >= MOST_EDITS:
                    continue
                fixed, needed = lost & self.negative, lost & self.positive
                if fixed.any():
                    options.append((fixed.sum() / (1 + needed.sum()), number, needed, fixed))
            _, number, needed, fixed = max(options, key=lambda option: option[0])
            rule = self.rules[number]
            narrowed = [_with(rule, extra) for extra in inducer.cover(needed, fixed)]
            self.rules = self._instead(number, narrowed)

    def generalise(self, inducer: Inducer) -> None:
        """Covers the missed positives greedily with the smallest sets of antecedents to remove."""
        for _ in range(MOST_EDITS):
            if len(self.rules) > self._most_rules:
                break
            proved = self.proved(self.rules)
            options = [
                self._edit(obstacles, proved, inducer) for obstacles in self._obstacles(proved)
            ]
            worth, rules = max(options, key=lambda option: option[0], default=(0, self.rules))
            if worth <= 0:
                break
            self.rules = rules
        missed = self.positive & ~self.proved(self.rules)
        blank = Rule(self.head, ())
        self.rules = self.rules + [
            _with(blank, body) for body in inducer.cover(missed, self.negative)
        ]

    def _obstacles(self, proved: Bools) -> list[frozenset[Obstacle]]:
        """The commonest sets of antecedents whose removal would complete a proof."""
        table, _ = self.derive(self.rules)
        editable = self._editable()
        holds = {c: c.holds(table) for i in editable for c in self.rules[i].conditions}
        found: Counter[frozenset[Obstacle]] = Counter()
        heads = list(dict.fromkeys(self.rules[i].head for i in editable))
        for row in np.flatnonzero(self.positive & ~proved)[:100]:
            failing = {condition for condition, held in holds.items() if not held[row]}
            # Edits go as low in the theory as they can, or cut off one head where that is simpler.
            for cut in (None, *heads[:-1]):
                best: dict[str, frozenset[Obstacle]] = {}
                for i in editable:
                    blocked = _blocked(i, self.rules[i], failing, best, cut)
                    head = self.rules[i].head
                    if head not in best or len(blocked) < len(best[head]):
                        best[head] = blocked
                if best.get(self.head):
                    found[best[self.head]] += 1
        ranked = sorted(found, key=lambda obstacles: -found[obstacles] / len(obstacles))
        return ranked[:12]

    def _edit(
        self, obstacles: frozenset[Obstacle], proved: Bools, inducer: Inducer
    ) -> tuple[float, list[Rule]]:
        """The rules after one edit, and the positives that it gains for each change.

        Cutting off a head counts as half a change more, so that of equal edits the lower one wins.
        """
        numbers = sorted({number for number, _ in obstacles})
        looser = {i: _without(self.rules[i], {c for j, c in obstacles if j == i}) for i in numbers}
        rules = [looser.get(i, rule) for i, rule in enumerate(self.rules)]
        now = self.proved(rules)
        gained, spoilt, changes = now & ~proved & self.positive, now & self.negative, len(obstacles)
        high = any(isinstance(condition.feature, Head) for _, condition in obstacles)
        if spoilt.any():
            # The old rules stay, and the loosened ones join them, narrowed again by induction.
            last, extras = looser[numbers[-1]], inducer.cover(gained, spoilt)
            rules = [
                *self.rules,
                *(looser[i] for i in numbers[:-1]),
                *(_with(last, e) for e in extras),
            ]
            now, changes = self.proved(rules), sum(map(len, extras))
        if (now & self.negative).any() or (proved & self.positive & ~now).any():
            return 0, rules
        return np.sum(now & ~proved & self.positive) / (max(changes, 1) + high / 2), rules


def _blocked(
    number: int,
    rule: Rule,
    failing: set[Condition],
    below: dict[str, frozenset[Obstacle]],
    cut: str | None,
) -> frozenset[Obstacle]:
    """The fewest antecedents, in this rule or under it, that keep it from firing on one row."""
    obstacles: set[Obstacle] = set()
    for test in rule.body:
        options = []
        for condition in test.conditions:
            name = condition.feature.name if isinstance(condition.feature, Head) else None
            if condition in failing:
                lower = below.get(name) if name and name != cut and not condition.negated else None
                options.append(lower or frozenset({(number, condition)}))
        short = len(options) - (test.n - test.in_integers()[0])
        obstacles.update(*sorted(options, key=len)[: max(short, 0)])
    return frozenset(obstacles)


def _without(rule: Rule, conditions: set[Condition]) -> Rule:
    """As if these antecedents always held."""
    body = []
    for test in rule.body:
        kept = tuple(c for c in test.conditions if c not in conditions)
        if (m := test.in_integers()[0] - (test.n - len(kept))) > 0:
            body.append(MofN(m, kept))
    return replace(rule, body=tuple(body))


def _with(rule: Rule, extra: tuple[Condition, ...]) -> Rule:
    return Rule(rule.head, conjunction([*rule.body, MofN(len(extra), extra)]))


def _without_dead_rules(whole: RuleSet) -> RuleSet:
    """Settles each antecedent whose head has lost all its rules."""
    rules = list(whole.rules)
    while dead := {name for rule in rules for name in rule.uses} - {rule.head for rule in rules}:
        true = {reference(name).negation() for name in dead}
        loosened = [_without(rule, true) for rule in rules]
        rules = []
        for rule in loosened:
            body = [
                test.with_conditions(c for c in test.conditions if c.negation() not in true)
                for test in rule.body
            ]
            if all(test.in_integers()[0] <= len(test.conditions) for test in body):
                rules.append(replace(rule, body=tuple(body)))
    heads = {rule.head for rule in rules}
    outputs = tuple((head, label) for head, label in whole.outputs if head in heads)
    return RuleSet(tuple(rules) if outputs else (), outputs, whole.default).needed()
