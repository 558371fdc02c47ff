"""The `nbrulex` command."""

import argparse
import io
import os
import re
import subprocess
import sys
from collections.abc import Sequence
from importlib.metadata import files, version
from importlib.util import find_spec
from pathlib import Path

_TAKES_A_VALUE = re.compile(
    r"--(port|port-retries|ip|sock|browser|config|log-level|(app|notebook|preferred)-dir"
    r"|certfile|keyfile|client-ca|\w+\.[\w.]+)"
)


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line: `argv`, or else the process's own."""
    parser = argparse.ArgumentParser(
        prog="nbrulex", description="Turn a trained classifier into a small tree."
    )
    parser.add_argument("--version", action="version", version=f"nbrulex {version('nbrulex')}")
    commands = parser.add_subparsers(dest="command", required=True)
    about = "train a network on bundled data, print its tree and write a page to explore it in"
    demo = commands.add_parser("demo", help=about, description=about)
    demo.add_argument(
        "--output",
        type=Path,
        default="nbrulex-demo.html",
        metavar="FILE",
        help="where to write the page (default: %(default)s)",
    )
    about = "copy the tutorial notebooks to a folder and open the first in JupyterLab"
    lab = commands.add_parser(
        "lab", help=about, description=about, epilog="Options such as --port=8890 go to JupyterLab."
    )
    lab.add_argument(
        "folder",
        nargs="?",
        type=Path,
        default="nbrulex-notebooks",
        metavar="FOLDER",
        help="files that are there already are kept (default: %(default)s)",
    )
    options, passed_on = parser.parse_known_args(_with_values_joined(argv))

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe could not hold ≤ otherwise.
    if options.command == "lab":
        _open_lab(_copy_notebooks(options.folder), passed_on)
    else:
        _write_demo(parser.parse_args(argv).output)


def _with_values_joined(argv: Sequence[str] | None) -> list[str]:
    """`--port 8899` as `--port=8899`, or the value of a JupyterLab option would be the folder."""
    words = iter(sys.argv[1:] if argv is None else argv)
    return [
        f"{word}={next(words, '')}" if _TAKES_A_VALUE.fullmatch(word) else word for word in words
    ]


def _copy_notebooks(folder: Path) -> Path:
    """Returns the first notebook."""
    notebooks = sorted(path for path in files("nbrulex") or () if path.suffix == ".ipynb")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for notebook in notebooks:
            try:
                with (folder / notebook.name).open("xb") as copy:
                    copy.write(notebook.read_binary())
            except FileExistsError:
                print(f"Kept your {folder / notebook.name}")
    except OSError as error:
        sys.exit(f"Cannot copy the notebooks to {folder}: {error.strerror}. Name another folder.")
    print(f"The notebooks are in {folder.resolve()}", flush=True)
    return folder.resolve() / notebooks[0].name


def _open_lab(notebook: Path, options: list[str]) -> None:
    if not all(map(find_spec, ("jupyterlab", "vl_convert"))):
        sys.exit("To open them, install the lab extra: pip install jupyterlab vl-convert-python")
    command = [sys.executable, "-m", "jupyterlab", *options, str(notebook)]
    if os.name == "posix":
        os.execv(sys.executable, command)  # So that Ctrl-C reaches JupyterLab alone.
    sys.exit(subprocess.call(command))


def _write_demo(output: Path) -> None:
    try:
        _demo(output)
    except OSError as error:
        why = os.strerror(error.errno or 0)
        sys.exit(f"Cannot write {output}: {why}. Choose another file with --output.")
    print(f"\nTo explore this tree, open {output.resolve().as_uri()}")
    print("For live sliders in JupyterLab, run `make lab` in a clone, or `nbrulex lab`.")


def _demo(output: Path) -> None:
    """Print a network's tree and how faithful it is, and write the tree's page."""
    # Imported late, so that --help answers at once.
    from sklearn.datasets import load_breast_cancer
    from sklearn.model_selection import train_test_split
    from sklearn.neural_network import MLPClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    from nbrulex.extract.fidelity import evaluate
    from nbrulex.extract.trees import extract_tree

    X, y = load_breast_cancer(return_X_y=True, as_frame=True)
    y = y.map({0: "malignant", 1: "benign"})
    X_train, X_test, y_train, y_test = train_test_split(X, y, stratify=y, random_state=0)
    print(f"Training a network on {len(X_train)} rows of scikit-learn's breast-cancer data.")
    network = MLPClassifier((10,), alpha=1.0, max_iter=1000, random_state=0)
    model = make_pipeline(StandardScaler(), network).fit(X_train, y_train)

    print("Asking it questions, to grow a tree of up to 3 tests that answers as it does.\n")
    tree = extract_tree(model, X_train, size_limit=3)
    print(tree)
    print("\nOn held-out rows (fidelity is how often the tree gives the network's answer):")
    print(evaluate(tree, model, X_test, y_test))
    title = "How a network tells benign from malignant"
    note = "It was trained on the Wisconsin breast-cancer data (Wolberg, Street and Mangasarian)."
    tree.to_html(X_test, model=model, y=y_test, title=title, note=note, path=output)
