import json

import pytest

import nbrulex as rx
from tests.rule_sets import DNA, ORIGINAL, explained, firing, model

Y = model(DNA)


@pytest.fixture(scope="module")
def net():
    return rx.KBANN(ORIGINAL).fit(DNA, Y)


@pytest.mark.parametrize("y", [None, Y])
def test_the_traits_and_the_exported_call_give_what_extract_rules_does(net, y):
    explorer = rx.explore(net, DNA, y_train=y, method="nofm")
    explorer.cluster_distance, explorer.max_conditions = 1, 20
    expected = rx.extract_rules(net, DNA, y, method="nofm", cluster_distance=1, max_conditions=20)
    assert explorer.explanation == expected
    reply, _ = explorer._answer({"kind": "export", "format": "python"})
    names = {"rx": rx, "model": net, "X_train": DNA} | ({} if y is None else {"y_train": y})
    assert eval(reply["text"], names) == expected


def test_settings_of_the_other_kind_are_refused(net):
    with pytest.raises(TypeError, match=r"no setting 'size_limit'.*cluster_distance"):
        rx.explore(net, DNA, size_limit=3)
    with pytest.raises(ValueError, match="y_train is for a KBANN"):
        rx.explore(model, DNA, y_train=Y)


def test_selected_rows_are_those_that_fire_the_pinned_rule_or_head():
    viewer = rx.view(explained(), DNA, model=model)
    keys = {part["name"]: part["key"] for part in viewer._view["nodes"]}
    site, weak, tata, g, _ = firing()
    for name, rows in {"Rule 1: weak": weak, "box": tata | g, "Default": ~site & ~weak}.items():
        viewer._pinned = {"part": keys[name]}
        assert viewer.selected_rows.equals(DNA[rows])


def test_the_figures_are_those_of_evaluate():
    figures = rx.view(explained(), DNA, model=model, y=Y)._view["figures"]
    fidelity = f"{rx.evaluate(explained(), model, DNA).fidelity:.1%}"
    assert [figure["value"] for figure in figures] == [fidelity, fidelity, "4"]


def test_rules_that_are_only_a_default_can_be_shown(net):
    explorer = rx.explore(net, DNA, max_conditions=0)
    assert explorer.explanation.n_conditions == 0
    assert json.loads(json.dumps(explorer._view, allow_nan=False))["kind"] == "rules"
    assert "Predict" in explorer._picture()
