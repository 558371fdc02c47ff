"""The refined method's fidelity: against CART, within the paper's sizes, and on known concepts."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import runs
from benchmarks.other_models import OTHER
from benchmarks.runs import cart_tree, nbrulex_tree, overall, print_table, ratios, shown
from benchmarks.tasks import HARD, NETWORKS, Task
from nbrulex.datasets import make_monks
from nbrulex.extract.trees import extract_tree

SUITES = {
    "networks": (NETWORKS, runs.Plan([0, 1, 2], 10, 4)),
    "hard": (HARD, runs.Plan([0, 1, 2], 10, 4)),
    "other": (OTHER, runs.Plan([0], 10, 2)),
}
METHODS = {
    "refined": nbrulex_tree,
    "with 36": partial(nbrulex_tree, max_conditions=36),
    "CART 15": cart_tree,
}
# Symbols and fidelity, as Craven and Shavlik (1995) report them for their own networks.
PAPER = {
    "voting": (20, 0.959),
    "heart": (20, 0.941),
    "promoters": (23, 0.857),
    "coding": (36, 0.924),
}


def records(name: str, task: Task, plan: runs.Plan) -> Iterator[dict[str, Any]]:
    methods = dict(METHODS)
    if name in PAPER:
        methods["within"] = partial(nbrulex_tree, max_conditions=PAPER[name][0])
    for fold in plan.folds(name, *task):
        measured = {method: runs.measure(fit, fold) for method, fit in methods.items()}
        size = int(measured["refined"]["conditions"])
        measured["CART, same size"] = runs.measure(partial(cart_tree, tests=size), fold)
        yield from ({"task": name, "method": method} | own for method, own in measured.items())


def against_cart(figures: pd.DataFrame) -> pd.DataFrame:
    table = runs.by_method(figures, "fidelity")[["refined", "CART 15"]]
    for figure in ("tests", "conditions", "seconds"):
        table[figure] = runs.by_method(figures, figure)["refined"]
    table.loc["geometric mean"] = ""
    for title, method, baseline in [
        ("over CART 15", "refined", "CART 15"),
        ("over CART, same size", "refined", "CART, same size"),
        ("with 36, over CART 15", "with 36", "CART 15"),
    ]:
        by_task = ratios(figures, "disagreement", method, baseline)
        by_task["geometric mean"] = overall(by_task)
        table[title] = shown(by_task, "ratio")
    return table


def monks(problem: int) -> dict[str, int]:
    """Extracts from the concept itself, which is a look-up among all 432 robots."""
    X, y = make_monks(problem)
    concept = y.set_axis(pd.MultiIndex.from_frame(X))
    tree = extract_tree(
        lambda rows: concept.loc[pd.MultiIndex.from_frame(rows)].to_numpy(), X, method="refined"
    )
    wrong = int((tree.predict(X) != y).sum())
    return {"rows wrong": wrong, "tests": tree.n_tests, "conditions": tree.n_conditions}


def within_the_papers_sizes(within: pd.DataFrame) -> pd.DataFrame:
    paper = pd.DataFrame(PAPER.values(), list(PAPER), ["symbols", "fidelity"]).loc[within.index]
    table = {
        "max_conditions": paper["symbols"],
        "conditions": shown(within["conditions"], "conditions"),
        "fidelity": shown(within["fidelity"], "fidelity"),
        "the paper, on its networks": shown(paper["fidelity"], "fidelity"),
    }
    return pd.DataFrame(table)


def main() -> None:
    parser = runs.parser_for(__doc__, NETWORKS | HARD | OTHER)
    parser.add_argument("--suite", choices=list(SUITES), default="networks")
    options = parser.parse_args()
    tasks, plan = SUITES[options.suite]
    plan, every = plan.chosen(options), NETWORKS | HARD | OTHER
    print("# Fidelity of the refined method\n")
    print(
        "Default settings, beside CART fitted to the model's answers. Figures are means over folds."
    )
    print(plan, runs.RATIO_METHOD, runs.hardware(), sep="\n")
    with threadpool_limits(1):
        names = options.tasks or tasks
        figures = runs.means(r for name in names for r in records(name, every[name], plan))
    print_table("Against CART", against_cart(figures))
    if "within" in figures.index.unique("method"):
        within = within_the_papers_sizes(figures.xs("within", level="method"))
        print_table("Within the paper's symbol counts", within)
        concepts = pd.DataFrame({f"MONK's {problem}": monks(problem) for problem in (1, 2, 3)})
        print_table("The MONK's concepts, given all 432 rows", concepts.T)


if __name__ == "__main__":
    main()
