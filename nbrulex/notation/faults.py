"""Errors that point into a theory's text."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

from lark import Token


class TheoryError(ValueError):
    """A fault in a theory, at a line and column of its text."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}, column {column}: {message}")
        self.line, self.column = line, column


@dataclass(frozen=True)
class Defined:
    """A head, where its first rule starts."""

    name: str


@dataclass(frozen=True)
class Label:
    """A class, in a `predict` or `default` line."""

    value: Any


@dataclass(frozen=True)
class BareValue:
    """A column's value that was written without quotes."""

    feature: Hashable
    text: str


Places = dict[Hashable, tuple[int | None, int | None]]
"""The line and column at which each column, `Head`, `Defined`, `Label` and `BareValue` starts."""


def fault(token: Token, message: str) -> TheoryError:
    return TheoryError(message, token.line, token.column)


def fault_at(places: Places, thing: Hashable, message: str) -> TheoryError:
    return TheoryError(message, *places.get(thing, (None, None)))
