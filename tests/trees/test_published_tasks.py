"""Held-out fidelity on the TREPAN paper's tasks."""

import numpy as np
import pytest

import nbrulex as rx
from benchmarks.tasks import TASKS, disagreement, folds


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize(("task", "least"), [("voting", 0.935), ("heart", 0.9), ("coding", 0.9)])
def test_trepan_as_published(task, least):
    misses = [
        disagreement(rx.extract_tree(fold.model, fold.X_train, method="paper"), fold)
        for fold in folds(*TASKS[task]())
    ]
    assert 1 - np.mean(misses) >= least
