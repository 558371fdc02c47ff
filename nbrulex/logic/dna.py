"""The conventions for DNA: a column for each position, named as in `p-37` and `p1`, with no 0."""

import re
from collections.abc import Hashable, Iterator
from itertools import count

from nbrulex.logic.condition import Condition

IUPAC = {base: base for base in "ACGT"}
IUPAC |= {"M": "AC", "R": "AG", "W": "AT", "S": "CG", "Y": "CT", "K": "GT"}
IUPAC |= {"V": "ACG", "H": "ACT", "D": "AGT", "B": "CGT", "N": "ACGT"}


def positions(first: int) -> Iterator[int]:
    return (position for position in count(first) if position != 0)


def column_at(position: int) -> str:
    return f"p{position}"


def position_of(column: Hashable) -> int | None:
    named = isinstance(column, str) and re.fullmatch(r"p-?[1-9][0-9]{0,7}", column)
    return int(named[0][1:]) if named else None


def code_name(position: int, code: str) -> str:
    """The head by which a theory defines its own code, such as Y, at one position."""
    return f"@{position} '{code}'"


def code_of(head: str) -> tuple[int, str] | None:
    named = re.fullmatch(r"@(-?[1-9][0-9]{0,7}) '((?![ACGT])[A-Z])'", head)
    return (int(named[1]), named[2]) if named else None


def letter_of(condition: Condition) -> tuple[int, str] | None:
    """The position and the base or IUPAC code that a condition asks for, if it is of that kind."""
    position = position_of(condition.feature)
    values = {"=": (condition.value,), "in": condition.value}.get(condition.op, ())
    letters = [letter for letter, bases in IUPAC.items() if set(bases) == set(values)]
    return (position, letters[0]) if position and letters else None
