"""What is printed of a test is what is run."""

import re
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nbrulex as rx
from nbrulex.logic.bands import clause_of
from nbrulex.logic.condition import Condition
from nbrulex.logic.layout import layout_of, rule_text
from nbrulex.logic.tests import MofN, Weighted
from nbrulex.table.encoding import Encoding

rng = np.random.default_rng(0)
GRADES = ("low", "fair", "good", "top")
X = pd.DataFrame(
    {
        "age": rng.integers(0, 8, 400),
        "dose": rng.choice([0.5, 1, 1.5, 2, 2.5, 3, np.nan], 400),
        "soil": rng.choice(["clay", "sand", "loam", "other"], 400),
        "crop": rng.choice(["rye", "oat", "pea", None], 400),
        "grade": pd.Categorical(rng.choice(GRADES, 400), GRADES, ordered=True),
        "wet": rng.random(400) < 0.5,
    }
)
SCHEMA = Encoding(X).schema
TABLE = SCHEMA.read(X, list(X))


def conditions_on(name, ops, values, **more):
    parts = map(st.sampled_from, (ops, values, (False, True)))
    return st.builds(lambda *own: Condition(name, *own, **more), *parts)


SIGNS = ("<=", "<", ">", ">=")
CONDITIONS = st.one_of(
    conditions_on("age", SIGNS, range(1, 6)),
    conditions_on("dose", SIGNS, (1.0, 1.5, 2.2)),
    conditions_on("dose", ["="], [1.5]),
    conditions_on("dose", ["missing"], [None]),
    conditions_on("soil", ["="], ("clay", "sand", "other")),
    conditions_on("soil", ["in"], [("clay", "loam")]),
    conditions_on("crop", ["="], ("rye", "oat")),
    conditions_on("crop", ["missing"], [None]),
    conditions_on("grade", SIGNS, GRADES, order=GRADES),
    conditions_on("wet", ["="], (True, False)),
)


@st.composite
def any_test(draw):
    conditions = tuple(draw(st.lists(CONDITIONS, min_size=1, max_size=7)))
    if draw(st.booleans()):
        return MofN(draw(st.integers(1, len(conditions))), conditions)
    numbers = st.sampled_from(draw(st.sampled_from([(1, 2, 3, 5), (2,), (-1.5, 0.1, 0.2, 4.0)])))
    test = Weighted(draw(numbers), tuple(draw(numbers) for _ in conditions), conditions)
    return test.negation() if draw(st.booleans()) else test


def as_read(layout):
    """The rows that pass, going by the heading's words."""
    if layout.clauses:
        count = sum(clause.holds(TABLE).astype(int) for clause in layout.clauses)
        m = {"": 1, "any of": 1, "all of": len(layout.clauses)}.get(layout.heading)
        return count >= (m or int(layout.heading.split()[2]))
    total = np.full(len(X), Decimal(0))
    for line in layout.lines:
        held = np.array([clause_of([band]).holds(TABLE) for band in line.bands])
        assert (held.sum(axis=0) == 1).all()
        assert min(band.points for band in line.bands) == 0 < line.most
        total += np.array([band.points for band in line.bands])[held.argmax(axis=0)]
    bar = Decimal(re.search(r"-?[\d.]+", layout.heading)[0])
    passes = {"fewer": total < bar, "more": total > bar}
    return passes.get(layout.heading.split()[0], total >= bar)


@settings(max_examples=400)
@given(any_test())
def test_a_layout_passes_just_the_rows_that_its_test_does(test):
    assert (as_read(layout_of(test, SCHEMA)) == test.holds(TABLE)).all()


def age(op, value):
    return Condition("age", op, value)


WET, CLAY, SAND = (
    Condition("wet", "=", True),
    *(Condition("soil", "=", s) for s in ("clay", "sand")),
)


@pytest.mark.parametrize(
    ("test", "text"),
    [
        (MofN(2, (age(">", 1), age("<=", 4))), "age > 1 and ≤ 4"),
        (MofN(1, (age("<=", 1), age(">", 4), WET)), "any of (age ≤ 1 or > 4, wet = True)"),
        (MofN(2, (CLAY, SAND, WET)), "all of (soil in {clay, sand}, wet = True)"),
        (MofN(2, (CLAY.negation(), SAND.negation())), "soil not in {clay, sand}"),
        (
            Weighted(5, (3, 3, 3), (age(">", 1), CLAY, WET)),
            "at least 2 of (age > 1, soil = clay, wet = True)",
        ),
        (
            MofN(2, (WET, age("<=", 1), age("<=", 4), age("<=", 5))),
            "2 points or more (age up to 1: 3, 2 to 4: 2, 5: 1, over 5: 0; wet True: 1, False: 0)",
        ),
        (
            Weighted(
                2, (2, 1), (Condition("soil", "=", "other"), Condition("dose", ">", 1.5))
            ).negation(),
            'fewer than 3 points (soil "other": 2, other: 0; '
            "dose up to 1.5: 0, over 1.5: 1, missing: 0)",
        ),
        (
            Weighted(0.1, (-0.2, 0.5), (CLAY, Condition("grade", ">=", "good", order=GRADES))),
            "more than 0.3 points (grade up to fair: 0, good and up: 0.5; "
            "soil clay: 0, other: 0.2)",
        ),
    ],
)
def test_each_column_is_named_once(test, text):
    assert rule_text([test], SCHEMA) == text


@pytest.fixture(scope="module")
def peaked():
    rows = pd.DataFrame(np.random.default_rng(0).random((600, 3)), columns=list("abc"))
    return rx.extract_tree(
        lambda r: r.b + r.c - 6 * (r.a - 0.5) ** 2 > 0.8, rows, size_limit=1, max_conditions=14
    )


def test_a_value_that_is_missing_for_the_first_time_gets_no_points(peaked):
    [step] = peaked.explain({"a": np.nan, "b": 1.0, "c": 1.0}).steps
    assert ("a is missing or unknown: 0", False) in step.conditions
    assert "(it has " in step.heading


def test_the_frame_of_conditions_is_the_test_as_data(peaked):
    frame, rows = peaked.conditions, pd.DataFrame(rng.random((300, 3)), columns=list("abc"))
    assert list(frame) == ["node", "column", "op", "value", "points"]
    assert len(frame) == peaked.n_conditions
    total = sum(c.points * rows.eval(f"{c.column} {c.op} {c.value}") for c in frame.itertuples())
    yes = peaked.apply(rows) == 1
    assert total[yes].min() > total[~yes].max()
