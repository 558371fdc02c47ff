"""The explorer in real JupyterLab, when the kernel is busy, interrupted, restarted or gone."""

import base64
import json
import subprocess
import sys

import pytest

import nbrulex as rx
from tests.browser.lab import jupyterlab
from tests.browser.reading import hover, pin, reaching
from tests.browser.subject import X_TEST, X, model

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python").expect

SETUP = """import threading, time, nbrulex as rx
from tests.browser.subject import X, X_TEST, model
delay = 0
def slow(rows):
    time.sleep(delay * len(rows))
    return model(rows)
explorer = rx.explore(slow, X, X_test=X_TEST, size_limit=3, s_min=100)
explorer"""


def fresh(size_limit):
    return rx.extract_tree(model, X, size_limit=size_limit, s_min=100)


def opened(lab, page, name, *more):
    command = lab.open(page, name, SETUP, *more)
    command("notebook:run-cell-and-select-next")
    expect(page.locator(".rx [data-row]")).to_have_count(8)
    return command, page.locator(".rx")


def run_last_cell(page):
    page.locator(".jp-InputPrompt").last.click()
    page.keyboard.press("Control+Enter")


def test_a_busy_kernel_is_named_and_what_is_stale_is_marked_until_it_is_interrupted(lab, page):
    # Some versions answer widgets on a second thread. With the lock held, none can.
    command, explorer = opened(lab, page, "busy", "with explorer._lock: threading.Event().wait()")
    run_last_cell(page)
    expect(page.get_by_text("Python 3 (ipykernel) | Busy")).to_be_visible()
    hover(explorer, 1)
    count = len(reaching(fresh(3), X_TEST, 1))
    expect(explorer.locator(".rx-lit-count")).to_have_text(f"{count} of 40 test rows")

    explorer.get_by_label("Next rows").click()
    explorer.get_by_label("x axis").select_option(label="age")
    explorer.get_by_role("slider", name="Size limit").press("Home")
    expect(explorer.get_by_role("status")).to_have_text("Waiting for the kernel…")
    expect(explorer.locator('[data-stale="true"]')).to_have_count(2)
    expect(explorer).to_have_attribute("aria-busy", "true")
    expect(explorer.locator(".rx-rows .rx-range")).to_have_text("1–8 of 40")

    command("kernelmenu:interrupt")
    expect(explorer.locator(".rx-rows .rx-range")).to_have_text("9–16 of 40")
    expect(explorer.locator(".rx-figures")).to_contain_text("Tests1 with")
    expect(explorer.locator('[data-stale="true"]')).to_have_count(0)


def test_a_slow_extraction_shows_progress_and_stops(lab, page):
    _, explorer = opened(lab, page, "slow", "delay = 0.0002")
    run_last_cell(page)
    expect(page.locator(".jp-InputPrompt").last).to_have_text("[2]:")
    box = explorer.get_by_role("textbox", name="S_min")
    box.fill("10,000")
    box.press("Enter")
    expect(explorer.get_by_role("status")).to_contain_text("queries answered")
    explorer.get_by_role("button", name="Stop").click()
    expect(box).to_have_value("100")
    expect(explorer).to_have_attribute("aria-busy", "false")


def test_an_emptied_box_gets_one_message_and_a_new_tree_is_in_view(lab, page):
    _, explorer = opened(lab, page, "emptied")
    box = explorer.get_by_role("textbox", name="Size limit")
    box.fill("")
    box.press("Enter")
    expect(explorer.get_by_role("alert")).to_contain_text("Size limit must be")
    expect(box).to_have_value("3")
    for _ in range(5):
        explorer.get_by_label("Zoom in").click()
    explorer.get_by_role("slider", name="Size limit").press("Home")
    expect(explorer.get_by_role("alert")).to_have_count(0)
    expect(explorer.get_by_role("treeitem")).to_have_count(3)
    for card in explorer.get_by_role("treeitem").all():
        expect(card).to_be_in_viewport(ratio=0.99)


def test_a_brush_is_what_python_gets_and_a_rerun_frees_the_old_explorer(lab, page):
    ask = "old = explorer; print('rows', old.selected_rows.index[:8].tolist())"
    command, explorer = opened(lab, page, "brush", ask, "print('kept', old._source._extractor)")
    box = explorer.locator("canvas").bounding_box()
    page.mouse.move(box["x"] + 2, box["y"] + 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] - 2)
    page.mouse.up()
    expect(explorer.locator(".rx-rows .rx-range")).not_to_contain_text("of 40")
    listed = [int(text) for text in explorer.locator("[data-row] th").all_text_contents()]
    page.locator(".jp-InputPrompt").nth(1).click()
    command("notebook:run-cell")
    expect(page.get_by_text(f"rows {listed}")).to_be_visible()
    page.locator(".jp-InputPrompt").first.click()
    command("notebook:run-cell")
    expect(page.locator(".jp-InputPrompt").first).to_have_text("[3]:")
    expect(explorer.locator(".rx-rows .rx-range")).to_have_text("1–8 of 40")
    run_last_cell(page)
    expect(page.get_by_text("kept None")).to_be_visible()


def test_a_restarted_kernel_is_named(lab, page):
    _, explorer = opened(lab, page, "restarted")
    page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    expect(explorer.get_by_role("alert")).to_contain_text("Run the cell again")
    pin(explorer, 1)
    expect(explorer.locator('.rx-rows [data-stale="true"]')).to_be_visible()


def test_a_saved_notebook_shows_the_tree_that_its_author_last_saw(page, tmp_path_factory):
    first, second = (tmp_path_factory.mktemp("home") for _ in range(2))
    svg = fresh(1).to_svg(X_TEST, model=model)
    image = f'img[src$="{base64.b64encode(svg.encode()).decode()}"]'
    with jupyterlab(first) as lab:
        command, explorer = opened(lab, page, "saved")
        explorer.get_by_role("slider", name="Size limit").press("Home")
        expect(page.locator(image)).to_be_attached()
        expect(page.locator(image)).to_be_hidden()
        command("docmanager:save")
        page.goto("about:blank")
    saved = (first / "saved.ipynb").read_text(encoding="utf-8")
    assert "widgets" not in json.loads(saved)["metadata"]

    (second / "saved.ipynb").write_text(saved, encoding="utf-8")
    for home in (first, second):  # Only the first has signed it, and so trusts it.
        with jupyterlab(home) as lab:
            page.goto(f"{lab.address}/lab/tree/saved.ipynb?token={lab.token}")
            expect(page.locator(image)).to_be_visible(timeout=60_000)
            expect(page.get_by_text("Run the cell to bring it to life")).to_be_visible()
            page.goto("about:blank")

    convert = [sys.executable, "-m", "nbconvert", "--to=html", "--template=basic", "saved.ipynb"]
    subprocess.run(convert, cwd=second, check=True, capture_output=True)
    page.goto((second / "saved.html").as_uri())
    expect(page.locator(image)).to_be_visible()
