"""How soon the refined method has a first tree, and how its cost grows with the table."""

import time
import tracemalloc
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import runs
from benchmarks.runs import print_table, shown
from benchmarks.tasks import TASKS, Fold, disagreement, network
from nbrulex.extract.trees import TreeExtractor, extract_tree
from nbrulex.trees.settings import TreeSettings

TRAINING_ROWS = 5_000
REPEATS = 3


def first_tree(fold: Fold) -> dict[str, float]:
    """Times the first tree that has a test, and the last, from before the extractor is built."""
    start = time.perf_counter()
    steps = TreeExtractor(fold.model, fold.X_train).steps(TreeSettings(method="refined"))
    trees = [(time.perf_counter() - start, tree) for tree in steps if tree is not None]
    whole = time.perf_counter() - start
    early, first = next((step for step in trees if step[1].n_tests), trees[-1])
    return {
        "first": early,
        "whole": whole,
        "first fidelity": 1 - disagreement(first, fold),
        "final fidelity": 1 - disagreement(trees[-1][1], fold),
    }


def first_trees(tasks: list[str], plan: runs.Plan) -> pd.DataFrame:
    figures = pd.DataFrame(
        pd.DataFrame(map(first_tree, plan.folds(task, TASKS[task]))).mean().rename(task)
        for task in tasks
    )
    share = figures["first"] / figures["whole"]
    share["geometric mean"] = runs.overall(share)
    columns = [
        shown(figures[["first", "whole"]], "seconds").add_suffix(", seconds"),
        share.map("{:.0%}".format).rename("share"),
        shown(figures[["first fidelity", "final fidelity"]], "fidelity"),
    ]
    return pd.concat(columns, axis="columns").fillna("")


def synthetic(rows: int, columns: int) -> tuple[Any, pd.DataFrame]:
    """Normal columns, and a network that learned a rule about ten of them from the first rows."""
    X = pd.DataFrame(np.random.default_rng(0).normal(size=(rows, columns))).add_prefix("x")
    sample = X.head(TRAINING_ROWS)
    y = sample.iloc[:, :8] @ np.linspace(1, 0.2, 8) + sample["x8"] * sample["x9"] > 0
    return network(sample, y), X


def seconds(rows: int, columns: int) -> float:
    model, X = synthetic(rows, columns)
    times = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        extract_tree(model, X, method="refined")
        times.append(time.perf_counter() - start)
    return float(np.median(times))


def peak_bytes(model: Any, X: pd.DataFrame) -> int:
    """The most that an extraction holds at once. The frame is there before, so does not count."""
    tracemalloc.start()
    try:
        extract_tree(model, X, method="refined")
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth(rows: int) -> pd.DataFrame:
    shapes = [(rows, 30), (10 * rows, 30), (rows, 300)]
    times = pd.Series({f"{n:,} rows × {d} columns": seconds(n, d) for n, d in shapes})
    return pd.DataFrame(
        {"seconds": shown(times, "seconds"), "ratio": shown(times / times.iloc[0], "ratio")}
    )


def memory(rows: int) -> pd.DataFrame:
    model, X = synthetic(rows, 30)
    sizes = {"the frame": X.memory_usage().sum(), "peak beyond the frame": peak_bytes(model, X)}
    return pd.DataFrame({"MB": {name: f"{size / 1e6:,.0f}" for name, size in sizes.items()}})


def main() -> None:
    parser = runs.parser_for(__doc__, TASKS)
    parser.add_argument("--rows", type=int, default=100_000, help="rows of the smaller table")
    options = parser.parse_args()
    plan = runs.Plan(seeds=[0], small=3, large=1).chosen(options)
    print("# Scaling of the refined method\n")
    print("Default settings, on networks of ten hidden units; model calls are included.")
    print(
        "The first tree is the first with a test, timed from before the extractor is built.", plan
    )
    print(f"Growth is the median of {REPEATS} runs on normal columns, of which ten matter.")
    print("Memory is what tracemalloc sees, NumPy's arrays included, in a run of its own.")
    print(runs.hardware())
    with threadpool_limits(1):
        print_table("The first tree", first_trees(options.tasks or runs.SPEED_TASKS, plan))
        print_table("Ten times the rows, and ten times the columns", growth(options.rows))
        print_table(f"Memory at {10 * options.rows:,} rows × 30 columns", memory(10 * options.rows))


if __name__ == "__main__":
    main()
