"""A theory meets a table: its names become columns, and its values are checked against them."""

import datetime as dt
import re
from collections.abc import Hashable, Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.logic import dna
from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet
from nbrulex.notation.checks import check_all_used
from nbrulex.notation.faults import BareValue, Places, TheoryError, fault_at
from nbrulex.notation.tokens import nearest, write_name, write_value
from nbrulex.table.cells import Cells, Coded, Table, name_text
from nbrulex.table.frames import Frame, column_names
from nbrulex.table.readings import FLAGS, MARKERS, spellings
from nbrulex.table.schema import read_table

SLIP = 0.85
"""A value that is this much like one in the column is taken for a slip of the pen."""


def bound(rules: RuleSet, places: Places, X: Frame, training: bool) -> tuple[RuleSet, Table]:
    """The rules that predictions rest on, in the table's own terms, and the columns they test."""
    names = _columns_meant(rules, places, column_names(X))
    check_all_used(rules, places)
    table = read_table(X, dict.fromkeys(names.values()))
    as_text = {names.get(c.feature) for r in rules.rules for c in r.conditions if _is_on_text(c)}
    table = Table(
        {name: c if name in as_text else _unmarked(c) for name, c in table.columns.items()},
        table.n_rows,
    )
    columns = {feature: _Column(name, table[name], places) for feature, name in names.items()}

    @cache
    def bind(condition: Condition, _kind: str) -> Condition:  # The kind keeps 1 and True apart.
        if condition.feature not in columns:
            return condition
        column = columns[condition.feature]
        if places:  # Rules that were not read from text hold no slips of the pen.
            column.check(condition, training)
        column.check_spellings(condition)
        return replace(condition, feature=column.name)

    return rules.needed().with_conditions(lambda c: bind(c, type(c.value).__name__)), table


def _is_on_text(condition: Condition) -> bool:
    return any(isinstance(value, str | bool) for value in _values(condition))


def _unmarked(cells: Cells) -> Cells:
    """Numbers or dates that a marker such as "?" has turned into text, as what they are."""
    if isinstance(cells, Coded) and not set(cells.spellings) <= set(MARKERS):
        with suppress(ValueError):
            return cells.as_numbers()
        with suppress(ValueError):
            return cells.as_dates()
    return cells


def _columns_meant(
    rules: RuleSet, places: Places, columns: Sequence[Hashable]
) -> dict[Hashable, Hashable]:
    """A bare name that has no rule is a true-or-false column."""
    known: dict[Hashable, Hashable] = {str(column): column for column in columns}
    known |= {name_text(column): column for column in columns}
    known |= {column: column for column in columns}
    meant = {}
    needed = rules.needed().rules
    for feature in dict.fromkeys(c.feature for rule in needed for c in rule.conditions):
        name = feature.name if isinstance(feature, Head) else feature
        if isinstance(feature, Head) and name in rules.by_head:
            continue
        if name in known:
            meant[feature] = known[name]
            continue
        if isinstance(feature, Head):
            why = f"has no rule and is not a column of X.{nearest(name, [*known, *rules.by_head])}"
        elif name in rules.by_head:
            why = "is a rule's head, not a column of X. Write it bare, or after 'not'."
        else:
            why = f"is not a column of X.{nearest(name, known)}"
        raise fault_at(places, feature, f"{write_name(name)} {why}")
    return meant


def _kind(value: Any) -> type:
    return next((kind for kind in (str, dt.date) if isinstance(value, kind)), float)


class _Column:
    def __init__(self, name: Hashable, cells: Cells, places: Places) -> None:
        self.name, self._places = name, places
        distinct = cells.distinct if isinstance(cells, Coded) else pd.unique(cells).tolist()
        self._held = dict.fromkeys(v for v in distinct if v is not None and v == v)
        self._kinds = set(map(_kind, self._held))
        self._two_valued = self._held.keys() <= {0, 1}
        self._true_or_false = all(type(value) is bool for value in self._held)
        self._by_lower_case = {v.lower(): v for v in self._held if isinstance(v, str)}
        self._cells = cells

    def check(self, condition: Condition, training: bool) -> None:
        """Rows to predict may be few, so only training rows show that a value is unknown."""
        for value in _values(condition) if self._held else ():
            self._check_kind(condition, value)
            if isinstance(value, str) and value not in self._held:
                self._check_unseen(condition, value, training)
        if training and condition.order and (left := self._held.keys() - set(condition.order)):
            level = write_value(min(left, key=str))
            raise self._fault(condition.feature, f"holds {level}, which its order line lacks.")

    def check_spellings(self, condition: Condition) -> None:
        if condition.exact or not condition.names_categories or not isinstance(self._cells, Coded):
            return
        for value in condition.categories():
            alike = np.flatnonzero(np.isin(self._cells.spellings, spellings(value)))
            if len(alike) > 1:
                first, second = (self._cells.distinct[place] for place in alike[:2])
                raise self._fault(
                    condition.feature,
                    f"holds both {first!r} and {second!r}. Make them one or, to tell them apart, "
                    f"add the line: exact {write_name(condition.feature)}.",
                )

    def _check_kind(self, condition: Condition, value: Any) -> None:
        example = write_value(next(iter(self._held)))
        mixed = len(self._kinds) > 1
        if self._true_or_false and not (_kind(value) is float and 0 <= value <= 1):
            why = f"holds true and false, and cannot be compared with {value!r}."
            raise self._fault(condition.feature, why)
        if _kind(value) in self._kinds and (type(value) is not bool or self._two_valued or mixed):
            return
        if isinstance(self._cells, Coded) and set(self._cells.spellings) <= {
            *MARKERS,
            *FLAGS[0],
            *FLAGS[1],
        }:
            return
        if isinstance(condition.feature, Head):
            why = f"is not true or false. Compare it with a value, such as {example}."
        else:
            held = {str: "text", dt.date: "dates", float: "numbers"}[_kind(next(iter(self._held)))]
            why = f"holds {held}, such as {example}, and cannot be compared with {value!r}."
        raise self._fault(condition.feature, why)

    def _check_unseen(self, condition: Condition, value: str, training: bool) -> None:
        word, other_case = (
            BareValue(condition.feature, value),
            self._by_lower_case.get(value.lower()),
        )
        if dna.letter_of(condition) and other_case:
            raise self._fault(
                condition.feature,
                f"holds {other_case!r}, but bases are read in upper case. Make the columns with "
                "sequence_frame or, if this is not DNA, put the value in quotes.",
            )
        if word in self._places and (other_case or (training and not condition.order)):
            hint = nearest(value, self._held)
            raise self._fault(word, f"is never {value}.{hint} If it is right, put it in quotes.")
        # Quotes vouch for a rare value, but a value with a space in it has them either way.
        if training and not (condition.exact or other_case or condition.order):
            for near in get_close_matches(value, list(self._by_lower_case.values()), 1, SLIP):
                if re.findall(r"\d", near) == re.findall(r"\d", value):
                    raise self._fault(
                        condition.feature,
                        f"is never {write_value(value)}. Did you mean {write_value(near)}? "
                        f"If it is right, add the line: exact {write_name(condition.feature)}.",
                    )

    def _fault(self, where: Hashable, why: str) -> TheoryError:
        return fault_at(self._places, where, f"the column {write_name(self.name)} {why}")


def _values(condition: Condition) -> tuple[Any, ...]:
    if condition.op == "missing":
        return ()
    return tuple(condition.value) if condition.op == "in" else (condition.value,)
