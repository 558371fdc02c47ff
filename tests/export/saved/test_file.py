import json
import os
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import nbrulex as rx
from nbrulex.export.saved import file

X = pd.DataFrame({"name": [f"person {i}" for i in range(40)], "age": range(40)})
TREE = rx.extract_tree(lambda rows: rows["age"] > 20, X)
FIXTURES = sorted(Path(__file__).parent.glob("format-*/*.json"))


@pytest.fixture
def path(tmp_path):
    TREE.save(tmp_path / "tree.json")
    return tmp_path / "tree.json"


@pytest.mark.parametrize("saved", FIXTURES, ids=lambda path: f"{path.parent.name} {path.stem}")
def test_files_of_every_format_open_whole(saved):
    """These files are never regenerated: every later release must open them as they are."""
    explanation = rx.load(saved)
    rows = pd.read_csv(saved.with_name("rows.csv"), parse_dates=["signed"])
    expected = rows.pop(saved.stem)
    assert explanation.predict(rows).tolist() == expected.tolist()
    assert explanation.n_conditions > 3
    assert explanation.left_out == {"note": "constant"}
    assert "<svg" in explanation.to_svg()


def test_a_file_holds_nothing_per_row(path):
    assert "person" not in path.read_text()


def test_a_failed_write_leaves_the_old_file_whole(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError, match=r"No space left on device.*tree\.json"):
        rx.extract_tree(lambda rows: rows["age"] > 5, X).save(path)
    assert rx.load(path) == TREE
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_that_an_editor_saved_again_is_the_same(path, encoding):
    text = json.dumps(json.loads(path.read_text()), indent=4, sort_keys=True)
    path.write_text(text, encoding=encoding, newline="\r\n")
    assert rx.load(path) == TREE


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[: len(data) // 2], "is damaged: it is cut short"),
        (lambda data: b"", "is damaged: it is cut short"),
        (lambda data: data.replace(b'"value": 20', b'"value": 21'), "changed since it was saved"),
        (lambda data: data.replace(b'"nbrulex": 2', b'"nbrulex": 3'), "from a newer nbrulex"),
        (lambda data: b'{"cells": []}', "is not a saved nbrulex explanation"),
        (lambda data: pickle.dumps(TREE), "is not a saved nbrulex explanation"),
        (lambda data: b"[" * 100_000, "is not a saved nbrulex explanation"),
    ],
)
def test_a_bad_file_says_what_is_wrong_with_it(path, change, message):
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(ValueError, match=message):
        rx.load(path)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda root: root.update(children=[0, 2]),
        lambda root: root.update(label=7),
        lambda root: root.pop("counts"),
        lambda root: root["test"].update(m="1) or print(1"),
        lambda root: root["test"]["conditions"][0].update(op="; DROP"),
        lambda root: root["test"]["conditions"][0].update(feature="other"),
    ],
)
def test_parts_that_do_not_fit_are_refused_whatever_the_checksum(path, spoil):
    saved = file.read(path)
    spoil(saved["tree"]["nodes"][0])
    file.write(path, saved)
    with pytest.raises(ValueError, match="its parts do not fit together"):
        rx.load(path)


def test_a_file_past_the_limit_is_refused(path):
    os.truncate(path, 50 * file.MAX_BYTES)
    with pytest.raises(ValueError, match="limit of 100,000,000 bytes"):
        rx.load(path)


def test_explanations_are_equal_by_value():
    assert {TREE} == {rx.extract_tree(lambda rows: rows["age"] > 20, X.copy())}
    assert rx.extract_tree(lambda rows: np.asarray(rows["age"] > 21), X) != TREE
