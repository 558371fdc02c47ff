"""One column in SQL: how it is read, compared, and found to hold what it should not.

Engines would each read a wrong value in their own way, most of them without a word. These follow
table/readings.py, so that they answer as `predict` does or fail.
"""

import datetime as dt
from collections.abc import Iterable
from typing import Any

from nbrulex.export.sql.dialects import is_mysql
from nbrulex.logic.condition import Condition
from nbrulex.table.readings import CODES, FLAGS, MARKERS, TIME_OF_DAY
from nbrulex.table.schema import Column

_TICK = dt.timedelta(microseconds=1)


class SqlColumn:
    def __init__(self, column: Column, dialect: str | None) -> None:
        self._column, self._dialect = column, dialect
        self._name = quoted(str(column.name), '"')
        self._text = f"CAST({self._name} AS TEXT)"
        self._spelling = f"LOWER(TRIM({self._text}))"
        self._unmarked = f"{self._spelling} NOT IN {_list(MARKERS)}"
        self.value = self._name
        if column.as_text:
            number = f"CAST({self._spelling} AS DOUBLE PRECISION)"
            date = f"REPLACE(REPLACE({self._spelling}, 't', ' '), 'z', '')"
            self.value = (
                f"CASE WHEN {self._unmarked} THEN {date if column.kind == 'date' else number} END"
            )

    def comparison(self, condition: Condition) -> str:
        """NULL for a missing value. It leaves negation to the caller."""
        if isinstance(condition.value, dt.datetime) and not condition.names_categories:
            return self._date_comparison(condition.op, condition.value)
        if not condition.names_categories:
            return f"{self.value} {condition.op} {literal(condition.value)}"
        values = condition.categories()
        is_flag = self._column.kind == "category" and not {0, 1}.isdisjoint(values)
        if not is_flag and not any(isinstance(value, str) for value in values):
            return f"{self.value} IN {_list(values)}"
        if condition.exact:
            return f"{self._bytewise(self._text)} IN {_list(map(str, values))}"
        texts = list(condition.spellings())
        # Engines pad the text of decimals and times, and each lowers other scripts in its own way.
        texts += [f"{int(v)}.00" for v in values if v in (0, 1) and not isinstance(v, bool)]
        texts += [f"{text}.000000" for text in texts if TIME_OF_DAY.fullmatch(text)]
        foreign = [v.strip(" ") for v in values if isinstance(v, str) and not v.isascii()]
        lowered = [f"LOWER({literal(text)})" for v in foreign for text in (v, v.upper())]
        items = ", ".join([*map(literal, texts), *lowered])
        return f"{self._bytewise(self._spelling)} IN ({items})"

    def faults(self) -> list[str]:
        """What shows that the column is absent, or holds what `predict` would refuse."""
        column, name, text = self._column, self._name, self._text
        faults = []
        if column.kind == "number" and not column.as_text:
            faults.append(f"({name} * 0 <> 0 AND {text} LIKE '%a%')")  # NaN, which sorts highest.
            if self._dialect is None:  # SQLite compares text with a number without complaint.
                return [*faults, f"+{name} <> {name} * 1"]
            if self._dialect == "sqlite":
                faults.append(f"TYPEOF({name}) = 'text'")
            if is_mysql(self._dialect):
                faults.append(self._is_no_number())
        elif column.kind == "number":
            faults.append(f"({self._unmarked} AND {self._is_no_number()})")
        elif column.kind == "date" and column.as_text:
            zoned = f"{self.value} LIKE '%:%+%' OR {self.value} LIKE '%:%-%'"
            faults.append(f"(({zoned}) AND {text} NOT LIKE '%+00:00' AND {text} NOT LIKE '%+00')")
            faults.append(f"{self.value} NOT LIKE '____-__-__%'")
        elif column.kind == "date" and (
            self._dialect in (None, "sqlite") or is_mysql(self._dialect)
        ):
            faults += [f"{text} NOT LIKE '____-__-__%'", f"{text} LIKE '%T%'"]
        elif column.holds == "words":
            faults.append(f"{self._spelling} IN {_list(CODES)}")
        elif column.holds == "numbers":
            others = _list([*FLAGS[0], *FLAGS[1], *MARKERS])
            faults.append(f"({self._is_no_number()} AND {self._spelling} NOT IN {others})")
        if self._dialect is None:  # SQLite, whose true is 1, reads an absent column as its name.
            faults.append(f"({text} = {literal(str(column.name))} AND CAST(1 = 1 AS TEXT) = '1')")
        return faults

    def _is_no_number(self) -> str:
        if is_mysql(self._dialect):  # Its TRIM takes a word, not a set of characters.
            return f"REGEXP_LIKE({self._spelling}, '[^0-9.e+-]')"
        return f"TRIM({self._spelling}, '0123456789.e+-') <> ''"

    def _bytewise(self, text: str) -> str:
        """These engines would otherwise overlook case and accents."""
        if self._dialect == "tsql":
            return f"{text} COLLATE Latin1_General_BIN2"
        return f"CAST({text} AS BINARY)" if is_mysql(self._dialect) else text

    def _date_comparison(self, op: str, time: dt.datetime) -> str:
        at_most, before = self._at_most(time), self._at_most(time - _TICK)
        return {
            "<=": at_most,
            "<": before,
            ">": f"NOT {at_most}",
            ">=": f"NOT {before}",
            "=": f"({at_most} AND NOT {before})",
        }[op]

    def _at_most(self, time: dt.datetime) -> str:
        """The second half serves nanoseconds, which `predict` drops, and dates compared as text."""
        after = (time + _TICK).isoformat(" ")
        if not time.tzinfo and not (time + _TICK).microsecond:
            after = after.removesuffix(" 00:00:00").removesuffix(":00")
        return f"({self.value} <= {literal(time)} OR {self.value} < {literal(after)})"


def quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}.")
    return quote + text.replace(quote, 2 * quote) + quote


def literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        # With an exponent it is a double. A bare decimal would be narrowed to a REAL column's type.
        digits = repr(value).replace("inf", "9e999")
        return digits if "e" in digits else f"{digits}e0"
    return quoted(value.isoformat(" ") if isinstance(value, dt.datetime) else str(value), "'")


def _list(values: Iterable[Any]) -> str:
    return f"({', '.join(map(literal, values)) or 'NULL'})"
