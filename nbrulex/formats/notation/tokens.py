"""Names and values, to and from the way that they are written."""

import datetime as dt
import json
import math
import re
from collections.abc import Hashable
from typing import Any

from lark import Token

from nbrulex.formats.notation.grammar import KEYWORDS, NAME, TheoryError

_ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "b": "\b", "f": "\f"}


def fault(token: Token, message: str) -> TheoryError:
    return TheoryError(message, token.line, token.column)


def read(token: Token) -> Any:
    text = str(token)
    if token.type == "QUOTED":
        return re.sub(r"\\(u[0-9a-fA-F]{4}|.)", _unescaped, text[1:-1])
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


def _unescaped(match: re.Match[str]) -> str:
    return chr(int(match[1][1:], 16)) if len(match[1]) > 1 else _ESCAPES.get(match[1], match[1])


def quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def write_name(name: Hashable) -> str:
    """A column that is named by a number is written `#3`."""
    if isinstance(name, int):
        return f"#{name}"
    text = str(name)
    return text if re.fullmatch(NAME, text) and text.lower() not in KEYWORDS else quoted(text)


def write_value(value: Any) -> str:
    if isinstance(value, dt.datetime):
        return value.isoformat().removesuffix("T00:00:00")
    return write_name(value) if isinstance(value, str) else repr(value)
