"""What it costs to keep each head to its meaning: `links="own"` beside the paper's network."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold
from threadpoolctl import threadpool_limits

import nbrulex as rx
from benchmarks.runs import print_table
from benchmarks.tasks import TASKS
from nbrulex.logic.condition import Head
from nbrulex.logic.rules import RuleSet

SEEDS, FOLDS = 5, 5
# Rough theories, made up for this benchmark and not by experts in these fields.
THEORIES = {
    "heart": """
        ill :- at-risk, symptoms.
        ill :- bad-scan.
        at-risk :- 1 of (age > 55, sex = male, cholesterol > 260).
        symptoms :- "chest pain" = asymptomatic, "exercise angina" = yes.
        bad-scan :- thal = "reversible defect", "major vessels" > 0.
    """,
    "telco": """
        predict Yes if churns.
        churns :- uncommitted, 1 of (new, costly, unsupported).
        uncommitted :- Contract = Month-to-month.
        new :- tenure <= 12.
        costly :- MonthlyCharges > 80.
        unsupported :- TechSupport = No, OnlineSecurity = No.
    """,
    "german": """
        predict 2 if bad.
        bad :- 2 of (short-of-money, large-loan, poor-record).
        short-of-money :- x0 in {A11, A12}, x5 = A61.
        large-loan :- 1 of (x1 > 24, x4 > 6000).
        poor-record :- x2 in {A30, A31}.
    """,
}
DATA = {"heart": rx.datasets.load_heart, "telco": TASKS["telco"], "german": TASKS["german"]}


def foreign_columns(theory: RuleSet, rules: RuleSet) -> int:
    """Those in the heads that other rules rested on, beyond what their own rules mentioned."""

    def columns(own: RuleSet, head: str) -> set[Any]:
        below = (rule for name in own.below([head]) for rule in own.rules_of(name))
        return {c.feature for r in below for c in r.conditions if not isinstance(c.feature, Head)}

    heads = {head for rule in theory.rules for head in rule.uses}
    return sum(len(columns(rules, head) - columns(theory, head)) for head in heads)


def records(task: str, seeds: range) -> Iterator[dict[str, Any]]:
    (X, y), theory = DATA[task](), rx.Theory.parse(THEORIES[task])
    for seed in seeds:
        for train, test in StratifiedKFold(FOLDS, shuffle=True, random_state=seed).split(X, y):
            for links in ("own", "all"):
                net = rx.KBANN(theory, links=links, random_state=seed)
                net.fit(X.iloc[train], y.iloc[train])
                rules = rx.extract_rules(net, X.iloc[train], y.iloc[train], random_state=seed)
                yield {
                    "name": f"{task}, {links}",
                    "accuracy, %": 100 * np.mean(rules.predict(X.iloc[test]) == y.iloc[test]),
                    "conditions": rules.n_conditions,
                    "heads kept": len(rules.rules.by_head.keys() & net.theory_.by_head.keys()),
                    "foreign columns": foreign_columns(net.theory_, rules.rules),
                }


def main(seeds: range = range(SEEDS)) -> None:
    with threadpool_limits(1):
        figures = pd.DataFrame(record for task in THEORIES for record in records(task, seeds))
    table = figures.groupby("name", sort=False).mean().map("{:.2f}".format)
    print_table(f"Means over {FOLDS} folds under each of {len(seeds)} seeds", table)


if __name__ == "__main__":
    main()
