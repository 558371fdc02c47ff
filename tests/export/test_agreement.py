"""`predict`, the SQL, the Python, the saved file and the printed rules all answer alike."""

import pickle
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import nbrulex as rx
from tests.export.engines import in_python, in_sqlite

AWKWARD = ["class", "2nd try", "paid=yes", '6" pipe', "温度", "it's", "a\nb", "row", "sum", "x;--"]
VALUES = ["R&D", "</script>", "o'clock", 'say "a"', "", " pad", "not", "\\", "é"]
LABELS = [VALUES[:3], [False, True], [-1, 0, 2**62], ["0", "1"]]
N = 120


def column(kind, rng):
    whole = rng.integers(0, 6, N)
    days = pd.Timestamp("2021-02-26") + pd.to_timedelta(whole, "D")
    return {
        "real": lambda: rng.normal(size=N).round(1),
        "tiny": lambda: whole * 1e-7,
        "float32": lambda: (whole / 10).astype(np.float32),
        "whole": lambda: pd.array(whole, "Int64"),
        "huge": lambda: pd.array(2**60 + whole, "Int64"),
        "text": lambda: rng.choice(VALUES, N),
        "numbers as text": lambda: [f"{x:.2f}" if x > 9 else " " for x in rng.random(N) * 100],
        "flag": lambda: pd.array(whole > 2, "boolean"),
        "ordered": lambda: pd.Categorical.from_codes(whole, VALUES[:6], ordered=True),
        "date": lambda: days,
        "time": lambda: (days + pd.to_timedelta(whole * 977, "s")).tz_localize("UTC"),
    }[kind]()


KINDS = ["real", "tiny", "float32", "whole", "huge", "text", "numbers as text", "flag"]
KINDS += ["ordered", "date", "time"]


@st.composite
def cases(draw):
    """A table, a model that is a vote among its columns, and the table with more cells missing."""
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    names = draw(st.lists(st.sampled_from(AWKWARD), min_size=2, max_size=4, unique=True))
    X = pd.DataFrame({name: column(rng.choice(KINDS), rng) for name in names})
    pivots, labels = X.iloc[0], draw(st.sampled_from(LABELS))

    def model(rows):
        votes = 0
        for place, name in enumerate(names):
            held = (rows[name] <= pivots[name]).to_numpy(bool, na_value=False)
            votes += (1 + place % 2) * (held | (rows[name].isna().to_numpy() & bool(place % 2)))
        return np.array(labels, dtype=object)[votes * len(labels) // (2 * len(names))]

    def holed(frame, share):
        return frame.apply(lambda cells: cells.mask(rng.random(N) < share * rng.integers(2)))

    X = holed(X, 0.15)
    return X, model, pd.concat([X, holed(X, 0.3)], ignore_index=True)


def with_rows_on_each_threshold(X, explanation):
    moved = [X]
    for rule in explanation.to_theory().rules.rules:
        for c in rule.conditions:
            if c.op in ("<=", ">") and c.feature in X and X[c.feature].dtype.kind in "fiM":
                rows = X.head(20).copy()
                rows[c.feature] = pd.Series([c.value] * 20).astype(X[c.feature].dtype)
                moved.append(rows)
    return pd.concat(moved, ignore_index=True)


@pytest.mark.parametrize("kind", ["tree", "rules"])
@settings(max_examples=12)
@given(cases())
def test_every_form_gives_the_same_answers(tmp_path_factory, engine, kind, case):
    X, model, rows = case
    made = rx.extract_tree(model, X, s_min=100) if kind == "tree" else rx.extract_rules(model, X)
    rows = with_rows_on_each_threshold(rows, made)
    expected = made.predict(rows).tolist()

    path = tmp_path_factory.mktemp("saved") / "explanation.json"
    made.save(path)
    assert rx.load(path) == made == pickle.loads(pickle.dumps(made))
    assert engine(made.to_sql(engine.dialect), rows) == expected
    with suppress(engine.error if engine.dialect == "mysql" else ()):
        assert engine(made.to_sql(), rows) == expected
    for answers in (
        rx.load(path).predict(rows).tolist(),
        in_python(made.to_python(), rows),
        rx.Theory.parse(str(made.to_theory())).predict(rows).tolist(),
    ):
        assert list(map(repr, answers)) == list(map(repr, expected))


def test_a_theorys_heads_definitions_sets_and_weights_are_exported():
    theory = rx.Theory.parse("""
        stop ::- @1 'TA'.
        rich :- 0.3 < 0.1 * nt(@1 'YY', p3 = A) + 0.2 * nt(@4 'G') - 0.1 * nt(stop).
        site :- rich, not stop.
        other :- 2 of (@2 'ACG').
        default none.
    """)
    bases = np.random.default_rng(0).choice(list("ACGT"), (600, 4))
    X = rx.sequence_frame(map("".join, bases))
    rules = rx.extract_rules(rx.KBANN(theory).fit(X, theory.predict(X)), X, method="nofm")
    expected = rules.predict(X).tolist()
    assert len(set(expected)) == 3
    assert in_sqlite(rules.to_sql(), X) == in_python(rules.to_python(), X) == expected


def test_a_deep_tree_stays_within_what_python_and_sqlite_can_nest():
    X = pd.DataFrame({"code": pd.Categorical(np.arange(3000) % 150, ordered=True)})
    tree = rx.extract_tree(lambda rows: rows.code.cat.codes % 2, X, size_limit=200, method="paper")
    assert tree.n_tests > 100
    assert in_sqlite(tree.to_sql(), X) == in_python(tree.to_python(), X) == tree.predict(X).tolist()


def test_names_that_sql_cannot_tell_apart_are_refused():
    X = pd.DataFrame({"age": range(30), "Age": range(30, 0, -1)})
    with pytest.raises(ValueError, match="only in its case"):
        rx.extract_tree(lambda rows: rows["age"] > 9, X).to_sql()
