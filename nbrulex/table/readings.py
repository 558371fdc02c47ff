"""How a cell is read when it is not of the type that a condition expects.

The same rows may come as numbers from one file and as text from another. These rules give them
one meaning, and the Python and SQL exports are written from them.
"""

import re
from typing import Any

MARKERS = (
    "",
    "?",
    "-",
    "--",
    ".",
    "na",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "none",
    "missing",
    "unknown",
)
"""In a column of numbers or dates, text that stands for a missing value."""
FLAGS = (("no", "false", "0", "0.0"), ("yes", "true", "1", "1.0"))
"""Readers of CSV files turn each of these into the others."""
CODES = (*FLAGS[0][1:], *FLAGS[1][1:])
"""Where training had only words, these show that the column has been encoded since."""

NUMBER = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)(e[+-]?[0-9]+)?")
TIME_OF_DAY = re.compile(r"[0-9]{2}:[0-9]{2}:[0-9]{2}")
ISO_DATE = re.compile(
    r"[0-9]{4}-[0-9]{2}-[0-9]{2}([t ][0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(z|[+-][0-9:]{2,5})?)?"
)


def spelling(cell: Any) -> str:
    """A cell's text, without its case and the spaces around it."""
    return str(cell).strip(" ").lower()


def spellings(category: Any) -> tuple[str, ...]:
    """The spellings of all the cells that are this category."""
    own = spelling(category)
    alike = [own]
    if NUMBER.fullmatch(own) and len(own) < 16 and abs(number := float(own)) < 1e15:
        alike += [str(int(number)), str(number)] if number.is_integer() else [str(number)]
    alike += [f"{own} 00:00:00"] if len(own) == 10 and ISO_DATE.fullmatch(own) else []
    alike += [same for flag in FLAGS if alike[-1] in flag for same in flag]
    return tuple(dict.fromkeys(alike))
