"""A set of rules: a theory, a tree's rules, or what is extracted from a network."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import chain, count, groupby
from typing import Any, NamedTuple

import numpy as np

from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.tests import Test
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.cells import Table


class Derived(NamedTuple):
    """A table with a column for each head, and the rows on which each rule fires."""

    table: Table
    fires: list[Bools]


@dataclass(frozen=True)
class Rule:
    """`head` is true where all the tests of the body hold, or where another of its rules fires."""

    head: str
    body: tuple[Test, ...]
    definition: bool = False
    """A definition is computed exactly and never trained."""

    @property
    def conditions(self) -> list[Condition]:
        return [condition for test in self.body for condition in test.conditions]

    @property
    def size(self) -> int:
        return sum(test.size for test in self.body)

    @property
    def uses(self) -> list[str]:
        return [c.feature.name for c in self.conditions if isinstance(c.feature, Head)]

    def fires(self, table: Table) -> Bools:
        fires = np.ones(table.n_rows, dtype=bool)
        for test in self.body:
            fires &= test.holds(table)
        return fires


@dataclass(frozen=True)
class RuleSet:
    """A row gets the label of the first rule in `deciding` that fires, or else the default."""

    rules: tuple[Rule, ...]
    outputs: tuple[tuple[str, Any], ...] = ()
    """Heads with their labels; an earlier one wins. Without any, a top rule predicts its head."""
    default: Any = None

    @cached_property
    def by_head(self) -> dict[str, list[int]]:
        """Each head's rules. A head comes after all those that it uses."""
        numbers = defaultdict(list)
        for number, rule in enumerate(self.rules):
            numbers[rule.head].append(number)
        uses = {head: [u for i in own for u in self.rules[i].uses] for head, own in numbers.items()}
        order = TopologicalSorter(uses).static_order()
        return {head: numbers[head] for head in order if head in numbers}

    @cached_property
    def deciding(self) -> list[tuple[int, Any]]:
        """The rules that predict, by number, with their labels, in order of precedence."""
        if self.outputs:
            return [(i, label) for head, label in self.outputs for i in self.by_head[head]]
        used = {name for rule in self.rules for name in rule.uses}
        tops = [(i, r) for i, r in enumerate(self.rules) if r.head not in used and not r.definition]
        return [(i, rule.head) for i, rule in tops]

    @property
    def labels(self) -> tuple[Any, ...]:
        default = [] if self.default is None else [self.default]
        return tuple(dict.fromkeys([label for _, label in self.deciding] + default))

    @property
    def features(self) -> list[Hashable]:
        """The columns that the rules test, in order of first use."""
        features = (c.feature for rule in self.rules for c in rule.conditions)
        return [feature for feature in dict.fromkeys(features) if not isinstance(feature, Head)]

    @property
    def n_rules(self) -> int:
        return sum(not rule.definition for rule in self.rules)

    @property
    def n_conditions(self) -> int:
        """A defined name counts as one wherever it is used, and its definition as nothing."""
        return sum(rule.size for rule in self.rules if not rule.definition)

    def derive(self, table: Table) -> Derived:
        table = Table(dict(table.columns), table.n_rows)
        fires: dict[int, Bools] = {}
        for head, numbers in self.by_head.items():
            fires |= {number: self.rules[number].fires(table) for number in numbers}
            table.columns[Head(head)] = np.logical_or.reduce([fires[number] for number in numbers])
        return Derived(table, [fires[number] for number in range(len(self.rules))])

    def decide(self, derived: Derived) -> Ints:
        """For each row, the place in `deciding` of the rule that wins, or one past the last."""
        table, fires = derived
        undecided = np.ones(table.n_rows, dtype=bool)
        place = np.zeros(table.n_rows, dtype=np.min_scalar_type(len(self.deciding)))
        for number, _ in self.deciding:
            undecided &= ~fires[number]
            place += undecided
        return place.astype(np.intp)

    def classify(self, table: Table) -> Ints:
        """Each row's position in `labels`; -1 where no rule fires and there is no default."""
        codes = {label: code for code, label in enumerate(self.labels)}
        outcomes = [codes[label] for _, label in self.deciding] + [codes.get(self.default, -1)]
        return np.array(outcomes)[self.decide(self.derive(table))]

    def rules_of(self, head: str) -> list[Rule]:
        return [self.rules[number] for number in self.by_head.get(head, [])]

    def below(self, heads: list[str]) -> Iterator[str]:
        """These heads and all that they rest on, each after those that use it."""
        wanted = set(heads)
        for head, numbers in reversed(self.by_head.items()):
            if head in wanted:
                wanted.update(name for number in numbers for name in self.rules[number].uses)
                yield head

    def with_outputs(self) -> "RuleSet":
        """The same predictions, with `outputs` spelt out."""
        if self.outputs:
            return self
        rules, outputs = list(self.rules), []
        taken = {rule.head for rule in rules} - {rules[i].head for i, _ in self.deciding}
        # Rules of one head that are parted by another's rank apart, so each run gets its own name.
        for label, run in groupby(self.deciding, key=lambda pair: pair[1]):
            outputs.append((unused_name(label, taken), label))
            for number, _ in run:
                rules[number] = replace(rules[number], head=outputs[-1][0])
        return RuleSet(tuple(rules), tuple(outputs), self.default)

    def needed(self) -> "RuleSet":
        """Without the rules that no prediction rests on."""
        kept = set(self.below([self.rules[number].head for number, _ in self.deciding]))
        return replace(self, rules=tuple(rule for rule in self.rules if rule.head in kept))

    def with_labels(self, change: Callable[[Any], Any]) -> "RuleSet":
        outputs = tuple((head, change(label)) for head, label in self.outputs)
        default = None if self.default is None else change(self.default)
        return replace(self, outputs=outputs, default=default)

    def with_conditions(self, change: Callable[[Condition], Condition]) -> "RuleSet":
        def body(rule: Rule) -> tuple[Test, ...]:
            return tuple(test.with_conditions(map(change, test.conditions)) for test in rule.body)

        rules = tuple(replace(rule, body=body(rule)) for rule in self.rules)
        return replace(self, rules=rules)


def unused_name(stem: str, taken: set[str]) -> str:
    """`stem`, or that with a number after it. The name is added to `taken`."""
    names = chain([stem, f"{stem}-2"], (f"{stem}-{n}" for n in count(len(taken) + 3)))
    name = next(name for name in names if name not in taken)
    taken.add(name)
    return name
