import asyncio
import json
import math

import ipywidgets
import numpy as np
import pandas as pd
import pytest
import traitlets
from IPython.core.formatters import DisplayFormatter

import nbrulex as rx
from nbrulex.notebook.explorer import explore, view


class Model:
    """Counts the rows that it is asked about, and fails on demand."""

    asked, broken = 0, False

    def __call__(self, X):
        if self.broken:
            raise RuntimeError("out of order")
        self.asked += len(X)
        return np.where(np.asarray(X["a"] + X["b"] * X["c"]) > 0.7, "high", "low")


def frame(n, seed=0):
    return pd.DataFrame(np.random.default_rng(seed).random((n, 3)).round(2), columns=list("abc"))


X, X_TEST = frame(150), frame(60, 1).set_axis([f"r{i % 7}" for i in range(60)])


def opened(model=None, X_test=X_TEST, **settings):
    return explore(
        model or Model(), X, X_test=X_test, **{"size_limit": 3, "s_min": 200, **settings}
    )


def fresh(**settings):
    return rx.extract_tree(Model(), X, **{"size_limit": 3, "s_min": 200, **settings})


def ask(widget, **request):
    return widget._answer(request)[0]


def test_three_assignments_cost_one_extraction():
    stepwise, direct = Model(), Model()
    explorer, other = opened(stepwise), opened(direct)
    for s_min in (900, 700, 300):
        explorer.s_min = s_min
    other.s_min = 300
    assert explorer.explanation.tree == other.explanation.tree == fresh(s_min=300).tree
    assert stepwise.asked == direct.asked


def test_going_back_asks_the_model_nothing():
    model = Model()
    explorer = opened(model)
    first = explorer.explanation
    explorer.random_state = 5
    assert explorer.explanation is not first
    asked = model.asked
    explorer.random_state = 0
    assert explorer.explanation is first
    assert model.asked == asked


def test_on_an_event_loop_the_last_setting_finishes_by_itself():
    async def move():
        explorer, done = opened(), asyncio.Event()
        explorer.observe(lambda change: change.new or done.set(), "_busy")
        for size_limit in (9, 7, 5):
            explorer.size_limit = size_limit
            await asyncio.sleep(0)
        await done.wait()
        return explorer

    explorer = asyncio.run(move())
    assert explorer._shown.tree == fresh(size_limit=5).tree
    assert [settings.size_limit for settings in explorer._finished] == [3, 5]


def test_settings_link_and_observers_read_the_new_tree():
    explorer, slider, seen = opened(), ipywidgets.IntSlider(3), []
    ipywidgets.link((slider, "value"), (explorer, "size_limit"))
    explorer.observe(lambda _: seen.append(explorer.explanation.n_tests), "size_limit")
    slider.value = 1
    assert seen == [1]


def test_a_bad_setting_is_refused_from_python_and_from_a_control():
    explorer = opened()
    with pytest.raises(ValueError, match="epsilon"):
        explorer.epsilon = 2
    ask(explorer, kind="set", name="delta", value="much")
    assert "delta" in explorer._error
    assert explorer.explanation.tree == fresh().tree
    ask(explorer, kind="set", name="delta", value=0.05)
    assert explorer._error == ""


def test_a_failing_model_keeps_the_last_good_tree_until_it_is_mended():
    model = Model()
    explorer = opened(model)
    nodes = explorer._view["nodes"]
    model.broken, explorer.random_state = True, 1
    with pytest.raises(RuntimeError, match="out of order"):
        _ = explorer.explanation
    assert "out of order" in explorer._error
    assert (explorer._view["nodes"], explorer._busy) == (nodes, False)
    model.broken = False
    assert explorer.explanation.tree == fresh(random_state=1).tree


def test_selected_rows_are_the_users_own_and_outlive_a_new_extraction():
    explorer = opened(method="paper")  # Its smaller trees keep the same root.
    assert len(explorer.selected_rows) == 0
    tree = explorer.explanation
    explorer._pinned = explorer._view["nodes"][1]["key"]
    expected = X_TEST[tree.apply(X_TEST) < tree.tree.end(1)]
    assert 0 < len(expected) < len(X_TEST)
    pd.testing.assert_frame_equal(explorer.selected_rows, expected)
    explorer.size_limit = 1
    pd.testing.assert_frame_equal(explorer.selected_rows, expected)


def test_selected_rows_can_be_observed_but_not_set():
    explorer, seen = opened(method="paper"), []
    explorer.observe(lambda change: seen.append(len(change.new)), "selected_rows")
    explorer._pinned = explorer._view["nodes"][1]["key"]
    size = len(explorer.selected_rows)
    explorer.size_limit = 1  # The node stays, with the same rows.
    assert len(explorer.selected_rows) == size > 0
    explorer.size_limit = 0
    assert len(explorer.selected_rows) == 0
    assert seen == [size, 0]
    with pytest.raises(traitlets.TraitError, match="read-only"):
        explorer.selected_rows = X_TEST


def test_selected_rows_keep_their_kind_of_frame():
    rows = pytest.importorskip("polars").DataFrame(X_TEST.to_dict("list"))
    viewer = view(fresh(), rows)
    viewer._pinned = "root"
    assert viewer.selected_rows.equals(rows)


def test_saved_state_is_json_and_does_not_grow_with_the_rows():
    widgets = [opened(X_test=frame(n), max_conditions=math.inf) for n in (100, 20_000)]
    small, large = (len(json.dumps(w.get_state(), allow_nan=False)) for w in widgets)
    assert large - small < 200


def test_viewers_with_no_kernel_get_a_picture_and_text():
    explorer = opened()
    explorer.size_limit = 1
    data, _ = DisplayFormatter().format(explorer)
    assert data["image/svg+xml"] == fresh(size_limit=1).to_svg()
    assert data["text/plain"] == str(fresh(size_limit=1))
    assert "application/vnd.jupyter.widget-view+json" in data


def test_exports():
    explorer = opened(epsilon=0.2, max_conditions=math.inf)
    call = ask(explorer, kind="export", format="python")["text"]
    assert eval(call, {"rx": rx, "model": Model(), "X_train": X}).tree == explorer.explanation.tree
    assert '"r6"' in ask(explorer, kind="export", format="html", rows=True)["text"]
    assert '"r6"' not in ask(explorer, kind="export", format="html", rows=False)["text"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: explore(Model(), X, size_limt=3), "no setting 'size_limt'"),
        (lambda: explore(Model(), X, y_test=["low"]), "without X_test"),
        (lambda: opened(y_test=["low"]), "one label a row"),
        (lambda: opened(y_test=[0] * 60), "Encode y"),
        (lambda: view(Model()), "use explore"),
        (lambda: view(fresh(), model=Model()), "Pass X too"),
        (lambda: view(fresh(), X[:0]), "no rows"),
        (lambda: view(fresh(), X[["c"]]), "no column"),
    ],
)
def test_bad_arguments_are_named(call, message):
    with pytest.raises((TypeError, ValueError), match=message):
        call()
