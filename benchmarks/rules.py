"""KBANN and rule extraction by ten-fold cross-validation: `python -m benchmarks.rules`."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.datasets import load_breast_cancer
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

import nbrulex as rx
from benchmarks.runs import hardware, print_table
from benchmarks.tasks import TASKS, disagreement, folds

ROUGH_RULES = """
malignant :- large, irregular.
large :- "mean radius" > 15.
irregular :- "mean concavity" > 0.1.
irregular :- "worst texture" > 30.
"""


def record(name: str, error: float, rules: object, seconds: float) -> dict[str, object]:
    sizes = {key: getattr(rules, f"n_{key}", np.nan) for key in ("rules", "conditions")}
    return {"name": name, "error": error, **sizes, "seconds": seconds}


def refinement(
    task: str, theory: rx.Theory, X: pd.DataFrame, y: pd.Series, repeats: int
) -> Iterator[dict[str, object]]:
    for seed in range(repeats):
        for train, test in StratifiedKFold(10, shuffle=True, random_state=seed).split(X, y):
            start = time.perf_counter()
            net = rx.KBANN(theory).fit(X.iloc[train], y.iloc[train])
            fitting = time.perf_counter() - start
            yield record(
                f"{task}, network", 1 - net.score(X.iloc[test], y.iloc[test]), None, fitting
            )
            rules = rx.extract_rules(net, X.iloc[train], y.iloc[train])
            seconds = time.perf_counter() - start
            error = np.mean(rules.predict(X.iloc[test]) != y.iloc[test])
            yield record(f"{task}, refined", error, rules, seconds)


def any_model(task: str) -> Iterator[dict[str, object]]:
    for fold in folds(*TASKS[task]()):
        start = time.perf_counter()
        rules = rx.extract_rules(fold.model, fold.X_train)
        seconds = time.perf_counter() - start
        yield record(f"{task}, from a plain network", disagreement(rules, fold), rules, seconds)


def main() -> None:
    data = rx.datasets
    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    cancer = X, y.map({0: "malignant", 1: "benign"})
    records = [
        *refinement("promoters", data.load_theory("promoters"), *data.load_promoters(), 5),
        *refinement("splice", data.load_theory("splice"), *data.load_splice(), 1),
        *refinement("cancer", rx.Theory.parse(ROUGH_RULES), *cancer, 1),
        *any_model("voting"),
    ]
    groups = pd.DataFrame(records).groupby("name", sort=False)
    mean, most = groups.mean(), groups.max()
    table = pd.DataFrame({"error": mean["error"].map("{:.1%}".format)})
    for size in ("rules", "conditions"):
        pairs = zip(mean[size], most[size], strict=True)
        table[f"{size} (most)"] = ["" if np.isnan(a) else f"{a:.1f} ({b:.0f})" for a, b in pairs]
    table["seconds"] = mean["seconds"].map("{:.2f}".format)
    print(hardware())
    print_table("Rules", table)


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
