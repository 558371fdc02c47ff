"""The explorer in real JupyterLab. The `page` fixture checks that no request leaves the machine."""

from types import SimpleNamespace

import pytest

import nbrulex as rx
from nbrulex.logic.layout import layout_of
from nbrulex.notebook.controls import describe_controls
from nbrulex.trees.settings import TreeSettings
from tests.browser.axe import violations
from tests.browser.reading import card, hover, lit_rows, picture, pin, reaching
from tests.browser.subject import X_TEST, X, model

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python").expect

START = {"size_limit": 2, "s_min": 100, "method": "paper"}
SETUP = f"""import ipywidgets, nbrulex as rx
from tests.browser.subject import X, X_TEST, model
explorer = rx.explore(model, X, X_test=X_TEST, **{START})
"""


@pytest.fixture
def notebook(lab, page, request):
    """Opens a notebook of these cells. What it returns runs one of Lab's commands."""
    return lambda *sources: lab.open(page, request.node.name, *sources)


SHOWS_LINES = """(lines) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  all(".rx-zoom button").find((button) => button.textContent === "Expand all")?.click();
  const shown = all(".rx-card :is(.rx-quantifier, .rx-condition > span, .rx-column, .rx-class)");
  const same = JSON.stringify(shown.map((line) => line.textContent)) === JSON.stringify(lines);
  return same && document.querySelector(".rx").ariaBusy === "false";
}"""


def expect_tree(explorer, tree):
    """Waits for exactly this tree's cards. Other trees pass by first, while a slider moves."""
    lines = []
    for node in tree.tree.nodes:
        if node.test is None:
            lines.append(tree.tree.labels[node.label])
        else:
            heading, clauses, table = layout_of(node.test, tree.schema)
            lines += [heading, *(c.text for c in clauses), *(line.name for line in table)]
    explorer.page.wait_for_function(SHOWS_LINES, arg=list(filter(None, lines)))
    expect(explorer.locator(".rx-figures")).to_contain_text(f"Queries{tree.n_queries:,}")


def telling_moves(controls, settings, before):
    """Yields ways to move each slider in turn so that every move changes a fresh call's tree."""
    if not controls:
        yield []
        return
    control, *rest = controls
    for stop in sorted(range(len(control.stops)), key=lambda stop: abs(stop - 7)):
        moved = settings | {control.name: control.stops[stop]}
        tree = rx.extract_tree(model, X, **moved)
        if tree.tree.tests != before.tree.tests:
            for later in telling_moves(rest, moved, tree):
                yield [(control, stop, tree), *later]


def test_sliders_hover_and_pinning(notebook, page):
    command = notebook(
        SETUP + "explorer",
        "print('tree:', explorer.explanation.tree)\n"
        "print('rows:', explorer.selected_rows.index.tolist())",
    )
    command("notebook:run-cell-and-select-next")
    explorer = page.locator(".rx")
    tree = rx.extract_tree(model, X, **START)
    expect_tree(explorer, tree)

    # S_min goes last, since δ matters only while samples are small.
    controls = [SimpleNamespace(**c) for c in describe_controls(TreeSettings(), 2)]
    size_limit, s_min, epsilon, delta = controls[:4]
    moves = next(telling_moves([size_limit, epsilon, delta, s_min], START, tree))
    for control, stop, tree in moves:
        explorer.get_by_role("slider", name=control.label).press("Home")
        for _ in range(stop):
            page.keyboard.press("ArrowRight")
        expect_tree(explorer, tree)
        box = explorer.get_by_role("textbox", name=control.label)
        expect(box).to_have_value(str(control.stops[stop]))

    for node in range(len(tree.tree.nodes)):
        hover(explorer, node)
        assert lit_rows(explorer) == reaching(tree, X_TEST, node)

    card(explorer, 0).press("ArrowDown")
    page.keyboard.press("Enter")
    before = box.input_value()
    box.fill("7")
    box.press("Enter")
    expect(explorer.get_by_role("alert")).to_contain_text("S_min must be")
    expect(box).to_have_value(before)
    expect_tree(explorer, tree)

    page.locator(".jp-InputPrompt").last.click()
    command("notebook:run-cell")
    printed = page.locator(".jp-OutputArea-output").last
    expect(printed).to_contain_text(f"tree: {tree.tree}")
    expect(printed).to_contain_text(f"rows: {X_TEST.index[reaching(tree, X_TEST, 1)].tolist()}")


def test_views_containers_and_reloading(notebook, page):
    command = notebook(
        SETUP + "other = rx.view(explorer.explanation, X_TEST)\n"
        "ipywidgets.Tab([explorer, explorer, other], titles=['one', 'twin', 'other'])"
    )
    command("notebook:run-cell")
    explorer = page.locator(".rx:visible")
    pin(explorer, 1)
    for tab, pinned in [("twin", "true"), ("other", "false")]:
        page.get_by_role("tab", name=tab, exact=True).click()
        expect(card(explorer, 1)).to_have_attribute("aria-selected", pinned)
        expect(card(explorer, 1)).to_be_in_viewport(ratio=0.99)
        expect(explorer.locator(".rx-edge").first).to_be_visible()

    command("docmanager:save")
    page.reload()
    page.get_by_role("tab", name="one", exact=True).click()
    expect(card(explorer, 1)).to_have_attribute("aria-selected", "true")
    expect(explorer.locator("[data-row]")).to_have_count(8)


def test_an_accordion_and_closing_one_of_two_widgets(notebook, page):
    command = notebook(
        SETUP + "other = rx.view(explorer.explanation, X_TEST)\n"
        "display(other, ipywidgets.Accordion([explorer], titles=['folded']))",
        "other.close()",
    )
    command("notebook:run-cell-and-select-next")
    expect(page.locator(".rx")).to_have_count(2)
    command("notebook:run-cell")
    explorer = page.locator(".rx")
    expect(explorer).to_have_count(1)
    page.locator(".jupyter-widget-Collapse-header").click()
    for node in range(5):
        expect(card(explorer, node)).to_be_in_viewport(ratio=0.99)
    explorer.get_by_role("slider", name="Size limit").press("Home")
    expect_tree(explorer, rx.extract_tree(model, X, **START | {"size_limit": 1}))


def test_exports_and_themes(notebook, page):
    command = notebook(SETUP + "explorer")
    command("notebook:run-cell")
    explorer, tree = page.locator(".rx"), rx.extract_tree(model, X, **START)
    expect_tree(explorer, tree)

    def exported(name):
        with page.expect_download() as download:
            explorer.get_by_role("button", name=name).click()
        return download.value.path().read_text(encoding="utf-8")

    explorer.get_by_role("button", name="More").click()
    explorer.get_by_role("button", name="Export").click()
    explorer.get_by_label("SQL engine").select_option("mysql")
    assert exported("SQL") == tree.to_sql("mysql")
    assert exported("Standalone page") == tree.to_html(X_TEST, model=model, with_rows=False)
    explorer.get_by_label("Put the test rows in the page").check()
    assert exported("Standalone page") == tree.to_html(X_TEST, model=model)
    assert violations(explorer) == []

    light = picture(explorer)
    page.evaluate(
        "jupyterapp.commands.execute('apputils:change-theme', {theme: 'JupyterLab Dark'})"
    )
    expect(explorer).to_have_css("background-color", "rgb(33, 33, 33)")
    page.wait_for_function(
        "light => document.querySelector('.rx canvas').toDataURL() !== light", arg=light
    )
    assert violations(explorer) == []
