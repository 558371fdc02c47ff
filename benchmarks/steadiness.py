"""How much of a default tree stays the same under another seed."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks import runs
from benchmarks.tasks import HARD, NETWORKS, Fold
from nbrulex.extract.trees import extract_tree

TASKS = NETWORKS | HARD


def jaccard(a: set[Any], b: set[Any]) -> float:
    return len(a & b) / len(a | b) if a | b else 1.0


def shared(fold: Fold) -> dict[str, float]:
    trees = [extract_tree(fold.model, fold.X_train, random_state=seed) for seed in (0, 1)]
    cuts = (set(tree.conditions[["column", "value"]].itertuples(index=False)) for tree in trees)
    return {"conditions": jaccard(*cuts), "columns": jaccard(*(set(t.columns) for t in trees))}


def records(names: list[str], plan: runs.Plan) -> Iterator[dict[str, Any]]:
    for name in names:
        yield from ({"task": name} | shared(fold) for fold in plan.folds(name, *TASKS[name]))


def main() -> None:
    options = runs.parser_for(__doc__, TASKS).parse_args()
    plan = runs.Plan([0], 10, 4).chosen(options)
    with threadpool_limits(1):
        by_fold = pd.DataFrame(records(options.tasks or list(TASKS), plan))
    table = by_fold.groupby("task", sort=False).mean()
    medians = {
        f"median, {name}": table.reindex(list(suite)).median()
        for name, suite in [("networks", NETWORKS), ("hard", HARD), ("all", TASKS)]
    }
    print("# Steadiness\n\nJaccard index between seeds 0 and 1, as a mean over folds.", plan)
    runs.print_table("Shared", pd.concat([table, pd.DataFrame(medians).T]).map("{:.2f}".format))


if __name__ == "__main__":
    main()
