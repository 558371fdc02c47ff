"""Working out what kind of feature each column of a training frame is."""

import datetime as dt
import re
from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from nbrulex.table.arrays import Array, Floats
from nbrulex.table.cells import EXACT_IN_FLOAT, Cells, Coded, cells_of, coded
from nbrulex.table.features import Category, Date, Domain, Feature, HeldNumber, Number, cells_at
from nbrulex.table.readings import MARKERS, NUMBER, spelling, spellings
from nbrulex.table.schema import Column, Holds, Kind

FEW = 20
"""A column with no more distinct values than this is never taken for free text."""
FEWEST_TO_NAME = 10
"""Of a column with more values, a condition names only those that this many rows hold."""

_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|uuid|guid)$|^id[\W_])|[a-z](Id|ID)$")
_KEY_NAME = re.compile(r"(?i:(^|[\W_])(key|index)$)")
"""Ordinary columns, such as a UV index, have these names too."""
_LEADING_ZERO = re.compile(r"[+-]?0[0-9]")
"""It marks a code, such as a postcode."""
_DAY_OR_MONTH_FIRST = re.compile(r"[0-9]{1,2}([/.-])[0-9]{1,2}\1[0-9]{2,4}( .*)?")
_TICKS = [dt.timedelta(days=1), dt.timedelta(seconds=1), dt.timedelta(microseconds=1)]


Codes = Literal["unordered", "ordered"]
"""How a model reads a column of which it knows each value: as categories, or by their rank."""


class Encoded(NamedTuple):
    feature: Feature
    values: Floats


def infer(series: "pd.Series[Any]", codes: Codes | None) -> tuple[Column, Encoded]:
    try:
        cells = cells_of(series)
    except TypeError:  # Lists and the like cannot be told apart, only passed on.
        return _left_out(series, "not a number, date or category")
    if series.isna().all():
        return _left_out(series, "empty")
    kind, encoded = _encoded(series, cells, codes)
    feature, domain = encoded.feature, encoded.feature.domain
    if domain.low == domain.high and not domain.has_missing:
        return _left_out(series, "constant")
    if series.dtype.kind == "m":
        return _left_out(series, "a duration; convert it to a number to have it tested")
    if not isinstance(feature, Category):
        as_text = isinstance(cells, Coded) and any(isinstance(v, str) for v in cells.distinct)
        whole = kind == "number" and domain.whole
        return Column(series.name, kind, domain.has_missing, as_text=as_text, whole=whole), encoded
    if why := _why_no_category(series, feature, encoded.values):
        return _left_out(series, why)
    return Column(series.name, kind, domain.has_missing, holds=_holds(feature.categories)), encoded


def _encoded(series: "pd.Series[Any]", cells: Cells, codes: Codes | None) -> tuple[Kind, Encoded]:
    if not isinstance(cells, Coded) and cells.dtype.kind == "M":
        return "date", _date(series, cells, own_cells=codes is not None)
    if isinstance(cells, Coded) and _is_dates(cells):
        return "date", _date(series, cells.as_dates(), True)
    if codes == "unordered" and not isinstance(cells, Coded):
        return "category", _category(series, coded(series))
    if codes == "ordered" and not isinstance(cells, Coded) and series.nunique() > 2:
        return "number", _held_number(series, cells.astype(np.float64), as_text=False)
    as_text = isinstance(cells, Coded) and _is_numbers_as_text(series, cells)
    if (
        as_text
        and isinstance(cells, Coded)
        and not isinstance(numbers := cells.as_numbers(), Coded)
    ):
        return "number", _held_number(series, numbers, as_text=True)
    if isinstance(cells, Coded) and pd.api.types.infer_dtype(series) != "integer":
        return "category", _category(series, cells)
    encoded = _number(series, cells)
    domain = encoded.feature.domain
    if domain.whole and (domain.low, domain.high, domain.origin) == (0, 1, 0):
        return "category", _category(series, coded(series))
    return "number", encoded


def _is_dates(cells: Coded) -> bool:
    try:
        return not np.isnat(cells.moments).all()
    except ValueError:
        return False


def _is_numbers_as_text(series: "pd.Series[Any]", cells: Coded) -> bool:
    """One blank cell or marker is enough for `read_csv` to leave a column of numbers as text."""
    texts = [text for text in cells.spellings if text not in MARKERS]
    return (
        len(cells.distinct) > FEW
        and not isinstance(series.dtype, pd.CategoricalDtype)
        and pd.api.types.infer_dtype(series) != "integer"
        and all(NUMBER.fullmatch(text) and not _LEADING_ZERO.match(text) for text in texts)
    )


def _why_no_category(series: "pd.Series[Any]", feature: Category, codes: Floats) -> str | None:
    name, many = str(series.name), len(feature.categories) > FEW
    texts = [spelling(value) for value in feature.categories if spelling(value) not in MARKERS]
    is_text = any(isinstance(value, str) for value in feature.categories)
    declared = isinstance(series.dtype, pd.CategoricalDtype)
    if is_text and (_ID_NAME.search(name) or (many and _KEY_NAME.search(name))):
        return "an identifier or free text" if many or not declared else None
    if not many or feature.domain.ordered:
        return None
    if all(map(_DAY_OR_MONTH_FIRST.fullmatch, texts)):
        return "dates that could have the day or the month first; read them with pd.to_datetime"
    named = np.count_nonzero(~np.isin(codes, list(feature.domain.unnamed)) & ~np.isnan(codes))
    if len(feature.categories) <= series.count() / 2 and named >= series.count() / 10:
        return None
    if len(texts) > sum(bool(NUMBER.fullmatch(text)) for text in texts) > 0.8 * len(texts):
        return "numbers mixed with other text; convert them with pd.to_numeric"
    return "an identifier or free text"


def _holds(categories: tuple[Any, ...]) -> Holds:
    if not any(isinstance(value, str) for value in categories):
        return "numbers"
    texts = (text for value in categories for text in spellings(value))
    return "either" if any(map(NUMBER.fullmatch, texts)) else "words"


def rare_codes(codes: Floats, n_codes: int) -> frozenset[int]:
    """Those that no condition may name."""
    counts = np.bincount(codes[codes < n_codes].astype(np.intp), minlength=n_codes)
    return frozenset(np.flatnonzero(counts < FEWEST_TO_NAME).tolist() if n_codes > FEW else ())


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


def _own_cells(series: "pd.Series[Any]", values: Floats) -> tuple[Domain, "pd.Series[Any]"]:
    distinct, first_rows = np.unique(values, return_index=True)  # NaN comes last, once.
    domain = replace(_domain(values), support=distinct[~np.isnan(distinct)])
    return domain, pd.Series(cells_at(series, first_rows))


def _held_number(series: "pd.Series[Any]", values: Floats, as_text: bool) -> Encoded:
    domain, examples = _own_cells(series, values)
    return Encoded(HeldNumber(series.name, domain, series.dtype, examples, as_text), values)


def _date(series: "pd.Series[Any]", cells: Array, own_cells: bool) -> Encoded:
    elapsed = cells - np.datetime64(0, "us")
    known = elapsed[~np.isnat(elapsed)]
    tick = next(tick for tick in _TICKS if not (known % np.timedelta64(tick)).any())
    values = elapsed / np.timedelta64(tick)
    first = series.dropna().iloc[0]
    zone = getattr(first, "tzinfo", None)
    as_date = series.dtype == object and not isinstance(first, dt.datetime)
    domain, examples = _own_cells(series, values) if own_cells else (_domain(values), None)
    return Encoded(Date(series.name, domain, series.dtype, tick, zone, as_date, examples), values)


def _category(series: "pd.Series[Any]", cells: Coded) -> Encoded:
    ordered = isinstance(series.dtype, pd.CategoricalDtype) and bool(series.dtype.ordered)
    seen, first_rows = np.unique(cells.codes, return_index=True)
    example_row = dict(zip(seen.tolist(), first_rows.tolist(), strict=True))
    missing_row = [example_row.pop(-1)] if -1 in example_row else []
    if ordered and len(cells.distinct) > FEW and series.cat.categories.inferred_type == "string":
        # A condition on the order would list every level, however few rows hold it.
        ordered = bool(series.value_counts().min() >= FEWEST_TO_NAME)
    # Sorted, so that the codes depend neither on the order of the rows nor on the dtype.
    order = sorted(example_row, key=None if ordered else lambda code: str(cells.distinct[code]))
    recode = np.full(len(cells.distinct) + 1, np.nan)
    recode[order] = np.arange(len(order))
    values = recode[cells.codes]
    domain = replace(_domain(values), ordered=ordered and len(order) > 2, categorical=True)
    domain = domain if ordered else replace(domain, unnamed=rare_codes(values, len(order)))
    examples = pd.Series(cells_at(series, np.array([*map(example_row.get, order), *missing_row])))
    categories = tuple(cells.distinct[code] for code in order)
    return Encoded(Category(series.name, domain, categories, examples), values)
