"""The explorer's behaviour, on the standalone page."""

import itertools
import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import nbrulex as rx
from nbrulex.logic.bands import clause_of
from nbrulex.logic.condition import Condition
from nbrulex.logic.layout import layout_of
from nbrulex.logic.tests import MofN, Weighted
from nbrulex.logic.tree import Node, Tree
from tests.browser.axe import violations
from tests.browser.reading import card, expand_all, hover, lit_rows, picture, pin, reaching
from tests.browser.subject import X_TEST, X, model

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python").expect


def pytest_generate_tests(metafunc):
    both = not metafunc.definition.get_closest_marker("chromium_only")
    metafunc.parametrize("browser", ["chromium", *["firefox"] * both], indirect=True)


@pytest.fixture(scope="module")
def tree():
    """A points table, with m-of-n tests under it."""
    return rx.extract_tree(model, X, size_limit=5, s_min=300, max_conditions=14)


@pytest.fixture
def explorer(show, tree):
    explorer = show(tree.to_html(X_TEST, model=model, y=model(X_TEST)))
    expect(explorer.locator("[data-row]")).to_have_count(8)
    expand_all(explorer)
    return explorer


def test_hover_lights_the_rows_of_every_node_in_table_and_map(explorer, tree):
    pictures = {}
    for node in range(len(tree.tree.nodes)):
        hover(explorer, node)
        rows = reaching(tree, X_TEST, node)
        expect(explorer.locator(".rx-lit-count")).to_have_text(f"{len(rows)} of 40 test rows")
        assert lit_rows(explorer) == rows
        pictures[tuple(rows)] = picture(explorer)
    assert len(set(pictures.values())) == len(pictures) > 3


def test_a_condition_lights_the_rows_that_meet_it(explorer, tree):
    table = tree.schema.read(X_TEST, tree.columns)
    layouts = {i: layout_of(n.test, tree.schema) for i, n in enumerate(tree.tree.nodes) if n.test}
    number = next(i for i, layout in layouts.items() if len(layout.clauses) > 1)
    for i, clause in enumerate(layouts[number].clauses):
        card(explorer, number).locator(".rx-condition").nth(i).hover()
        held = clause.holds(table)
        assert lit_rows(explorer) == [row for row in reaching(tree, X_TEST, number) if held[row]]


def test_a_row_lights_its_path_and_ticks_its_conditions(explorer, tree):
    explorer.locator('[data-row="3"] th').hover()
    path = tree.tree.path(tree.apply(X_TEST)[3])
    lit = explorer.locator('[role="treeitem"][data-lit="true"]')
    assert lit.evaluate_all("cards => cards.map(card => Number(card.dataset.node))") == path
    last = tree.explain(X_TEST.iloc[3]).steps[-1]
    ticks = ["✓" if held else "✕" for _, held in last.conditions]
    expect(card(explorer, path[-2]).locator(".rx-condition i")).to_have_text(ticks)


def test_a_band_lights_its_rows_and_a_row_adds_up_its_points(show, tree):
    conditions = Condition("age", "<=", 30), Condition("age", "<=", 50), Condition("dose", ">", 0.5)
    explorer = show(chain(tree, [Weighted(3, (2, 3, 1), conditions)]).to_html(X_TEST))
    expect(explorer.locator("[data-row]")).to_have_count(8)
    explorer.get_by_text("31 to 50: 3").hover()
    assert lit_rows(explorer) == np.flatnonzero(X_TEST["age"].between(31, 50)).tolist()
    for row in range(32, 40):
        explorer.locator(f'[data-row="{row}"] th').hover()
        age, dose = X_TEST.iloc[row][["age", "dose"]]
        total = 2 * (age <= 30) + 3 * (age <= 50) + (dose > 0.5)
        expect(explorer.locator(".rx-total")).to_have_text(f"this row: {total}")
        expect(explorer.locator('.rx-band[data-holds="true"]')).to_have_count(2)


def test_it_says_which_limit_stopped_the_tree(explorer):
    expect(explorer.get_by_role("status")).to_have_text("Stopped by the condition limit.")


def test_the_keyboard_walks_pins_and_collapses(explorer, page, tree):
    card(explorer, 0).focus()
    page.keyboard.press("ArrowDown")
    rows = reaching(tree, X_TEST, 1)
    assert lit_rows(explorer) == rows
    page.keyboard.press("Enter")
    expect(explorer.locator(".rx-range")).to_contain_text(f"of {len(rows)}")
    page.keyboard.press("Home")
    page.keyboard.press("ArrowLeft")
    expect(explorer.get_by_role("treeitem")).to_have_text(
        [re.compile(f"{tree.n_tests} more tests")]
    )


def test_the_rules_sort_filter_and_light_their_rows(explorer, tree):
    explorer.get_by_role("button", name="Rules").click()
    for leaf in tree.tree.leaves:
        explorer.locator(f'.rx-rule[data-node="{leaf}"] td').first.hover()
        assert lit_rows(explorer) == reaching(tree, X_TEST, leaf)
    explorer.get_by_label("Filter by class").select_option("R&D")
    explorer.get_by_role("button", name="Rows ↓").click()
    leaves = [i for i in tree.tree.leaves if tree.tree.labels[tree.tree.nodes[i].label] == "R&D"]
    sizes = sorted(len(reaching(tree, X_TEST, leaf)) for leaf in leaves)
    expect(explorer.locator(".rx-rule td:nth-child(3)")).to_have_text([str(n) for n in sizes])


def test_a_brush_shows_where_its_rows_go(explorer, page):
    explorer.get_by_label("x axis").select_option(label="<b>soil</b>")
    box = explorer.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.655, box["y"] + 1)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 1, box["y"] + box["height"] - 1)
    page.mouse.up()
    sand = np.flatnonzero(X_TEST["<b>soil</b>"] == "sand")
    expect(card(explorer, 0)).to_contain_text(f"{len(sand)} of 40 rows")
    expect(explorer.locator("[data-row] th")).to_have_text([str(200 + i) for i in sand[:8]])


def test_disagreements_can_be_listed_alone(explorer, tree):
    explorer.get_by_label("Tree and model disagree").check()
    wrong = X_TEST.index[tree.predict(X_TEST) != model(X_TEST)]
    assert len(wrong) > 0
    expect(explorer.locator("[data-row] th")).to_have_text([str(i) for i in wrong[:8]])


def test_users_text_stays_text(explorer):
    expect(explorer.get_by_role("columnheader", name="<b>soil</b>")).to_be_visible()
    expect(explorer.get_by_role("cell", name="</script><img src=x>").first).to_be_visible()
    expect(explorer.locator("img")).to_have_count(0)


@pytest.mark.chromium_only
def test_the_canvas_follows_the_theme(explorer, page):
    light = picture(explorer)
    page.emulate_media(color_scheme="dark")
    page.wait_for_function(
        "light => document.querySelector('canvas').toDataURL() !== light", arg=light
    )
    expect(explorer).to_have_css("background-color", "rgb(33, 33, 33)")


def test_a_narrow_page_stacks_and_still_fits_the_tree(explorer, page, tree):
    page.set_viewport_size({"width": 600, "height": 1400})
    expect(explorer.locator(".rx-side")).to_have_css("flex-direction", "row")
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    expand_all(explorer)
    for leaf in tree.tree.leaves:
        expect(card(explorer, leaf)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") <= 600


def test_a_leaf_that_no_row_reaches_shows_a_dash(show, tree):
    explorer = show(tree.to_html(X_TEST[:1], model=model))
    explorer.get_by_role("button", name="Rules").click()
    expect(explorer.get_by_role("cell", name="–", exact=True)).to_have_count(tree.n_tests)


@pytest.mark.parametrize("scheme", ["light", "dark"])
@pytest.mark.chromium_only
def test_axe_finds_no_serious_violation(explorer, page, scheme):
    page.emulate_media(color_scheme=scheme)
    pin(explorer, 1)
    assert violations(explorer) == []
    explorer.get_by_role("button", name="Rules").click()
    explorer.get_by_role("button", name="Export").click()
    explorer.locator(".rx-rule td").first.hover()
    assert violations(explorer) == []


def chain(tree, tests):
    """Each of the tests splits off a leaf."""
    nodes = []
    for i, test in enumerate(tests):
        nodes += [Node(test, (2 * i + 1, 2 * i + 2), 0, (9, 9)), Node(None, (), i % 2, (1, 1))]
    return replace(tree, tree=Tree((*nodes, Node(None, (), 0, (1, 1))), tree.tree.labels))


def cuts_of_age(n):
    return [MofN(1, (Condition("age", "<=", age),)) for age in range(20, 20 + n)]


@pytest.mark.parametrize(
    ("lengths", "points"), [([36], 1), ([20, 15], 1), ([1] * 6, 1), ([20], 2), ([12, 8], 2)]
)
def test_long_tests_and_chains_open_whole_and_readable(show, points, lengths):
    rows = pd.DataFrame(np.eye(36) * 5).add_prefix("column ")
    columns = (Condition(name, "<=", 3) for name in rows)
    weights = [tuple(itertools.islice(itertools.cycle([1, points]), n)) for n in lengths]
    tests = [Weighted(0, own, tuple(itertools.islice(columns, len(own)))) for own in weights]
    wide = rx.extract_tree(lambda rows: rows["column 0"] > 3, rows, size_limit=0)
    explorer = show(chain(wide, tests).to_html(rows))
    lines = explorer.locator(".rx-condition, .rx-column")
    expect(lines).to_have_count(sum(lengths))
    for shown in explorer.get_by_role("treeitem").all():
        expect(shown).to_be_in_viewport(ratio=0.99)
    assert lines.first.bounding_box()["height"] >= 13


def test_folding_a_chain_keeps_the_focus(show, page, tree):
    explorer = show(chain(tree, cuts_of_age(6)).to_html())
    card(explorer, 2).press("ArrowLeft")
    expect(card(explorer, 2)).to_contain_text("5 more tests")
    page.keyboard.press("ArrowRight")
    expect(explorer.get_by_role("treeitem")).to_have_count(13)
    expect(card(explorer, 2)).to_be_focused()


def test_scrolling_reaches_every_rule(show, page, tree):
    show(chain(tree, cuts_of_age(80)).to_html()).get_by_role("button", name="Rules").click()
    page.wait_for_function("""() => {
      const rules = document.querySelectorAll(".rx-rule");
      rules[rules.length - 1]?.scrollIntoView();
      return rules.length === 81;
    }""")
    expect(page.locator(".rx-heading")).to_have_count(2)


def test_many_rows_are_sampled_on_the_map_and_counted_exactly(show, tree):
    rows = X.sample(4000, replace=True, random_state=0)
    explorer = show(tree.to_html(rows))
    expect(explorer).to_contain_text("A sample of 3,000 is drawn")
    hover(explorer, 1)
    count = len(reaching(tree, rows, 1))
    expect(explorer.locator(".rx-lit-count")).to_have_text(f"{count:,} of 4,000 given rows")


@pytest.mark.chromium_only
def test_a_page_without_rows_shows_training_counts_and_exports_its_picture(show, page, tree):
    explorer = show(tree.to_html())
    expect(explorer).to_contain_text("Fidelity on training rows")
    expect(explorer.locator("canvas")).to_have_count(0)
    explorer.get_by_role("button", name="Export").click()
    with page.expect_download() as download:
        explorer.get_by_role("button", name="Picture").click()
    assert download.value.path().read_text(encoding="utf-8") == tree.to_svg()


def listed(explorer):
    return explorer.locator("[data-row] th")


def test_what_is_pinned_is_lit_and_listed_in_every_tab(explorer, page, tree):
    table = tree.schema.read(X_TEST, tree.columns)
    band = layout_of(tree.tree.nodes[0].test, tree.schema).lines[0].bands[0]
    rows = X_TEST.index[clause_of([band]).holds(table)]
    card(explorer, 0).locator(".rx-band").first.click()
    for tab in ("Rules", "Tree"):
        explorer.get_by_role("button", name=tab, exact=True).click()
        expect(listed(explorer)).to_have_text([str(i) for i in rows[:8]])
        expect(explorer.locator(".rx-lit-count")).to_have_text(f"{len(rows)} of 40 test rows")
    explorer.get_by_role("button", name="Unpin").click()
    expect(explorer.locator(".rx-rows .rx-range")).to_have_text("1–8 of 40")


def test_a_row_is_found_held_and_its_path_unfolded(explorer, page, tree):
    card(explorer, 0).press("ArrowLeft")
    explorer.get_by_label("Search the rows").fill("217")
    expect(listed(explorer)).to_have_text(["217"])
    listed(explorer).click()
    page.mouse.move(0, 0)
    leaf = card(explorer, tree.apply(X_TEST)[17])
    expect(leaf).to_have_attribute("data-lit", "true")
    expect(leaf).to_be_in_viewport(ratio=0.99)
    expect(explorer.locator(".rx-ring")).to_be_visible()


def test_rows_are_sorted_and_filtered(show, tree):
    truth = np.where(np.arange(40) % 5 == 0, "R&D", model(X_TEST))
    explorer = show(tree.to_html(X_TEST, model=model, y=truth))
    for ascending in (True, False):
        explorer.get_by_role("button", name=re.compile("^age")).click()
        order = X_TEST.sort_values("age", ascending=ascending, kind="stable").index
        expect(listed(explorer)).to_have_text([str(i) for i in order[:8]])
    explorer.get_by_label("The model is wrong").check()
    wrong = X_TEST.index[truth != model(X_TEST)]
    expect(listed(explorer)).to_have_text([str(i) for i in order if i in wrong])


def test_a_pinned_leaf_is_brought_into_view_among_many_rules(show, page, tree):
    explorer = show(chain(tree, cuts_of_age(45)).to_html())
    expand_all(explorer)
    card(explorer, 0).press("End")
    page.keyboard.press("Enter")
    explorer.get_by_role("button", name="Rules").click()
    expect(explorer.locator('.rx-rule[data-node="90"]')).to_be_in_viewport(ratio=0.9)


def test_a_default_tree_and_the_table_fit_a_laptop(show, page):
    page.set_viewport_size({"width": 1366, "height": 650})
    rows, y = load_breast_cancer(return_X_y=True, as_frame=True)
    network = make_pipeline(StandardScaler(), LogisticRegression()).fit(rows, y)
    explorer = show(rx.extract_tree(network, rows).to_html(rows, model=network, note="A note."))
    expect(explorer.get_by_role("button", name="Expand all")).to_have_count(0)
    for shown in [*explorer.get_by_role("treeitem").all(), explorer.locator('[data-row="2"] th')]:
        expect(shown).to_be_in_viewport(ratio=0.99)
    assert explorer.locator(".rx-column").first.bounding_box()["height"] >= 12


def test_a_phone_shows_the_figures_and_rules_that_can_be_read(explorer, page):
    page.set_viewport_size({"width": 390, "height": 800})
    explorer.get_by_role("button", name="Rules").click()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    assert explorer.locator(".rx-rule td:nth-child(2)").first.bounding_box()["width"] > 300
    assert explorer.locator(".rx-condition").first.bounding_box()["height"] < 20


def test_the_title_and_note_stay_text(show, page, tree):
    show(tree.to_html(title="<b>R&D</b> {x}", note="</p><img src=x>"))
    expect(page.get_by_role("heading", level=1)).to_have_text("<b>R&D</b> {x}")
    expect(page.get_by_text("</p><img src=x>")).to_be_visible()
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.chromium_only
def test_with_scripts_off_the_page_has_a_picture_and_its_figures(browser, tree, tmp_path):
    tree.to_html(X_TEST, model=model, path=tmp_path / "page.html")
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((tmp_path / "page.html").as_uri())
        expect(page.locator("svg")).to_be_visible()
        expect(page.locator("dt").first).to_contain_text("Fidelity on test rows")
