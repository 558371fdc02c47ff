"""A slip gets an error with its place, and a text past a limit gets a refusal."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbrulex import Theory
from nbrulex.notation.faults import TheoryError


@pytest.mark.parametrize(
    ("marked", "message"),
    [
        ("a :- b\n^c :- d.", "a full stop or a comma or a comparison"),
        ("a :- b.\nc :- d^", "ends where a full stop"),
        ("a :- b,\nc ^:- d.", "Is a full stop missing"),
        ("a :- b. c^.", "expected ':-'"),
        ("a :- thal = fixed ^defect.", "quotes around words"),
        ("a :- b, d ^or c.", "a, (b or c)"),
        ("a :- b^; c.", "a or b"),
        ("a :- 60 < ^age.", "the column comes first"),
        ("a :- b = ^'c.", "quote is not closed"),
        ("a :- b = ^'c\\d'.", "For a backslash"),
        ("a :- b > 50^%, c\n and d.", "has no meaning"),
        ("a :- colour = ^#ff0000,\n b.", "has no meaning"),
        ("a :- not ^not b.", "written twice"),
        ("a :- ^5 of (b, c, d).", "5 of 3"),
        ("a :- ^0 of (b, c).", "0 of 2"),
        ("a :- ^1.5 of (b, c).", "whole number"),
        ("a :- ^false.", "never fires"),
        ("a :- b > ^1e999.", "not a valid number"),
        ("a :- b > ^2021-02-30.", "not a valid date"),
        ("a :- b = ^missing.", "is missing"),
        ("a :- b ^= c or missing.", "(a = b or a is missing)"),
        ("a :- b > ^good.", "order grade: poor < fair < good."),
        ("order b: poor < good.\na :- b > ^godo.", "Did you mean good?"),
        ("order b: x < y < ^x.", "twice"),
        ("order b: x < y. order ^b: y < x.", "already has an order"),
        ("order ^grdae: 3 < 1. a :- grade > 1.", "Did you mean grade?"),
        ("a :- ^1 < 1e-30 * b + 1e30 * c.", "Round them"),
        ("a :- @^0 'A'.", "no position 0"),
        ("a :- ^p0 a.", "no position 0"),
        ("a :- @^1 'AZ'.", "'Z' is neither"),
        ("a :- @^1 '--'.", "no bases"),
        ("a :- @1=^TAA.", "one base"),
        ("@1 ^'A' ::- b.", "one code of its own"),
        ("a :- @<^i> 'A'.", "not the variable"),
        ("For i from ^3 to 1 {a :- b.}", "no position lies"),
        ("For i from 1 to 3 {^}", "expected a name"),
        ("a :- ^a.", "cycle: a needs a"),
        ("a :- b.\nb :- ^a.", "cycle: a needs b needs a"),
        ("a :- not (^a, b).", "cycle: a needs a."),
        ("a ::- b.\n^b :- c.", "every rule for b needs ::-"),
        ("default a. default ^b.", "already has a default"),
        ("predict 1 if a. predict 2 if ^a.", "already has a predict"),
        ("predict 1 if ^sikc. sick :- b.", "Did you mean sick?"),
    ],
)
def test_the_error_points_at_the_slip(marked, message):
    before = marked.partition("^")[0].split("\n")
    with pytest.raises(TheoryError) as error:
        Theory.parse(marked.replace("^", ""))
    assert message in str(error.value)
    assert str(error.value).startswith(f"Line {len(before)}, column {len(before[-1]) + 1}: ")


@pytest.mark.parametrize(
    "line",
    [
        *(f"ill {neck} smoker." for neck in [":", "-", ".-", ";-", ": -", ":–", "=", "if", ""]),
        *(f"ill {neck} smoker" for neck in [":", ":=", ":—", "<-", "←", "if", "="]),
        "ill: not smoker, old",
        "ill smoker. % the neck is lost",
        "ill age > 60",
        "ill 2 of (a, b)",
        "ill @1 'A'",
        "IF smoker THEN ill",
        "smoker -> ill",
        "very ill :- smoker.",
        "50% :- smoker.",
        "ill.",
        "Default well.",
        "Default well",
        "defualt well.",
        "default well",
        "predict 1 ill",
    ],
)
def test_a_statement_with_a_slip_is_no_title(line):
    with pytest.raises(TheoryError, match=r"^Line [23],"):
        Theory.parse(f"A title\n{line}\nill :- old.")


def test_a_title_that_looks_like_a_statement_is_told_the_way_out():
    with pytest.raises(TheoryError, match=r"Line 1.*start it with %"):
        Theory.parse("Rules for the clinic.\nill :- old.")


@pytest.mark.parametrize("text", ["", " \n", "% nothing"])
def test_an_empty_theory(text):
    with pytest.raises(TheoryError, match="has no rules"):
        Theory.parse(text)


PAST_A_LIMIT = {
    "text": (" " * 1_000_001, "1,000,000 characters"),
    "brackets": ("a :- " + "(" * 900_000, "20 brackets"),
    "rules": ("a:-b." * 20_001, "20,000 rules"),
    "loop": ("for i from 1 to 99999999 {a :- b.}", "20,000 rules"),
    "loop of gaps": (f"for i from 1 to 9999 {{a :- @<i> '{'-' * 9999}A'.}}", "characters"),
    "sequence": (f"a :- @1 '{'A' * 100_001}'.", "100,000 conditions"),
    "chain": ("".join(f"a{i} :- a{i + 1}." for i in range(101)), "100"),
    "order": (f"order a: {' < '.join(map(str, range(1001)))}.", "1,000 categories"),
}


@pytest.mark.parametrize(("text", "limit"), PAST_A_LIMIT.values(), ids=PAST_A_LIMIT)
def test_past_a_limit(text, limit):
    with pytest.raises(TheoryError, match=f"limit of .*{limit}"):
        Theory.parse(text)


def test_at_the_limits():
    assert Theory.parse("a :- " + "not 1 of (b, " * 20 + "c" + ")" * 20 + ".").n_rules == 20
    assert Theory.parse("".join(f"a{i} :- a{i + 1}." for i in range(100))).n_rules == 100


SEED = """predict 1 if a . default no . order g : x < y . a :- not ( b , 2 of ( c , g > x ,
d in { 1 , "e" } ) ) , -1 < 2.5 * nt ( @ -2 'AY-T' ) - 1 * b , p-1 t , h is not missing .
For i from ( 1 to 2 ) { @ < i > 'Y' ::- @ 1 = C , #3 <= 2021-03-01 or missing , true . }"""


@settings(max_examples=300)
@given(st.dictionaries(st.integers(0, 99), st.sampled_from(["", *SEED.split()]), max_size=2))
def test_a_damaged_theory_is_refused_or_prints_what_was_read(damage):
    text = " ".join(damage.get(place, word) for place, word in enumerate(SEED.split()))
    try:
        theory = Theory.parse(text)
    except TheoryError:
        assert damage
    else:
        assert Theory.parse(str(theory)).n_conditions == theory.n_conditions
