"""The `nbrulex` command."""

import argparse
import io
import sys
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command line: `argv`, or else the process's own."""
    parser = argparse.ArgumentParser(
        prog="nbrulex", description="Turn a trained classifier into a small tree."
    )
    parser.add_argument("--version", action="version", version=f"nbrulex {version('nbrulex')}")
    commands = parser.add_subparsers(dest="command", required=True)
    about = "train a network on bundled data, print its tree and write a page to explore it in"
    demo_parser = commands.add_parser("demo", help=about, description=about)
    demo_parser.add_argument(
        "--output",
        type=Path,
        default="nbrulex-demo.html",
        metavar="FILE",
        help="where to write the page (default: %(default)s)",
    )
    output = parser.parse_args(argv).output

    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A Windows pipe could not hold ≤ otherwise.
    page = _demo()
    try:
        output.write_text(page, encoding="utf-8")
    except OSError as error:
        sys.exit(f"Cannot write {output}: {error.strerror}. Choose another file with --output.")
    print(f"\nTo explore this tree, open {output.resolve().as_uri()}")
    print("For live sliders in JupyterLab, run `make lab` in a clone of the repository.")


def _demo() -> str:
    """Print a network's tree and how faithful it is. Returns the tree's page."""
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
    return tree.to_html(X_test, model=model, y=y_test)
