"""Tables 2 and 3 of Craven and Shavlik (1995), and the claims of their section 3."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

import nbrulex as rx
from benchmarks.papers.claims import Claim, verdicts
from benchmarks.papers.network import chosen_network
from benchmarks.runs import print_table
from nbrulex.comparison import MODEL, Comparison

DATA = {
    "heart": rx.datasets.load_heart,
    "promoters*": rx.datasets.load_promoters,
    "coding*": rx.datasets.load_coding,
    "voting": rx.datasets.load_voting,
}
STAND_INS = "* The data differ from the paper's, so the published figures are only a guide."
LEARNERS = {"C4.5": rx.C45(), "ID2-of-3": rx.ID2of3()}
EXTRACTORS = {"TREPAN": partial(rx.extract_tree, method="paper"), "refined": rx.extract_tree}
QUICK_ROWS = 100

# Each has a figure for each task, in the order of DATA.
PUBLISHED = {
    ("accuracy", MODEL): (84.5, 90.6, 94.1, 92.2),
    ("accuracy", "C4.5"): (71.0, 84.4, 90.3, 89.2),
    ("accuracy", "ID2-of-3"): (74.6, 83.5, 90.9, 87.8),
    ("accuracy", "TREPAN"): (81.8, 87.6, 91.4, 90.8),
    ("fidelity", "TREPAN"): (94.1, 85.7, 92.4, 95.9),
    ("tests", "C4.5"): (17.5, 11.2, 155.0, 20.1),
    ("tests", "ID2-of-3"): (15.7, 12.6, 66.0, 19.2),
    ("tests", "TREPAN"): (11.8, 9.2, 10.0, 11.2),
    ("conditions", "C4.5"): (17.5, 11.2, 155.0, 20.1),
    ("conditions", "ID2-of-3"): (48.8, 47.5, 455.3, 77.3),
    ("conditions", "TREPAN"): (20.8, 23.8, 36.0, 20.8),
}
TITLES = {
    "accuracy": "Table 2: test accuracy, %",
    "fidelity": "Table 2: test fidelity, %",
    "tests": "Table 3: tests (internal nodes)",
    "conditions": "Table 3: conditions (symbols)",
}


def run(task: str, jobs: int, quick: bool) -> Comparison:
    X, y = DATA[task]()
    if quick:
        X = X.sample(QUICK_ROWS, random_state=0)
        y = y[X.index]
    folds = 2 if quick else 4 if task == "coding*" else 10
    model = chosen_network(X, inner_folds=2 if quick else 5)
    return rx.compare(model, X, y, LEARNERS | EXTRACTORS, folds=folds, n_jobs=jobs)


def beside_published(results: Mapping[str, Comparison], figure: str) -> pd.DataFrame:
    table = {}
    for task, result in results.items():
        ours = result.to_frame()[figure].dropna()
        cells = (ours * (100 if figure in ("accuracy", "fidelity") else 1)).map("{:.1f}".format)
        for method in cells.index:
            if published := PUBLISHED.get((figure, method)):
                cells[method] += f" ({published[list(DATA).index(task)]})"
        table[task] = cells.rename({MODEL: "network"})
    return pd.DataFrame(table).T


def claims(extractor: str) -> dict[str, Claim]:
    return {
        **{f"more accurate than {name}": Claim(extractor, name) for name in LEARNERS},
        **{f"significantly so, {name}": Claim(extractor, name, level=0.05) for name in LEARNERS},
        **{f"{name} has more tests": Claim(name, extractor, "tests") for name in LEARNERS},
        "ID2-of-3 has more conditions": Claim("ID2-of-3", extractor, "conditions"),
    }


def report(results: Mapping[str, Comparison]) -> None:
    print(f"\n# TREPAN\n\nPublished figures are in brackets.\n\\{STAND_INS}")
    for figure, title in TITLES.items():
        print_table(title, beside_published(results, figure))
    network = {f"significantly above {name}": Claim(MODEL, name, level=0.05) for name in LEARNERS}
    print_table("Claims for the network", verdicts(network, results))
    for name in EXTRACTORS:
        print_table(f"Claims for the extracted tree: {name}", verdicts(claims(name), results))
    print("\nThe paper does not claim that TREPAN's lead is significant on promoters.")
