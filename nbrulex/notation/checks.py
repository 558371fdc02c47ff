"""Faults that show only in a theory as a whole, or when it meets the classes."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import CycleError
from typing import Any

from nbrulex.logic import dna
from nbrulex.logic.condition import Head
from nbrulex.logic.rules import RuleSet
from nbrulex.notation.faults import Defined, Label, Places, TheoryError, fault_at
from nbrulex.notation.tokens import nearest, write_name, write_value
from nbrulex.table.cells import value_text
from nbrulex.table.validation import closest

MAX_DEPTH = 100


def check_structure(rules: RuleSet, places: Places) -> None:
    if not rules.rules and rules.default is None:
        raise TheoryError("The theory has no rules. A rule looks like: ill :- age > 60, smoker.")
    try:
        heads = rules.by_head
    except CycleError as error:
        # The names of nested groups are not in the text.
        ring = [name for name in error.args[1][:0:-1] if Defined(name) in places]
        cycle = [*ring, ring[0]]
        said = " needs ".join(map(write_name, cycle[:10])) + " and so on" * (len(cycle) > 10)
        raise fault_at(places, Head(cycle[0]), f"the rules go round in a cycle: {said}.") from None
    trained = {rule.head for rule in rules.rules if not rule.definition}
    depth: dict[str, int] = {}
    for head, numbers in heads.items():
        own = [rules.rules[number] for number in numbers]
        uses = [name for rule in own for name in rule.uses if name in heads]
        depth[head] = 1 + max((depth[name] for name in uses), default=0)
        if depth[head] > MAX_DEPTH:
            message = f"rules rest on rules deeper than the limit of {MAX_DEPTH}."
            raise fault_at(places, Defined(head), message)
        mixed = [name for name in (head, *uses) if name in trained]
        if mixed and any(rule.definition for rule in own):
            raise fault_at(
                places,
                Defined(mixed[0]),
                f"{write_name(head)} is a definition (::-) and is never trained, "
                f"so every rule for {write_name(mixed[0])} needs ::- too.",
            )
    for head, _ in rules.outputs:
        if head not in heads:
            message = f"{write_name(head)} has no rule.{nearest(head, heads)}"
            raise fault_at(places, Head(head), message)


def check_all_used(rules: RuleSet, places: Places) -> None:
    """A misspelt head would otherwise drop its rule without a word."""
    used = {name for rule in rules.rules for name in rule.uses}
    used |= {rules.rules[number].head for number, _ in rules.deciding}
    for head in rules.by_head:
        if head not in used and Defined(head) in places and not dna.code_of(head):
            raise fault_at(
                places,
                Defined(head),
                f"nothing uses {write_name(head)}.{nearest(head, sorted(used))} "
                "Use it in a rule or a predict line, or remove it.",
            )


def with_classes(rules: RuleSet, places: Places, classes: Sequence[Any]) -> RuleSet:
    """With what a theory leaves unsaid about its predictions filled in from the labels."""
    known = {value_text(label): label for label in classes} | {label: label for label in classes}
    listed = ", ".join(map(write_value, classes[:10])) + " and more" * (len(classes) > 10)
    for label in [label for _, label in rules.outputs] + [rules.default]:
        if label is not None and label not in known:
            message = f"{write_value(label)} is none of the classes ({listed})."
            raise fault_at(places, Label(label), message + nearest(label, classes))
    for _, head in rules.deciding:
        undefined = [
            name for rule in rules.rules for name in rule.uses if name not in rules.by_head
        ]
        for name in closest(head, undefined) if head not in known else ():
            message = f"{write_name(name)} has no rule. Did you mean {write_name(head)}?"
            raise fault_at(places, Head(name), message)
        if head not in known:
            raise fault_at(
                places,
                Defined(head),
                f"no rule uses {write_name(head)}, and it is none of the classes ({listed})."
                f"{nearest(head, [*classes, *(h for h in rules.by_head if h != head)])} "
                f"To say which class it stands for, add a line such as: "
                f"{_predict_line(classes[-1], head)}",
            )
    predicted = {known[label] for _, label in rules.deciding}
    others = [label for label in classes if label not in predicted]
    default = known.get(rules.default, others[0] if len(others) == 1 else None)
    for head in () if rules.outputs else rules.by_head:
        if head in known and known[head] in others and known[head] != default:
            lines = " ".join(_predict_line(known[h], h) for h in rules.by_head if h in known)
            raise fault_at(
                places,
                Defined(head),
                f"{write_name(head)} is a class, but would never be predicted, since it is a "
                f"definition or another rule uses it. Add these lines, the winner first: {lines}",
            )
    if default is None:
        raise no_default((others or classes)[-1])
    stated = rules.with_outputs()
    outputs = tuple((head, known[label]) for head, label in stated.outputs)
    return replace(stated, outputs=outputs, default=default)


def no_default(example: Any) -> TheoryError:
    return TheoryError(
        "The theory does not say what to predict where no rule fires. "
        f"Add a line such as: default {write_value(example)}."
    )


def _predict_line(label: Any, head: str) -> str:
    return f"predict {write_value(label)} if {write_name(head)}."
