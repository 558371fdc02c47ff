import numpy as np
import pandas as pd
import pytest

from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN
from nbrulex.logic.tree import Node, Tree
from nbrulex.table.schema import Column, Schema
from nbrulex.views.rows import Rows
from nbrulex.views.state import Keys, Origin
from nbrulex.views.tree import TreeView

SCHEMA = Schema((Column("age", "number"),))
OLD = MofN(1, (Condition("age", ">", 60),))
TREE = Tree(
    (
        Node(OLD, (1, 2), 0, (6, 4)),
        Node(None, (), 1, (1, 4), 0, "pure"),
        Node(None, (), 0, (5, 0), 0, "size_limit"),
    ),
    ("well", "ill"),
)
X = pd.DataFrame({"age": [70, 20, 65]})


def drawn(rows):
    return TreeView(TREE, Origin(SCHEMA, 0, has_model=True), rows, Keys()).state([])


def first_figure(state):
    return state["figures"][0]["name"], state["figures"][0]["value"]


def test_without_rows_the_figures_say_that_they_come_from_training():
    state = drawn(None)
    assert state["columns"] == []
    assert first_figure(state) == ("Fidelity on training rows", "90.0%")


def test_rows_are_counted_by_the_models_answer_even_one_new_to_the_tree():
    state = drawn(Rows(X, SCHEMA, np.array(["ill", "well", "unsure"])))
    assert state["classes"] == ["well", "ill", "unsure"]
    assert [node["counts"] for node in state["nodes"]] == [[1, 1, 1], [0, 1, 1], [1, 0, 0]]
    assert [node["agree"] for node in state["nodes"]] == [2, 1, 1]


def test_without_the_model_no_fidelity_is_claimed():
    state = drawn(Rows(X, SCHEMA, truth=["ill", "ill", "ill"]))
    assert first_figure(state) == ("Accuracy", "66.7%")
    assert {node["agree"] for node in state["nodes"]} == {None}


def test_buffers_hold_leaves_and_a_bitmap_for_each_condition():
    view = TreeView(TREE, Origin(SCHEMA, 0, has_model=True), Rows(X, SCHEMA), Keys())
    leaves, answers, truth, bitmaps = view.buffers()
    assert np.frombuffer(leaves, "<i4").tolist() == [1, 2, 1]
    assert answers == truth == b""
    texts = [condition["text"] for condition in view.state([])["conditions"]]
    assert dict(zip(texts, bitmaps, strict=True)) == {"age > 60": 0b101, "age ≤ 60": 0b010}


def test_cells_keep_every_digit_and_name_what_is_missing():
    frame = pd.DataFrame({"age": [0.000002, None], "id": [2**60 + 1, 1]}, index=["a", "b"])
    assert Rows(frame, SCHEMA).cells([1, 0]) == [
        ["b", "missing", "1"],
        ["a", "0.000002", str(2**60 + 1)],
    ]


@pytest.mark.parametrize(
    "cells",
    [
        np.arange(12) * 1e-6,
        pd.array(range(12), "Int64"),
        pd.date_range("2021-03-01", periods=12, tz="UTC"),
        pd.Categorical(["low"] * 6 + ["high"] * 6, ["low", "high"], ordered=True),
    ],
)
def test_an_axis_keeps_order_and_sets_missing_values_apart(cells):
    rows = Rows(pd.DataFrame({"age": cells}).reindex(range(13)), SCHEMA)
    axis = rows.axis(2)
    assert axis.positions[12] < axis.positions[:6].min()
    assert axis.positions[:6].max() < axis.positions[6:12].min()
    assert axis.ticks[0][1] == "missing"
    assert len(set(rows.axis(0).positions)) > 1


def test_one_row_with_nothing_in_it_still_has_a_place():
    rows = Rows(pd.DataFrame({"age": [np.nan]}), SCHEMA)
    assert [len(rows.axis(i).positions) for i in range(3)] == [1, 1, 1]


def test_a_column_of_lists_can_be_an_axis():
    rows = Rows(X.assign(tags=[["a"], ["b"], ["a"]]), SCHEMA)
    assert [text for _, text in rows.axis(3).ticks] == ["['a']", "['b']"]


def test_an_axis_with_many_categories_has_labels():
    towns = [f"town {i:02}" for i in range(30)]
    assert [text for _, text in Rows(pd.DataFrame({"age": towns}), SCHEMA).axis(2).ticks] == towns


@pytest.mark.parametrize(
    ("search", "column", "descending", "found"),
    [
        ("", 1, False, [2, 0, 3, 1]),
        ("", 1, True, [0, 3, 2, 1]),
        ("", 0, True, [3, 2, 1, 0]),
        (" BATH", 1, False, [2, 0]),
        ("70", None, False, [0, 3]),
        ("7", None, False, []),
        ("c-3", None, False, [2]),
        ("missing", None, False, [1, 3]),
    ],
)
def test_rows_are_found_and_sorted(search, column, descending, found):
    cells = {"age": [70, None, 9, 70], "town": ["Bath", "Ely", "Bathgate", None]}
    rows = Rows(pd.DataFrame(cells, index=["c-1", "c-2", "c-3", "c-4"]), SCHEMA)
    assert rows.found(search, column, descending).tolist() == found
