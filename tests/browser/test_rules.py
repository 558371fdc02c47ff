"""A rule set in the explorer."""

import numpy as np
import pytest

import nbrulex as rx
from nbrulex.logic.condition import Head
from tests.browser.axe import violations
from tests.browser.reading import lit_rows
from tests.rule_sets import DNA, ORIGINAL, explained, firing, model

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python").expect


@pytest.fixture
def explorer(show):
    explorer = show(explained().to_html(DNA, model=model))
    expect(explorer.locator("[data-row]")).to_have_count(8)
    return explorer


def rule(explorer, number):
    return explorer.locator(f'.rx-rule[data-node="{number + 1}"]')


def expect_lit(explorer, rows):
    expect(explorer.locator(".rx-lit-count")).to_contain_text(f"{rows.sum()} of 60")
    assert lit_rows(explorer) == np.flatnonzero(rows).tolist()


def test_hover_lights_the_rows_of_each_rule_and_condition(explorer):
    expect(rule(explorer, 4)).to_have_count(0)
    explorer.get_by_label("Show 1 definition").check()
    for number, rows in enumerate(firing()):
        rule(explorer, number).locator("td").first.hover()
        expect_lit(explorer, rows)
    rule(explorer, 1).get_by_text("R", exact=True).hover()
    expect_lit(explorer, DNA["p9"].isin(["A", "G"]))
    rule(explorer, 0).get_by_text("not stop").hover()
    expect_lit(explorer, ~firing()[4])


def test_a_row_lights_every_rule_that_it_fires(explorer):
    for row in range(8):
        explorer.locator(f'[data-row="{row}"]').hover()
        for number, rows in enumerate(firing()[:4]):
            expect(rule(explorer, number)).to_have_attribute("data-lit", str(rows[row]).lower())
        held = str(DNA["p10"].iloc[row] == "G").lower()
        expect(rule(explorer, 3).locator(".rx-letter")).to_have_attribute("data-holds", held)


def test_weights_show_and_letters_line_up(explorer):
    weighted = rule(explorer, 1)
    expect(weighted).to_contain_text("more than 2 points")
    expect(weighted.locator(".rx-weight")).to_have_text(["+3", "+2", "\N{MINUS SIGN}1"])
    letter = rule(explorer, 3).get_by_label("p10 = G").bounding_box()
    mark = rule(explorer, 2).get_by_text("10", exact=True).bounding_box()
    assert letter["x"] == mark["x"]
    assert violations(explorer) == []


def test_heads_collapse_and_pin(explorer):
    explorer.get_by_role("button", name="Heads").click()
    names = explorer.locator(".rx-head-name > b")
    expect(names).to_have_text(["site", "box", "weak", "Default"])
    explorer.get_by_role("treeitem").first.focus()
    for key in ("ArrowDown", "Enter", "ArrowUp", "ArrowLeft"):
        explorer.page.keyboard.press(key)
    expect(names).to_have_text(["site", "weak", "Default"])
    _, _, tata, g, _ = firing()
    expect(explorer.locator(".rx-rows .rx-range")).to_contain_text(f"of {(tata | g).sum()}")
    assert violations(explorer) == []


def test_the_theory_stands_beside_the_rules_even_without_rows(show):
    explorer = show(explained().to_html())
    explorer.get_by_role("button", name="Changes").click()
    changes = [
        f"{c.change} {c.conditions or f'from {c.rows_before} to {c.rows_after} training rows'}"
        for c in explained().changes.itertuples()
    ]
    expect(explorer.locator(".rx-change")).to_have_count(len(changes))
    assert sorted(explorer.locator(".rx-change").all_text_contents()) == sorted(changes)
    tail = explorer.locator(".rx-compared").filter(has=explorer.page.get_by_label("p9 = C"))
    expect(tail).to_contain_text("no rule")
    assert violations(explorer) == []


def test_a_changed_head_lights_the_rows_that_it_gained_and_lost(explorer):
    explorer.get_by_role("button", name="Changes").click()
    table = explained().schema.read(DNA, list(DNA))
    before, after = (
        rules.derive(table).table[Head("box")]
        for rules in (explained().original, explained().rules)
    )
    explorer.locator(".rx-heading", has_text="box").click()
    expect_lit(explorer, before != after)


def test_a_kbann_opens_on_rules_that_follow_the_controls(lab, page):
    command = lab.open(
        page,
        "rules",
        "import nbrulex as rx\nfrom tests.rule_sets import *\n"
        "explorer = rx.explore(rx.KBANN(ORIGINAL).fit(DNA, model(DNA)), DNA)\nexplorer",
        "print('limit:', explorer.max_conditions, 'rows:', len(explorer.selected_rows))",
    )
    command("notebook:run-cell-and-select-next")
    explorer, net = page.locator(".rx"), rx.KBANN(ORIGINAL).fit(DNA, model(DNA))
    explorer.get_by_role("slider", name="Condition limit").fill("2")
    rules = rx.extract_rules(net, DNA, max_conditions=3)
    explorer.get_by_role("button", name="Export").click()
    expect(explorer.locator("pre")).to_have_text(
        "rx.extract_rules(model, X_train, max_conditions=3)"
    )
    expect(explorer.locator(".rx-figures")).to_contain_text(
        f"Rules{rules.n_rules} with {rules.n_conditions} cond"
    )
    explorer.locator(".rx-rule").last.click()
    expect(explorer.locator(".rx-panel")).to_contain_text("Pinned: Default")
    page.locator(".jp-Cell .cm-content").nth(1).click()
    command("notebook:run-cell")
    expect(page.get_by_text(f"limit: 3 rows: {sum(rules.counts[-1])}")).to_be_visible()
