"""Faults that show only in a theory as a whole, or when it meets a table."""

import difflib
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from graphlib import CycleError
from typing import Any

from nbrulex.formats.notation.grammar import TheoryError
from nbrulex.formats.notation.tokens import write_name, write_value
from nbrulex.formats.text import name_text, value_text
from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet

MAX_DEPTH = 100

Places = dict[Hashable, tuple[int | None, int | None]]
"""Where a column, a `Head`, or an unquoted `(column, value)` is first used in the text."""


def fault_at(places: Places, thing: Hashable, message: str) -> TheoryError:
    return TheoryError(message, *places.get(thing, (None, None)))


def nearest(name: Hashable, known: Iterable[Hashable], cutoff: float = 0.6) -> str:
    texts = {name_text(option).lower(): option for option in known}
    near = difflib.get_close_matches(name_text(name).lower()[:100], texts, 1, cutoff)
    return f" Did you mean {write_name(texts[near[0]])}?" if near else ""


def check_structure(rules: RuleSet, places: Places) -> None:
    if not rules.rules and rules.default is None:
        raise TheoryError("The theory has no rules. A rule looks like: ill :- age > 60, smoker.")
    try:
        heads = rules.by_head
    except CycleError as error:
        cycle = error.args[1][::-1]
        said = " needs ".join(map(write_name, cycle[:10]))
        raise fault_at(places, Head(cycle[0]), f"the rules go round in a cycle: {said}.") from None
    depth: dict[str, int] = {}
    for head, numbers in heads.items():
        own = [rules.rules[number] for number in numbers]
        uses = [name for rule in own for name in rule.uses if name in heads]
        depth[head] = 1 + max((depth[name] for name in uses), default=0)
        if depth[head] > MAX_DEPTH:
            raise fault_at(places, Head(uses[0]), f"rules may rest on rules {MAX_DEPTH} deep.")
        if not any(rule.definition for rule in own):
            continue
        for name in (head, *uses):
            if not all(rules.rules[number].definition for number in heads[name]):
                message = f"a definition (::-) is never trained, so {write_name(name)} needs ::- throughout."
                raise fault_at(places, Head(name), message)
    for head, _ in rules.outputs:
        if head not in heads:
            raise fault_at(
                places, Head(head), f"{write_name(head)} has no rule.{nearest(head, heads)}"
            )


def bound(rules: RuleSet, places: Places, columns: Sequence[Hashable]) -> RuleSet:
    """With each name matched to a column. A bare name with no rule is a true-or-false column."""
    known = {name_text(column): column for column in columns} | dict(
        zip(columns, columns, strict=True)
    )

    def bind(condition: Condition) -> Condition:
        feature = condition.feature
        name = feature.name if isinstance(feature, Head) else feature
        if isinstance(feature, Head) and name in rules.by_head:
            return condition
        if name not in known:
            options = [*columns, *rules.by_head] if isinstance(feature, Head) else columns
            what = (
                "has no rule and is not a column"
                if isinstance(feature, Head)
                else "is not a column"
            )
            raise fault_at(
                places, feature, f"{write_name(name)} {what} of X.{nearest(name, options)}"
            )
        return replace(condition, feature=known[name])

    return rules.needed().with_conditions(bind)


def with_classes(rules: RuleSet, classes: Sequence[Any]) -> RuleSet:
    """With what a theory leaves unsaid about its predictions filled in from the labels."""
    known = {value_text(label): label for label in classes} | {label: label for label in classes}
    listed = ", ".join(map(write_value, classes[:10]))
    for number, label in rules.deciding:
        head = write_name(rules.rules[number].head)
        if label not in known and rules.outputs:
            raise TheoryError(
                f"The theory predicts {write_value(label)}, but the classes are {listed}."
            )
        if label not in known:
            raise TheoryError(
                f"No rule uses {head}, and it is none of the classes ({listed}).{nearest(label, classes)} "
                f"To say which class it stands for, add a line such as: predict {write_value(classes[-1])} if {head}."
            )
    if rules.default is not None and rules.default not in known:
        raise TheoryError(
            f"The default is {write_value(rules.default)}, but the classes are {listed}."
        )
    predicted = {known[label] for _, label in rules.deciding}
    others = [label for label in classes if label not in predicted]
    if rules.default is None and len(others) != 1:
        raise no_default((others or classes)[-1])
    default = others[0] if rules.default is None else known[rules.default]
    stated = rules.with_outputs()
    return replace(stated, outputs=tuple((h, known[c]) for h, c in stated.outputs), default=default)


def no_default(example: Any) -> TheoryError:
    return TheoryError(
        "The theory does not say what to predict where no rule fires. "
        f"Add a line such as: default {write_value(example)}."
    )
