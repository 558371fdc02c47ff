"""Names and values, to and from the way that they are written."""

import datetime as dt
import json
import math
import re
from collections.abc import Hashable, Iterable
from typing import Any

from lark import Token

from nbrulex.notation.faults import fault
from nbrulex.notation.grammar import KEYWORDS, NAME
from nbrulex.table.cells import plain
from nbrulex.table.validation import closest

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}
_ESCAPES |= {mark: mark for mark in "\\\"'`‘’“”"}


def read(token: Token) -> Any:
    text = str(token)
    if token.type == "QUOTED":
        return re.sub(r"\\(u[0-9a-fA-F]{4}|.)", lambda m: _unescaped(m[1], token), text[1:-1])
    if token.type == "BOOLEAN":
        return text.lower() == "true"
    if token.type == "NAME":
        return text
    try:
        if token.type == "DATE":
            moment = dt.datetime.fromisoformat(text)
            return moment.astimezone(dt.UTC) if moment.tzinfo else moment
        text = text.replace("−", "-").removeprefix("#")
        number = int(text) if text.lstrip("+-").isdigit() else float(text)
        if math.isfinite(number):
            return number
    except (ValueError, OverflowError):
        pass
    raise fault(
        token, f"{text[:40]} is not a valid {'date' if token.type == 'DATE' else 'number'}."
    )


def read_whole(token: Token, what: str) -> int:
    number = read(token)
    if not isinstance(number, int) or abs(number) >= 10**8:
        raise fault(token, f"{what} must be a whole number of at most eight digits.")
    return number


def _unescaped(escape: str, token: Token) -> str:
    if len(escape) > 1:
        return chr(int(escape[1:], 16))
    if escape not in _ESCAPES:
        raise fault(token, f"\\{escape} has no meaning. For a backslash, write two.")
    return _ESCAPES[escape]


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def write_name(name: Hashable) -> str:
    """A column that is named by a number is written `#3`."""
    if type(plain(name)) is int:
        return f"#{name}"
    text = str(name)
    return text if re.fullmatch(NAME, text) and text.lower() not in KEYWORDS else quoted(text)


def write_value(value: Any) -> str:
    if isinstance(value, dt.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    value = plain(value)
    return repr(value) if isinstance(value, int | float) else write_name(str(value))


def nearest(name: Any, known: Iterable[Any]) -> str:
    """A sentence that offers the nearest known name, or nothing."""
    return "".join(f" Did you mean {write_name(near)}?" for near in closest(name, known))
