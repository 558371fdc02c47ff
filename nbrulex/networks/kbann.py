"""KBANN's translation of rules into a network (Towell and Shavlik 1991, section 2)."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np

from nbrulex.logic.condition import Condition, Head, reference
from nbrulex.logic.rules import Rule, RuleSet, unused_name
from nbrulex.logic.tests import MofN, Test
from nbrulex.networks.network import Network
from nbrulex.networks.own_links import own_links

OMEGA = 4.0
MAX_WEIGHTS = 5_000_000
MAX_CLASSES = 200


@dataclass
class _Unit:
    """On when the weights of its true antecedents add up to `least` or more."""

    name: str
    weights: dict[Condition, int]
    least: int
    level: int = 0
    free: bool = False
    """It has no rule behind it, and is there to learn."""

    @property
    def uses(self) -> dict[str, int]:
        return {c.feature.name: w for c, w in self.weights.items() if isinstance(c.feature, Head)}


def check_classes(n_classes: int) -> None:
    if n_classes > MAX_CLASSES:
        raise ValueError(
            f"There are {n_classes:,} classes; the limit for networks and their rules is "
            f"{MAX_CLASSES}. Merge some classes, or use extract_tree."
        )


def translate(
    theory: RuleSet,
    labels: Sequence[Any],
    inputs: Sequence[Condition],
    n_free: int,
    rng: np.random.Generator,
    own_links_only: bool = False,
) -> Network:
    """A network that answers as `theory` does, with `n_free` hidden units beyond its rules.

    With `own_links_only`, a head that other rules rest on keeps to what its own rules mention, and
    the other inputs go to the rules that predict.
    """
    check_classes(len(labels))
    taken = set(theory.by_head)
    definitions = tuple(rule for rule in theory.rules if rule.definition)
    by_head = {head: list(_units(theory, head, taken)) for head in theory.by_head}
    units = {unit.name: unit for own in by_head.values() for unit in own}
    rested_on = {head for rule in theory.rules for head in rule.uses if own_links_only}
    kept_to_own = {unit.name for head in rested_on for unit in by_head.get(head, ())}
    named = {head for head in theory.by_head if head in units}

    outputs = []
    for head, label in theory.outputs:
        if head not in units:  # A definition predicts, through a unit that can learn.
            unit = _Unit(unused_name(head, taken), {reference(head): 1}, 1)
            units[unit.name], head = unit, unit.name
        outputs.append((head, label))
    for label in labels:
        if label not in theory.labels:
            name = unused_name(str(label), taken)
            units[name] = _Unit(name, {}, 1)
            outputs.append((name, label))
    tops = {head for head, _ in outputs}
    free = [_Unit(unused_name(f"hidden-{i + 1}", taken), {}, 0, free=True) for i in range(n_free)]
    for unit in units.values():
        below = [units[name].level + 1 for name in unit.uses if name in units]
        unit.level = max([*below, int(bool(free) and unit.name in tops)])

    ordered = sorted([*free, *units.values()], key=lambda unit: unit.level)
    references = [reference(unit.name) for unit in ordered]
    own = dict.fromkeys(c for unit in ordered for c in unit.weights).keys() - references
    known = dict.fromkeys([*(c for u in ordered for c in u.weights if c in own), *inputs])
    column = {source: place for place, source in enumerate([*known, *references])}
    if len(ordered) * len(column) > MAX_WEIGHTS:
        raise ValueError(
            f"{len(ordered):,} units over {len(known):,} inputs make more than the limit of "
            f"{MAX_WEIGHTS:,} weights. Use fewer rules or columns."
        )

    weights = np.zeros((len(ordered), len(column)), dtype=np.float32)
    links = np.zeros(weights.shape, dtype=bool)
    signs = np.zeros(weights.shape, dtype=np.int8)
    bias = np.zeros(len(ordered), dtype=np.float32)
    omegas = _omegas(ordered, tops)
    for row, unit in enumerate(ordered):
        places = [column[condition] for condition in unit.weights]
        weights[row, places] = omegas[unit.name] * np.array(list(unit.weights.values()))
        bias[row] = -omegas[unit.name] * (unit.least - 0.5)
        # Links of no weight join adjacent levels and bring in the inputs that the rules pass over.
        links[row, : len(known)] = own_links_only or min(places, default=0) < len(known)
        links[row, len(known) :] = [
            unit.name in tops
            if other.free
            else other.level == unit.level - 1 and other.name not in tops
            for other in ordered
        ]
        links[row, places] = True
        if unit.name in kept_to_own:
            links[row], signs[row] = own_links(unit.weights, list(column))
        if unit.free:
            weights[row, : len(known)], bias[row] = (
                rng.normal(0, 2 / math.sqrt(len(known) + 1), len(known)),
                0,
            )

    sizes = [len(list(level)) for _, level in groupby(ordered, key=lambda unit: unit.level)]
    ends = np.cumsum(sizes).tolist()
    names = [unit.name for unit in ordered]
    return Network(
        inputs=tuple(known),
        definitions=definitions,
        units=tuple(names),
        named=frozenset(named | tops),
        levels=tuple(slice(end - size, end) for size, end in zip(sizes, ends, strict=True)),
        weights=weights,
        bias=bias,
        links=links,
        signs=signs,
        outputs=tuple(names.index(head) for head, _ in outputs),
        classes=tuple(labels.index(c) for c in (*(c for _, c in outputs), theory.default)),
        labels=tuple(labels),
        n_free=n_free,
    )


def _units(theory: RuleSet, head: str, taken: set[str]) -> Iterator[_Unit]:
    """Each after those that it uses. Several rules for a head are a unit each, under an or-unit."""
    rules = theory.rules_of(head)
    if rules[0].definition:
        return
    if len(rules) == 1:
        yield from _rule_units(rules[0], taken)
        return
    parts = [replace(r, head=unused_name(f"{head}-{i}", taken)) for i, r in enumerate(rules, 1)]
    for part in parts:
        yield from _rule_units(part, taken)
    yield _test_unit(head, MofN(1, tuple(reference(part.head) for part in parts)))


def _rule_units(rule: Rule, taken: set[str]) -> Iterator[_Unit]:
    if len(rule.body) == 1:
        yield _test_unit(rule.head, rule.body[0])
        return
    conditions: list[Condition] = []
    for test in rule.body:
        if test.is_conjunction:
            conditions += test.conditions
        else:
            yield (part := _test_unit(unused_name(f"{rule.head}-part", taken), test))
            conditions.append(reference(part.name))
    yield _test_unit(rule.head, MofN(len(conditions), tuple(conditions)))


def _test_unit(name: str, test: Test) -> _Unit:
    least, weights = test.in_integers()
    summed: Counter[Condition] = Counter()
    for condition, weight in zip(test.conditions, weights, strict=True):
        summed[replace(condition, negated=False)] += -weight if condition.negated else weight
        least -= weight * condition.negated
    return _Unit(name, dict(summed), least)


def _omegas(units: list[_Unit], tops: set[str]) -> dict[str, float]:
    """The paper's ω, or more where soft units below could otherwise add up to a wrong answer.

    A unit's sum is at least ½ from its threshold. From the top down, each unit lets those below
    it use up half of that, and must itself be within the error that those above it allow.
    """
    names = {unit.name for unit in units}
    allowed = {name: 0.3 / len(tops) if name in tops else 0.5 for name in names}
    omegas = {}
    for unit in reversed(units):
        below = {name: abs(weight) for name, weight in unit.uses.items() if name in names}
        for name in below:
            allowed[name] = min(allowed[name], 0.25 / max(sum(below.values()), 1))
        needed = math.log(1 / allowed[unit.name] - 1) / (0.25 if below else 0.5)
        omegas[unit.name] = max(OMEGA, needed)
    return omegas
