"""A condition compares one feature. This is the one place that says when it holds."""

import datetime as dt
import operator
from collections.abc import Hashable
from dataclasses import dataclass, replace
from typing import Any, Literal, Protocol

import numpy as np

from nbrulex.table.arrays import Bools
from nbrulex.table.cells import Cells, Coded

Op = Literal["<=", "<", ">", ">=", "=", "in", "missing"]

COMPARISONS = {
    "<=": operator.le,
    "<": operator.lt,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
}
OPPOSITES: dict[Op, Op] = {"<=": ">", ">": "<=", "<": ">=", ">=": "<"}


class Columns(Protocol):
    """A `Table` of the user's columns by name, or an engine's matrix of features by number."""

    def __getitem__(self, feature: Any, /) -> Cells: ...


@dataclass(frozen=True)
class Head:
    """A rule's head, as a feature that other rules can test."""

    name: str


@dataclass(frozen=True)
class Condition:
    """Compares one feature with a value.

    No comparison holds for a missing value, and `negated` gives the true complement. So the
    negation of `a <= 3` is "a > 3 or missing". An order comparison with a number reads text as
    numbers, and does not hold for a blank.
    """

    feature: Hashable
    op: Op
    value: Any = None
    negated: bool = False
    order: tuple[Any, ...] = ()
    """The categories from lowest to highest, where an ordered category is compared."""

    @property
    def size(self) -> int:
        """What it counts as: a set of k categories is k conditions."""
        return len(self.value) if self.op == "in" else 1

    def negation(self) -> "Condition":
        return replace(self, negated=not self.negated)

    def holds(self, table: Columns) -> Bools:
        cells = table[self.feature]
        try:
            held = self._compare(cells)
        except (TypeError, ValueError):
            raise ValueError(
                f"Column {self.feature!r} holds values that cannot be compared with "
                f"{self.value!r}. Give it the type that it had in training."
            ) from None
        return ~held if self.negated else held

    def categories(self) -> tuple[Any, ...]:
        """The members of the set, or the ordered categories that pass the comparison."""
        if self.op == "in":
            return tuple(self.value)
        rank, compare = self.order.index(self.value), COMPARISONS[self.op]
        return tuple(value for place, value in enumerate(self.order) if compare(place, rank))

    def _compare(self, cells: Cells) -> Bools:
        held: Bools
        if isinstance(cells, Coded):
            if self.op == "missing":
                return cells.codes < 0
            by_size = (
                self.op in OPPOSITES and not self.order and isinstance(self.value, int | float)
            )
            distinct = cells.quantities if by_size else np.fromiter(cells.distinct, object)
            held = np.append(self._compare(distinct), False).take(cells.codes)
        elif self.op == "missing":
            held = cells != cells
        elif self.order or self.op == "in":
            held = np.isin(cells, np.fromiter(self.categories(), object))
        elif isinstance(self.value, dt.datetime) and cells.dtype.kind == "M":
            held = COMPARISONS[self.op](cells, np.datetime64(self.value.replace(tzinfo=None)))
        else:
            held = COMPARISONS[self.op](cells, self.value)
        return held


def reference(head: str) -> Condition:
    return Condition(Head(head), "=", True)
