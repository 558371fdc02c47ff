"""A network of sigmoid units over Boolean inputs, in which every unit has a name."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from nbrulex.logic.condition import Condition, Head, reference
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.table.arrays import Array, Bools
from nbrulex.table.cells import Table

MAX_SIGNALS = 150_000_000


def sigmoid(net_input: Array) -> Array:
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * net_input))


@dataclass(frozen=True, eq=False)
class Network:
    """`weights` has a row for each unit, and a column for each input and then each unit.

    The output units form a list: the first that is on gives the class, or else the default does.
    """

    inputs: tuple[Condition, ...]
    definitions: tuple[Rule, ...]
    units: tuple[str, ...]
    named: frozenset[str]
    """The units that the theory names. The others are parts of those."""
    levels: tuple[slice, ...]
    weights: Array
    bias: Array
    links: Bools
    """Which weights may be other than zero."""
    signs: Array
    """The sign that each weight must keep, or 0 where it is free."""
    outputs: tuple[int, ...]
    classes: tuple[int, ...]
    """The class of each output, and last the default, as positions in `labels`."""
    labels: tuple[Any, ...]
    n_free: int = 0
    """The first units have no rule behind them, and start from random weights."""

    @cached_property
    def sources(self) -> tuple[Condition, ...]:
        """What each column of `weights` stands for."""
        return (*self.inputs, *map(reference, self.units))

    @property
    def features(self) -> list[Hashable]:
        own = [c.feature for c in self.inputs if not isinstance(c.feature, Head)]
        return list(dict.fromkeys(own + RuleSet(self.definitions).features))

    @property
    def n_links(self) -> int:
        return int(self.links.sum())

    def encode(self, table: Table) -> Array:
        """A row of zeros and ones for each row of the table."""
        if table.n_rows * len(self.sources) > MAX_SIGNALS:
            raise ValueError(
                f"{table.n_rows:,} rows times the network's {len(self.sources):,} inputs and units "
                f"is more than the limit of {MAX_SIGNALS:,}. Use fewer rows or columns."
            )
        table, _ = RuleSet(self.definitions).derive(table)
        held = np.array([condition.holds(table) for condition in self.inputs], dtype=bool)
        return np.ascontiguousarray(held.reshape(len(self.inputs), table.n_rows).T, np.float32)

    def forward(self, X: Array, boolean: bool = False) -> tuple[Array, Array]:
        """Each unit's net input and activation, a row a unit. Boolean units are just on or off."""
        n = len(self.inputs)
        net_input = self.weights[:, :n] @ X.T + self.bias[:, None]
        active = np.empty_like(net_input)
        for level in self.levels:
            if level.start:
                net_input[level] += self.weights[level, n : n + level.start] @ active[: level.start]
            active[level] = net_input[level] > 0 if boolean else sigmoid(net_input[level])
        return net_input, active

    def places(self, on: Array) -> Array:
        """Given the outputs' activations, the chance that each place in `classes` decides."""
        chances = np.ones((len(on) + 1, on.shape[1]), dtype=on.dtype)
        for place, output in enumerate(on):
            chances[place + 1] = chances[place] * (1 - output)
            chances[place] *= output
        return chances

    def probabilities(self, X: Array, boolean: bool = False) -> Array:
        """A row for each class."""
        _, active = self.forward(X, boolean)
        return self.by_class(self.places(active[list(self.outputs)]))

    def by_class(self, places: Array) -> Array:
        chances = np.zeros((len(self.labels), places.shape[1]), dtype=places.dtype)
        for code, place in zip(self.classes, places, strict=True):
            chances[code] += place
        return chances

    def copy(self) -> "Network":
        return replace(
            self, weights=self.weights.copy(), bias=self.bias.copy(), links=self.links.copy()
        )

    def compact(self) -> tuple["Network", Bools]:
        """Without the inputs that have no link, and which inputs are left."""
        n = len(self.inputs)
        kept = self.links.any(axis=0) | (np.arange(self.links.shape[1]) >= n)
        inputs = tuple(c for c, keep in zip(self.inputs, kept, strict=False) if keep)
        smaller = replace(
            self,
            inputs=inputs,
            weights=self.weights[:, kept],
            links=self.links[:, kept],
            signs=self.signs[:, kept],
        )
        return smaller.copy(), kept[:n]
