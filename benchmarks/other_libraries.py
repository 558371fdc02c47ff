"""The peers that need the `bench` dependency group, each set up for at most 15 tests.

Each takes the network's own encoding, so the clock covers encoding once and every model call.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from generalizedtrees.features import FeatureSpec
from generalizedtrees.recipes import trepan
from imodels import FIGSClassifier
from pystreed import STreeDClassifier
from trustee import ClassificationTrustee

from benchmarks.runs import SIZE_LIMIT, Surrogate
from benchmarks.tasks import Fold

STREED_FEATURES = 120
STREED_SECONDS = 30

PACKAGES = ("trustee", "imodels", "pystreed", "generalizedtrees")
SETUPS = f"""\
- Trustee: its default 5 × 50 iterations, samples_size=0.7, {SIZE_LIMIT + 1} leaves; the chosen tree
  before top-k pruning.
- FIGS: {SIZE_LIMIT} splits in all, fitted to the model's answers.
- STreeD: the optimal tree of depth 4 for the model's answers, on at most {STREED_FEATURES} binary
  features chosen by its own supervised binariser, within {STREED_SECONDS} seconds. The depth, which
  bounds its search, can leave it with fewer tests than the others.
- generalizedtrees: its TREPAN recipe with its defaults (1,000 instances, one condition a test), on
  standardised numbers and whole categories, so that its queries are valid rows."""


def _seed_numpy() -> None:
    np.random.seed(0)  # noqa: NPY002 - Trustee and STreeD's binariser take no seed of their own.


def _surrogate(fold: Fold, predict: Callable[[Any], Any], tests: int) -> Surrogate:
    """From a predictor that takes encoded rows and gives class numbers."""
    encode, classes = fold.model[0].transform, fold.model.classes_
    return Surrogate(lambda X: classes[np.asarray(predict(encode(X)), dtype=int)], tests, tests)


class _Expert:
    """The network without its encoder, answering with class numbers."""

    def __init__(self, fold: Fold) -> None:
        self.rows = fold.model[0].transform(fold.X_train)
        self._network = fold.model[-1]

    def predict(self, rows: Any) -> np.ndarray:
        return np.searchsorted(self._network.classes_, self._network.predict(np.asarray(rows)))


def trustee(fold: Fold) -> Surrogate:
    _seed_numpy()
    expert = _Expert(fold)
    explainer = ClassificationTrustee(expert)
    explainer.fit(
        expert.rows, expert.predict(expert.rows), samples_size=0.7, max_leaf_nodes=SIZE_LIMIT + 1
    )
    tree, *_ = explainer.explain()
    return _surrogate(fold, tree.predict, tree.get_n_leaves() - 1)


def figs(fold: Fold) -> Surrogate:
    expert = _Expert(fold)
    trees = FIGSClassifier(max_rules=SIZE_LIMIT, random_state=0)
    trees.fit(expert.rows, expert.predict(expert.rows))
    return _surrogate(fold, trees.predict, trees.complexity_)


def streed(fold: Fold) -> Surrogate:
    _seed_numpy()
    expert = _Expert(fold)
    tree = STreeDClassifier(
        max_depth=4,
        max_num_nodes=SIZE_LIMIT,
        continuous_binarize_strategy="tree",
        max_num_binary_features=STREED_FEATURES,
        time_limit=STREED_SECONDS,
    )
    tree.fit(expert.rows, expert.predict(expert.rows))
    return _surrogate(fold, tree.predict, tree.get_n_leaves() - 1)


def generalizedtrees(fold: Fold) -> Surrogate:
    np.float = float  # noqa: NPY001 - It still uses this alias, which NumPy has dropped.
    expert = _Expert(fold)
    encoder = fold.model[0]
    n_numbers = encoder.output_indices_["numbers"].stop
    sizes = [len(c) for c in getattr(encoder.named_transformers_["others"], "categories_", [])]
    n_classes = len(fold.model.classes_)

    # It draws each column on its own, so a one-hot group has to be one column.
    def gathered(rows: np.ndarray) -> np.ndarray:
        numbers, *groups, _ = np.hsplit(rows, np.cumsum([n_numbers, *sizes]))
        return np.column_stack([numbers, *(group.argmax(axis=1) for group in groups)])

    def oracle(rows: np.ndarray) -> np.ndarray:
        codes = rows[:, n_numbers:].astype(int).T
        groups = (np.eye(size)[column] for size, column in zip(sizes, codes, strict=True))
        return np.eye(n_classes)[expert.predict(np.hstack([rows[:, :n_numbers], *groups]))]

    learner = trepan(max_tree_size=2 * SIZE_LIMIT + 1, rng=np.random.default_rng(0))
    kinds = (FeatureSpec.CONTINUOUS,) * n_numbers + (FeatureSpec.DISCRETE,) * len(sizes)
    learner.fit(gathered(expert.rows), oracle, feature_spec=kinds)
    return _surrogate(fold, lambda rows: learner.predict(gathered(rows)), len(learner.tree) // 2)


PEERS = {"Trustee": trustee, "FIGS": figs, "STreeD": streed, "generalizedtrees": generalizedtrees}
