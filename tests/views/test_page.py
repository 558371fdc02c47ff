"""What a page or picture says of itself."""

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx

rng = np.random.default_rng(0)
ROWS = pd.DataFrame(rng.random((260, 2)).round(2), columns=["a", "b"]).rename("person {}".format)
X, X_TEST = ROWS[:200], ROWS[200:]


def model(rows):
    return rows["a"] + rows["b"] > 1


@pytest.fixture(scope="module", params=[rx.extract_tree, rx.extract_rules])
def found(request):
    return request.param(model, X, max_conditions=2)


@pytest.mark.parametrize(("rows", "name"), [(X, "training"), (X_TEST, "test"), (ROWS, "given")])
def test_rows_are_called_what_they_are(found, rows, name):
    assert f"Fidelity on {name} rows" in found.to_html(rows, model=model)


def test_held_out_totals_go_with_a_page_or_picture_that_has_no_rows(found):
    fidelity = f"Fidelity on test rows: {rx.evaluate(found, model, X_TEST).fidelity:.1%}"
    for text in (
        found.to_html(X_TEST, model=model, with_rows=False),
        found.to_svg(X_TEST, model=model),
    ):
        assert fidelity in text
        assert "person" not in text
    assert "person 200" in found.to_html(X_TEST)


def test_a_tree_that_learnt_from_labels_speaks_of_no_model():
    tree = rx.C45().fit(X, model(X)).explanation_
    page = tree.to_html()
    assert "Accuracy on training rows" in page
    assert "Fidelity on" not in page
    assert "Bars: the true labels" in tree.to_svg()


def test_they_can_be_written_to_a_path(found, tmp_path):
    assert found.to_html(X_TEST, title="Größe", path=tmp_path / "a.html") is None
    found.to_svg(str(tmp_path / "a.svg"))
    assert (tmp_path / "a.html").read_text("utf-8") == found.to_html(X_TEST, title="Größe")
    assert (tmp_path / "a.svg").read_text("utf-8") == found.to_svg()
    with pytest.raises(OSError, match=r"nowhere.a\.svg"):
        found.to_svg(path=tmp_path / "nowhere" / "a.svg")
