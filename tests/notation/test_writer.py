"""Whatever is printed parses back to the same predictions."""

import datetime as dt

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from nbrulex import Theory, extract_tree, sequence_frame
from nbrulex.logic.condition import OPPOSITES, Condition, reference
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.tests import MofN, Weighted

AWKWARD = ["class", "2nd try", "paid=yes", '6" pipe', "温度", "not", "For", "true", "missing", ""]
AWKWARD += ["50%", "#1", "a\\b", "a\nb", "it’s", "p+1", "p9 t", "1", "a.", "@1 'Y'", "@1 'A'", "x-"]
TEXT = st.sampled_from(AWKWARD) | st.text(max_size=4)
LABELS = [AWKWARD[:9], [False, True], [-1, 0, 2**62], [0.5, 1.0], [dt.datetime(2021, 3, 1), "x"]]
NUMBERS = [-1.5, 2e-7, 0.1 + 0.2, 3.0, 1e22]
DATES = [dt.datetime(2021, 3, 1), dt.datetime(2021, 3, 1, 12, 30, 0, 5), dt.datetime(1999, 1, 2)]
ROWS = 60


def draw_column(values, rng):
    return [[*values, None][i] for i in rng.integers(len(values) + 1, size=ROWS)]


@st.composite
def tables(draw):
    """A frame with missing values in every kind of column, and conditions on it."""
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    X = sequence_frame(map("".join, rng.choice(list("ACGT"), (ROWS, 12))), first=-2)
    conditions = [Condition(p, "=", base) for p in ("p-2", "p1", "p10") for base in "AC"]
    conditions += [Condition(p, "in", ("C", "T")) for p in ("p-1", "p1")]
    names = (TEXT | st.integers(-2, 2)).filter(lambda name: name not in X)
    number, large, date, word, grade, flag = draw(
        st.lists(names, min_size=6, max_size=6, unique=True)
    )
    words = tuple(draw(st.lists(TEXT, min_size=3, max_size=3, unique_by=str.lower)))
    X[number] = pd.Series(draw_column(NUMBERS, rng), dtype=float)
    X[large] = pd.array(draw_column([2**60, 2**60 + 1], rng))
    X[date] = pd.to_datetime(draw_column(DATES, rng))
    X[word] = pd.Series(draw_column(words, rng), dtype=object)
    X[grade] = pd.Categorical(draw_column(words, rng), pd.Index(words, dtype=object), ordered=True)
    X[flag] = pd.array(draw_column([False, True], rng))
    for name, values in [(number, NUMBERS), (large, [2**60]), (date, DATES)]:
        conditions += [Condition(name, op, value) for op in [*OPPOSITES, "="] for value in values]
    conditions += [Condition(grade, op, words[1], order=words, exact=True) for op in OPPOSITES]
    conditions += [Condition(word, *c, exact=True) for c in [("=", words[0]), ("in", words[1:])]]
    conditions += [Condition(flag, "=", True), Condition(flag, "=", False)]
    return X, conditions + [Condition(name, "missing") for name in (number, date, word)]


@st.composite
def groups(draw, conditions):
    some = draw(st.lists(st.sampled_from(conditions), min_size=1, max_size=5))
    some = tuple(c.negation() if draw(st.booleans()) else c for c in some)
    if draw(st.booleans()):
        return MofN(draw(st.integers(1, len(some))), some)
    weights = st.sampled_from([-2, -0.1, 0.0, 1e-7, 0.2, 1 / 3, 1.5])
    return Weighted(draw(weights), tuple(draw(weights) for _ in some), some)


@settings(max_examples=150)
@given(st.data())
def test_any_rule_set(data):
    X, conditions = data.draw(tables())
    heads = data.draw(st.lists(TEXT, min_size=1, max_size=4, unique=True))
    n_definitions = data.draw(st.integers(0, len(heads) - 1))
    rules = []
    for place, head in enumerate(heads):
        bodies = st.lists(st.lists(groups(conditions), max_size=2), min_size=1, max_size=2)
        rules += [Rule(head, tuple(body), place < n_definitions) for body in data.draw(bodies)]
        conditions = [reference(head)] * 15 + conditions
    labels = st.sampled_from(data.draw(st.sampled_from(LABELS)))
    outputs = tuple((head, data.draw(labels)) for head in heads if data.draw(st.booleans()))
    theory = Theory(RuleSet(tuple(data.draw(st.permutations(rules))), outputs, data.draw(labels)))
    again = Theory.parse(str(theory))
    assert list(map(repr, again.predict(X))) == list(map(repr, theory.predict(X)))


@pytest.mark.parametrize("labels", [("R&D", "not"), (True, False), (-1, 7)])
@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("2nd try", [2e-6, 6e-6, 8e-6, np.nan]),
        (0, [2**60, 2**60 + 1, 2**60 + 2]),
        ("p1", ["a", "b", "c"]),
        ('6" pipe', ["</script>", "50%", None]),
        ("温度", pd.Categorical(["poor", "fair", "good"], ["poor", "fair", "good"], ordered=True)),
        ("bin", pd.cut([1, 5, 9], [0, 3, 6, 9])),
        ("signed", pd.to_datetime(["2020-01-01", "2021-03-01", None])),
        ("zoned", pd.date_range("2021-03-01", periods=3, freq="h", tz="Asia/Tokyo")),
    ],
)
def test_a_trees_theory(name, values, labels):
    X = pd.concat([pd.Series(values, name=name).to_frame()] * 20, ignore_index=True)

    def model(rows):
        return np.where((rows[name] == values[0]).to_numpy(), *labels)

    tree = extract_tree(model, X, s_min=100)
    again = Theory.parse(str(tree.to_theory()))
    assert len(set(tree.predict(X))) == 2
    assert list(map(repr, again.predict(X).tolist())) == list(map(repr, tree.predict(X).tolist()))
    assert again.for_training(X, labels).n_conditions == again.n_conditions


def test_how_a_theory_prints():
    theory = Theory.parse("a:-p-1 t,p2=g,not(b),1<2*b-.5*nt(c>1,d).default 'no way'.")
    assert str(theory) == (
        "default \"no way\".\n\na :- @-1 'T-G', not b, 1 < 2 * nt(b) - 0.5 * nt(c > 1, d)."
    )
