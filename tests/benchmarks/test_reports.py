import numpy as np
import pytest

from benchmarks import ablation, fidelity, peers, runs, scaling, steadiness
from benchmarks.other_models import OTHER_DATA
from nbrulex import extract_tree


@pytest.fixture(scope="module")
def fold():
    return next(runs.Plan([0], 1, 1).folds("diabetes", OTHER_DATA["diabetes"]))


def record(task, method, disagreement):
    sizes = {"tests": 3, "conditions": 3, "seconds": 1.0, "rows": 100}
    return {"task": task, "method": method, "disagreement": disagreement} | sizes


def test_ratios_are_geometric_means_and_no_disagreement_is_half_a_row():
    given = {"a": (0.1, 0.05, 0.2, 0.4), "b": (0.0, 0.01, 0.04, 0.0)}
    figures = runs.means(
        record(task, method, value)
        for task, values in given.items()
        for method, value in zip([*fidelity.METHODS, "CART, same size"], values, strict=True)
    )
    table = fidelity.against_cart(figures)
    assert list(table["over CART 15"]) == ["0.50×", "0.12×", "0.25×"]
    assert list(table["over CART, same size"]) == ["0.25×", "1.00×", "0.50×"]
    assert list(table["with 36, over CART 15"]) == ["0.25×"] * 3


def test_the_ablation_switches_stages_off_and_on_again(fold):
    before = extract_tree(fold.model, fold.X_train)
    figures = runs.means(ablation.records("diabetes", [fold])).loc["diabetes"]
    assert figures.loc["fitted tables", "tests"] > figures.loc["nothing", "tests"]
    assert extract_tree(fold.model, fold.X_train) == before


def test_seeds_share_everything_for_a_model_that_is_one_cut(fold):
    one_cut = fold._replace(model=lambda rows: rows["sex"] > 0)
    assert steadiness.shared(one_cut) == {"conditions": 1, "columns": 1}
    assert steadiness.jaccard({1, 2, 3}, {2, 3, 4}) == 0.5


def test_only_a_more_faithful_peer_wins_and_one_failed_fold_fails_the_task():
    given = {"refined": 0.1, "paper": 0.0, "ahead": 0.09, "level": 0.1, "flaky": 0.0}
    records = [record("a", method, value) for method, value in given.items()]
    (line,) = peers.wins(runs.means([*records, {"task": "a", "method": "flaky"}]))
    assert line.startswith("- a: ahead, 91.00%")


def test_a_peer_that_fails_is_shown_as_failed(fold, capsys):
    peers.report(runs.means(peers.contest("cancer", fold, {"Trustee": lambda *_: 1 / 0})))
    printed = capsys.readouterr()
    assert "| Trustee | failed | failed | 0 |" in printed.out
    assert "Trustee failed on cancer: ZeroDivisionError" in printed.err


def test_the_recorded_rows_are_the_training_rows_and_the_queries(fold):
    tree = extract_tree(fold.model, fold.X_train, method="refined")
    assert len(peers.asked_rows(fold)) == len(fold.X_train) + tree.n_queries


def test_a_plan_takes_the_first_folds_of_each_seed():
    folds = runs.Plan([0, 1], 2, 1).folds("diabetes", OTHER_DATA["diabetes"], lambda X, y: None)
    assert len({tuple(fold.X_test.index) for fold in folds}) == 4


def test_peak_memory_sees_what_the_model_allocates(fold):
    def greedy(rows):
        return np.zeros(50_000_000, dtype=bool)[: len(rows)].copy()

    assert scaling.peak_bytes(greedy, fold.X_train) > 50_000_000
