"""The usual surrogate: scikit-learn's CART, fitted to the model's answers on the training rows."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from sklearn.tree import DecisionTreeClassifier

from nbrulex.table.arrays import Array
from nbrulex.table.cells import Cells, Coded
from nbrulex.table.frames import Frame, as_pandas
from nbrulex.table.schema import Schema

MOST_INDICATORS = 200
"""For each column, of its commonest categories. The matrix is dense, since it may hold NaN."""


class Cart:
    """Trees of up to `most_splits` splits, on the columns that the schema lets a condition test.

    Growth is best first, so each tree is the start of the largest, and only that one is fitted.
    """

    def __init__(
        self, schema: Schema, X: Frame, answers: Array, X_test: Frame, most_splits: int
    ) -> None:
        codes, labels = pd.factorize(answers)
        # A constant first column, so that there is one even if all are left out.
        columns = [np.zeros(X.shape[0] + X_test.shape[0], np.float32), *_columns(schema, X, X_test)]
        train, test = np.split(np.column_stack(columns), [X.shape[0]])
        cart = DecisionTreeClassifier(max_leaf_nodes=max(most_splits, 1) + 1, random_state=0)
        self._leaves = cart.fit(train, codes).apply(test)
        self._children = np.column_stack([cart.tree_.children_left, cart.tree_.children_right])
        self._labels = labels[cart.tree_.value[:, 0].argmax(axis=1)]

    def predict(self, most_splits: int) -> tuple[Array, int]:
        """The test rows' labels after that many splits or as many as there are, and how many."""
        splits = min(most_splits, len(self._labels) // 2)
        labels = self._labels.copy()
        # Nodes are numbered as they are made, two for each split. Later ones echo their parent.
        for node in np.flatnonzero(self._children[:, 0] > 2 * splits):
            labels[self._children[node]] = labels[node]
        return labels[self._leaves], splits


def _columns(schema: Schema, X: Frame, X_test: Frame) -> Iterator[Array]:
    """Each holds the training rows and then the test rows, coded by the training rows alone."""
    names = [column.name for column in schema.columns if not column.left_out]
    tables = schema.read(X, names), schema.read(X_test, names)
    dtypes = as_pandas(X, names).dtypes.to_dict()
    for name in names:
        values = np.concatenate([_values(table[name]) for table in tables])
        dtype = dtypes[name]
        if schema.by_name[name].kind != "category":
            yield _ranks(values, X.shape[0])
            continue
        codes, _ = pd.factorize(values)  # Missing is -1, and gets an indicator like any other.
        for code in pd.Series(codes[: X.shape[0]]).value_counts().index[:MOST_INDICATORS]:
            yield codes == code
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered:
            levels = dtype.categories.get_indexer(pd.Index(values))
            yield np.where(levels < 0, np.nan, levels).astype(np.float32)


def _values(cells: Cells) -> Array:
    if isinstance(cells, Coded):
        return np.fromiter([*cells.distinct, np.nan], dtype=object)[cells.codes]
    if cells.dtype.kind == "M":
        return np.asarray((cells - np.datetime64(0, "us")) / np.timedelta64(1, "us"))
    return cells


def _ranks(values: Array, n_train: int) -> Array:
    """CART works in float32, which would merge close timestamps and refuse infinities."""
    if values.dtype.kind != "f":  # Large integers stay distinct as floats once they are near 0.
        values = values.astype(object) - values[~pd.isna(values)][0]
    numbers = values.astype(np.float64)
    train = numbers[:n_train]
    known = np.unique(train[np.isfinite(train)])
    known = known if len(known) else np.zeros(1)
    ranks = np.interp(numbers, known, np.arange(len(known)), left=-1, right=len(known))
    return np.where(np.isnan(numbers), np.nan, ranks).astype(np.float32)
