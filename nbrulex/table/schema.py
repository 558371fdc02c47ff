"""What an explanation remembers about the table that it came from. It holds nothing per row."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from nbrulex.table.cells import Cells, Coded, Table, cells_of
from nbrulex.table.frames import Frame, as_pandas, checked, column_names, is_frame
from nbrulex.table.readings import CODES, FLAGS, MARKERS, NUMBER
from nbrulex.table.validation import closest

Kind = Literal["number", "date", "category"]
Holds = Literal["words", "numbers", "either"]


@dataclass(frozen=True)
class Column:
    name: Hashable
    kind: Kind
    has_missing: bool = False
    left_out: str | None = None
    """Why no condition tests this column, if none may."""
    as_text: bool = False
    """Whether numbers or dates are held as text, where a blank or a marker is missing."""
    holds: Holds = "either"
    """For a category: whether none of its values looks like a number, or all of them are one."""
    reliance: float = 0.0
    """If it is left out: the share of the model's answers that change when it is shuffled."""
    whole: bool = False
    """Whether it is a number that was never a fraction in training."""

    def read(self, cells: Cells) -> Cells:
        """A later table's cells as the kind that this column had in training."""
        if self.left_out:
            return cells
        try:
            return _read(self, cells)
        except ValueError:
            wanted = self.holds if self.kind == "category" else f"{self.kind}s"
            raise unreadable(self.name, wanted) from None


def _read(column: Column, cells: Cells) -> Cells:
    if not isinstance(cells, Coded):
        if column.holds == "words":
            raise ValueError("numbers in place of words")
        return cells
    if column.kind == "date":
        return cells.as_dates()
    if column.kind == "number":
        return cells.as_numbers()
    if column.holds == "words" and not set(cells.spellings).isdisjoint(CODES):
        raise ValueError("codes in place of words")
    known = (*FLAGS[0], *FLAGS[1], *MARKERS)
    if column.holds == "numbers" and not all(
        t in known or NUMBER.fullmatch(t) for t in cells.spellings
    ):
        raise ValueError("words in place of numbers")
    return cells


def unreadable(name: Hashable, wanted: str) -> ValueError:
    return ValueError(
        f"Column {name!r} holds values that cannot be compared with {wanted}. "
        "Give it the type that it had in training."
    )


@dataclass(frozen=True)
class Schema:
    columns: tuple[Column, ...]

    @cached_property
    def by_name(self) -> dict[Hashable, Column]:
        return {column.name: column for column in self.columns}

    @property
    def complete(self) -> frozenset[Hashable]:
        """The columns that were never missing."""
        return frozenset(column.name for column in self.columns if not column.has_missing)

    def names_in(self, X: Frame) -> Collection[Hashable]:
        return column_names(X) if is_frame(X) else self.by_name

    def read(self, X: Frame, names: Collection[Hashable]) -> Table:
        """The named columns of `X`. An array, which has no names, is read by position."""
        X = checked(X)
        if not is_frame(X) and X.shape[1] != len(self.columns):
            raise ValueError(
                f"X has {X.shape[1]} columns, but the training table had {len(self.columns)}. "
                "An array is read by position, so it needs them all."
            )
        named = is_frame(X)
        places = {c.name: c.name if named else i for i, c in enumerate(self.columns)}
        table = read_table(X, [places[name] for name in names])
        cells = {name: self.by_name[name].read(table[places[name]]) for name in names}
        return Table(cells, X.shape[0])


def read_table(X: Frame, names: Collection[Hashable]) -> Table:
    present = column_names(X)
    for name in set(names).difference(present):
        hint = "".join(f" The nearest that it has is {n!r}." for n in closest(name, present))
        raise ValueError(f"X has no column {name!r}, which the explanation tests.{hint}")
    frame = as_pandas(X, names)
    return Table({name: cells_of(column) for name, column in frame.items()}, len(frame))
