"""What a node asks, and what a rule's body is made of. A kind of test is one subclass of `Test`."""

import math
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, ClassVar, Self

import numpy as np

from nbrulex.logic.condition import Columns, Condition
from nbrulex.table.arrays import Bools
from nbrulex.table.cells import value_text


class Test(ABC):
    """Holds when the weights of its true conditions add up to more than a threshold.

    Every export and view knows a test only by these methods. A subclass is a frozen dataclass.
    """

    conditions: tuple[Condition, ...]
    saved_keys: ClassVar[dict[str, str]]
    """Each field's key in a saved file. The keys tell the kinds apart."""
    is_weighted: ClassVar[bool] = False
    """Whether its weights are shown. If not, each is 1."""
    is_yes_or_no: ClassVar[bool] = True
    """If not, it has a branch for each condition, in their order."""

    @abstractmethod
    def as_sum(self) -> tuple[float, tuple[float, ...]]:
        """The threshold, and each condition's weight."""

    @abstractmethod
    def negation(self) -> "Test":
        """The test that holds wherever this one does not."""

    @property
    @abstractmethod
    def heading(self) -> str:
        """The words above its conditions, such as "at least 2 of"."""

    @property
    def n(self) -> int:
        return len(self.conditions)

    @property
    def size(self) -> int:
        """The conditions that it counts as."""
        return sum(condition.size for condition in self.conditions)

    @property
    def branches(self) -> tuple[tuple[str, "Test"], ...]:
        """As a node's test: each branch's name, and what holds for the rows that take it."""
        return ("yes", self), ("no", self.negation())

    @property
    def is_conjunction(self) -> bool:
        return not self.is_weighted and self.in_integers()[0] == self.n

    @property
    def is_disjunction(self) -> bool:
        return not self.is_weighted and self.in_integers()[0] == 1

    def in_decimals(self) -> list[Decimal]:
        """The threshold and then the weights, exactly as they print."""
        threshold, weights = self.as_sum()
        return [Decimal(repr(number)) for number in (threshold, *weights)]

    def in_integers(self) -> tuple[int, list[int]]:
        """The least sum that passes, and the weights, such that no rounding can tip a tie."""
        threshold, *weights = self.in_decimals()
        scale = math.lcm(*(weight.as_integer_ratio()[1] for weight in weights))
        step = math.gcd(*(int(weight * scale) for weight in weights)) or 1
        return math.floor(threshold * scale) // step + 1, [int(w * scale) // step for w in weights]

    def terms(self) -> list[tuple[float, tuple[Condition, ...]]]:
        """The conditions of each weight, heaviest first."""
        groups = defaultdict(list)
        for weight, condition in zip(self.as_sum()[1], self.conditions, strict=True):
            groups[weight].append(condition)
        return [(weight, tuple(groups[weight])) for weight in sorted(groups, reverse=True)]

    def holds(self, table: Columns) -> Bools:
        least, weights = self.in_integers()
        kind = np.result_type(np.int8, np.min_scalar_type(-sum(map(abs, weights)) - 1))
        total: Any = kind.type(0)
        for condition, weight in zip(self.conditions, weights, strict=True):
            held = condition.holds(table)
            total += held if weight == 1 else held * kind.type(weight)
        return np.asarray(total >= least)

    def given(self, true: Collection[Condition], false: Collection[Condition]) -> "Test":
        """A test, shorter if it can be, that answers alike where these conditions are settled."""
        return self

    def sorted(self, key: Callable[[Condition], Any]) -> "Test":
        return self.with_conditions(sorted(self.conditions, key=key))

    def with_conditions(self, conditions: Iterable[Condition]) -> Self:
        return replace(self, conditions=tuple(conditions))  # type: ignore[type-var]


def m_of_n_heading(m: int, n: int) -> str:
    return {1: "any of", n: "all of"}.get(m, f"at least {m} of") if n > 1 else ""


@dataclass(frozen=True)
class MofN(Test):
    """Holds when at least `m` of the conditions do."""

    m: int
    conditions: tuple[Condition, ...]
    saved_keys: ClassVar = {"m": "m", "conditions": "conditions"}

    def as_sum(self) -> tuple[float, tuple[float, ...]]:
        return self.m - 1, (1,) * self.n

    def in_integers(self) -> tuple[int, list[int]]:
        return self.m, [1] * self.n

    def negation(self) -> "MofN":
        return MofN(self.n - self.m + 1, tuple(c.negation() for c in self.conditions))

    @property
    def heading(self) -> str:
        return m_of_n_heading(self.m, self.n)

    def given(self, true: Collection[Condition], false: Collection[Condition]) -> Test:
        unsettled = tuple(c for c in self.conditions if c not in true and c not in false)
        m = self.m - len(true)
        return self if m > len(unsettled) else MofN(m, unsettled) if m > 0 else MofN(0, ())


@dataclass(frozen=True)
class Weighted(Test):
    """A points table, or NofM's rule: each condition has a weight of its own."""

    threshold: float
    weights: tuple[float, ...]
    conditions: tuple[Condition, ...]
    saved_keys: ClassVar = {name: name for name in ("threshold", "weights", "conditions")}
    is_weighted = True

    def as_sum(self) -> tuple[float, tuple[float, ...]]:
        return self.threshold, self.weights

    def negation(self) -> "Weighted":
        least, weights = self.in_integers()
        return Weighted(-least, tuple(-weight for weight in weights), self.conditions)

    def sorted(self, key: Callable[[Condition], Any]) -> "Weighted":
        pairs = sorted(zip(self.weights, self.conditions, strict=True), key=lambda p: key(p[1]))
        return Weighted(self.threshold, *zip(*pairs, strict=True))

    @property
    def heading(self) -> str:
        return f"more than {value_text(self.threshold)} points"


@dataclass(frozen=True)
class Switch(Test):
    """C4.5's test, with a branch for each category. The last also takes any other value."""

    conditions: tuple[Condition, ...]
    saved_keys: ClassVar = {"conditions": "switch"}
    heading = "which of"
    size = 1
    is_yes_or_no = False

    def as_sum(self) -> tuple[float, tuple[float, ...]]:
        return 0, (1,) * self.n

    def negation(self) -> Test:
        return MofN(1, self.conditions).negation()

    @property
    def branches(self) -> tuple[tuple[str, Test], ...]:
        *named, last = self.conditions
        own = ((str(condition.value), MofN(1, (condition,))) for condition in named)
        return *own, (f"{last.value} or other", MofN(1, tuple(named)).negation())
