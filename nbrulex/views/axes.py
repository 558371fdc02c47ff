"""Where rows go on the explorer's map: two principal components, or any column."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from nbrulex.table.cells import value_text

COMPONENTS = ("PC 1", "PC 2")
_FAR = 65535  # Positions are sent as uint16.
_FEW_VALUES = 8  # A number with no more values than this is placed like a category.
_MOST_LABELS = 60
_MOST_INDICATORS = 12  # For each column; rarer values add little to two components.
_GUTTER = 0.1  # The share of an axis that is set aside for missing values.


@dataclass(frozen=True)
class Axis:
    """A position for each row, and the positions that have a label."""

    positions: NDArray[np.uint16]
    ticks: list[tuple[int, str]]


def component_axes(frame: pd.DataFrame) -> list[Axis]:
    """Project the rows on their first two principal components."""
    # Two constant columns, so that there are always two components.
    blocks = [np.zeros((len(frame), 2), np.float32)]
    blocks += [_standardised(column) for _, column in frame.items()]
    matrix = np.hstack(blocks)
    matrix -= matrix.mean(axis=0)
    _, vectors = np.linalg.eigh(matrix.T @ matrix)
    return [_axis(_unit(matrix @ vectors[:, i]), []) for i in (-1, -2)]


def column_axis(column: pd.Series, seed: int) -> Axis:
    """Place the rows by one column. Those that share a category are spread out within it."""
    jitter = np.random.default_rng(seed).uniform(-0.3, 0.3, len(column))
    if _is_quantity(column):
        unit = _unit(_numbers(column))
        ticks = _quantity_ticks(column, unit)
    else:
        codes, values = categories(column)
        slots = max(1, len(values))
        unit = np.where(codes < 0, np.nan, (codes + 0.5 + jitter) / slots)
        named = range(0, len(values), -(-slots // _MOST_LABELS))
        ticks = [((i + 0.5) / slots, values[i]) for i in named]
    missing = np.isnan(unit)
    if missing.any():
        unit = np.where(missing, _GUTTER * (0.3 + jitter), _GUTTER + unit * (1 - _GUTTER))
        ticks = [
            (0.3 * _GUTTER, "missing"),
            *((_GUTTER + at * (1 - _GUTTER), t) for at, t in ticks),
        ]
    return _axis(unit, ticks)


def ranks(column: pd.Series, descending: bool) -> NDArray[np.intp]:
    """Numbers by which to sort the rows. Missing cells come last either way."""
    codes = pd.factorize(column, sort=True)[0] if column.dtype != object else categories(column)[0]
    return np.where(codes < 0, len(codes), -codes if descending else codes)


def _axis(unit: NDArray[np.float64], ticks: list[tuple[float, str]]) -> Axis:
    positions = np.round(unit * _FAR).astype("<u2")
    return Axis(positions, [(round(at * _FAR), text) for at, text in ticks])


def _is_quantity(column: pd.Series) -> bool:
    return column.dtype.kind in "iufMm" and column.nunique() > _FEW_VALUES


def _numbers(column: pd.Series) -> NDArray[np.float64]:
    if column.dtype.kind in "Mm":
        column = (column - column.min()).dt.total_seconds()
    values = column.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.where(np.isfinite(values), values, np.nan)


def categories(column: pd.Series) -> tuple[NDArray[np.intp], list[str]]:
    if column.dtype == object:  # Such cells may be lists, or of kinds that have no order.
        column = column.map(value_text, na_action="ignore")
    codes, values = pd.factorize(column, sort=True)
    return codes, [value_text(value) for value in values]


def _unit(values: NDArray[np.float64]) -> NDArray[np.float64]:
    low, high = np.nanmin(values), np.nanmax(values)
    return (values - low) / (high - low) if high > low else np.full(len(values), 0.5)


def _quantity_ticks(column: pd.Series, unit: NDArray[np.float64]) -> list[tuple[float, str]]:
    if column.dtype.kind in "Mm":
        ends = (int(np.nanargmin(unit)), int(np.nanargmax(unit)))
        return [(unit[i], value_text(column.iloc[i])) for i in ends]
    values = _numbers(column)
    low, high = np.nanmin(values), np.nanmax(values)
    power = 10 ** np.floor(np.log10((high - low) / 5))
    step = next(k * power for k in (1, 2, 5, 10) if (high - low) / (k * power) <= 5)
    marks = np.arange(np.ceil(low / step), np.floor(high / step) + 1) * step + 0.0
    return [((mark - low) / (high - low), f"{mark:.10g}") for mark in marks]


def _standardised(column: pd.Series) -> NDArray[np.float32]:
    if _is_quantity(column):
        unit = _unit(_numbers(column))
        scores = (unit - np.nanmean(unit)) / np.nanstd(unit)
        return np.asarray(np.nan_to_num(scores)[:, None], np.float32)
    codes, _ = pd.factorize(column, use_na_sentinel=False)
    commonest = np.argsort(-np.bincount(codes), kind="stable")[:_MOST_INDICATORS]
    return np.asarray(np.equal.outer(codes, commonest), np.float32)
