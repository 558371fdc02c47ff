import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import StratifiedKFold, cross_val_score

import nbrulex as rx
from benchmarks.tasks import TASKS

GOLF = pd.DataFrame(
    {
        "outlook": [{"s": "sunny", "o": "overcast", "r": "rain"}[c] for c in "ssorrrossrsoor"],
        "humidity": [85, 90, 78, 96, 80, 70, 65, 95, 70, 80, 70, 90, 75, 80],
        "windy": [c == "T" for c in "FTFFFTTFFFTTFT"],
    }
)
PLAY = [c == "y" for c in "nnyyynynyyyyyn"]


def test_c45_has_a_branch_for_each_category_and_counts_a_split_as_one():
    tree = rx.C45(confidence=0.25).fit(GOLF, PLAY).explanation_
    assert tree.tree.features[0] == "outlook"
    assert len(tree.tree.nodes[0].children) == 3
    assert (tree.n_tests, tree.n_conditions) == (3, 3)
    assert tree.predict(GOLF).tolist() == PLAY


def test_a_c45_tree_exports_and_opens_like_any_other(tmp_path):
    tree = rx.C45(confidence=None).fit(GOLF, PLAY).explanation_
    rows = pd.concat([GOLF, GOLF.assign(outlook="snow"), GOLF.assign(outlook=None)])
    expected = tree.predict(rows).tolist()
    tree.save(tmp_path / "tree.json")
    assert rx.load(tmp_path / "tree.json") == tree
    assert rx.Theory.parse(str(tree.to_theory())).predict(rows).tolist() == expected
    exec(tree.to_python(), names := {})
    assert [names["predict"](row) for row in rows.to_dict("records")] == expected
    with closing(sqlite3.connect(":memory:")) as database:
        rows.to_sql("t", database)
        assert [x for (x,) in database.execute(f"SELECT {tree.to_sql()} FROM t")] == expected
    assert "overcast" in tree.to_svg()
    assert rx.view(tree, GOLF).explanation is tree


def test_rows_with_a_missing_value_are_shared_among_the_branches():
    # Sent whole to the larger branch, the twelve unknown rows would outvote its ten.
    X = pd.DataFrame({"a": [0.0] * 10 + [5.0] * 9 + [np.nan] * 12})
    c45 = rx.C45(confidence=None).fit(X, ["low"] * 10 + ["high"] * 21)
    assert c45.predict(pd.DataFrame({"a": [0.0, 5.0]})).tolist() == ["low", "high"]


@pytest.mark.parametrize("learner", [rx.C45, rx.ID2of3])
def test_pruning_removes_what_only_fits_noise(learner):
    rng = np.random.default_rng(0)
    X = rng.integers(0, 2, (400, 8))
    y = X[:, 0] ^ (rng.random(400) < 0.15)
    sizes = [learner(confidence=c).fit(X, y).explanation_.n_tests for c in (None, "cv")]
    assert sizes[0] > 10 > sizes[1]


def test_id2of3_beats_c45_on_four_of_eight():
    gaps = []
    for seed in range(5):
        X = np.random.default_rng(seed).random((2300, 12)) < 0.5
        y = X[:, :8].sum(axis=1) >= 4
        ours, theirs = (
            m().fit(X[:300], y[:300]).score(X[300:], y[300:]) for m in (rx.ID2of3, rx.C45)
        )
        gaps.append(ours - theirs)
    assert np.mean(gaps) >= 0.1


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize(
    ("learner", "task", "least"),
    [
        (rx.C45, "voting", 0.862),
        (rx.ID2of3, "voting", 0.848),
        (rx.C45, "heart", 0.68),
        (rx.ID2of3, "heart", 0.716),
        (rx.C45, "car", 0.88),
    ],
)
def test_accuracy_on_real_data(learner, task, least):
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    accuracy = cross_val_score(learner(), *TASKS[task](), cv=folds, error_score="raise").mean()
    assert accuracy >= least
