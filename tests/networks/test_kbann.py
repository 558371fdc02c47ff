import itertools

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import nbrulex as rx

FLAGS = pd.DataFrame(itertools.product([False, True], repeat=6), columns=list("FGHIJK"))
FIGURE_2 = "A :- B, C.  B :- not H.  B :- not F, G.  C :- I, J.  default other."


def untrained(theory, X, classes):
    return rx.KBANN(theory, max_epochs=0).fit(X, np.resize(classes, len(X)))


def test_figure_2_of_the_paper():
    net = untrained(rx.Theory.parse(FIGURE_2), FLAGS, ["A", "other"])
    network = net.network_
    names = [getattr(source.feature, "name", source.feature) for source in network.sources]
    heavy = {
        unit: {names[i]: np.sign(row[i]) for i in np.flatnonzero(row)}
        for unit, row in zip(network.units, network.weights, strict=True)
    }
    assert heavy == {
        "A": {"B": 1, "C": 1},
        "B": {"B-1": 1, "B-2": 1},  # The figure's X and Y.
        "B-1": {"H": -1},
        "B-2": {"F": -1, "G": 1},
        "C": {"I": 1, "J": 1},
    }
    published = rx.KBANN(net.theory, links="all", max_epochs=0).fit(FLAGS, net.predict(FLAGS))
    stray = network.units.index("C"), names.index("K")
    assert (published.network_.links[stray], network.links[stray]) == (True, False)
    X = FLAGS
    assert ((net.predict(X) == "A") == ((~X.H | (~X.F & X.G)) & X.I & X.J)).all()


@st.composite
def theories(draw, weighted=True):
    known, lines = [*"FGHIJK", "x > 2", "x <= 4", "x is missing"], []
    heads = [f"h{i}" for i in range(draw(st.integers(0, 8)))]
    for head in heads + draw(st.lists(st.sampled_from("ab"), min_size=1, max_size=4)):
        for _ in range(draw(st.integers(1, 2))):
            some = draw(st.lists(st.sampled_from(known), min_size=1, max_size=12))
            some = [draw(st.sampled_from(["", "not "])) + name for name in some]
            n_of = f"{draw(st.integers(1, len(some)))} of ({', '.join(some)})"
            terms = " ".join(f"{draw(st.integers(-30, 30)) / 10:+} * nt({c})" for c in some)
            forms = [", ".join(some[:3]), n_of, f"{some[0]}, {n_of}", f"0.3 < {terms}"]
            lines.append(f"{head} :- {draw(st.sampled_from(forms if weighted else forms[:-1]))}.")
        known += [head] * (head in heads)
    lines += [f"b :- 1 of ({', '.join(heads)}), F, G, H."] * bool(heads)
    return rx.Theory.parse("\n".join([*lines, "default c."]))


@given(theories())
def test_an_untrained_network_answers_as_its_theory(theory):
    X = FLAGS.merge(pd.DataFrame({"x": [1, 3, 5, np.nan]}), how="cross")
    assert (untrained(theory, X, list("abc")).predict(X) == theory.predict(X)).all()


def test_training_mends_a_wrong_rule_and_probabilities_add_up():
    y = np.where((~FLAGS.H | (~FLAGS.F & FLAGS.G)) & FLAGS.I & FLAGS.K, "A", "other")
    X, y = pd.concat([FLAGS] * 4), np.tile(y, 4)
    net = rx.KBANN(rx.Theory.parse(FIGURE_2)).fit(X, y)
    assert net.score(X, y) == 1
    assert net.predict_proba(X).sum(axis=1) == pytest.approx(1)


def test_without_a_theory_it_is_an_ordinary_network():
    X, y = load_iris(return_X_y=True)
    assert rx.KBANN().fit(X[::2], y[::2]).score(X[1::2], y[1::2]) > 0.9
    xor = FLAGS.F ^ FLAGS.G
    assert rx.KBANN().fit(pd.concat([FLAGS] * 5), np.tile(xor, 5)).score(FLAGS, xor) == 1


def test_a_definition_is_never_trained():
    theory = rx.Theory.parse("pair ::- F, G.  yes :- pair, H.")
    y = np.where(FLAGS.F & FLAGS.G, "yes", "no")
    rules = rx.extract_rules(rx.KBANN(theory).fit(FLAGS, y), FLAGS, y)
    assert str(rules).endswith("yes :- pair.\npair ::- F = True, G = True.")


def test_a_setting_out_of_range_is_named():
    with pytest.raises(ValueError, match="max_epochs must be a whole number from 0"):
        rx.KBANN(max_epochs=-1).fit(FLAGS, FLAGS.F)
