"""Working out what kind of feature each column of a training frame is."""

import datetime as dt
import re
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array, Floats
from nbrulex.table.cells import EXACT_IN_FLOAT, Coded, cells_of, coded
from nbrulex.table.features import Category, Date, Domain, Feature, HeldNumber, Number
from nbrulex.table.schema import Column, Kind

FEW = 20
"""A column with no more distinct values than this is never taken for an identifier."""

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|key|index)$|^id[\W_]|^unnamed: 0$)|[a-z](Id|ID)$")
_NUMBER_OR_BLANK = re.compile(
    r" *([+-]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?)? *"
)
"""A leading zero marks a code, such as a postcode."""
_TICKS = [dt.timedelta(days=1), dt.timedelta(seconds=1), dt.timedelta(microseconds=1)]


class Encoded(NamedTuple):
    feature: Feature
    values: Floats


def infer(series: "pd.Series[Any]") -> tuple[Column, Encoded]:
    try:
        cells = cells_of(series)
    except TypeError:  # Lists and the like cannot be told apart, only passed on.
        return _left_out(series, "not a number, date or category")
    if series.isna().all():
        return _left_out(series, "empty")
    kind: Kind
    as_text = isinstance(cells, Coded) and _is_numbers_as_text(series, cells)
    if isinstance(cells, Coded) and as_text:
        values = np.append(cells.quantities, np.nan)[cells.codes]
        kind, encoded = "number", _held_number(series, values, as_text=True)
    elif not isinstance(cells, Coded) and cells.dtype.kind == "M":
        kind, encoded = "date", _date(series, cells)
    elif isinstance(cells, Coded) and pd.api.types.infer_dtype(series) != "integer":
        kind, encoded = "category", _category(series, cells)
    else:
        kind, encoded = "number", _number(series, cells)
        domain = encoded.feature.domain
        if domain.whole and (domain.low, domain.high, domain.origin) == (0, 1, 0):
            kind, encoded = "category", _category(series, coded(series))
    domain = encoded.feature.domain
    if domain.low == domain.high and not domain.has_missing:
        return _left_out(series, "constant")
    if _is_identifier(series, kind, domain):
        return _left_out(series, "an identifier or free text")
    if series.dtype.kind == "m":
        return _left_out(series, "a duration; convert it to a number to have it tested")
    return Column(series.name, kind, domain.has_missing, as_text=as_text), encoded


def _is_numbers_as_text(series: "pd.Series[Any]", cells: Coded) -> bool:
    """One blank cell is enough for `read_csv` to leave a column of numbers as text."""
    return (
        len(cells.distinct) > FEW
        and not isinstance(series.dtype, pd.CategoricalDtype)
        and not _ID_NAME.search(str(series.name))
        and all(isinstance(v, str) and _NUMBER_OR_BLANK.fullmatch(v) for v in cells.distinct)
        and bool((np.abs(cells.quantities) < EXACT_IN_FLOAT).any())
    )


def _is_identifier(series: "pd.Series[Any]", kind: Kind, domain: Domain) -> bool:
    if kind == "category":
        return not domain.ordered and domain.high + 1 > max(FEW, series.count() / 2)
    # Distinct integers can as well be prices, so only the name can tell.
    named = kind == "number" and bool(_ID_NAME.search(str(series.name)))
    return named and domain.whole and len(series) > FEW and series.is_unique


def _left_out(series: "pd.Series[Any]", why: str) -> tuple[Column, Encoded]:
    """Each cell stands for itself, so that queries can borrow it from a training row."""
    domain = Domain(0, len(series) - 1, ordered=False, whole=True, categorical=True, tested=False)
    encoded = Encoded(
        Category(series.name, domain, (), series), np.arange(len(series), dtype=float)
    )
    return Column(series.name, "category", bool(series.hasnans), why), encoded


def _domain(values: Floats) -> Domain:
    finite = values[np.isfinite(values)]
    finite = finite if len(finite) else np.zeros(1)
    return Domain(
        low=float(finite.min()),
        high=float(finite.max()),
        whole=bool((finite == np.rint(finite)).all()),
        has_missing=bool(np.isnan(values).any()),
    )


def _number(series: "pd.Series[Any]", cells: Array | Coded) -> Encoded:
    origin = 0
    if isinstance(cells, Coded) or (
        cells.dtype.kind in "iu" and np.abs(cells.astype(float)).max() >= EXACT_IN_FLOAT
    ):
        origin = int(series.min()) or 1
        offsets = [np.nan if pd.isna(cell) else int(cell) - origin for cell in series.tolist()]
        values = np.array(offsets, dtype=np.float64)
        # Rounding must not carry the largest value past the end of its integer type.
        values = np.where(np.abs(values) > EXACT_IN_FLOAT, np.nextafter(values, 0), values)
    else:
        values = cells.astype(np.float64)
        if series.dtype == object:
            return _held_number(series, values, as_text=False)
    domain = replace(_domain(values), origin=origin)
    if series.dtype.kind == "f":
        domain = replace(domain, float_type=getattr(series.dtype, "numpy_dtype", series.dtype).type)
    return Encoded(Number(series.name, domain, series.dtype), values)


def _held_number(series: "pd.Series[Any]", values: Floats, as_text: bool) -> Encoded:
    distinct, first_rows = np.unique(values, return_index=True)  # NaN comes last, once.
    domain = replace(_domain(values), support=distinct[~np.isnan(distinct)])
    examples = series.iloc[first_rows]
    return Encoded(HeldNumber(series.name, domain, series.dtype, examples, as_text), values)


def _date(series: "pd.Series[Any]", cells: Array) -> Encoded:
    elapsed = cells - np.datetime64(0, "us")
    known = elapsed[~np.isnat(elapsed)]
    tick = next(tick for tick in _TICKS if not (known % np.timedelta64(tick)).any())
    values = elapsed / np.timedelta64(tick)
    first = series.dropna().iloc[0]
    zone, as_date = getattr(first, "tzinfo", None), not isinstance(first, dt.datetime)
    return Encoded(Date(series.name, _domain(values), series.dtype, tick, zone, as_date), values)


def _category(series: "pd.Series[Any]", cells: Coded) -> Encoded:
    ordered = isinstance(series.dtype, pd.CategoricalDtype) and bool(series.dtype.ordered)
    seen, first_rows = np.unique(cells.codes, return_index=True)
    example_row = dict(zip(seen.tolist(), first_rows.tolist(), strict=True))
    missing_row = [example_row.pop(-1)] if -1 in example_row else []
    # Sorted, so that the codes depend neither on the order of the rows nor on the dtype.
    order = sorted(example_row, key=None if ordered else lambda code: str(cells.distinct[code]))
    recode = np.full(len(cells.distinct) + 1, np.nan)
    recode[order] = np.arange(len(order))
    values = recode[cells.codes]
    domain = replace(_domain(values), ordered=ordered and len(order) > 2, categorical=True)
    examples = series.iloc[[example_row[code] for code in order] + missing_row]
    categories = tuple(cells.distinct[code] for code in order)
    return Encoded(Category(series.name, domain, categories, examples), values)
