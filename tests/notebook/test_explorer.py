import asyncio
import gc
import json
import math
import weakref

import ipywidgets
import numpy as np
import pandas as pd
import pytest
import traitlets
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from IPython.utils.capture import capture_output
from sklearn.tree import DecisionTreeClassifier

import nbrulex as rx
from nbrulex.notebook.explorer import explore, view
from nbrulex.sampling.cached_oracle import RECHECKED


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
    """The reply that goes to the browser."""
    replies = []
    widget.send = lambda content, buffers: replies.append(content | {"buffers": buffers})
    widget._receive(widget, {"id": "1", **request}, [])
    return replies[0]


def in_the_background(explorer, act):
    """Does something on an event loop, as a control does, and waits for the extraction to end."""

    async def run():
        act()
        while explorer._busy:
            await asyncio.sleep(0)

    asyncio.run(run())


def test_three_assignments_cost_one_extraction():
    stepwise, direct = Model(), Model()
    explorer, other = opened(stepwise), opened(direct)
    for s_min in (900, 700, 300):
        explorer.s_min = s_min
    other.s_min = 300
    assert explorer.explanation.tree == other.explanation.tree == fresh(s_min=300).tree
    assert stepwise.asked == direct.asked


def test_going_back_only_checks_that_the_model_is_the_same():
    model = Model()
    explorer = opened(model)
    first = explorer.explanation
    explorer.random_state = 5
    assert explorer.explanation is not first
    asked = model.asked
    explorer.random_state = 0
    assert explorer.explanation is first
    assert model.asked - asked <= 2 * RECHECKED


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
    assert [settings.size_limit for settings in explorer._source._finished] == [3, 5]


def test_settings_link_and_observers_read_the_new_tree():
    explorer, slider, seen = opened(), ipywidgets.IntSlider(3), []
    ipywidgets.link((slider, "value"), (explorer, "size_limit"))
    explorer.observe(lambda _: seen.append(explorer.explanation.n_tests), "size_limit")
    slider.value = 1
    assert seen == [1]


@pytest.mark.parametrize("value", [2, None, "much"])
def test_a_bad_setting_is_refused_from_python(value):
    explorer = opened()
    with pytest.raises(ValueError, match="delta"):
        explorer.delta = value
    assert explorer.explanation.tree == fresh().tree


@pytest.mark.parametrize(
    ("name", "typed", "message"),
    [
        (
            "size_limit",
            None,
            "Size limit must be a whole number from 0 to 500, and cannot be empty.",
        ),
        ("delta", "much", "δ must be a number from 0.0001 to 0.5, not 'much'."),
        ("max_conditions", -1, "Condition limit must be a whole number from 0 to ∞, not -1."),
        ("random_state", "auto", "Seed must be"),
    ],
)
def test_a_control_is_refused_in_the_words_on_screen_and_keeps_its_value(name, typed, message):
    explorer = opened()
    assert ask(explorer, kind="set", name=name, value=typed)["error"].startswith(message)
    assert explorer.explanation == fresh()


@pytest.mark.parametrize(
    ("name", "typed", "value"),
    [
        ("s_min", "1,000", 1000),
        ("s_min", "2 000", 2000),
        ("delta", "0,025", 0.025),
        ("epsilon", "Auto", None),
        ("max_conditions", "∞", math.inf),
        ("method", "paper", "paper"),
    ],
)
def test_a_control_takes_values_as_people_type_them(name, typed, value):
    explorer = opened(epsilon=0.1)
    assert "error" not in ask(explorer, kind="set", name=name, value=typed)
    assert getattr(explorer, name) == value


def test_a_request_that_fails_gets_the_reason():
    rows = pd.DataFrame({"age": range(40), "Age": np.arange(40) % 7})
    explorer = explore(lambda r: (r["age"] > 20) & (r["Age"] > 2), rows)
    assert "case" in ask(explorer, kind="export", format="sql", dialect="mysql")["error"]


def test_after_the_model_fails_screen_and_python_have_the_last_good_tree():
    model = Model()
    explorer = opened(model)
    view, model.broken = explorer._view, True
    in_the_background(explorer, lambda: ask(explorer, kind="set", name="random_state", value=1))
    assert "out of order" in explorer._error
    assert (explorer._view, explorer.random_state, explorer.explanation) == (view, 0, fresh())
    assert len(explorer.selected_rows) == 0
    model.broken, explorer.random_state = False, 1
    assert (explorer.explanation, explorer._error) == (fresh(random_state=1), "")


def test_code_that_waits_for_a_tree_gets_the_models_error_once():
    model = Model()
    explorer = opened(model)
    model.broken, explorer.random_state = True, 1
    with pytest.raises(RuntimeError, match="out of order"):
        _ = explorer.explanation
    assert (explorer.random_state, explorer.explanation) == (0, fresh())


def test_a_slow_model_reports_progress_and_can_be_stopped(monkeypatch):
    model, seen = Model(), []
    explorer = opened(model)
    monkeypatch.setattr("nbrulex.sampling.cached_oracle.SECONDS_A_CALL", 1e-9)
    monkeypatch.setattr("nbrulex.notebook.job._PREVIEW_SECONDS", -1)

    def stop_once_under_way(change):
        if change.new:
            seen.append(change.new)
            asyncio.get_running_loop().call_soon(lambda: ask(explorer, kind="stop"))

    explorer.observe(stop_once_under_way, "_progress")
    model.asked = 0
    in_the_background(explorer, lambda: setattr(explorer, "s_min", 5000))
    assert seen == ["1,000 queries answered"]
    assert model.asked < 2000
    assert (explorer.s_min, explorer.explanation, explorer._error) == (200, fresh(), "")


def test_asking_in_parts_gives_the_same_tree(monkeypatch):
    whole = fresh()
    monkeypatch.setattr("nbrulex.sampling.cached_oracle.SECONDS_A_CALL", 1e-9)
    assert fresh() == whole


def test_it_keeps_the_tables_as_they_were_given():
    training, test, labels = X.copy(), X_TEST.copy(), Model()(X_TEST)
    explorer = explore(Model(), training, X_test=test, y_test=labels, size_limit=3, s_min=200)
    for table in (training, test):
        table.iloc[:] = table.to_numpy()[::-1]
        table.insert(0, "new", 1)
    labels[:] = "low"
    explorer.size_limit, explorer._pinned = 2, {"part": "root"}
    pd.testing.assert_frame_equal(explorer.selected_rows, X_TEST)
    untouched = opened(size_limit=2, y_test=Model()(X_TEST))
    assert explorer._view["figures"] == untouched._view["figures"]


@pytest.mark.parametrize("size_limit", [15, 4], ids=["back to a known setting", "a new one"])
def test_it_starts_afresh_when_the_model_is_fitted_again(size_limit):
    model = DecisionTreeClassifier(random_state=0).fit(X, X["a"] > 0.5)
    explorer = explore(model, X, X_test=X_TEST)
    explorer.size_limit = 5
    assert explorer.explanation.columns == ["a"]
    model.fit(X, X["b"] > 0.3)
    explorer.size_limit = size_limit
    assert explorer.explanation == rx.extract_tree(model, X, size_limit=size_limit)
    assert explorer._view["figures"][0]["value"] == "100.0%"


def test_once_its_last_view_is_gone_it_lets_go_of_its_queries_and_still_works():
    explorer = opened()
    queries = weakref.ref(explorer._source._extractor.cached)
    for views in (2, 1, 0):
        assert queries() is not None
        explorer._view_count = views
        gc.collect()
    assert queries() is None
    explorer.size_limit = 1
    assert explorer.explanation == fresh(size_limit=1)


def test_a_condition_a_row_and_a_brush_can_be_pinned():
    explorer = opened(max_test_size=1)
    first = explorer.explanation.conditions.iloc[0]
    explorer._pinned = {"condition": explorer._view["conditions"][0]["key"]}
    assert explorer.selected_rows.equals(X_TEST[X_TEST[first.column] <= first.value])
    explorer._pinned = {"row": 9}
    assert explorer.selected_rows.equals(X_TEST.iloc[[9]])
    explorer._pinned = {"brush": {"axes": [2, 3], "ranges": [[0, 32767], [0, 65535]]}}
    middle = (X_TEST["a"].min() + X_TEST["a"].max()) / 2
    assert explorer.selected_rows.equals(X_TEST[X_TEST["a"] < middle])


def test_selected_rows_are_the_users_own_and_outlive_a_new_extraction():
    explorer = opened(method="paper")  # Its smaller trees keep the same root.
    assert len(explorer.selected_rows) == 0
    tree = explorer.explanation
    explorer._pinned = {"part": explorer._view["nodes"][1]["key"]}
    expected = X_TEST[tree.apply(X_TEST) < tree.tree.end(1)]
    assert 0 < len(expected) < len(X_TEST)
    pd.testing.assert_frame_equal(explorer.selected_rows, expected)
    explorer.size_limit = 1
    pd.testing.assert_frame_equal(explorer.selected_rows, expected)


def test_selected_rows_can_be_observed_but_not_set():
    explorer, seen = opened(method="paper"), []
    explorer.observe(lambda change: seen.append(len(change.new)), "selected_rows")
    explorer._pinned = {"part": explorer._view["nodes"][1]["key"]}
    size = len(explorer.selected_rows)
    explorer.size_limit = 1  # The node stays, with the same rows.
    assert len(explorer.selected_rows) == size > 0
    explorer.size_limit = 0
    assert len(explorer.selected_rows) == 0
    assert seen == [size, 0]
    with pytest.raises(traitlets.TraitError, match="read-only"):
        explorer.selected_rows = X_TEST


def test_selected_rows_keep_their_kind_of_frame(recwarn):
    rows = pytest.importorskip("polars").DataFrame(X_TEST.to_dict("list"))
    viewer = view(fresh(), rows)
    viewer._pinned = {"part": "root"}
    assert viewer.selected_rows.equals(rows)
    assert (recwarn.list, view(fresh()).selected_rows) == ([], None)


def test_saved_state_is_json_and_does_not_grow_with_the_rows():
    widgets = [opened(X_test=frame(n), max_conditions=math.inf) for n in (100, 20_000)]
    small, large = (len(json.dumps(w.get_state(), allow_nan=False)) for w in widgets)
    assert large - small < 200


def test_the_picture_beside_the_widget_follows_the_tree():
    InteractiveShell.instance()
    with capture_output() as captured:
        explorer = opened()
        display(explorer)
        explorer.size_limit = 1
        tree = explorer.explanation
    InteractiveShell.clear_instance()
    widget, first, last = (output.data for output in captured.outputs)
    assert "application/vnd.jupyter.widget-view+json" in widget
    assert (first["text/plain"], last["text/plain"]) == (str(fresh()), str(tree))
    assert last["image/svg+xml"] == tree.to_svg(X_TEST, model=Model())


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
