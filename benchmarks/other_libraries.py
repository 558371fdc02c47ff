"""The peers that need the `bench` dependency group, each given a number of conditions.

Each takes the network's own encoding, so the clock covers encoding once and every model call.
"""

from collections.abc import Callable
from types import SimpleNamespace
from typing import Any

import numpy as np
from fasterrisk import rounding
from fasterrisk.fasterrisk import RiskScoreOptimizer
from generalizedtrees.features import FeatureSpec
from generalizedtrees.recipes import trepan
from imodels import FIGSClassifier
from pystreed import STreeDClassifier
from trustee import ClassificationTrustee

from benchmarks.runs import Surrogate
from benchmarks.tasks import Fold

STREED_FEATURES = 120
STREED_SECONDS = 30

PACKAGES = ("trustee", "imodels", "pystreed", "generalizedtrees", "fasterrisk")
SETUPS = f"""\
- Trustee: its default 5 × 50 iterations, samples_size=0.7; the chosen tree before top-k pruning.
- FIGS: fitted to the model's answers.
- FasterRisk: its defaults, on the model's answers, with each number cut at its deciles. It takes
  two classes only.
- STreeD: the optimal tree of depth 4 for the model's answers, on at most {STREED_FEATURES} binary
  features chosen by its own supervised binariser, within {STREED_SECONDS} seconds. The depth, which
  bounds its search, leaves it with 15 tests at most.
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


def trustee(fold: Fold, size: int) -> Surrogate:
    _seed_numpy()
    expert = _Expert(fold)
    explainer = ClassificationTrustee(expert)
    explainer.fit(
        expert.rows, expert.predict(expert.rows), samples_size=0.7, max_leaf_nodes=size + 1
    )
    tree, *_ = explainer.explain()
    return _surrogate(fold, tree.predict, tree.get_n_leaves() - 1)


def figs(fold: Fold, size: int) -> Surrogate:
    expert = _Expert(fold)
    trees = FIGSClassifier(max_rules=size, random_state=0)
    trees.fit(expert.rows, expert.predict(expert.rows))
    return _surrogate(fold, trees.predict, trees.complexity_)


def streed(fold: Fold, size: int) -> Surrogate:
    _seed_numpy()
    expert = _Expert(fold)
    tree = STreeDClassifier(
        max_depth=4,
        max_num_nodes=min(size, 2**4 - 1),
        continuous_binarize_strategy="tree",
        max_num_binary_features=STREED_FEATURES,
        time_limit=STREED_SECONDS,
    )
    tree.fit(expert.rows, expert.predict(expert.rows))
    return _surrogate(fold, tree.predict, tree.get_n_leaves() - 1)


def generalizedtrees(fold: Fold, size: int) -> Surrogate:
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

    learner = trepan(max_tree_size=2 * size + 1, rng=np.random.default_rng(0))
    kinds = (FeatureSpec.CONTINUOUS,) * n_numbers + (FeatureSpec.DISCRETE,) * len(sizes)
    learner.fit(gathered(expert.rows), oracle, feature_spec=kinds)
    return _surrogate(fold, lambda rows: learner.predict(gathered(rows)), len(learner.tree) // 2)


class _OlderArray(np.ndarray):
    tostring = np.ndarray.tobytes  # FasterRisk still calls this, which NumPy has dropped.


def fasterrisk(fold: Fold, size: int) -> Surrogate:
    older = {"zeros": lambda *shape, **more: np.zeros(*shape, **more).view(_OlderArray)}
    rounding.np = SimpleNamespace(**vars(np) | older)
    expert = _Expert(fold)
    deciles = np.quantile(expert.rows, np.linspace(0, 0.9, 10), axis=0, method="lower")
    cuts = map(np.unique, deciles.T)
    cuts = [own[own < top] for own, top in zip(cuts, expert.rows.max(axis=0), strict=True)]

    def binary(rows: np.ndarray) -> np.ndarray:
        return 1.0 * np.hstack([x[:, None] > own for x, own in zip(rows.T, cuts, strict=True)])

    search = RiskScoreOptimizer(binary(expert.rows), 2.0 * expert.predict(expert.rows) - 1, size)
    search.optimize()
    _, intercept, points = search.get_models(0)
    table = _surrogate(fold, lambda rows: binary(rows) @ points + intercept > 0, 1)
    return table._replace(conditions=np.count_nonzero(points))


PEERS = {
    "Trustee": trustee,
    "FIGS": figs,
    "FasterRisk": fasterrisk,
    "STreeD": streed,
    "generalizedtrees": generalizedtrees,
}
