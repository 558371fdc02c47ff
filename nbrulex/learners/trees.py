"""C4.5 and ID2-of-3."""

from collections.abc import Callable
from typing import Any, ClassVar, Literal

import numpy as np

from nbrulex.explanation.tree import TreeExplanation
from nbrulex.learners.base import Learner
from nbrulex.logic.decoding import decode_tree
from nbrulex.progress import with_progress
from nbrulex.sampling.instances import Instances, random_stream
from nbrulex.splits.packed import PackedInstances
from nbrulex.table.arrays import Array
from nbrulex.table.frames import Frame
from nbrulex.table.validation import check_number, check_seed
from nbrulex.trees.growing import freeze
from nbrulex.trees.induction import (
    FOLDS,
    Split,
    best_confidence,
    c45_split,
    grow,
    held_out_scores,
    id2of3_split,
    pruned,
)


class _TreeLearner(Learner):
    _choose: ClassVar[Callable[[PackedInstances], Split | None]]

    def __init__(self, *, confidence: float | Literal["cv"] | None = "cv", random_state: int = 0):
        self.confidence = confidence
        self.random_state = random_state

    def _fit(self, X: Frame, y: Any) -> None:
        rng, choose = random_stream(check_seed(self.random_state)), type(self)._choose
        _, encoding, codes, labels = self._training(X, y)
        rows = Instances.labelled(encoding.matrix, codes)
        if self.confidence == "cv":
            scores = held_out_scores(rows, encoding.domains, choose, rng)
            self.confidence_ = best_confidence(
                with_progress(scores, "Choosing the pruning level", FOLDS)
            )
        elif self.confidence is None:
            self.confidence_ = None
        else:
            self.confidence_ = check_number("confidence", self.confidence, 0.001, 0.999)
        root = pruned(grow(rows, encoding.domains, choose), self.confidence_)
        tree = decode_tree(freeze(root, rows, tuple(labels)), encoding.features)
        self.explanation_ = TreeExplanation(tree, encoding.schema)

    def predict_proba(self, X: Frame) -> Array:
        """The classes of the training rows in each row's leaf."""
        X = self._rows(X)
        nodes = self.explanation_.tree.nodes
        counts = np.array([node.counts for node in nodes], dtype=np.float64)
        # Rows with missing values count in part toward a leaf's label, so the label may trail here.
        counts[np.arange(len(nodes)), [node.label for node in nodes]] = counts.max(axis=1) + 1e-6
        return np.asarray((counts / counts.sum(axis=1, keepdims=True))[self.explanation_.apply(X)])


class C45(_TreeLearner):
    """Quinlan's C4.5: gain ratio, a branch for each category, and pessimistic pruning.

    Parameters
    ----------
    confidence
        The pruning level; lower prunes more, and None not at all. ``"cv"`` chooses among None and
        10% to 90% by cross-validation on the training rows.
    random_state
        For that cross-validation.

    Attributes
    ----------
    explanation_
        The tree, which prints, exports and opens in `view`.
    confidence_
        The pruning level that was used.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"soil": ["clay", "sand", "loam", "loam"] * 10})
    >>> print(C45().fit(X, ["rice", "cactus", "wheat", "wheat"] * 10).explanation_)
    which of
    │   soil = clay
    │   soil = sand
    │   soil = loam
    ├─ clay: → rice  (10 rows)
    ├─ sand: → cactus  (10 rows)
    └─ loam or other: → wheat  (20 rows)
    """

    _choose = c45_split


class ID2of3(_TreeLearner):
    """Murphy and Pazzani's ID2-of-3: a tree of m-of-n tests, learnt from the labels alone.

    Its parameters, attributes and pruning are those of `C45`.

    Examples
    --------
    >>> import itertools
    >>> X = np.array(list(itertools.product([0, 1], repeat=6)))
    >>> tree = ID2of3().fit(X, X[:, :3].sum(axis=1) >= 2).explanation_
    >>> tree.n_tests, tree.n_conditions
    (1, 3)
    """

    _choose = id2of3_split
