"""nbrulex beside its peers, on the same folds in one run. `make bench` runs this."""

import sys
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import runs
from benchmarks.runs import Surrogate, cart_tree, nbrulex_tree, overall, print_table, ratios, shown
from benchmarks.tasks import NETWORKS, Fold

OURS = ("refined", "paper")
SETUPS = """\
- refined, paper: nbrulex's two methods with their defaults. A test may hold several conditions.
- Every other method may have as many conditions as the refined method used on that fold.
- CART: scikit-learn's tree, fitted to the model's answers.
- CART, same queries: fitted to every row that the refined method asked about. Its time covers the
  model's answers to those rows, but not drawing them."""


def asked_rows(fold: Fold) -> pd.DataFrame:
    """The training rows and the queries, as the model sees them during a refined extraction."""
    batches = []

    def recorder(rows: pd.DataFrame) -> Any:
        batches.append(rows)
        return fold.model.predict(rows)

    nbrulex_tree(fold._replace(model=recorder))
    return pd.concat(batches, ignore_index=True)


def contest(
    task: str, fold: Fold, peers: dict[str, Callable[[Fold, int], Surrogate]]
) -> Iterator[dict[str, Any]]:
    """A record for each method. That of a peer that fails has no figures."""
    queried = fold._replace(X_train=asked_rows(fold))
    ours = {name: runs.measure(partial(nbrulex_tree, method=name), fold) for name in OURS}
    yield from ({"task": task, "method": name} | figures for name, figures in ours.items())
    size = int(ours["refined"]["conditions"])
    carts = {"CART": cart_tree, "CART, same queries": lambda _, size: cart_tree(queried, size)}
    for name, fit in (carts | peers).items():
        try:
            with warnings.catch_warnings(action="ignore"):
                figures = runs.measure(lambda fold, fit=fit: fit(fold, size), fold)
        except Exception as error:
            print(f"{name} failed on {task}: {error!r}", file=sys.stderr)
            figures = {}
        yield {"task": task, "method": name} | figures


def wins(figures: pd.DataFrame) -> list[str]:
    """Every task on which a peer is more faithful than the refined method, by however little."""
    lines = []
    for (task, method), peer in figures.iterrows():
        ours = figures.loc[(task, "refined")]
        # Equal counts of rows can differ in the last bit once they are averaged over folds.
        if method not in OURS and peer.fidelity > ours.fidelity + 1e-12:
            lines.append(
                f"- {task}: {method}, {peer.fidelity:.2%} with {peer.conditions:.1f} conditions, "
                f"against {ours.fidelity:.2%} with {ours.conditions:.1f} "
                f"({ours.rows:,.0f} test rows)"
            )
    return lines


def report(figures: pd.DataFrame) -> None:
    for figure in ("fidelity", "tests", "conditions", "seconds"):
        print_table(figure.capitalize(), runs.by_method(figures, figure))

    others = figures.index.unique("method").drop("refined")
    summary = pd.DataFrame(index=others)
    for figure in ("disagreement", "seconds"):
        by_task = {other: ratios(figures, figure, "refined", other) for other in others}
        summary[figure] = shown(pd.Series({m: overall(r) for m, r in by_task.items()}), "ratio")
    summary["tasks finished"] = figures["seconds"].groupby("method").count()
    print_table("The refined method over each other method (under 1× is better)", summary)

    if tasks := [task for task in runs.SPEED_TASKS if task in figures.index]:
        faster = {m: ratios(figures.loc[tasks], "seconds", "Trustee", m) for m in OURS}
        table = pd.DataFrame(faster).reindex(tasks)
        table.loc["geometric mean"] = [overall(by_task) for by_task in faster.values()]
        print_table("Times faster than Trustee", shown(table, "ratio"))

    print("\n## Where a peer is more faithful than the refined method\n")
    print("\n".join(wins(figures)) or "On no task in this run.")


def main() -> None:
    options = runs.parser_for(__doc__, NETWORKS).parse_args()
    # Imported here, so that the rest of this module works without the peers installed.
    from benchmarks import other_libraries

    plan = runs.Plan(seeds=[0], small=3, large=1).chosen(options)
    with threadpool_limits(1):
        figures = runs.means(
            record
            for task in options.tasks or NETWORKS
            for fold in plan.folds(task, *NETWORKS[task])
            for record in contest(task, fold, other_libraries.PEERS)
        )
    print("# nbrulex beside its peers\n")
    print("The model is a network of ten hidden units. Figures are means over folds.", plan)
    print(runs.RATIO_METHOD, "Seconds include encoding and model calls.")
    print(runs.hardware(*other_libraries.PACKAGES), "", SETUPS, other_libraries.SETUPS, sep="\n")
    report(figures)


if __name__ == "__main__":
    main()
