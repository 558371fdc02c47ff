"""`extract_tree`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from nbrulex.explanation.tree import TreeExplanation
from nbrulex.extract.screening import screened
from nbrulex.logic.decoding import decode_tree
from nbrulex.models.model import Output
from nbrulex.progress import run_to_end
from nbrulex.sampling.cached_oracle import CachedOracle
from nbrulex.table.frames import Frame
from nbrulex.trees.limits import check_fits
from nbrulex.trees.refined.method import refined
from nbrulex.trees.settings import Method, TreeSettings
from nbrulex.trees.trepan import trepan


class TreeExtractor:
    """Extracts trees from one model under any settings, paying for each answer once."""

    def __init__(self, model: Any, X: Frame, output: Output | None = None) -> None:
        self.cached = CachedOracle.of(model, X, output)
        self.oracle = self.cached.oracle

    def steps(self, settings: TreeSettings) -> Iterator[TreeExplanation | None]:
        """Works in short steps, yielding None or a better tree. The last is the finished one."""
        encoding = self.cached.encoding
        budget = self.cached.budget(settings.max_queries)
        engine = trepan if settings.method == "paper" else refined
        check_fits(len(encoding.domains), len(budget.labels), settings)
        domains, schema = screened(budget, encoding, every_column=settings.method != "paper")
        for tree in engine(budget, domains, settings):
            if tree is None:
                yield None
                continue
            labels = tuple(map(self.cached.own, tree.labels))
            yield TreeExplanation(
                decode_tree(replace(tree, labels=labels), encoding.features),
                schema,
                budget.n_queries,
                settings,
                self.oracle.output,
            )


def extract_tree(
    model: Any,
    X: Frame,
    *,
    size_limit: int = 15,
    s_min: int = 1000,
    epsilon: float | None = None,
    delta: float = 0.05,
    max_conditions: float | None = None,
    max_test_size: float | None = None,
    method: Method = "refined",
    max_queries: float = math.inf,
    output: Output | None = None,
    random_state: int = 0,
) -> TreeExplanation:
    """Extract a small tree of m-of-n tests and points tables that answers as `model` does.

    Parameters
    ----------
    model
        A fitted classifier or pipeline, a PyTorch module, or a function from rows to labels.
    X
        The rows that it was trained on, as it takes them: a pandas or polars frame, or an array.
    size_limit
        The most tests, from 0 to 500.
    s_min
        Every test is chosen from at least this many instances, rows and queries together.
    epsilon, delta
        A node is a leaf once P(majority share < 1 - epsilon) < delta. By default epsilon is 0.01,
        or 0.05 with ``method="paper"``.
    max_conditions
        The most conditions in the whole tree. By default size_limit + 5, and 4 more for each class
        past the second. With ``method="paper"`` there is no default limit.
    max_test_size
        The most conditions in one test. A low one gives a deeper tree of short tests in place of
        one large table, and 1 gives an ordinary tree.
    method
        ``"paper"`` is TREPAN as published. ``"refined"`` adds better queries, points tables, a
        better search and a price on conditions.
    max_queries
        The most generated rows that the model is asked about.
    output
        ``"labels"``, ``"probabilities"`` or ``"logits"``, where the answers do not show which.
    random_state
        The same call gives the same tree.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"children": [0, 1, 2, 3, 4, 5] * 10})
    >>> print(extract_tree(lambda rows: rows["children"] <= 2, X))
    children ≤ 2
    ├─ yes: → True  (30 rows)
    └─ no: → False  (30 rows)
    """
    settings = TreeSettings(
        size_limit,
        s_min,
        epsilon,
        delta,
        max_conditions,
        method,
        max_queries,
        random_state,
        max_test_size,
    )
    return run_to_end(TreeExtractor(model, X, output).steps(settings), "Extracting a tree")
