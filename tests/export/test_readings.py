"""The same rows, read from another file, get the same answers by every route, or an error."""

import datetime as dt
from contextlib import suppress
from functools import cache

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx
from tests.export.engines import in_python

DAYS = pd.Series(pd.date_range("2021-02-10", periods=40))
NANOSECONDS = pd.Series(pd.Timestamp("2021-03-01") + pd.to_timedelta(np.arange(40) * 400, "ns"))
PERSONS, FLAGS = pd.Series(["2", "4", "more", "4"] * 10), pd.Series([0, 1] * 20)
TOWNS, DOSES = pd.Series(["Ayr", "Bath", "École", "Bath"] * 10), pd.Series(np.arange(40) * 2.5)
TIMES = pd.Series([dt.time(9), dt.time(12, 30), dt.time(17), dt.time(9)] * 10)
MARKED = DOSES.astype(str).mask(DOSES % 20 == 0, "?")

# A training column, what the model asks of it, and the same cells as a later file gives them.
SAME = {
    "text as integers": (PERSONS, lambda c: c == "4", PERSONS[PERSONS != "more"].astype(int)),
    "text as floats": (PERSONS, lambda c: c == "2", PERSONS[PERSONS != "more"].astype(float)),
    "a word that is gone": (PERSONS, lambda c: c == "more", PERSONS[PERSONS != "more"].astype(int)),
    "0/1 as text": (FLAGS, lambda c: c == 1, FLAGS.astype(str)),
    "0/1 as Booleans": (FLAGS, lambda c: c == 1, FLAGS == 1),
    "Booleans as text": (FLAGS == 1, lambda c: c, FLAGS.map({0: "FALSE", 1: "TRUE"})),
    "yes/no as Booleans": (FLAGS.map({0: "No", 1: "Yes"}), lambda c: c == "Yes", FLAGS == 1),
    "case": (TOWNS, lambda c: c == "École", TOWNS.str.upper()),
    "spaces": (TOWNS, lambda c: c == "Bath", " " + TOWNS + " "),
    "case that matters": (pd.Series([*"aAáb"] * 10), lambda c: c == "a", pd.Series([*"aAáb"])),
    "numbers with a marker": (DOSES.mask(DOSES % 20 == 0), lambda c: c > 9, MARKED),
    "a marker as missing": (DOSES.mask(DOSES % 20 == 0), lambda c: c.isna(), MARKED),
    "a marker in training": (MARKED, lambda c: pd.to_numeric(c, errors="coerce") > 9, MARKED),
    "dates as text": (DAYS, lambda c: c <= "2021-03-01", DAYS.dt.strftime("%Y-%m-%d")),
    "dates as date objects": (DAYS, lambda c: c <= "2021-03-01", DAYS.dt.date),
    "text as dates": (DAYS.dt.strftime("%Y-%m-%d"), lambda c: c <= "2021-03-01", DAYS),
    "ISO times": (iso := DAYS.dt.strftime("%Y-%m-%dT12:00:00Z"), lambda c: c <= "2021-03-02", iso),
    "a category of dates": (DAYS.astype("category"), lambda c: c.astype(str) < "2021-03", DAYS),
    "times of day": (TIMES, lambda c: c == dt.time(9), TIMES),
    "nanoseconds": (NANOSECONDS, lambda c: c.dt.microsecond < 7, NANOSECONDS),
}
REFUSED = {
    "words as codes": (TOWNS, lambda c: c == "Bath", FLAGS),
    "codes as words": (FLAGS, lambda c: c == 1, TOWNS),
    "words among numbers": (DOSES, lambda c: c > 9, TOWNS),
    "words among numbers as text": (MARKED, lambda c: c.str.len() > 3, TOWNS),
    "ambiguous dates": (DAYS, lambda c: c <= "2021-03-01", DAYS.dt.strftime("%d/%m/%Y")),
}


@cache
def case(name):
    training, question, later = (SAME | REFUSED)[name]
    tree = rx.extract_tree(
        lambda X: question(X["cell"]).astype(int), training.to_frame("cell"), s_min=50
    )
    assert tree.n_tests
    return tree, later.to_frame("cell"), question(training).astype(int)[later.index].tolist()


def python_routes(tree):
    return {
        "predict": tree.predict,
        "explain": lambda X: [tree.explain(row).label for row in X.to_dict("records")],
        "python": lambda X: in_python(tree.to_python(), X),
        "theory": rx.Theory.parse(str(tree.to_theory())).predict,
    }


@pytest.mark.parametrize("name", SAME)
def test_the_same_answers_in_python(name):
    tree, later, expected = case(name)
    for route, answer in python_routes(tree).items():
        try:
            assert list(answer(later)) == expected, route
        except ValueError as error:  # A theory knows nothing of training, so it may only refuse.
            if route != "theory" or "column cell" not in str(error):
                raise


@pytest.mark.parametrize("name", REFUSED)
def test_an_error_names_the_column_in_python(name):
    tree, later, _ = case(name)
    for answer in python_routes(tree).values():
        with pytest.raises(ValueError, match="cell"):
            answer(later)


@pytest.mark.parametrize("name", SAME)
def test_the_same_answers_in_sql(name, engine):
    tree, later, expected = case(name)
    # SQL does not read a column as another type than it had.
    is_retyped = name in ("numbers with a marker", "a marker as missing", "dates as text")
    with suppress(engine.error if is_retyped else ()):
        assert engine(tree.to_sql(engine.dialect), later) == expected
    with suppress(engine.error if is_retyped or engine.dialect == "mysql" else ()):
        assert engine(tree.to_sql(), later) == expected


@pytest.mark.parametrize("name", [name for name in REFUSED if name != "ambiguous dates"])
def test_an_error_in_sql(name, engine):
    tree, later, _ = case(name)
    with pytest.raises(engine.error):
        engine(tree.to_sql(), later)
    with pytest.raises(engine.error):
        engine(tree.to_sql(engine.dialect), later)


@pytest.mark.parametrize("name", ["numbers with a marker", "case", "dates as text", "0/1 as text"])
def test_an_absent_column_is_an_error_in_sql(name, engine):
    tree, later, _ = case(name)
    for sql in (tree.to_sql(), tree.to_sql(engine.dialect)):
        with pytest.raises(engine.error):
            engine(sql, later.rename(columns={"cell": "other"}))


def test_a_theory_asks_whether_two_spellings_are_one():
    X = pd.DataFrame({"grade": ["a", "A"]})
    with pytest.raises(ValueError, match=r"holds both 'a' and 'A'.*exact grade\."):
        rx.Theory.parse("top :- grade = A. default rest.").predict(X)
    theory = rx.Theory.parse("exact grade. exact :- grade = A. default rest.")
    assert theory.predict(X).tolist() == ["rest", "exact"]


@pytest.mark.parametrize("dialect", ["snowflake", "spark", "bigquery", "tsql", "MariaDB"])
def test_other_dialects_quote_in_their_own_way(dialect):
    X = pd.DataFrame({"my dose": DOSES.mask(DOSES % 20 == 0)})
    sql = rx.extract_tree(lambda rows: 1 * ~(rows["my dose"] > 9), X).to_sql(dialect=dialect)
    assert {"snowflake": '"my dose"', "tsql": "[my dose]"}.get(dialect, "`my dose`") in sql
    assert "IS NOT TRUE" not in sql


def test_a_misspelt_dialect_gets_the_nearest():
    with pytest.raises(ValueError, match=r"no SQL dialect 'sqllite'. Try 'sqlite'"):
        case("case")[0].to_sql("sqllite")
