"""A `RuleSet` as text that reads back to the same predictions."""

from collections.abc import Collection, Hashable, Sequence
from itertools import takewhile
from typing import Any, NamedTuple

from nbrulex.logic import dna
from nbrulex.logic.condition import OPPOSITES, Condition, Head
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.tests import Test
from nbrulex.notation.tokens import quoted, write_name, write_value

WIDTH = 88
LONGEST_GAP = 6


class _Known(NamedTuple):
    codes: set[str]
    """The heads that define a code at a position."""
    complete: Collection[Hashable]


def write_theory(rules: RuleSet, complete: Collection[Hashable] = ()) -> str:
    """Nothing is said of missing values in the columns that are known to be `complete`."""
    conditions = [condition for rule in rules.rules for condition in rule.conditions]
    lines = [
        f"predict {write_value(label)} if {write_name(head)}." for head, label in rules.outputs
    ]
    if rules.default is not None:
        lines.append(f"default {write_value(rules.default)}.")
    for feature, order in {c.feature: c.order for c in conditions if c.order}.items():
        lines.append(f"order {_column(feature)}: {' < '.join(_value(feature, v) for v in order)}.")
    lines += dict.fromkeys(f"exact {_column(c.feature)}." for c in conditions if c.exact)
    known = _Known({rule.head for rule in rules.rules if dna.code_of(rule.head)}, complete)
    written = [_rule(rule, known) for rule in rules.rules]
    return "\n".join([*lines, *[""] * bool(lines and written), *written])


def _rule(rule: Rule, known: _Known) -> str:
    head = rule.head if rule.head in known.codes else write_name(rule.head)
    start = f"{head} {'::-' if rule.definition else ':-'}"
    pieces = _listed([_test(test, known) for test in rule.body] or [["true"]])
    lines = [start]
    too_long = len(start + " ".join(pieces)) > WIDTH
    for piece in pieces:
        starts_a_term = piece.startswith(("+ ", "- ")) and too_long
        if starts_a_term or (len(lines[-1]) + len(piece) >= WIDTH and lines[-1] != start):
            lines.append("   " if starts_a_term else "       ")
        lines[-1] += f" {piece}"
    return "\n".join(lines) + "."


def _listed(items: list[list[str]]) -> list[str]:
    """Items with commas between them. A line may break between any two pieces."""
    for item in items[:-1]:
        item[-1] += ","
    return [piece for item in items for piece in item]


def _test(test: Test, known: _Known) -> list[str]:
    if not test.is_weighted:
        pieces = _conditions(test.conditions, known)
        return pieces if test.is_conjunction else _bracketed(f"{test.in_integers()[0]} of ", pieces)
    pieces = []
    for place, (weight, conditions) in enumerate(test.terms()):
        sign = "+" if weight >= 0 else "-"
        lead = f"{sign} {abs(weight)}" if place else f"{test.as_sum()[0]} < {weight}"
        pieces += _bracketed(f"{lead} * nt", _conditions(conditions, known))
    return pieces


def _bracketed(lead: str, pieces: list[str]) -> list[str]:
    pieces[0] = f"{lead}({pieces[0]}"
    pieces[-1] += ")"
    return pieces


def _conditions(conditions: Sequence[Condition], known: _Known) -> list[str]:
    """Bases that lie close together are written as sequences."""
    letters: dict[int, str] = {}
    others = []
    for condition in conditions:
        at = _letter(condition, known)
        if at is None or condition.negated or at[0] in letters:
            others.append(_condition(condition, known))
        else:
            letters[at[0]] = at[1]
    runs: list[list[int]] = []
    for position in sorted(letters):
        if not runs or position - runs[-1][-1] > LONGEST_GAP + 1:
            runs.append([])
        runs[-1].append(position)
    sequences = []
    for first, *rest in runs:
        span = takewhile(max([first, *rest]).__ge__, dna.positions(first))
        sequences.append(f"@{first} '{''.join(letters.get(position, '-') for position in span)}'")
    return _listed([[piece] for piece in (*sequences, *others)])


def _letter(condition: Condition, known: _Known) -> tuple[int, str] | None:
    if isinstance(condition.feature, Head):
        return (
            dna.code_of(condition.feature.name) if condition.feature.name in known.codes else None
        )
    at = dna.letter_of(condition)
    return None if at is None or dna.code_name(*at) in known.codes else at


def _condition(condition: Condition, known: _Known) -> str:
    feature, op, negated = condition.feature, condition.op, condition.negated
    if isinstance(feature, Head):
        return "not " * negated + (
            feature.name if feature.name in known.codes else write_name(feature.name)
        )
    name = _column(feature)
    if op == "missing":
        return f"{name} is {'not ' * negated}missing"
    if op == "in":
        values = ", ".join(_value(feature, value) for value in condition.value)
        return f"{'not ' * negated}{name} in {{{values}}}"
    value = _value(feature, condition.value)
    if not negated:
        return f"{name} {op} {value}"
    if op == "=":
        return f"{name} != {value}"
    if feature in known.complete:
        return f"not {name} {op} {value}"
    return f"{name} {OPPOSITES[op]} {value} or missing"


def _column(feature: Any) -> str:
    name = write_name(feature)
    return quoted(name) if name.startswith("p+") else name  # Bare, p+1 is read as p1.


def _value(feature: Any, value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    # Bare, a lower-case base would be read as the upper-case one.
    return (
        quoted(value) if dna.position_of(feature) and value in tuple("acgt") else write_value(value)
    )
