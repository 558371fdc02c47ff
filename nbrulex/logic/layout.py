"""A test as a person reads it: each column once, in an m-of-n list or a points table."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from nbrulex.logic.bands import Band, Clause, bands_of, clause_of
from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN, Test, m_of_n_heading
from nbrulex.logic.wording import feature_text
from nbrulex.table.schema import Column, Schema

Weights = list[tuple[Condition, Decimal]]


class Line(NamedTuple):
    """One column's bands, of which the lowest has 0 points."""

    name: str
    bands: tuple[Band, ...]
    otherwise: Decimal
    """The points for a missing value, where training had none and so no band shows them."""
    weights: Weights
    """The conditions behind it."""

    @property
    def most(self) -> Decimal:
        return max(band.points for band in self.bands)


class Layout(NamedTuple):
    """It has clauses to count, or else the lines of a points table."""

    heading: str
    clauses: tuple[Clause, ...] = ()
    lines: tuple[Line, ...] = ()


def layout_of(test: Test, schema: Schema) -> Layout:
    threshold, *weights = test.in_decimals()
    # If every weight is negative, points count against, and it is a low total that passes.
    sign = -1 if max(weights, default=0) < 0 else 1
    by_feature: dict[Hashable, Weights] = defaultdict(list)
    for condition, weight in zip(test.conditions, weights, strict=True):
        by_feature[condition.feature].append((condition, sign * weight))
    if not test.is_yes_or_no or (len(by_feature) == test.n and not test.is_weighted):
        return Layout(test.heading, tuple(Clause.of(c, schema) for c in test.conditions))

    combine = min if test.is_conjunction else max if test.is_disjunction else sum
    found = [pair for own in by_feature.values() for pair in _lines(own, combine, schema)]
    if test.is_conjunction:
        threshold = Decimal(len(found) - 1)
    threshold = sign * threshold - sum(lowest for _, lowest in found)
    lines = [line for line, _ in found if line.most]
    step, *others = {band.points for line in lines for band in line.bands} - {0} or [0]
    if step and not others and sign > 0 and 0 <= threshold < step * len(lines):
        m = int(threshold // step) + 1
        clauses = tuple(_scoring(line, schema) for line in lines)
        return Layout(m_of_n_heading(m, len(lines)), clauses)
    lines.sort(key=lambda line: -line.most)
    whole = all(band.points % 1 == 0 for line in lines for band in line.bands)
    return Layout(_total_text(threshold, sign, whole), lines=tuple(lines))


def _lines(
    weights: Weights, combine: Callable[[list[Decimal]], Decimal | int], schema: Schema
) -> list[tuple[Line, Decimal]]:
    """One column's line, with the points that every value was sure of, which it leaves out."""

    def score(holds: Callable[[Condition], bool]) -> Decimal:
        return Decimal(combine([weight * (holds(c) != c.negated) for c, weight in weights]))

    feature = weights[0][0].feature
    column = schema.by_name.get(feature) or Column(feature, "category")
    bands = bands_of([condition for condition, _ in weights], score, column)
    if bands is None:
        return [pair for one in weights for pair in _lines([one], combine, schema)]
    lowest = min(band.points for band in bands)
    shifted = tuple(band._replace(points=band.points - lowest) for band in bands)
    otherwise = score(lambda c: c.op == "missing") - lowest
    return [(Line(feature_text(feature), shifted, otherwise, weights), lowest)]


def _scoring(line: Line, schema: Schema) -> Clause:
    """That a value gets the line's points."""
    if len(line.weights) == 1:
        [(condition, weight)] = line.weights
        return Clause.of(condition if weight > 0 else condition.negation(), schema)
    clause = clause_of([band for band in line.bands if band.points])
    missing = MofN(1, (Condition(clause.feature, "missing"),))
    return replace(clause, cases=(*clause.cases, missing)) if line.otherwise > 0 else clause


def _total_text(threshold: Decimal, sign: int, whole: bool) -> str:
    if sign < 0:
        return f"fewer than {points_text(math.ceil(threshold) if whole else threshold, True)}"
    if whole:
        return f"{points_text(math.floor(threshold) + 1, True)} or more"
    return f"more than {points_text(threshold, True)}"


def points_text(points: Decimal | int, with_unit: bool = False) -> str:
    number = f"{Decimal(points).normalize() + 0:f}"
    return f"{number} point{'s' * (points != 1)}" if with_unit else number


def band_text(band: Band) -> str:
    return f"{band.text}: {points_text(band.points)}"


def rule_text(body: Sequence[Test], schema: Schema) -> str:
    """On one line."""
    return " and ".join(_inline(layout_of(test, schema)) for test in body) or "always"


def _inline(layout: Layout) -> str:
    clauses = ", ".join(clause.text for clause in layout.clauses)
    lines = "; ".join(
        f"{line.name} {', '.join(map(band_text, line.bands))}" for line in layout.lines
    )
    return f"{layout.heading} ({clauses or lines})" if layout.heading else clauses
