"""What each stage of the refined method buys: disagreement and time with it switched off."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import runs
from benchmarks.tasks import HARD, NETWORKS
from nbrulex.trees.refined import optimise, tables, tuning
from nbrulex.trees.refined.search import TreeSearch

TASKS = NETWORKS | HARD


def _unchanged(_search: TreeSearch, tree: Any, *_: Any) -> Any:
    return tree


def _not_regrown(_search: TreeSearch, tree: Any, *_: Any) -> Any:
    yield
    return tree


WITHOUT: dict[str, AbstractContextManager[Any]] = {
    "nothing": nullcontext(),
    "fitted tables": patch.object(optimise, "_tables", lambda search, *_: search.single_leaf),
    "the model's scores": patch.object(tables, "confidence", lambda data: np.ones(len(data), "f4")),
    "growing m-of-n tests": patch.object(tuning, "PRICES", tuning.PRICES[:1]),
    "growing a plain tree": patch.object(tuning, "PRICES", tuning.PRICES[1:]),
    "regrowing": patch.object(optimise, "_regrown", _not_regrown),
    "retuning": patch.object(TreeSearch, "retune", _unchanged),
    "sliding cuts": patch.object(TreeSearch, "slide", _unchanged),
}


def records(name: str, folds: Any) -> Iterator[dict[str, Any]]:
    for fold in folds:
        for stage, switched_off in WITHOUT.items():
            with switched_off:
                yield {"task": name, "method": stage} | runs.measure(runs.nbrulex_tree, fold)


def summary(figures: pd.DataFrame) -> pd.DataFrame:
    def over_whole(stage: str) -> dict[str, float]:
        worse = runs.ratios(figures, "disagreement", stage, "nothing")
        return {
            "disagreement": runs.overall(worse),
            "on the worst task": worse.max(),
            "seconds": runs.overall(runs.ratios(figures, "seconds", stage, "nothing")),
        }

    return runs.shown(pd.DataFrame({s: over_whole(s) for s in list(WITHOUT)[1:]}).T, "ratio")


def main() -> None:
    options = runs.parser_for(__doc__, TASKS).parse_args()
    plan = runs.Plan([0], 10, 2).chosen(options)
    with threadpool_limits(1):
        figures = runs.means(
            record
            for name in options.tasks or TASKS
            for record in records(name, plan.folds(name, *TASKS[name]))
        )
    print("# Ablation\n", plan, runs.RATIO_METHOD, sep="\n")
    runs.print_table("Without each stage, over the whole method", summary(figures))


if __name__ == "__main__":
    main()
