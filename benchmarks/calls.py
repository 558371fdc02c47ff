"""How long the import, the commands, the magics and each public call take.

`python -m benchmarks.calls` prints the best of three runs in milliseconds, or one run if that takes
two seconds or more. It leaves out the data loaders and `nbrulex lab`.
"""

import argparse
import contextlib
import io
import subprocess
import sys
import sysconfig
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.core.interactiveshell import InteractiveShell
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import nbrulex as rx
from benchmarks.tasks import encoder

Calls = dict[str, Callable[[], Any]]

SIZES = {"small": (500, 10), "large": (50_000, 40)}
THEORY = (
    "yes :- high, x0 = sand. yes :- x3 < -1. high :- 2 of (x2 > 0, x3 > 1, x4 < 0). default no."
)


def table(n_rows: int, n_columns: int, seed: int) -> tuple[pd.DataFrame, pd.Series]:
    """Numbers, but for one column of text and one of Booleans."""
    values, classes = make_classification(
        n_rows, n_columns, n_informative=n_columns // 2, shuffle=True, random_state=seed
    )
    X = pd.DataFrame(values).add_prefix("x")
    X["x0"] = pd.qcut(X["x0"], 4, ["clay", "sand", "loam", "peat"]).astype(str)
    X["x1"] = X["x1"] > 0
    return X, pd.Series(np.where(classes, "yes", "no"))


def process_calls(folder: Path) -> Calls:
    """Each includes the start of Python, which the first one shows alone."""
    command = Path(sysconfig.get_path("scripts"), "nbrulex")
    lines = {
        "python -c pass": [sys.executable, "-c", "pass"],
        "import nbrulex": [sys.executable, "-c", "import nbrulex"],
        **{
            f"first use of {name}": [sys.executable, "-c", f"from nbrulex import {name}"]
            for name in ("extract_tree", "explore", "charts")
        },
        "nbrulex --help": [command, "--help"],
        "nbrulex demo": [command, "demo"],
    }
    run = partial(subprocess.run, cwd=folder, check=True, capture_output=True)
    return {name: partial(run, line) for name, line in lines.items()}


def explanation_calls(kind: str, result: Any, model: Any, X: Any, y: Any, path: Path) -> Calls:
    result.save(path)
    calls: Calls = {
        "evaluate": partial(rx.evaluate, result, model, X, y),
        "view": partial(rx.view, result, X, model=model, y=y),
        "predict": partial(result.predict, X),
        "explain": partial(result.explain, X.iloc[0]),
        "str": partial(str, result),
        **{
            name: getattr(result, name)
            for name in ("to_frame", "to_theory", "to_svg", "to_sql", "to_python")
        },
        "to_html": partial(result.to_html, X, model=model, y=y),
        "save": partial(result.save, path),
        "load": partial(rx.load, path),
        "disagreements": lambda: rx.charts.disagreements(result, model, X).to_json(),
        "node_rows": lambda: rx.charts.node_rows(result, X, "x2", "x3", node=0).to_json(),
    }
    return {f"{kind}: {name}": call for name, call in calls.items()}


def table_calls(n_rows: int, n_columns: int, seed: int, folder: Path) -> Calls:
    """Trains on `n_rows` and tests on as many again. A chart is timed until it is JSON."""
    X_all, y_all = table(2 * n_rows, n_columns, seed)
    X, X_test, y, y_test = X_all[:n_rows], X_all[n_rows:], y_all[:n_rows], y_all[n_rows:]
    model = make_pipeline(encoder(X), LogisticRegression()).fit(X, y)
    theory = rx.Theory.parse(THEORY)
    (folder / "theory.txt").write_text(THEORY)
    net = rx.KBANN(theory).fit(X, y)
    tree, rules = rx.extract_tree(model, X), rx.extract_rules(net, X, y)
    compare = partial(rx.compare, model, X, y, {"tree": rx.extract_tree}, folds=2)
    compared = compare()
    compared.chart()  # Imports Altair, which is timed with the processes.
    bases = np.random.default_rng(seed).choice(list("ACGT"), (n_rows, n_columns))
    sequences = list(map("".join, bases))
    dna = rx.sequence_frame(sequences[:500])
    dna_rules = rx.extract_rules(lambda rows: (rows["p1"] == "G") & (rows["p2"] == "T"), dna)
    shell = InteractiveShell.instance()
    shell.extension_manager.load_extension("nbrulex")
    shell.push({"model": model, "X": X, "X_test": X_test, "y_test": y_test})
    return {
        "extract_tree": partial(rx.extract_tree, model, X),
        "extract_tree, paper": partial(rx.extract_tree, model, X, method="paper"),
        "extract_rules, any model": partial(rx.extract_rules, model, X),
        **{
            f"extract_rules, {method}": partial(rx.extract_rules, net, X, y, method=method)
            for method in ("refined", "nofm", "subset")
        },
        "explore": partial(rx.explore, model, X, X_test=X_test, y_test=y_test),
        "%explore": partial(shell.run_line_magic, "explore", "model X X_test y_test"),
        "%load_ext": partial(shell.extension_manager.reload_extension, "nbrulex"),
        "%%theory": partial(shell.run_cell_magic, "theory", "rough", THEORY),
        "Theory.parse": partial(rx.Theory.parse, THEORY),
        "Theory.read": partial(rx.Theory.read, folder / "theory.txt"),
        "Theory.predict": partial(theory.predict, X_test),
        "KBANN.fit": partial(rx.KBANN(theory).fit, X, y),
        "KBANN.predict": partial(net.predict, X_test),
        "C45.fit": partial(rx.C45().fit, X, y),
        "ID2of3.fit": partial(rx.ID2of3().fit, X, y),
        "Either.fit": partial(rx.Either(theory).fit, X, y),
        "compare": compare,
        "compare: to_frame": compared.to_frame,
        "compare: t_tests": compared.t_tests,
        "compare: chart": lambda: compared.chart().to_json(),
        "fidelity_by_size": lambda: rx.charts.fidelity_by_size(model, X, X_test).to_json(),
        "weight_matrix": lambda: rx.charts.weight_matrix(dna_rules).to_json(),
        "sequence_frame": partial(rx.sequence_frame, sequences),
        "tree: apply": partial(tree.apply, X_test),
        **explanation_calls("tree", tree, model, X_test, y_test, folder / "tree.json"),
        **explanation_calls("rules", rules, net, X_test, y_test, folder / "rules.json"),
    }


def report(title: str, calls: Calls, skipped: list[str]) -> None:
    print(f"\n{title}")
    for name, call in calls.items():
        if name in skipped:
            continue
        with contextlib.redirect_stderr(io.StringIO()):  # Progress bars.
            seconds = timeit.timeit(call, number=1)
            if seconds < 2:
                seconds = min(seconds, *timeit.repeat(call, number=1, repeat=2))
        print(f"{name:34}{1000 * seconds:12,.1f}", flush=True)


def main() -> None:
    parts = ["processes", *SIZES]
    parser = argparse.ArgumentParser(description="Time the commands and each public call.")
    parser.add_argument("--parts", nargs="+", choices=parts, default=parts)
    parser.add_argument("--skip", nargs="+", default=[], metavar="CALL")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        for part in options.parts:
            calls = (
                table_calls(*SIZES[part], options.seed, Path(name))
                if part in SIZES
                else process_calls(Path(name))
            )
            report(part, calls, options.skip)


if __name__ == "__main__":
    main()
