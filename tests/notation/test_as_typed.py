"""Theories as people type them."""

import pandas as pd
import pytest

import nbrulex as rx

X = pd.DataFrame(
    {
        "thal": ["reversible defect", "normal"],
        "old": [True, False],
        "stage": ["stage 12", "stage 11"],
    }
)
CLASSES = ["ill", "well"]


@pytest.mark.parametrize(
    ("typed", "plain"),
    [
        ("a or b OR c", "1 of (a, b, c)"),
        ("a AND b & c && NOT d", "a, b, c, not d"),
        ("at least 2 of (a, b, c)", "2 of (a, b, c)"),
        ("a, (b or c)", "a, 1 of (b, c)"),
        ("(a, b) or c", "1 of ((a, b), c)"),
        ("x > 3 or is missing or b", "1 of (not x <= 3, b)"),
        ("x > 3 or missing-data", "1 of (x > 3, missing-data)"),
    ],
)
def test_other_ways_to_say_and_and_or(typed, plain):
    assert rx.Theory.parse(f"h :- {typed}.") == rx.Theory.parse(f"h :- {plain}.")


@pytest.mark.parametrize("body", ["a, b or c", "a or b and c", "a or b, c"])
def test_and_beside_or_needs_brackets(body):
    with pytest.raises(ValueError, match="could be read two ways"):
        rx.Theory.parse(f"h :- {body}.")


@pytest.mark.parametrize("first", ["ill ;- smoker", "ill when smoker"])
def test_a_mistyped_first_rule_is_no_title(first):
    with pytest.raises(ValueError, match="Line 1"):
        rx.Theory.parse(f"{first}\nill :- old.")
    assert rx.Theory.parse("Rules for who is ill\nill :- old.").n_rules == 1


def test_a_slip_in_quotes_gets_the_nearest_value():
    text = 'ill :- thal = "reversable defect".'
    with pytest.raises(ValueError, match='Did you mean "reversible defect"'):
        rx.Theory.parse(text).for_training(X, CLASSES)
    for meant in (f"{text} exact thal.", 'ill :- stage = "stage 13".'):
        assert rx.Theory.parse(meant).for_training(X, CLASSES).n_rules == 1


def test_a_head_spelt_two_ways_gets_the_other():
    with pytest.raises(ValueError, match=r"at_risk has no rule\. Did you mean at-risk\?"):
        rx.Theory.parse("ill :- at_risk. at-risk :- old.").for_training(X, CLASSES)
