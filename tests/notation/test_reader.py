"""What each construct of the notation means."""

from itertools import product

import pandas as pd
import pytest

from nbrulex import Theory, sequence_frame

FLAGS = pd.DataFrame(product([False, True], repeat=3), columns=list("abc"))
PEOPLE = pd.DataFrame(
    {
        "age": [30, 60, 70, None],
        "thal": ["normal", "fixed defect", "reversible", None],
        "signed": pd.to_datetime(["2020-01-01", "2021-03-01", "2022-01-01", None]),
        '6" pipe': [1, 0, 0, 1],
        "温度": [-2e-6, 0, 2e-6, 1],
        3: [1, 2, 3, 4],
    }
)
DNA = sequence_frame(["ACGT", "ATGA", "GCGT", "NNNN"], first=-2)


def holds(body, X, more=""):
    return (Theory.parse(f"yes :- {body}.\ndefault no.\n{more}").predict(X) == "yes").tolist()


@pytest.mark.parametrize(
    ("body", "meaning"),
    [
        ("a, b and c", lambda a, b, c: a and b and c),
        ("true", lambda a, b, c: True),
        ("not a, b", lambda a, b, c: not a and b),
        ("not(a, b)", lambda a, b, c: not (a and b)),
        ("a = false, b == TRUE", lambda a, b, c: not a and b),
        ("2 of (a, b, not c)", lambda a, b, c: a + b + (not c) >= 2),
        ("not 2 of (a, b, c)", lambda a, b, c: a + b + c < 2),
        ("1 of ((a, b), c)", lambda a, b, c: (a and b) or c),
        ("not (a, 1 of (b, c))", lambda a, b, c: not (a and (b or c))),
        ("1 < 2 * a + 1.5 * nt(b, c) - 1 * c", lambda a, b, c: 2 * a + 1.5 * b + c / 2 > 1),
        ("-1 < -2 * a +1 * b -1 * c", lambda a, b, c: b - 2 * a - c > -1),
        ("0.3 < 0.1 * a + 0.2 * nt(b, c)", lambda a, b, c: b and c),
        ("not 1 < 1 * nt(a, b)", lambda a, b, c: not (a and b)),
    ],
)
def test_logic(body, meaning):
    assert holds(body, FLAGS) == [meaning(*row) for row in FLAGS.to_numpy().tolist()]


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("age > 60", "0010"),
        ("age >= 60, age ≥ 60", "0110"),
        ("age < 60", "1000"),
        ("age <= 60, age =< 60, age ≤ 60", "1100"),
        ("not age <= 60", "0011"),
        ("age > 60 or missing", "0011"),
        ("age is missing", "0001"),
        ("thal is not missing", "1110"),
        ("thal = reversible", "0010"),
        ("thal != normal, thal ≠ normal, thal \\= normal", "0111"),
        ("thal in {normal, 'fixed defect'}", "1100"),
        ("signed <= 2021-03-01", "1100"),
        ("signed < 2021-03-01T00:30+01:00", "1000"),
        ('"6\\" pipe"', "1001"),
        ("温度 > −1e-6, 温度 < .5", "0110"),
        ("#3 > 1, x3 < 4", "0110"),
    ],
)
def test_conditions(body, rows):
    assert holds(body, PEOPLE) == [row == "1" for row in rows]


def test_an_order_ranks_categories():
    order = "order thal: reversible < normal < 'fixed defect'."
    assert holds("thal >= normal", PEOPLE, order) == [True, True, False, False]


@pytest.mark.parametrize(
    ("body", "rows"),
    [
        ("@-2 'ACGT'", "1000"),
        ("@-2 `a-g'", "1100"),
        ("@-1 ‘CG’", "1010"),
        ("@-2 'RY-W'", "1110"),
        ("not @-2 'AC'", "0111"),
        ("3 of @-2 'ACGT'", "1010"),
        ("2 of (@-2 'AC', p2 = A)", "1100"),
        ("1 < 2 * nt(@-2 'A') - 1 * nt(@2 'A')", "1000"),
        ("p-2 a, p+1=g, @-1=C", "1000"),
    ],
)
def test_dna(body, rows):
    assert holds(body, DNA) == [row == "1" for row in rows]


def test_a_loop_defines_a_code_that_counts_as_one_condition():
    loop = "For i from ((-2 to -1) and (+1 to +2)) {@<i>`Y' ::- @<i>`A'. @<i>`Y' ::- @<i>`G'.}"
    assert holds("@-2 'Y--Y'", DNA, loop) == [False, True, False, False]
    theory = Theory.parse(f"yes :- @-2 'YY'. {loop}")
    assert (theory.n_rules, theory.n_conditions, len(theory.rules.rules)) == (1, 2, 9)


@pytest.mark.parametrize(
    "text",
    [
        "The theory (of illness):\n\nill :- a, thal = 'x y'.",
        "=== Illness ===\nDrawn up in March 2021\n-----\nill :- a, thal = 'x y'.",
        "\ufeffill\t:-\ta,\r\n\tthal = “x y”.\r\n",
        "% one\rill :- a, # two\r thal = ‘x y’.% three",
        "#one\nA title\nill % two\n\n  :- a,\u00a0thal = 'x y'.",
        "% one\u2028ill :- a, thal = 'x y'.",
    ],
)
def test_layout_changes_nothing(text):
    assert Theory.parse(text) == Theory.parse('ill :- a, thal = "x y".')


@pytest.mark.parametrize("head", ["50% off", "#1", "x" * 2000], ids=["percent", "hash", "long"])
def test_an_odd_first_head_is_no_title(head):
    assert Theory.parse(f'"{head}" :- a.\nill :- b.').rules.labels == (head, "ill")


def test_an_accent_may_be_stored_apart_from_its_letter():
    assert holds("cafe\u0301 > 1", pd.DataFrame({"cafe\u0301": [1, 2]})) == [False, True]
