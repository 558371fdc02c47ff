"""How long explanations take to answer for many rows, beside the CART pipeline.

`python -m benchmarks.prediction` prints the best of three runs, in milliseconds.
"""

import argparse
import timeit
from functools import partial

import numpy as np
import pandas as pd

import nbrulex as rx
from benchmarks.tasks import Fold, cart, network

TRAINING_ROWS = 3000
WORDS = np.array(["clay", "sand", "loam", "peat", "silt", "chalk"], dtype=object)
FRAMES = {
    "2 numbers": ["float"] * 2,
    "12 numbers": ["float"] * 12,
    "12 text": ["str"] * 12,
    "12 categorical": ["category"] * 12,
    "4 of each": ["float", "str", "category"] * 4,
}


def labelled_frame(dtypes: list[str], n_rows: int) -> tuple[pd.DataFrame, pd.Series]:
    """Every column counts towards the class, so that none is cheaply ignored."""
    rng = np.random.default_rng(0)
    draws = rng.uniform(0, len(WORDS), (len(dtypes), n_rows))
    columns = {
        f"x{i}": pd.Series(draw if dtype == "float" else WORDS[draw.astype(int)], dtype=dtype)
        for i, (draw, dtype) in enumerate(zip(draws, dtypes, strict=True))
    }
    return pd.DataFrame(columns), pd.Series(np.where(np.sin(draws).sum(axis=0) > 0, "yes", "no"))


def measure(dtypes: list[str], n_rows: int) -> dict[str, int]:
    X, y = labelled_frame(dtypes, n_rows)
    X_train, y_train = X[:TRAINING_ROWS], y[:TRAINING_ROWS]
    model = network(X_train, y_train)
    tree, rules = rx.extract_tree(model, X_train), rx.extract_rules(model, X_train)
    calls = {
        "CART": cart(Fold(model, X_train, X, y_train, y), tests=15).predict,
        "tree predict": tree.predict,
        "tree apply": tree.apply,
        "rules predict": rules.predict,
    }
    return {
        name: round(1000 * min(timeit.repeat(partial(call, X), number=1, repeat=3)))
        for name, call in calls.items()
    } | {"tree conditions": tree.n_conditions, "rule conditions": rules.n_conditions}


def main() -> None:
    parser = argparse.ArgumentParser(description="Time predict and apply against CART.")
    parser.add_argument("--rows", type=int, default=1_000_000)
    n_rows = parser.parse_args().rows
    figures = {name: measure(dtypes, n_rows) for name, dtypes in FRAMES.items()}
    print(pd.DataFrame(figures).T.to_string())


if __name__ == "__main__":
    main()
