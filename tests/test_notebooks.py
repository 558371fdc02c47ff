"""The tutorials run, say what is so, and show their pictures without a kernel.

After editing one, store its outputs with `python tests/test_notebooks.py notebooks/NAME.ipynb`.
"""

import os
import re
import sys
from pathlib import Path
from textwrap import dedent

import nbformat
import pytest
from nbclient import NotebookClient

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))
NEED_DATA = {"05-dna", "06-the-papers-tables"}
WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"

# What each notebook's prose says of its results. These run after its cells and folded answers.
CLAIMS = {
    "01-first-tree": """
        assert pinned.empty and list(pinned.columns) == list(X.columns)
        assert (answers["network"] != answers["tree"]).any()
    """,
    "02-how-trepan-works": """
        assert (tree.predict(X) == y).all()
        assert vary(3, "size_limit", [0, 1, 3, 15])["tests"].tolist() == [0, 1, 3, 3]
        little, much = vary(1, "s_min", [100, 5000]).to_dict("records")
        assert little["tests"] > much["tests"] and little["fidelity, %"] < much["fidelity, %"]
        assert vary(3, "epsilon", [0.05, 0.2])["tests"].tolist() == [3, 1]
        assert vary(3, "delta", [0.5, 0.0001], epsilon=0.1)["tests"].tolist() == [1, 3]
        kinds = wrong[["jacket color", "holding", "body shape"]].drop_duplicates()
        assert kinds.to_numpy().tolist() == [["green", "sword", "octagon"]]
        bold, cautious = by_delta.to_dict("records")
        assert bold.pop("queries") < cautious.pop("queries") and bold == cautious
        paper, refined = by_method.to_dict("records")
        assert paper["tests"] > refined["tests"] == 2
        assert paper["fidelity, %"] < refined["fidelity, %"] == 100
    """,
    "03-refining-rules": """
        right = {name: (stage.predict(X_test) == y_test).mean() for name, stage in stages.items()}
        assert right["refined rules"] > (right["rough theory"] + right["network"]) / 2
        assert right["refined rules"] > right["rough theory"]
        assert right["refined rules"] >= right["NofM"]
        assert published.n_conditions > 3 * rules.n_conditions
        assert {"large", "irregular"} <= set(rules.to_frame()["head"])
    """,
    "04-your-own-model": """
        assert all(word in str(tree) for word in ["2 of", "monthly", "visits", "joined"])
        assert set(tree.left_out) == {"member", "currency"}
        assert (scored["answer"] == tree.predict(X_test)).all()
    """,
    "05-dna": """
        heads = set(promoter_rules.to_frame()["head"])
        assert {"minus_35", "minus_10"} <= heads and "conformation" not in heads
        for head, bases in {"EI": {(1, "G"), (2, "T")}, "IE": {(-2, "A"), (-1, "G")}}.items():
            top = rx.charts.weight_matrix(splice_rules, head).data.nlargest(2, "weight")
            assert set(zip(top["position"], top["base"])) == bases
    """,
    "06-the-papers-tables": """
        for name in data:
            assert ours.loc[name, "accuracy"].drop("network").idxmax() == "TREPAN"
        assert ours.loc["heart", "tests"].idxmin() == "TREPAN"
        assert ours.loc["voting", "tests"].idxmin() != "TREPAN"
        assert means["test error, %"].drop("network").idxmin() == "NofM"
        assert means.loc["NofM", "conditions"] < means.loc["EITHER", "conditions"]
    """,
}

each_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


def run(notebook, folder):
    # A slow machine shows progress bars, which are neither a fault nor worth storing.
    client = NotebookClient(notebook, timeout=300, store_widget_state=False, record_timing=False)
    client.execute(cwd=folder, env=os.environ | {"TQDM_DISABLE": "1"})


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def complaints(notebook):
    return [out for out in outputs(notebook) if out.get("name") == "stderr" or "ename" in out]


def pictured(notebook):
    """The cells that show a picture."""
    return [
        cell.id
        for cell in notebook.cells
        if any("image/svg+xml" in output.get("data", {}) for output in cell.get("outputs", []))
    ]


def test_every_tutorial_is_there():
    assert [path.stem for path in NOTEBOOKS] == list(CLAIMS)


@each_notebook
def test_a_notebook_runs_cleanly_and_bears_out_its_prose(path, tmp_path, request):
    if path.stem in NEED_DATA:
        request.getfixturevalue("data_folder")
    notebook = nbformat.read(path, as_version=4)
    stored = pictured(notebook)
    prose = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")
    answers = re.findall(r"```python\n(.*?)```", prose, flags=re.DOTALL)
    notebook.cells.append(nbformat.v4.new_code_cell("".join(answers) + dedent(CLAIMS[path.stem])))
    run(notebook, tmp_path)
    assert complaints(notebook) == []
    assert pictured(notebook) == stored
    assert list(tmp_path.iterdir()) == []


@each_notebook
def test_a_stored_notebook_is_small_and_shows_its_pictures_without_a_kernel(path):
    notebook = nbformat.read(path, as_version=4)
    text = path.read_text(encoding="utf-8")
    assert path.stat().st_size < 500_000
    assert pictured(notebook)
    assert complaints(notebook) == []
    # A static viewer would try to show the widget, and not the picture.
    assert "widgets" not in notebook.metadata
    assert WIDGET_VIEW not in text
    assert not any("execution" in cell.metadata for cell in notebook.cells)
    assert not re.search(r"site-packages|/home/|/Users/|/tmp/", text)
    assert all((path.parent / link).exists() for link in re.findall(r"\(([\w-]+\.ipynb)\)", text))


def store_outputs(path):
    notebook = nbformat.read(path, as_version=4)
    run(notebook, path.parent)
    for cell in (cell for cell in notebook.cells if cell.cell_type == "code"):
        cell.outputs = [out for out in cell.outputs if WIDGET_VIEW not in out.get("data", {})]
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        store_outputs(Path(name))
