"""Reading the explorer as a user would."""

import numpy as np

_LIT_ROWS = """async (explorer) => {
  const frame = () => new Promise(requestAnimationFrame);
  const button = (name) => explorer.querySelector(`[aria-label="${name} rows"]`);
  const first = () => explorer.querySelector("[data-row]").dataset.row;
  const turn = async (name) => {
    const before = first();
    button(name).click();
    const deadline = Date.now() + 20000;
    while (first() === before) {
      if (Date.now() > deadline) throw new Error("The table's page did not turn.");
      await frame();
    }
  };
  while (!button("Previous").disabled) await turn("Previous");
  const lit = [];
  for (;;) {
    for (const row of explorer.querySelectorAll('[data-row][data-lit="true"]')) {
      lit.push(Number(row.dataset.row));
    }
    if (button("Next").disabled) return lit;
    await turn("Next");
  }
}"""


def lit_rows(explorer):
    """The lit rows on all of the table's pages. The pointer stays where it is."""
    return explorer.evaluate(_LIT_ROWS)


def card(explorer, node):
    return explorer.locator(f'[role="treeitem"][data-node="{node}"]')


def hover(explorer, node):
    """Points at a card's count of rows, clear of its conditions."""
    card(explorer, node).locator("small").hover()


def expand_all(explorer):
    button = explorer.get_by_role("button", name="Expand all")
    if button.count():
        button.click()


def reaching(explanation, X, node):
    """The rows that `apply` sends through a node."""
    return np.flatnonzero([node in explanation.tree.path(i) for i in explanation.apply(X)]).tolist()


def picture(explorer):
    return explorer.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def pin(explorer, node):
    card(explorer, node).locator("small").click()
