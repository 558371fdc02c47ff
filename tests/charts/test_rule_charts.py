import pytest

import nbrulex as rx
from tests.charts.test_charts import drawn
from tests.rule_sets import DNA, REFINED, explained, firing, model


def weights(chart):
    return {(row.position, row.base): row.weight for row in chart.data.itertuples()}


def test_the_weight_matrix_gives_each_base_its_points():
    chart = rx.charts.weight_matrix(explained(), 1)
    assert weights(chart) == {(-1, "A"): 3, (1, "T"): 3, (9, "A"): 2, (9, "G"): 2}
    said, _ = drawn(chart)
    assert {"Rule 1, weak: more than 2 points", "Also counts: <b>age</b> > 30 (-1)"} <= {*said}
    assert list(said).count("…") == 1  # Between 1 and 9; there is no position between -1 and 1.
    assert len(rx.charts.weight_matrix(explained(), "box").vconcat) == 2
    assert len(rx.charts.weight_matrix(explained()).vconcat) == 3


def test_the_weight_matrix_follows_negation_and_a_theorys_own_codes():
    theory = rx.Theory.parse(
        "site :- 1 of (not p1 = A, @2 'Y').\n@2 'Y' ::- @2 'G'.\ndefault none."
    )
    chart = rx.charts.weight_matrix(explained(theory), "site")
    assert weights(chart) == {(1, "C"): 1, (1, "G"): 1, (1, "T"): 1, (2, "G"): 1}


@pytest.mark.parametrize(
    ("rule", "message"),
    [("site", "tests no position"), ("bax", "not a head.*'box'"), (9, "from 0 to 4")],
)
def test_a_rule_that_cannot_be_charted_is_refused(rule, message):
    with pytest.raises(ValueError, match=message):
        rx.charts.weight_matrix(explained(), rule)


def test_disagreements_are_put_down_to_the_rule_that_decides():
    wrong, (site, weak, *_) = REFINED.predict(DNA) != model(DNA), firing()
    chart = rx.charts.disagreements(explained(), model, DNA)
    bars = {
        bar["name"]: (bar["disagreements"], bar["rows"]) for bar in chart.hconcat[1].data.values
    }
    parts = {"rule 0: site": site, "rule 1: weak": weak & ~site, "default: none": ~weak & ~site}
    assert bars == {name: (wrong[rows].sum(), rows.sum()) for name, rows in parts.items()}


def test_node_rows_picks_out_a_rule_or_a_head():
    _, weak, tata, g, _ = firing()
    for node, title in [(1, f"Rule 1: {weak.sum()}"), ("box", f"box: {(tata | g).sum()}")]:
        said, points = drawn(rx.charts.node_rows(explained(), DNA, "p1", "p2", node=node))
        assert f"{title} of 60 rows" in said
        assert points == 60
