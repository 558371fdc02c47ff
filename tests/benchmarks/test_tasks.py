from types import SimpleNamespace

import numpy as np
import pytest

from benchmarks.tasks import TASKS, cart, disagreement, folds

SIZES = {
    "voting": (15, [168, 267]),
    "heart": (13, [139, 164]),
    "promoters": (57, [53, 53]),
    "coding": (64, [10_000, 10_000]),
    "splice": (60, [767, 768, 1655]),
    "cancer": (30, [212, 357]),
    "german": (20, [300, 700]),
    "adult": (14, [7841, 24_720]),
    "spam": (57, [1813, 2788]),
    "tictactoe": (9, [332, 626]),
    "car": (6, [65, 69, 384, 1210]),
    "telco": (19, [1869, 5174]),
}


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize("name", TASKS)
def test_each_task_has_its_published_columns_and_classes(name):
    X, y = TASKS[name]()
    assert (X.shape[1], sorted(y.value_counts())) == SIZES[name]


def test_a_fold_holds_rows_out_and_cart_follows_the_network():
    X, y = TASKS["cancer"]()
    fold = next(folds(X, y))
    assert sorted([*fold.X_train.index, *fold.X_test.index]) == list(X.index)
    always_one = SimpleNamespace(predict=lambda rows: np.ones(len(rows)))
    assert 0.2 < disagreement(always_one, fold) == np.mean(fold.model.predict(fold.X_test) == 0)
    assert cart(fold, tests=3)[-1].get_n_leaves() == 4
    # The teacher is the network, which gets some training rows wrong, and not the true labels.
    learnt = cart(fold, tests=500).predict(fold.X_train).tolist()
    assert learnt == fold.model.predict(fold.X_train).tolist() != fold.y_train.tolist()
