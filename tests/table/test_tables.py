"""Tables as people have them, through both tree methods and rule extraction."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx
from tests.extraction import EXTRACTORS, conditions, faithful

N = 120
RNG = np.random.default_rng(0)
NOISE = RNG.random(N).round(2)
SOIL = RNG.choice(["clay", "sand", "loam"], N)


@pytest.fixture(params=EXTRACTORS)
def extract(request):
    return EXTRACTORS[request.param]


def says(explanation, *wordings):
    """Rules may state the other class, and write `<=` for `≤`."""
    shown = str(explanation).replace("<=", "≤").replace(">=", "≥")
    return any(wording in shown for wording in wordings)


@pytest.mark.parametrize("dtype", [object, "string", "category"])
def test_categories_go_by_value_and_columns_by_name(extract, dtype):
    X = pd.DataFrame({"soil": pd.Series(SOIL, dtype=dtype), "rain": NOISE})
    found, _ = faithful(extract, lambda rows: rows["soil"] == "sand", X)
    assert says(found, "soil = sand")
    soil = pd.Categorical(["sand", "peat", "clay", None], ["peat", "sand", "clay"])
    new = pd.DataFrame({"extra": 0, "rain": 0.5, "soil": soil})
    assert found.predict(new).tolist() == [True, False, False, False]


def test_queries_are_like_the_training_frame(extract):
    X = pd.DataFrame(
        {
            "town": pd.Categorical(SOIL),
            "rooms": RNG.integers(1, 7, N).astype("int8"),
            "area": NOISE.astype("float32"),
            "floor": pd.array([None, 1, 2, 3] * 30, dtype="Int64"),
            "lift": pd.array([None, True, False] * 40, dtype="boolean"),
            "built": pd.date_range("2020-01-01", periods=N, tz="Europe/Oslo"),
            "wait": pd.to_timedelta(np.arange(N), unit="D"),
            "tags": [[i] for i in range(N)],
        }
    )
    _, seen = faithful(extract, lambda rows: rows["rooms"] > 3, X)
    assert len(seen) > 1
    for rows in seen:
        pd.testing.assert_series_equal(rows.dtypes, X.dtypes)
        assert rows["area"].notna().all()


@pytest.mark.parametrize(
    ("known", "gap", "dtype"),
    [
        (NOISE, np.nan, float),
        (NOISE, None, object),
        (NOISE, pd.NA, object),
        (NOISE, pd.NaT, object),
        (NOISE, pd.NA, "Float64"),
        (SOIL, None, object),
        (pd.date_range("2020-01-01", periods=N), pd.NaT, "datetime64[ns]"),
    ],
)
def test_missing_values_behave_alike(extract, known, gap, dtype):
    dose = pd.Series([v if i % 5 else gap for i, v in enumerate(known.tolist())], dtype=dtype)
    X = pd.DataFrame({"dose": dose, "age": NOISE[::-1]})
    found, seen = faithful(extract, lambda rows: rows["dose"].isna(), X)
    assert [(c.feature, c.op) for c in conditions(found)] == [("dose", "missing")]
    assert not any(rows["age"].hasnans for rows in seen)
    for cell in (np.nan, None, pd.NA, pd.NaT):
        assert found.predict(pd.DataFrame({"dose": [cell]})).tolist() == [True]


@pytest.mark.parametrize("drop_first", [False, True])
def test_one_hot_groups_stay_valid(extract, drop_first):
    days = pd.DataFrame({"day": RNG.choice(["mon", "tue", "wed"], N), "rain": NOISE})
    X = pd.get_dummies(days, drop_first=drop_first)
    _, seen = faithful(extract, lambda rows: rows["day_tue"], X)
    set_at_once = set(pd.concat(seen).filter(like="day_").sum(axis=1))
    assert set_at_once == ({0, 1} if drop_first else {1})


@pytest.mark.parametrize("dtype", [int, float, object])
def test_whole_numbers_stay_whole(extract, dtype):
    X = pd.DataFrame({"children": pd.Series(np.arange(N) % 6).astype(dtype), "rain": NOISE})
    found, seen = faithful(extract, lambda rows: rows["children"] <= 2, X)
    assert [repr(c.value) for c in conditions(found)] == ["2"]
    assert set(map(repr, pd.concat(seen)["children"])) == set(map(repr, X["children"]))


@pytest.mark.parametrize(
    ("low", "high", "dtype"),
    [(0.000002, 0.000006, float), (2**62 + 1, 2**62 + 2, int), (10**20 + 1, 10**20 + 2, object)],
)
def test_the_printed_cut_parts_tiny_and_huge_numbers(extract, low, high, dtype):
    X = pd.DataFrame({"ppm": pd.Series([low, high] * 30, dtype=dtype)})
    cut = 0.0000037 if dtype is float else low
    found, _ = faithful(extract, lambda rows: rows["ppm"] > cut, X)
    [condition] = conditions(found)
    assert low <= condition.value < high
    assert says(found, repr(condition.value), np.format_float_positional(float(condition.value)))


def test_an_ordered_category(extract):
    levels = ["poor", "fair", "good", "great"]
    X = pd.DataFrame({"grade": pd.Categorical(levels * 30, levels, ordered=True)})
    found, _ = faithful(extract, lambda rows: rows["grade"] >= "good", X)
    assert says(found, "grade ≥ good", "grade ≤ fair")
    assert found.predict(pd.DataFrame({"grade": ["great", "fair"]})).tolist() == [True, False]


@pytest.mark.parametrize("as_objects", [False, True])
def test_a_date(extract, as_objects):
    days = pd.date_range("2021-02-01", periods=60)
    X = pd.DataFrame({"signed": days.date if as_objects else days})
    found, _ = faithful(extract, lambda rows: pd.to_datetime(rows["signed"]) <= "2021-03-01", X)
    assert says(found, "signed ≤ 2021-03-01", "signed > 2021-03-01")
    assert len(found.predict(pd.DataFrame({"signed": [np.nan]}))) == 1


def test_ids_text_and_constants_are_passed_on_but_left_out(extract):
    idle = {
        "id": [f"c{i}" for i in range(N)],
        "note": [f"note {i}" for i in range(N)],
        "same": 1,
        "none": np.nan,
    }
    X = pd.DataFrame({"soil": np.sort(SOIL), **idle})
    found, seen = faithful(extract, lambda rows: rows["soil"] == "sand", X)
    assert list(found.left_out) == list(idle)
    assert "Left out: id" in str(found)
    assert {c.feature for c in conditions(found)} == {"soil"}
    assert all(list(rows) == list(X) and rows["note"].isin(X["note"]).all() for rows in seen)


def test_the_index_changes_nothing(extract):
    X = pd.DataFrame({"soil": SOIL, "rain": NOISE})
    indexes = [X.index, RNG.permutation(N), [0, 1] * 60, [f"row {i}" for i in range(N)]]
    first, *others = (extract(lambda rows: rows["soil"] == "sand", X.set_axis(i)) for i in indexes)
    assert others == [first] * 3


@pytest.mark.parametrize("index", [np.arange(N)[::-1], [0, 1] * 60, [f"row {i}" for i in range(N)]])
def test_a_selection_is_exactly_its_rows_under_any_index(index):
    X = pd.DataFrame({"soil": SOIL, "rain": NOISE}, index=index)
    viewer = rx.view(rx.extract_tree(lambda rows: rows["soil"] == "sand", X), X)
    viewer._pinned = {"part": viewer._view["nodes"][1]["key"]}
    pd.testing.assert_frame_equal(viewer.selected_rows, X[SOIL == "sand"])


@pytest.mark.parametrize("kind", [np.asarray, pd.DataFrame])
def test_columns_named_by_position(extract, kind):
    X = kind(RNG.integers(0, 6, (N, 3)))
    found, seen = faithful(extract, lambda rows: np.asarray(rows)[:, 1] > 2, X)
    assert [c.feature for c in conditions(found)] == [1]
    assert {type(rows) for rows in seen} == {type(X)}


def test_a_polars_frame(extract):
    pl = pytest.importorskip("polars", reason="needs the interop group")
    X = pl.DataFrame(
        {
            "soil": SOIL,
            "kind": pl.Series(SOIL[::-1]).cast(pl.Categorical),
            "grade": pl.Series(["low", "mid", "top"] * 40, dtype=pl.Enum(["low", "mid", "top"])),
            "floor": [None, 1, 2, 3] * 30,
            "lift": [None, True, False] * 40,
            "rain": pl.Series(NOISE, dtype=pl.Float32),
            "day": [dt.date(2021, 1, 1 + i % 28) if i % 9 else None for i in range(N)],
            "at": [dt.datetime(2021, 1, 1, i % 24, tzinfo=dt.UTC) for i in range(N)],
            "price": [Decimal(i) / 4 for i in range(N)],
        }
    )
    found, seen = faithful(extract, lambda rows: rows["soil"] == "sand", X)
    assert says(found, "soil = sand")
    assert all(rows.schema == X.schema for rows in seen)
    assert "sand" in found.to_html(X)
    assert "soil = sand" in str(found.explain(X[0]))


@pytest.mark.parametrize(
    ("X", "message"),
    [
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "more than one column named 'a'"),
        (pd.DataFrame({"a": []}), "no rows"),
        (pd.DataFrame({("a", "b"): [1, 2]}), r"named \('a', 'b'\), but names must be text"),
        (pd.DataFrame({0.5: [1, 2]}), "names must be text or integers"),
    ],
)
def test_an_unusable_table_is_told_why(extract, X, message):
    with pytest.raises((TypeError, ValueError), match=message):
        extract(lambda rows: np.zeros(len(rows), int), X)


def test_prediction_needs_the_tested_columns_and_no_others(extract):
    X = pd.DataFrame({"soil": SOIL, "rain": NOISE})
    found = extract(lambda rows: rows["soil"] == "sand", X)
    unreadable = X.assign(rain=[{}] * N)
    assert found.predict(unreadable).tolist() == found.predict(X[["soil"]]).tolist()
    with pytest.raises(ValueError, match=r"no column 'soil'.*'Soil'"):
        found.predict(X.rename(columns={"soil": "Soil"}))


@pytest.mark.parametrize(
    "column",
    [
        pd.cut(NOISE, 4),
        pd.Series([(1, 2), (3, 4), (5, 6)] * 40),
        pd.Categorical([Decimal("1.5"), Decimal("2.5"), Decimal(3)] * 40),
    ],
    ids=["intervals", "tuples", "decimals"],
)
def test_other_categories_are_compared_by_their_text(extract, column):
    X = pd.DataFrame({"band": column})
    least = min(X["band"])
    found, _ = faithful(extract, lambda rows: [cell == least for cell in rows["band"]], X)
    assert {type(v) for c in conditions(found) for v in (c.value, *c.order)} == {str}
    assert (rx.Theory.parse(str(found.to_theory())).predict(X) == found.predict(X)).all()


def test_a_column_of_decimals_is_a_number_and_is_queried_as_decimals(extract):
    X = pd.DataFrame({"price": [Decimal(i) / 4 for i in range(N)]})
    _, seen = faithful(extract, lambda rows: rows["price"] + Decimal(1) > 11, X)
    assert set(map(type, pd.concat(seen)["price"])) == {Decimal}


@pytest.mark.parametrize(
    "model",
    [
        lambda rows: pd.to_numeric(rows["total"], errors="coerce").fillna(0) > 200,
        lambda rows: pd.to_numeric(rows["total"], errors="coerce").fillna(999) > 200,
        lambda rows: rows["total"] == " ",
    ],
    ids=["blank is low", "blank is high", "blank alone"],
)
def test_numbers_and_blanks_held_as_text(extract, model):
    X = pd.DataFrame({"total": [f"{i * 3.7:.2f}" if i % 10 else " " for i in range(N)]})
    found, seen = faithful(extract, model, X)
    [column] = found.schema.columns
    assert (column.kind, column.as_text) == ("number", True)
    assert set(pd.concat(seen)["total"]) <= set(X["total"])
    assert {c.op for c in conditions(found)} <= {"<=", "<", ">", ">="}
    assert (rx.Theory.parse(str(found.to_theory())).predict(X) == found.predict(X)).all()
    as_numbers = X.apply(pd.to_numeric, errors="coerce")
    assert (found.predict(as_numbers) == found.predict(X)).all()
    with pytest.raises(ValueError, match="'total' holds values that cannot be compared"):
        found.predict(pd.DataFrame({"total": ["plenty"]}))


def test_codes_made_of_digits_stay_categories():
    X = pd.DataFrame({"zip": [f"{i % 30:05}" for i in range(N)], "stars": list("123") * 40})
    found = rx.extract_tree(lambda rows: rows["zip"] == "00007", X)
    assert [column.kind for column in found.schema.columns] == ["category", "category"]


@pytest.mark.parametrize("name", ["class", "2nd try", "paid=yes", '6" pipe', "温度"])
def test_awkward_names_survive_text_and_parsing_back(extract, name):
    X = pd.DataFrame({name: np.arange(N) % 6})
    found, _ = faithful(extract, lambda rows: rows[name] > 2, X)
    assert name in found.to_frame()["rule"].iloc[0]
    assert (rx.Theory.parse(str(found.to_theory())).predict(X) == found.predict(X)).all()


def test_markup_stays_text(extract):
    script = "</script><script>alert(1)</script>"
    X = pd.DataFrame({"<b>age</b>": [script, "plain", "other"] * 40})
    found, _ = faithful(extract, lambda rows: np.where(rows["<b>age</b>"] == script, "R&D", "x"), X)
    for export in (found.to_svg(), found.to_html(X)):
        assert "R&amp;D" in export
        assert "<script>alert" not in export
    assert "<b>" not in found.to_svg()


def test_a_test_whose_branches_agree_is_not_shown(extract):
    X = pd.DataFrame({"a": np.arange(N) % 9, "b": NOISE})
    found, _ = faithful(extract, lambda rows: (rows["a"] > 2) & (rows["a"] > 5), X)
    assert [(c.feature, c.value) for c in conditions(found)] == [("a", 5)]
