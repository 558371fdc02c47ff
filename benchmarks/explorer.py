"""How fast the explorer answers, in Chromium and a real JupyterLab. Needs the test group."""

import shutil
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from playwright.sync_api import sync_playwright

import nbrulex as rx
from benchmarks import runs
from benchmarks.tasks import TASKS, folds
from nbrulex.explanation.rules import RuleExplanation
from nbrulex.logic.condition import Condition
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.logic.tests import MofN, Weighted
from nbrulex.logic.tree import Node, Tree
from nbrulex.views.page import bundled
from tests.browser.lab import Lab, jupyterlab

ROWS = 100_000
REPEATS = 5
Times = dict[str, list[float]]

# Every clock runs in the page, and stops after the frame that shows the result has been drawn.
CLOCKS = """() => {
  const frame = () => new Promise(requestAnimationFrame);
  const drawn = () => new Promise((done) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = done;
    port2.postMessage(0);
  });
  const until = async (met) => { do await frame(); while (!met()); await drawn(); };
  const one = (selector) => document.querySelector(selector);
  const busy = () => one(".rx").ariaBusy === "true";
  const shown = () => one(".rx-figures").textContent + one(".rx-content").textContent;
  const slide = (label, stop) => {
    const slider = one(`input[type=range][aria-label="${label}"]`);
    slider.value = stop;
    slider.dispatchEvent(new Event("input", { bubbles: true }));
  };
  const timed = async (act, met = () => true) => {
    await frame();
    const start = performance.now();
    await act();
    await (met() ? drawn() : until(met));
    return performance.now() - start;
  };
  window.clocks = {
    async hover(selector) {
      const times = [];
      for (let i = 0; i < 60; i++) {
        const all = document.querySelectorAll(selector);
        const part = all[(7 * i) % all.length];
        times.push(await timed(() => part.dispatchEvent(new MouseEvent("mouseenter"))));
        await timed(() => part.dispatchEvent(new MouseEvent("mouseleave")));
      }
      return times;
    },
    async move([label, stop]) {
      const before = shown();
      const start = performance.now();
      slide(label, stop);
      await until(() => shown() !== before);
      const first = performance.now() - start;
      if (busy()) await until(() => !busy());
      return [first, performance.now() - start];
    },
    async sweep() {
      for (let stop = 0; stop < 20; stop++) {
        slide("Size limit", stop);
        await frame();
      }
      await until(busy);
      await until(() => !busy());
    },
    async press([name, selector]) {
      const buttons = [...document.querySelectorAll(".rx button")];
      const button = buttons.find((each) => each.textContent === name);
      return timed(() => button.click(), () => one(selector));
    },
    async loaded() {
      await until(() => one(".rx-card, .rx-rule") && one("[data-row]"));
      return performance.now();
    },
  };
}"""


def weighed(X: pd.DataFrame) -> Any:
    """A model that no small tree matches."""
    return np.sin(3 * X["x0"]) + X["x1"] * X["x2"] + np.cos(4 * X["x3"]) * X["x4"] > 0


def normal(rows: int, seed: int) -> pd.DataFrame:
    values = np.random.default_rng(seed).normal(size=(rows, 10)).round(2)
    return pd.DataFrame(values).add_prefix("x")


def tree_of(tests: int) -> Any:
    """A balanced tree of random 2-of-3 tests, since an extraction gives no exact size."""
    rng = np.random.default_rng(0)

    def subtree(at: int, size: int) -> list[Node]:
        if size == 0:
            return [Node(None, (), at % 2, (1, 1))]
        columns = rng.choice(10, 3, replace=False)
        test = MofN(2, tuple(Condition(f"x{i}", "<=", round(rng.normal(), 2)) for i in columns))
        yes = subtree(at + 1, size // 2)
        no = subtree(at + 1 + len(yes), (size - 1) // 2)
        return [Node(test, (at + 1, at + 1 + len(yes)), 0, (size, size)), *yes, *no]

    stump = rx.extract_tree(weighed, normal(200, 0), size_limit=0)
    return replace(stump, tree=Tree(tuple(subtree(0, tests)), stump.tree.labels))


def rule_set_of(size: int) -> RuleExplanation:
    """Random weighted rules of six conditions, ten to a head."""
    rng, X = np.random.default_rng(0), normal(200, 0)

    def rule(head: str) -> Rule:
        columns = rng.choice(10, 6, replace=False)
        conditions = tuple(Condition(f"x{i}", "<=", round(rng.normal(), 2)) for i in columns)
        return Rule(head, (Weighted(7, (3, 3, 2, 1, 1, -2), conditions),))

    rules = tuple(rule(f"h{number // 10}") for number in range(size))
    outputs = tuple((head, True) for head in dict.fromkeys(each.head for each in rules))
    schema = rx.extract_tree(weighed, X, size_limit=0).schema
    return RuleExplanation.counted(RuleSet(rules, outputs, False), schema, X, weighed(X).to_numpy())


def many_rows() -> Any:
    return rx.explore(weighed, normal(2_000, 0), X_test=normal(ROWS, 1))


def on_task(task: str) -> Any:
    fold = next(folds(*TASKS[task]()))
    return rx.explore(fold.model, fold.X_train, X_test=fold.X_test, y_test=fold.y_test)


def opened(lab: Lab, page: Any, name: str, call: str) -> Any:
    source = f"from benchmarks.explorer import *\nexplorer = {call}\nexplorer"
    command = lab.open(page, name, source, "print('finished:', len(explorer._source._finished))")
    command("notebook:run-cell-and-select-next")
    page.locator("[data-row]").first.wait_for(timeout=120_000)
    page.evaluate(CLOCKS)
    return command


def hovers(lab: Lab, page: Any) -> Times:
    opened(lab, page, "hover", "many_rows()")
    parts = {"node": ".rx-card", "condition": ".rx-condition, .rx-band", "row": "[data-row]"}
    return {
        f"hover on a {name}, {ROWS:,} rows": page.evaluate("s => clocks.hover(s)", selector)
        for name, selector in parts.items()
    }


def sliders(lab: Lab, page: Any, task: str) -> Times:
    command = opened(lab, page, task, f"on_task({task!r})")
    # Each of these values is new to the widget, and changes the number of queries on screen.
    moves = [("S_min", stop) for stop in (3, 5, 2)]
    new = [page.evaluate("move => clocks.move(move)", move) for move in moves]
    back = [page.evaluate("move => clocks.move(move)", ("S_min", s)) for s in (3, 5, 2, 3, 5, 4)]
    page.evaluate("clocks.sweep()")
    command("notebook:run-cell")
    total = int(page.locator(".jp-OutputArea pre", has_text="finished:").inner_text().split()[1])
    print(f"Twenty quick moves on {task} finished {total - len(moves) - 1} of their extractions.")
    return {
        f"slider to first redraw, {task}": [first for first, _ in new],
        f"slider to final tree, {task}": [last for _, last in new],
        f"slider back, {task}": [last for _, last in back],
    }


def large_trees(page: Any, folder: Path) -> Times:
    """On the standalone page, whose clock starts before the file is read."""
    times: Times = {}
    for tests, button, part, hovered in [
        (200, "Expand all", '[role="tree"]', ".rx-card"),
        (499, "Rules", ".rx-rule", ".rx-rule"),
    ]:
        tree, path = tree_of(tests), folder / f"{tests}.html"
        path.write_text(tree.to_html(normal(1_000, 1), model=weighed), encoding="utf-8")
        name = f"{tree.n_tests}-test tree"
        for _ in range(REPEATS):
            page.goto(path.as_uri())
            page.evaluate(CLOCKS)
            times.setdefault(f"first draw, {name}", []).append(page.evaluate("clocks.loaded()"))
            pressed = page.evaluate("what => clocks.press(what)", [button, part])
            times.setdefault(f"{button}, {name}", []).append(pressed)
        times[f"hover after {button}, {name}"] = page.evaluate("s => clocks.hover(s)", hovered)
    return times


def large_rule_set(page: Any, folder: Path) -> Times:
    path = folder / "rules.html"
    path.write_text(rule_set_of(500).to_html(normal(1_000, 1), model=weighed), encoding="utf-8")
    first = []
    for _ in range(REPEATS):
        page.goto(path.as_uri())
        page.evaluate(CLOCKS)
        first.append(page.evaluate("clocks.loaded()"))
    return {
        "first draw, 500 weighted rules": first,
        "hover on one of them": page.evaluate("s => clocks.hover(s)", ".rx-rule"),
        "hover on a row beside them": page.evaluate("s => clocks.hover(s)", "[data-row]"),
    }


def main() -> None:
    print(f"# Speed of the explorer\n\n{runs.hardware('jupyterlab', 'playwright')}")
    size = sum(len(bundled(name).encode()) for name in ("explorer.js", "explorer.css"))
    print(f"Script and styles: {size / 1000:.0f} KB.")
    with (
        tempfile.TemporaryDirectory() as folder,
        jupyterlab(Path(folder)) as lab,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1400, "height": 1300})
        times = hovers(lab, page) | sliders(lab, page, "heart") | sliders(lab, page, "cancer")
        times |= large_trees(page, lab.folder) | large_rule_set(page, lab.folder)
    figures = {name: [np.median(ms), max(ms), len(ms)] for name, ms in times.items()}
    table = pd.DataFrame(figures, index=["median, ms", "slowest, ms", "runs"]).T
    runs.print_table("From the event to the drawn frame", table.map("{:.0f}".format))


if __name__ == "__main__":
    main()
