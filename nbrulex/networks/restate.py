"""A network of Boolean units as rules: steps 5 and 6 of NofM."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from nbrulex.logic.condition import OPPOSITES, Condition, Head, reference
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.simplify import conjunction
from nbrulex.logic.tests import MofN, Test, Weighted
from nbrulex.networks.network import Network


def restate(network: Network) -> RuleSet:
    """A rule for each unit. Weights and biases must have at most two decimals."""
    bodies: dict[str, list[tuple[Test, ...]]] = {}
    sums: dict[Condition, tuple[dict[Condition, int], int]] = {}
    uses = np.count_nonzero(network.weights[:, len(network.inputs) :], axis=0)
    lone = {reference(name) for name, count in zip(network.units, uses, strict=True) if count == 1}
    named = set(map(reference, network.named))
    for unit, name in enumerate(network.units):
        threshold, weights = -_hundredths(network.bias[unit]), Counter[Condition]()
        for link in np.flatnonzero(network.weights[unit]):
            source, weight = network.sources[link], _hundredths(network.weights[unit, link])
            match bodies.get(source.feature.name) if isinstance(source.feature, Head) else None:
                case []:  # Never on.
                    continue
                case [()]:  # Always on.
                    threshold -= weight
                    continue
                case [(MofN(1, (only,)),)] if source not in named:
                    source = replace(only, negated=False)
                    if only.negated:
                        threshold, weight = threshold - weight, -weight
            weights[source] += weight
        sums[reference(name)] = {c: w for c, w in weights.items() if w}, threshold
        bodies[name] = _simplest(*sums[reference(name)])
        match bodies[name]:
            case [(MofN(1, (only,)),)] if (source := replace(only, negated=False)) in lone - named:
                # The unit only passes on another's answer, so it takes over that one's rule.
                below, bar = sums[source]
                if only.negated:
                    below, bar = {c: -w for c, w in below.items()}, -bar - 1
                sums[reference(name)], bodies[name] = (below, bar), _simplest(below, bar)
    return assemble(network, bodies)


def _hundredths(number: float) -> int:
    return round(100 * float(number))


def _simplest(weights: dict[Condition, int], threshold: int) -> list[tuple[Test, ...]]:
    """No body for a unit that is never on, and an empty one for a unit that always is."""
    # With each negative link turned into a positive one on the negation, more is always better.
    turned = {(c if w > 0 else c.negation()): abs(w) for c, w in weights.items()}
    bar = threshold - sum(w for w in weights.values() if w < 0)
    total = sum(turned.values())
    if not 0 <= bar < total:
        return [()] if bar < 0 else []
    if min(turned.values()) > bar:
        return [(MofN(1, tuple(turned)),)]
    tests = []
    for weight in sorted(set(turned.values()), reverse=True):
        members = tuple(c for c in turned if turned[c] == weight)
        needed = (bar - (total - weight * len(members))) // weight + 1
        tests.append((weight, MofN(max(needed, 0), members)))
    if sum(weight * test.m for weight, test in tests) > bar:
        return [conjunction(test for _, test in tests)]
    weights = dict(weights)
    for condition, weight in list(weights.items()):
        if weight < 0 and condition.op in OPPOSITES:  # "x <= 3" reads better than minus "x > 3".
            weights[condition.negation()] = -weights.pop(condition)
            threshold -= weight
    step = math.gcd(*weights.values())
    if max(map(abs, weights.values())) <= 20 * step:
        whole = tuple(weight // step for weight in weights.values())
        return [(Weighted(threshold // step, whole, tuple(weights)),)]
    return [(Weighted(threshold / 100, tuple(w / 100 for w in weights.values()), tuple(weights)),)]


def assemble(network: Network, bodies: dict[str, list[tuple[Test, ...]]]) -> RuleSet:
    """The rules that the outputs need, top first, with the theory's own shape where it survives."""
    outputs, default = [], network.labels[network.classes[-1]]
    for unit, code in zip(network.outputs, network.classes, strict=False):
        if bodies[network.units[unit]] == [()]:
            default = network.labels[code]
            break
        if bodies[network.units[unit]]:
            outputs.append((network.units[unit], network.labels[code]))
    while outputs and outputs[-1][1] == default:
        outputs.pop()
    if not outputs:
        return RuleSet((), (), default)
    order = [
        *(head for head, _ in outputs),
        *(h for level in network.levels[::-1] for h in network.units[level]),
    ]
    rules = [Rule(head, body) for head in dict.fromkeys(order) for body in bodies[head]]
    needed = RuleSet((*rules, *network.definitions), tuple(outputs), default).needed()
    while shorter := _inlined(needed.rules, network.named):
        needed = replace(needed, rules=shorter)
    return needed


def _inlined(rules: Sequence[Rule], named: frozenset[str]) -> tuple[Rule, ...] | None:
    """Folds a unit that the theory did not name into the one rule that uses it, if any fits."""
    uses = Counter(name for rule in rules for name in rule.uses)
    parts: dict[str, list[Rule]] = {}
    for rule in rules:
        if rule.head not in named and not rule.definition and uses[rule.head] == 1:
            parts.setdefault(rule.head, []).append(rule)

    def part(condition: Condition) -> list[Rule]:
        feature = condition.feature
        return (
            parts.get(feature.name, [])
            if isinstance(feature, Head) and not condition.negated
            else []
        )

    for place, rule in enumerate(rules):
        for test in rule.body:
            foldable = [c for c in test.conditions if part(c)]
            if not foldable:
                continue
            others = tuple(c for c in test.conditions if c != foldable[0])
            bodies = [own.body for own in part(foldable[0])]
            if test.is_disjunction and len(rule.body) == 1:
                bodies += [(MofN(1, others),)] * bool(others)
            elif test.is_conjunction and len(bodies) == 1:
                rest = [*(g for g in rule.body if g is not test), *bodies[0]]
                bodies = [conjunction([*rest, MofN(len(others), others)])]
            else:
                continue
            changed = [
                *rules[:place],
                *(Rule(rule.head, body) for body in bodies),
                *rules[place + 1 :],
            ]
            return tuple(r for r in changed if r not in part(foldable[0]))
    return None
