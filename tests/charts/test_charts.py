import json
import re
from pathlib import Path
from xml.etree.ElementTree import fromstring

import altair as alt
import numpy as np
import pandas as pd
import pytest
import vl_convert
from sklearn.tree import DecisionTreeClassifier

import nbrulex as rx


def drawn(chart):
    """The texts and the number of points in the rendered chart."""
    svg = fromstring(vl_convert.vegalite_to_svg(chart.to_dict()))
    marks = [g for g in svg.iter() if "mark-symbol role-mark" in g.get("class", "")]
    return list(svg.itertext()), sum(map(len, marks))


def numbers(n_rows, seed=0):
    return np.random.default_rng(seed).normal(size=(n_rows, 3)).round(2)


def slanted(rows):
    return np.asarray(rows)[:, :2].sum(axis=1) > 0


def mixed(n_rows, seed):
    rng = np.random.default_rng(seed)
    step = rng.integers(0, 10, n_rows)
    return pd.DataFrame(
        {
            "soil": rng.choice(np.array(["clay", "loam", "sand", None]), n_rows),
            "depth": rng.choice([1.0, 2.0, 3.0, np.nan, np.inf], n_rows),
            "grade": pd.Categorical.from_codes(step % 4, ["low", "mid", "high", "top"], True),
            "sown": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.permutation(step), "s"),
            "serial": 2**60 + rng.permutation(step),
            "wet": rng.random(n_rows) < 0.5,
            "notes": [[i] for i in range(n_rows)],
        }
    )


@pytest.fixture(scope="module")
def stump():
    return rx.extract_tree(slanted, numbers(200), size_limit=1, max_conditions=1)


def test_the_figures_are_those_of_separate_extractions_and_of_plain_cart():
    X, X_test = numbers(200), numbers(300, seed=1)
    chart = rx.charts.fidelity_by_size(slanted, X, X_test, sizes=[2, 0], s_min=200)
    figures = chart.data.set_index(["tree", "size_limit"])
    tree = rx.extract_tree(slanted, X, size_limit=2, s_min=200)
    scored = rx.evaluate(tree, slanted, X_test)
    ours = figures.loc["m-of-n tree", 2]
    assert (ours.fidelity, ours.low, ours.high) == (scored.fidelity, *scored.fidelity_interval)
    assert ours.conditions == tree.n_conditions
    for splits in (2, tree.n_conditions):
        cart = DecisionTreeClassifier(max_leaf_nodes=splits + 1, random_state=0).fit(X, slanted(X))
        expected = cart.score(X_test, slanted(X_test))
        # A test row that lies on a threshold may be rounded to either side.
        assert figures.loc["CART", splits].fidelity == pytest.approx(expected, abs=0.01)
    assert {"CART", "Conditions used"} <= set(drawn(chart)[0])


@pytest.mark.parametrize(
    "model",
    [
        lambda rows: rows["soil"] == "loam",
        lambda rows: rows["soil"].isna(),
        lambda rows: rows["depth"].isna(),
        lambda rows: rows["depth"] > 2,
        lambda rows: rows["grade"] > "mid",
        lambda rows: rows["sown"] > pd.Timestamp("2020-01-01 00:00:04"),
        lambda rows: rows["serial"] > 2**60 + 4,
        lambda rows: rows["wet"],
    ],
)
def test_cart_finds_one_split_on_any_kind_of_column(model):
    chart = rx.charts.fidelity_by_size(model, mixed(200, 0), mixed(99, 1), sizes=[1], s_min=50)
    assert chart.data.query("tree == 'CART'").fidelity.min() == 1


def test_disagreements_are_counted_by_class_and_by_leaf(stump):
    X = numbers(6000, seed=1)
    wrong = stump.predict(X) != slanted(X)
    chart = rx.charts.disagreements(stump, slanted, X)
    texts, _ = drawn(chart)
    assert f"Tree and model disagree on {wrong.sum():,} of 6,000 rows" in texts
    for group in (slanted(X), ~slanted(X), stump.apply(X) == 1, stump.apply(X) == 2):
        assert f"{wrong[group].sum():,} of {group.sum():,}" in texts


def test_every_row_is_drawn_past_altairs_limit_which_stays_in_force(stump):
    X = numbers(5100, seed=1)
    chart = rx.charts.node_rows(stump, X, 0, 1, node=2, model=slanted)
    inside = stump.apply(X) == 2
    rows = pd.DataFrame(json.loads(chart.data["values"])).sort_values("position")
    assert rows.inside.tolist() == inside.tolist()
    np.testing.assert_allclose(rows[["x", "y"]], X[:, :2])
    assert drawn(chart)[1] == len(X) + (stump.predict(X) != slanted(X))[inside].sum()
    with pytest.raises(alt.MaxRowsError):
        alt.Chart(rows).mark_point().to_dict()


def test_a_node_that_no_row_reaches_leaves_the_others_drawn(stump):
    X = numbers(50)
    X = X[stump.apply(X) == 1]
    texts, points = drawn(rx.charts.node_rows(stump, X, 0, 1, node=2, model=slanted))
    assert f"Leaf 2: 0 of {len(X)} rows" in texts
    assert points == len(X)


def test_a_long_table_is_sampled_and_its_counts_stay_exact(stump):
    X = numbers(30_000)
    title = rx.charts.node_rows(stump, X, 0, 1, node=1).title
    assert title.text == f"Leaf 1: {(stump.apply(X) == 1).sum():,} of 30,000 rows"
    assert title.subtitle[-1] == "Drawn: a sample of 10,000 in the node and 10,000 outside."


@pytest.mark.parametrize("column", ["soil", "grade", "sown", "serial", "wet"])
def test_any_kind_of_column_is_an_axis_and_rows_with_no_place_are_counted(column):
    X = mixed(100, 0)
    tree = rx.extract_tree(lambda rows: rows["wet"], X, s_min=50)
    texts, points = drawn(rx.charts.node_rows(tree, X, column, "depth", node=1))
    assert points == np.isfinite(X["depth"]).sum()
    assert f"Not drawn, for a missing or infinite value: {100 - points} rows." in texts


@pytest.mark.parametrize(
    ("library", "names", "labels"),
    [
        ("pandas", ["a.b[0]:Q", 'it\'s "x" <b>\\', "c"], ['"no"\\', "<是>"]),
        ("pandas", [7, 0, 1], [0, 1]),
        ("polars", ["年龄", "mean(x)", "y"], [1.0, 2.0]),
    ],
)
def test_names_and_labels_stay_text(library, names, labels):
    X = pytest.importorskip(library).DataFrame(dict(zip(names, numbers(80).T, strict=True)))

    def model(rows):
        return np.array(labels)[slanted(rows).astype(int)]

    tree = rx.extract_tree(model, X, size_limit=1, s_min=50)
    label_texts = {str(label).removesuffix(".0") for label in labels}
    name_texts = {f"x{name}" if isinstance(name, int) else name for name in names[:2]}
    texts, points = drawn(rx.charts.node_rows(tree, X, *names[:2]))
    assert name_texts | label_texts <= set(texts)
    assert points == 80
    assert label_texts <= set(drawn(rx.charts.disagreements(tree, model, X))[0])
    assert rx.charts.fidelity_by_size(model, X, X, sizes=[1], s_min=50).data.fidelity.min() > 0.6


def test_a_wrong_feature_node_or_size_is_refused_with_the_way_out(stump):
    X = numbers(20)
    with pytest.raises(ValueError, match=r"y='x1' is not a column.*such as 1"):
        rx.charts.node_rows(stump, X, 0, "x1")
    with pytest.raises(ValueError, match="node must be a whole number from 0 to 2, not 3"):
        rx.charts.node_rows(stump, X, 0, 1, node=3)
    table = mixed(30, 0)
    tree = rx.extract_tree(lambda rows: rows["wet"], table, s_min=50)
    with pytest.raises(ValueError, match="x='notes' holds no numbers, dates or categories"):
        rx.charts.node_rows(tree, table, "notes", "depth")
    for sizes in ([], 5):
        with pytest.raises(ValueError, match="sizes must list size limits"):
            rx.charts.fidelity_by_size(slanted, X, X, sizes=sizes)
    with pytest.raises(TypeError, match="as in sizes="):
        rx.charts.fidelity_by_size(slanted, X, X, size_limit=3)


def test_the_manuals_examples_run_and_draw():
    manual = (Path(__file__).parents[2] / "docs" / "charts.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), names)
    assert "Fidelity against size" in drawn(names["sizes"] & names["mistakes"] & names["rows"])[0]
