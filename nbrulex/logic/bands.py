"""The bands into which a test's conditions on one column divide that column's values."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np

from nbrulex.logic.condition import Columns, Condition
from nbrulex.logic.tests import MofN
from nbrulex.logic.wording import comparison_text, condition_text, feature_text, quoted
from nbrulex.table.arrays import Bools
from nbrulex.table.cells import value_text
from nbrulex.table.schema import Column, Schema

Score = Callable[[Callable[[Condition], bool]], Decimal]
"""The points of a value, given a way to tell which comparisons hold for it, negations aside."""


@dataclass(frozen=True)
class Clause:
    """What is read as one statement about one column. It holds where any of its cases does."""

    feature: Hashable
    text: str
    cases: tuple[MofN, ...]

    @staticmethod
    def of(condition: Condition, schema: Schema) -> "Clause":
        text = condition_text(condition, schema)
        return Clause(condition.feature, text, (MofN(1, (condition,)),))

    def holds(self, table: Columns) -> Bools:
        return np.asarray(np.logical_or.reduce([case.holds(table) for case in self.cases]))


class Band(NamedTuple):
    """Values with equal points. `text` goes beside the column's name, and `phrase` follows it."""

    text: str
    phrase: str
    points: Decimal
    cases: tuple[MofN, ...]


def clause_of(bands: Sequence[Band]) -> Clause:
    """That a value is in one of these bands."""
    cases = tuple(case for band in bands for case in band.cases)
    feature = cases[0].conditions[0].feature
    return Clause(feature, f"{feature_text(feature)} {' or '.join(b.phrase for b in bands)}", cases)


def bands_of(conditions: Sequence[Condition], score: Score, column: Column) -> list[Band] | None:
    """None if the column is both compared and matched, as only a written theory can have it."""
    missing = Condition(conditions[0].feature, "missing")
    named = [c for c in conditions if c.op in ("=", "in")]
    compared = [c for c in conditions if c.op not in ("=", "in", "missing")]
    if named and compared:
        return None
    absent = score(lambda c: c.op == "missing")
    if compared:
        bands = _ranges(compared, score, column)
    else:
        bands = _categories(named, score, column, missing, apart=absent != score(lambda _: False))
        if absent == bands[-1].points:
            return bands
    word = "blank" if column.as_text else "missing"
    return bands + [Band(word, f"is {word}", absent, (_all([missing]),))] * column.has_missing


def _categories(
    named: Sequence[Condition], score: Score, column: Column, missing: Condition, apart: bool
) -> list[Band]:
    """Those with most points come first, and all others last: missing ones too, unless `apart`."""
    equals = {
        value: Condition(c.feature, "=", value, exact=c.exact)
        for c in named
        for value in c.categories()
    }

    def points(value: Any) -> Decimal:
        return score(lambda c: c.op != "missing" and value in c.categories())

    other = score(lambda _: False)
    values = sorted((v for v in equals if points(v) != other), key=points, reverse=True)
    bands = []
    for own, group in groupby(values, points):
        some = list(group)
        case = MofN(1, tuple(equals[value] for value in some))
        bands.append(Band(_listed(some), _among(some, "=", "in"), own, (case,)))

    text, phrase = "other", _among(values, "≠", "not in")
    if not values:
        text, phrase = "not missing", "is not missing"
    elif column.has_missing:
        phrase += "" if apart else " or is missing"
    elif len(values) == 1 and isinstance(values[0], bool):
        text, phrase = str(not values[0]), f"= {not values[0]}"
    excluded = [equals[value] for value in values] + [missing] * (apart or not values)
    return [*bands, Band(text, phrase, other, (_all([c.negation() for c in excluded]),))]


def _listed(values: Sequence[Any]) -> str:
    """Quoted where a category could be taken for the table's own words or marks."""
    texts = map(quoted, values)
    unclear = ("other", "missing")
    return ", ".join(f'"{t}"' if t in unclear or ", " in t or ": " in t else t for t in texts)


def _among(values: Sequence[Any], one: str, many: str) -> str:
    return f"{one} {quoted(values[0])}" if len(values) == 1 else f"{many} {{{_listed(values)}}}"


def _ranges(compared: Sequence[Condition], score: Score, column: Column) -> list[Band]:
    """From the lowest values to the highest. Range i lies between cut i - 1 and cut i."""
    by_cut = {_cut(condition): condition for condition in compared}
    cuts = sorted(by_cut)
    sides = [_sides(by_cut[cut]) for cut in cuts]

    def points(i: int) -> Decimal:
        return score(lambda c: c.op != "missing" and (i <= cuts.index(_cut(c))) == ("<" in c.op))

    bands = []
    for own, group in groupby(range(len(cuts) + 1), points):
        run = list(group)
        low = sides[run[0] - 1][1] if run[0] else None
        high = sides[run[-1]][0] if run[-1] < len(cuts) else None
        ends = [end for end in (low, high) if end]
        phrase = " and ".join(comparison_text(end.op, end.value) for end in ends)
        case = _all(ends) if ends else MofN(1, sides[0])
        bands.append(Band(_range_text(low, high, column), phrase or "is not missing", own, (case,)))
    return bands


def _cut(condition: Condition) -> tuple[Any, bool]:
    """A value, and whether the cut is just after it and not just before."""
    is_after = condition.op in ("<=", ">")
    if condition.order:
        return condition.order.index(condition.value) - (not is_after), True
    return condition.value, is_after


def _sides(condition: Condition) -> tuple[Condition, Condition]:
    """The conditions that hold below its cut and above it."""
    place, order = _cut(condition)[0], condition.order
    plain = replace(condition, negated=False)
    if order and 0 <= place < len(order) - 1:
        return replace(plain, op="<=", value=order[place]), replace(
            plain, op=">=", value=order[place + 1]
        )
    if condition.op in ("<=", ">"):
        return replace(plain, op="<="), replace(plain, op=">")
    return replace(plain, op="<"), replace(plain, op=">=")


def _range_text(low: Condition | None, high: Condition | None, column: Column) -> str:
    over, under = ("after", "before") if column.kind == "date" else ("over", "under")
    if low and high and column.whole and low.op == ">" and low.value % 1 == 0:
        low = replace(low, op=">=", value=low.value + 1)
    start = low and f"{over} " * (low.op == ">") + value_text(low.value)
    end = high and f"{under} " * (high.op == "<") + value_text(high.value)
    if start and end:
        return start if start == end else f"{start} to {end}"
    if low:
        return f"{start}{' and up' * (low.op == '>=')}"
    return f"{'up to ' * (high.op == '<=')}{end}" if high else "not missing"


def _all(conditions: Sequence[Condition]) -> MofN:
    return MofN(len(conditions), tuple(conditions))
