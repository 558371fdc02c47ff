"""The refined method's fidelity: against CART, within the paper's sizes, and on known concepts."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import runs
from benchmarks.other_models import MODELS, OTHER_DATA
from benchmarks.runs import cart_tree, nbrulex_tree, overall, print_table, ratios, shown
from benchmarks.tasks import TASKS, Fold, fitted
from nbrulex.datasets import make_monks
from nbrulex.extract.trees import extract_tree

DATA = TASKS | OTHER_DATA
METHODS = {"refined": nbrulex_tree, "CART 15": cart_tree, "CART 36": partial(cart_tree, tests=36)}
# Symbols and fidelity, as Craven and Shavlik (1995) report them for their own networks.
PAPER = {
    "voting": (20, 0.959),
    "heart": (20, 0.941),
    "promoters": (23, 0.857),
    "coding": (36, 0.924),
}


def records(task: str, folds: Iterable[Fold], methods: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for fold in folds:
        for name, fit in methods.items():
            yield {"task": task, "method": name} | runs.measure(fit, fold)


def against_cart(figures: pd.DataFrame) -> pd.DataFrame:
    table = runs.by_method(figures, "fidelity")[list(METHODS)]
    for figure in ("tests", "conditions", "seconds"):
        table[figure] = runs.by_method(figures, figure)["refined"]
    table.loc["geometric mean"] = ""
    for baseline in ("CART 15", "CART 36"):
        by_task = ratios(figures, "disagreement", "refined", baseline)
        by_task["geometric mean"] = overall(by_task)
        table[f"disagreement over {baseline}"] = shown(by_task, "ratio")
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


def on_networks(tasks: Iterable[str], plan: runs.Plan) -> None:
    measured = []
    for task in tasks:
        methods = dict(METHODS)
        if task in PAPER:
            methods["within"] = partial(nbrulex_tree, max_conditions=PAPER[task][0])
        measured += records(task, plan.folds(task, DATA[task]()), methods)
    figures = runs.means(measured)
    print_table("Networks of ten hidden units", against_cart(figures))

    if "within" in figures.index.unique("method"):
        within = figures.xs("within", level="method")
        paper = pd.DataFrame(PAPER.values(), list(PAPER), ["symbols", "fidelity"]).loc[within.index]
        table = {
            "max_conditions": paper["symbols"],
            "conditions": shown(within["conditions"], "conditions"),
            "fidelity": shown(within["fidelity"], "fidelity"),
            "the paper, on its networks": shown(paper["fidelity"], "fidelity"),
        }
        print_table("Within the paper's symbol counts", pd.DataFrame(table))

    concepts = pd.DataFrame({f"MONK's {problem}": monks(problem) for problem in (1, 2, 3)})
    print_table("The MONK's concepts, given all 432 rows", concepts.T)


def on_other_models(tasks: Iterable[str], plan: runs.Plan) -> None:
    measured = []
    for name, classifier in MODELS.items():
        for task in tasks:
            label = f"{name}, {task}"
            folds = plan.folds(label, DATA[task](), partial(fitted, classifier))
            measured += records(label, folds, METHODS)
    print_table("scikit-learn's models, with their defaults", against_cart(runs.means(measured)))


def main() -> None:
    parser = runs.parser_for(__doc__, DATA)
    parser.add_argument("--models", action="store_true", help=f"explain: {', '.join(MODELS)}")
    options = parser.parse_args()
    if options.models:
        run, tasks, plan = on_other_models, ["heart", "german", *OTHER_DATA], runs.Plan([0], 10, 1)
    else:
        run, tasks, plan = on_networks, list(TASKS), runs.Plan([0, 1, 2], 10, 4)
    plan = plan.chosen(options)
    print("# Fidelity of the refined method\n")
    print("Default settings, beside CART with 15 and 36 tests fitted to the model's answers.")
    print("Tests, conditions and seconds are the refined method's. Figures are means over folds.")
    print(plan, runs.RATIO_METHOD, runs.hardware(), sep="\n")
    with threadpool_limits(1):
        run(options.tasks or tasks, plan)


if __name__ == "__main__":
    main()
