"""Arrays, pandas frames and other frames: into pandas, and back to the user's own kind."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

import narwhals.stable.v2 as nw
import numpy as np
import pandas as pd
from scipy.sparse import issparse

from nbrulex.table.arrays import Array

MAX_COLUMNS = 10_000

Frame = Any
"""A pandas, polars or Arrow frame, or a two-dimensional array, which may be sparse."""


def is_frame(X: Any) -> bool:
    """Whether its columns have names. An array's go by position."""
    return bool(nw.dependencies.is_into_dataframe(X))


def checked(X: Frame) -> Frame:
    """`X` if it is a frame, or else `X` as an array; anything that is no table is refused."""
    if isinstance(X, pd.DataFrame):
        if X.columns.has_duplicates:
            repeated = X.columns[X.columns.duplicated()][0]
            raise ValueError(f"X has more than one column named {repeated!r}. Rename one of them.")
        return X
    if is_frame(X):
        return X
    if issparse(X):
        return X.tocsr()
    # NumPy would turn the numbers in a list that also holds text into text.
    array = pd.DataFrame(X).to_numpy() if isinstance(X, list) and np.ndim(X) == 2 else np.asarray(X)
    if array.ndim != 2:
        raise ValueError(
            f"X must be a table of rows and columns, but this {type(X).__name__} has "
            f"{array.ndim} dimension(s). Pass a DataFrame or a two-dimensional array."
        )
    return array


def check_size(X: Frame) -> Frame:
    """As `checked`, for a table that is to be learnt from or scored."""
    X = checked(X)
    if 0 in X.shape:
        raise ValueError(f"X has no {'rows' if X.shape[0] == 0 else 'columns'}.")
    if X.shape[1] > MAX_COLUMNS:
        raise ValueError(
            f"X has {X.shape[1]:,} columns; the limit is {MAX_COLUMNS:,}. "
            "Select the ones that matter first."
        )
    return X


def one_row(row: Any) -> Frame:
    """A mapping, a series, a flat list or a table of one row, as a table of one row."""
    if isinstance(row, Mapping | pd.Series):
        return pd.DataFrame({name: [value] for name, value in row.items()}, index=[0])
    X = checked([list(row)] if not is_frame(row) and np.ndim(row) == 1 else row)
    if X.shape[0] != 1:
        raise ValueError(f"Give one row to explain, not {X.shape[0]:,}.")
    return X


def column_names(X: Frame) -> list[Any]:
    """An array's columns are named by position."""
    X = checked(X)
    if isinstance(X, pd.DataFrame):
        return list(X.columns)
    return nw.from_native(X, eager_only=True).columns if is_frame(X) else list(range(X.shape[1]))


def select(X: Frame, names: list[Any]) -> Frame:
    """These columns of a frame, in this order."""
    if names == column_names(X):
        return X
    if isinstance(X, pd.DataFrame):
        return X[names]
    return nw.from_native(X, eager_only=True)[:, names].to_native()


def take(X: Frame, positions: Array) -> Frame:
    """The rows at these positions, in the same kind of frame and with their index."""
    X = checked(X)
    if not is_frame(X):
        return X[positions]
    try:
        if isinstance(X, pd.DataFrame):
            return X.iloc[positions]
        return nw.from_native(X, eager_only=True)[positions].to_native()
    except NotImplementedError:  # Arrow cannot take from its view types.
        return converter_to(X)(as_pandas(X).iloc[positions])


def copied(X: Frame) -> Frame:
    """The table as it is now, whatever its owner does to it later."""
    return take(X, np.arange(checked(X).shape[0]))


def as_pandas(X: Frame, names: Collection[Any] | None = None) -> pd.DataFrame:
    """`X`, or only the named columns of it, as a pandas frame."""
    X = checked(X)
    if nw.dependencies.is_pyarrow_table(X):
        X = X.to_pandas(types_mapper=pd.ArrowDtype, ignore_metadata=True)
    if isinstance(X, pd.DataFrame):
        X = X if names is None else X[list(names)]
        return _with_types(X, dict.fromkeys(_arrow_types(X), object))
    names = column_names(X) if names is None else names
    if issparse(X):
        columns = dict(zip(names, X[:, list(names)].toarray().T, strict=True))
    elif not is_frame(X):
        columns = {name: X[:, name] for name in names}
    else:
        frame = nw.from_native(X, eager_only=True)
        columns = {name: _to_pandas(frame[name]) for name in names}
    return pd.DataFrame(columns, index=pd.RangeIndex(X.shape[0]), copy=False)


def converter_to(X: Frame) -> Callable[[pd.DataFrame], Frame]:
    """The inverse of `as_pandas`, for frames with the columns of `X`."""
    X = checked(X)
    if isinstance(X, pd.DataFrame):
        types = _arrow_types(X)
        return lambda frame: _with_types(frame, types).set_axis(X.columns, axis="columns")
    if nw.dependencies.is_pyarrow_table(X):
        return lambda frame: X.from_pandas(frame, X.schema, False).replace_schema_metadata(
            X.schema.metadata
        )
    if issparse(X):  # To XGBoost, a zero that is not stored is a missing value.
        return lambda frame: type(X)(frame.to_numpy(dtype=X.dtype))
    if not is_frame(X):
        return lambda frame: frame.to_numpy(dtype=X.dtype)
    like = nw.from_native(X, eager_only=True)
    return lambda frame: nw.from_dict(
        {name: _from_pandas(frame[name], like[name]) for name in like.columns}
    ).to_native()


def _arrow_types(X: pd.DataFrame) -> dict[Any, Any]:
    """The Arrow types that pandas can do little with. Such columns are worked on as objects."""
    held = {name: dtype for name, dtype in X.dtypes.items() if isinstance(dtype, pd.ArrowDtype)}
    usable = ("int", "uint", "float", "double", "bool", "string[", "large_string")
    return {name: dtype for name, dtype in held.items() if not dtype.name.startswith(usable)}


def _with_types(X: pd.DataFrame, types: dict[Any, Any]) -> pd.DataFrame:
    X = X.copy(deep=False) if types else X
    for name, dtype in types.items():
        cells = [None if cell is pd.NA or cell is pd.NaT else cell for cell in X[name].tolist()]
        X[name] = pd.Series(cells, X.index, dtype)
    return X


def _to_pandas(series: nw.Series[Any]) -> Any:
    if isinstance(series.dtype, nw.Enum):
        return pd.Categorical(series.to_numpy(), list(series.dtype.categories), ordered=True)
    if series.dtype.is_integer() and series.null_count():
        return pd.Series(series.to_list(), dtype=str(series.dtype))
    if isinstance(series.dtype, nw.Datetime) and series.dtype.time_zone:
        return pd.to_datetime(series.to_numpy(), utc=True)
    if series.dtype.is_nested():
        return pd.Series(series.to_list(), dtype=object)
    return series.to_numpy()


def _from_pandas(column: "pd.Series[Any]", like: nw.Series[Any]) -> nw.Series[Any]:
    values: Any = column.to_numpy()
    if like.null_count() or not like.dtype.is_numeric() or column.dtype == object:
        values = column.astype(object).where(column.notna(), None).tolist()
    series = nw.new_series(like.name, values, like.dtype, backend=like.implementation)
    # Given timestamps, polars makes datetimes even when it is asked for dates.
    return series if series.dtype == like.dtype else series.cast(like.dtype)
