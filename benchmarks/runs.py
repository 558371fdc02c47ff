"""What the benchmarks share: the choice of folds, one timed fit, and the printed report."""

import argparse
import os
import platform
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.metadata import version
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
from scipy.stats import gmean

from benchmarks.tasks import Fold, _is_small, cart, disagreement, folds, network
from nbrulex.datasets.source import Labelled
from nbrulex.extract.trees import extract_tree

SIZE_LIMIT = 15
SPEED_TASKS = ["voting", "heart", "cancer", "splice", "german"]
RATIO_METHOD = (
    "Disagreement is 1 - fidelity to the model on held-out rows. Overall ratios are geometric "
    "means over tasks; in a ratio, no disagreement at all counts as half a row."
)


class Surrogate(NamedTuple):
    """Any method's result, reduced to what is measured."""

    predict: Callable[[pd.DataFrame], Any]
    tests: int
    conditions: int


def nbrulex_tree(fold: Fold, method: str = "refined", **settings: Any) -> Surrogate:
    tree = extract_tree(fold.model, fold.X_train, method=method, **settings)
    return Surrogate(tree.predict, tree.n_tests, tree.n_conditions)


def cart_tree(fold: Fold, tests: int = SIZE_LIMIT) -> Surrogate:
    tree = cart(fold, tests)
    splits = tree[-1].get_n_leaves() - 1
    return Surrogate(tree.predict, splits, splits)


def measure(fit: Callable[[Fold], Surrogate], fold: Fold) -> dict[str, float]:
    """One fit. The clock covers everything between the user's frame and the finished surrogate."""
    start = time.perf_counter()
    surrogate = fit(fold)
    seconds = time.perf_counter() - start
    return {
        "disagreement": disagreement(surrogate, fold),
        "tests": surrogate.tests,
        "conditions": surrogate.conditions,
        "seconds": seconds,
        "rows": len(fold.X_test),
    }


def means(records: Iterable[dict[str, Any]]) -> pd.DataFrame:
    """Means by task and method. A method that failed on any fold of a task has none there."""
    groups = pd.DataFrame(records).groupby(["task", "method"], sort=False)
    figures = groups.agg(lambda values: values.mean(skipna=False))
    figures["rows"] = groups["rows"].sum()
    figures["fidelity"] = 1 - figures["disagreement"]
    return figures


def ratios(figures: pd.DataFrame, figure: str, method: str, baseline: str) -> pd.Series:
    """`method`'s figure over `baseline`'s, for each task that both finished."""
    values = figures[figure]
    if figure == "disagreement":
        values = values.mask(values == 0, 0.5 / figures["rows"])
    return (values.xs(method, level="method") / values.xs(baseline, level="method")).dropna()


def overall(by_task: pd.Series) -> float:
    return float(gmean(by_task)) if len(by_task) else float("nan")


def parser_for(description: str, tasks: Iterable[str]) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--tasks", nargs="+", choices=list(tasks))
    parser.add_argument(
        "--seeds", nargs="+", type=int, help="fold seeds; large tasks use the first"
    )
    parser.add_argument(
        "--folds", type=int, choices=range(1, 11), metavar="N", help="each seed's first N folds"
    )
    return parser


class Plan(NamedTuple):
    """Which folds to run: the first few of each seed, where a large task has one seed only."""

    seeds: Sequence[int]
    small: int
    large: int

    def chosen(self, options: argparse.Namespace) -> "Plan":
        return Plan(
            options.seeds or self.seeds, options.folds or self.small, options.folds or self.large
        )

    def folds(
        self, name: str, load: Callable[[], Labelled], fit: Callable[..., Any] = network
    ) -> Iterator[Fold]:
        print(f"{name} ...", file=sys.stderr)
        data = load()
        small = _is_small(data[0])
        for seed in self.seeds if small else self.seeds[:1]:
            yield from islice(folds(*data, fit, seed), self.small if small else self.large)

    def __str__(self) -> str:
        return (
            f"Tasks under 2,000 rows: the first {self.small} of 10 stratified folds, with fold "
            f"seeds {list(self.seeds)}. Larger tasks: the first {min(self.large, 4)} of 4, with "
            f"seed {self.seeds[0]}."
        )


def hardware(*packages: str) -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(": ")[2] for line in lines if line.startswith("model name"))
    versions = (f"{name} {version(name)}" for name in ("numpy", "scikit-learn", *packages))
    return (
        f"Run on one thread of {next(names, platform.machine())} ({os.cpu_count()} cores), "
        f"{platform.system()}, Python {platform.python_version()}, {', '.join(versions)}."
    )


FORMATS = {
    "fidelity": "{:.1%}",
    "tests": "{:.1f}",
    "conditions": "{:.1f}",
    "seconds": "{:.3f}",
    "ratio": "{:.2f}×",
}


def shown(values: Any, figure: str) -> Any:
    """A series or frame as text, in the format of that kind of figure."""
    return values.map(lambda value: "failed" if pd.isna(value) else FORMATS[figure].format(value))


def by_method(figures: pd.DataFrame, figure: str) -> pd.DataFrame:
    """One figure as text, with a row for each task and a column for each method."""
    tasks, methods = (figures.index.unique(level) for level in ("task", "method"))
    return shown(figures[figure].unstack().loc[tasks, methods], figure)


def print_table(title: str, table: pd.DataFrame) -> None:
    rows = [["", *table.columns], ["---", *["---:"] * table.shape[1]], *table.itertuples()]
    lines = ("| " + " | ".join(map(str, row)) + " |" for row in rows)
    print(f"\n## {title}\n", *lines, sep="\n", flush=True)
