"""Every Python example in the manual runs, and every link between its pages leads somewhere."""

import re
from pathlib import Path

import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import nbrulex as rx

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture(scope="module")
def readers_own():
    """What an example may take the reader to have: a model, a KBANN and their rows."""
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    X_train, X_test, y_train, y_test = train_test_split(X, y, random_state=0)
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X_train, y_train)
    net = rx.KBANN().fit(X_train, y_train)
    rows = {"X_train": X_train, "X_test": X_test, "y_train": y_train, "y_test": y_test}
    return {"model": model, "net": net, **rows}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_examples_run_and_links_lead_somewhere(page, readers_own, tmp_path, monkeypatch, request):
    text = page.read_text(encoding="utf-8")
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", text):
        assert (page.parent / target).exists(), target

    examples = re.findall(r"^```python\n(.*?)^```", text, re.MULTILINE | re.DOTALL)
    if any("datasets.load_" in example for example in examples):
        request.getfixturevalue("data_folder")
    monkeypatch.chdir(tmp_path)
    names = dict(readers_own)
    for example in examples:
        exec(compile(example, page.name, "exec"), names)
