"""A DNA rule as a weight matrix."""

from collections import defaultdict
from itertools import pairwise

import altair as alt
import numpy as np
import pandas as pd

from nbrulex.charts.coverage import rule_numbers
from nbrulex.charts.theme import heading
from nbrulex.explanation.rules import RuleExplanation
from nbrulex.export import rule_layout as layout
from nbrulex.export.theme import INK, PALETTE
from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.dna import base_of, column_at
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.wording import condition_text, plural
from nbrulex.table.arrays import Bools
from nbrulex.table.cells import Table

BASES = list("ACGT")


def weight_matrix(rules: RuleExplanation, rule: int | str | None = None) -> alt.VConcatChart:
    """Chart the points that each base, at each position, adds to a DNA rule.

    Each of the rule's tests gets a panel. In an N-of-M test, a condition is worth one point. The
    chart's `data` is a frame of the weights.

    Parameters
    ----------
    rules
        Rules on the columns of `sequence_frame`.
    rule
        A rule's number in ``rules.to_frame()``, or a head, for all of its rules. By default,
        every rule that tests a position.

    Examples
    --------
    >>> import itertools, nbrulex as rx
    >>> X = rx.sequence_frame(map("".join, itertools.product("ACGT", repeat=2)))
    >>> rules = rx.extract_rules(lambda rows: rows["p2"] == "G", X)
    >>> weight_matrix(rules).data["position"].unique().tolist()
    [2]
    """
    if not isinstance(rules, RuleExplanation):
        raise TypeError(f"weight_matrix takes a rule set, not a {type(rules).__name__}.")
    on_dna = [
        i
        for i, each in enumerate(rules.rules.rules)
        if not each.definition and any(map(base_of, each.conditions))
    ]
    numbers = on_dna if rule is None else rule_numbers(rules, "rule", rule)
    tests = [(number, test) for number in numbers for test in rules.rules.rules[number].body]
    records, titles = [], []
    for panel, (number, test) in enumerate(tests):
        points, others = _points(rules, test)
        records += [(panel, *cell, round(weight, 9)) for cell, weight in points.items() if weight]
        also = [f"Also counts: {', '.join(others)}"] if others else []
        least = plural(test.in_integers()[0], "point")
        needs = test.heading if test.is_weighted else f"at least {least}"
        titles.append(heading(f"Rule {number}, {rules.rules.rules[number].head}: {needs}", *also))
    if not records and on_dna:
        raise ValueError(
            f"rule={rule!r} tests no position. Choose one that does, such as {on_dna[0]}."
        )
    if not records:
        raise ValueError(
            "These rules test no position of a sequence, as sequence_frame names them."
        )

    weights = pd.DataFrame(records, columns=["panel", "position", "base", "weight"])
    ruler = layout.Ruler(rules.rules.rules[number] for number in numbers)
    positions = sorted({*filter(None, ruler.columns), *weights["position"].tolist()})
    gaps = [a + 0.5 for a, b in pairwise(positions) if b - a > 1 and (a, b) != (-1, 1)]
    most = float(weights["weight"].abs().max())
    return alt.vconcat(
        *(
            _panel(sorted([*positions, *gaps]), most)
            .transform_filter(alt.FieldEqualPredicate(field="panel", equal=panel))
            .properties(title=title)
            for panel, title in enumerate(titles)
        ),
        data=weights,
    )


def _points(rules: RuleExplanation, test: Test) -> tuple[dict[tuple[int, str], float], list[str]]:
    """The points by position and base, and in words the conditions that are on no position."""
    points: dict[tuple[int, str], float] = defaultdict(float)
    others = []
    for condition, weight in zip(test.conditions, test.as_sum()[1], strict=True):
        if about := base_of(condition):
            held = _bases_meeting(rules.rules, condition, about[0])
            for base, holds in zip(BASES, held, strict=True):
                points[about[0], base] += weight * bool(holds)
        else:
            others.append(f"{condition_text(condition, rules.schema)} ({weight:+g})")
    return points, others


def _bases_meeting(rules: RuleSet, condition: Condition, position: int) -> Bools:
    table = Table({column_at(position): np.array(BASES, object)}, len(BASES))
    if isinstance(condition.feature, Head):  # A theory's own code means what the theory says.
        heads = rules.below([condition.feature.name])
        defining = tuple(rule for head in heads for rule in rules.rules_of(head))
        table, _ = RuleSet(defining).derive(table)
    return condition.holds(table)


def _panel(positions: list[float], most: float) -> alt.LayerChart:
    """A position that is no whole number stands for those that are passed over."""
    base = alt.Chart(width=alt.Step(28), height=alt.Step(22)).encode(
        x=alt.X("position:O", title="Position")
        .scale(domain=positions)
        .axis(
            labelAngle=0,
            ticks=False,
            labelPadding=4,
            labelExpr="datum.value % 1 ? '…' : datum.label",
        ),
        y=alt.Y("base:N", title=None).scale(domain=BASES).axis(ticks=False, labelPadding=4),
        tooltip=["position:O", "base:N", "weight:Q"],
    )
    colours = alt.Scale(
        domain=[-most, 0, most], range=[PALETTE[1], "white", PALETTE[5]], interpolate="rgb"
    )
    return alt.LayerChart(
        layer=[
            base.mark_rect(stroke="white").encode(
                color=alt.Color("weight:Q", scale=colours, legend=None)
            ),
            base.mark_text(fontSize=10, color=INK).encode(text=alt.Text("weight:Q", format=".3~g")),
        ]
    )
