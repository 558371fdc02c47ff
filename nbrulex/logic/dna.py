"""The conventions for DNA: a column for each position, named as in `p-37` and `p1`, with no 0."""

import re
from collections.abc import Hashable, Iterable, Iterator
from itertools import count

import numpy as np
import pandas as pd

from nbrulex.logic.condition import Condition, Head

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


def sequence_frame(sequences: Iterable[str], first: int = 1) -> pd.DataFrame:
    """DNA strings as a table with a column for each position. There is no position 0.

    Examples
    --------
    >>> sequence_frame(["acgt", "TTGA"], first=-2)
      p-2 p-1 p1 p2
    0   A   C  G  T
    1   T   T  G  A
    """
    if not isinstance(first, int | np.integer) or first == 0:
        raise ValueError(f"first must be a whole number other than 0, not {first!r}.")
    rows = []
    for place, sequence in enumerate([sequences] if isinstance(sequences, str) else sequences):
        if not isinstance(sequence, str):
            raise ValueError(f"Sequence {place} is {sequence!r}, not text.")
        rows.append(list("".join(sequence.split()).upper()))
        if strange := set(rows[-1]).difference(IUPAC, "-"):
            raise ValueError(
                f"Sequence {place} holds {min(strange)!r}, which is not a base or an IUPAC code."
            )
        if len(rows[-1]) != len(rows[0]):
            raise ValueError(
                f"Sequence {place} has {len(rows[-1])} bases, but the first has {len(rows[0])}."
            )
    index = sequences.index if isinstance(sequences, pd.Series) else None
    frame = pd.DataFrame(rows, index=index)
    names = [column_at(at) for at, _ in zip(positions(int(first)), frame, strict=False)]
    return frame.set_axis(names, axis="columns")


def base_of(condition: Condition) -> tuple[int, str] | None:
    """The position and letter that a condition is about, be it a base or a theory's own code."""
    feature = condition.feature
    return code_of(feature.name) if isinstance(feature, Head) else letter_of(condition)
