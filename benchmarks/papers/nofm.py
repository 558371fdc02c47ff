"""Figure 4 of Towell and Shavlik (1991), and the claims of their sections 4.2 and 5."""

from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd

import nbrulex as rx
from benchmarks.papers.claims import Claim, verdicts
from benchmarks.runs import print_table
from nbrulex.comparison import MODEL, Comparison

DATA = {"promoters": rx.datasets.load_promoters, "splice": rx.datasets.load_splice}
PUBLISHED_THEORY = {"promoters": 0.50, "splice": 0.61}
METHODS = {"NofM": "nofm", "refined": "refined", "SUBSET": "subset"}


def run(task: str, jobs: int, quick: bool) -> Comparison:
    X, y = DATA[task]()
    theory = rx.datasets.load_theory(task)
    methods = {name: partial(rx.extract_rules, method=method) for name, method in METHODS.items()}
    if task == "promoters":
        methods["EITHER"] = rx.Either(theory)
    folds, repeats = (2, 1) if quick else (10, 11)
    return rx.compare(
        rx.KBANN(theory, links="all"), X, y, methods, folds=folds, repeats=repeats, n_jobs=jobs
    )


def errors(result: Comparison) -> pd.DataFrame:
    means = result.to_frame().rename({MODEL: "network"})
    table = {
        "training error, %": 100 * (1 - means["training_accuracy"]),
        "test error, %": 100 * (1 - means["accuracy"]),
        "rules": means["rules"],
        "conditions": means["conditions"],
    }
    return pd.DataFrame(table).map("{:.1f}".format, na_action="ignore").fillna("")


def with_overfit(result: Comparison) -> Comparison:
    """Training accuracy becomes its lead over test accuracy: the paper's sign of overfitting."""
    folds = result.folds
    return Comparison(folds.assign(training_accuracy=folds.training_accuracy - folds.accuracy))


def claims(rules: str) -> dict[str, Claim]:
    return {
        "training: worse than EITHER": Claim("EITHER", rules, "training_accuracy"),
        "training: better than SUBSET": Claim(rules, "SUBSET", "training_accuracy"),
        "test: better than EITHER": Claim(rules, "EITHER"),
        "test: better than SUBSET, at 99.5%": Claim(rules, "SUBSET", level=0.005, tails=1),
        "test: no worse than the network": Claim(rules, MODEL, level=0.05, or_equal=True),
        "more conditions than EITHER": Claim(rules, "EITHER", "conditions"),
    }


def report(results: Mapping[str, Comparison]) -> None:
    print("\n# NofM\n\nFigure 4 is compared with the claims in the paper's text.")
    for task, result in results.items():
        print_table(f"Figure 4: {task}, {result.folds['fold'].nunique()} folds", errors(result))
        X, y = DATA[task]()
        right = np.mean(rx.datasets.load_theory(task).predict(X) == y)
        print(f"\nThe theory alone is {right:.1%} right (published: {PUBLISHED_THEORY[task]:.0%}).")
    subset = {"test: significantly worse than the network": Claim(MODEL, "SUBSET", level=0.05)}
    print_table("Claims for SUBSET", verdicts(subset, results))
    overfits = {task: with_overfit(result) for task, result in results.items()}
    for name in ("NofM", "refined"):
        gap = {"the network overfits more": Claim(MODEL, name, "training_accuracy")}
        table = pd.concat([verdicts(claims(name), results), verdicts(gap, overfits)])
        print_table(f"Claims for the extracted rules: {name}", table)
