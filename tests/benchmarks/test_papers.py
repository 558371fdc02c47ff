import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_rel

import nbrulex as rx
from benchmarks.papers import nofm, trepan
from benchmarks.papers.claims import Claim
from benchmarks.papers.network import HIDDEN_UNITS, StoppedNetwork
from benchmarks.tasks import encoder
from nbrulex.comparison import Comparison

SCORES = {"a": [0.9, 0.8, 0.9, 0.9], "b": [0.8, 0.8, 0.8, 0.7], "c": [0.5, 0.4, 0.5, 0.4]}
RESULT = Comparison(
    pd.DataFrame(SCORES)
    .reset_index(names="fold")
    .melt("fold", var_name="method", value_name="accuracy")
)


@pytest.mark.parametrize(
    ("claim", "start"),
    [
        (Claim("a", "b"), "yes (+10.0)"),
        (Claim("b", "a"), "**no** (-10.0)"),
        (Claim("a", "b", level=0.05), "**no** (+10.0"),
        (Claim("a", "b", level=0.05, tails=1), "yes"),
        (Claim("c", "a", level=0.05), "**no**"),
        (Claim("b", "a", level=0.05, or_equal=True), "yes"),
        (Claim("c", "a", level=0.05, or_equal=True), "**no**"),
    ],
)
def test_a_claim_needs_its_direction_and_its_significance(claim, start):
    assert claim.verdict(RESULT).startswith(start)


@pytest.mark.parametrize(("higher", "lower"), ["ab", "ba"])
def test_one_tail_agrees_with_scipy(higher, lower):
    p = ttest_rel(SCORES[higher], SCORES[lower], alternative="greater").pvalue
    assert f"p = {p:.3f}" in Claim(higher, lower, level=0.05, tails=1).verdict(RESULT)


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize("hidden_units", HIDDEN_UNITS)
def test_the_network_learns_from_the_smallest_set(hidden_units):
    X, y = rx.datasets.load_promoters()
    inputs = encoder(X).fit_transform(X)
    assert np.mean(StoppedNetwork(hidden_units).fit(inputs, y).predict(inputs) == y) > 0.9


@pytest.mark.usefixtures("data_folder")
def test_the_tree_tables_set_each_published_figure_beside_ours(capsys):
    result = trepan.run("voting", jobs=1, quick=True)
    trepan.report({"voting": result})
    ours = 100 * result.to_frame()["accuracy"]
    row = f"| voting | {ours['model']:.1f} (92.2) | {ours['C4.5']:.1f} (89.2) |"
    assert row in capsys.readouterr().out


@pytest.mark.usefixtures("data_folder")
def test_the_rule_tables_give_errors(capsys):
    result = nofm.run("promoters", jobs=1, quick=True)
    nofm.report({"promoters": result})
    printed = capsys.readouterr().out
    assert f"| EITHER | 0.0 | {100 * (1 - result.to_frame().accuracy['EITHER']):.1f} |" in printed
    assert "The theory alone is 50.0% right" in printed
