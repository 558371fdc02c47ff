"""A theory's statements sorted out: its declarations, and its rules with every loop unrolled."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from typing import Any

from lark import Token

from nbrulex.logic.condition import Head
from nbrulex.notation.faults import Label, Places, fault
from nbrulex.notation.grammar import check_limit
from nbrulex.notation.tokens import read, read_whole, write_name

Node = Any
"""A node of the parse tree."""


@dataclass(frozen=True)
class Written:
    """A rule, with the value that a loop around it has given its variable."""

    node: Node
    variables: dict[str, int]


def tokens_in(node: Node) -> Iterator[Token]:
    tokens: Iterator[Token] = node.scan_values(lambda value: value is not None)
    return tokens


def first_token(node: Node) -> Token:
    return next(tokens_in(node))


class Statements:
    def __init__(self, nodes: list[Node]) -> None:
        self.rules: list[Written] = []
        self.outputs: dict[str, Any] = {}
        self.default: Any = None
        self.orders: dict[Hashable, tuple[Any, ...]] = {}
        self.exact: set[Hashable] = set()
        self.declared_at: dict[Hashable, Token] = {}
        self.places: Places = {}
        self._unrolled = 0
        for node in nodes:
            if node.data == "rule":
                self.rules.append(Written(node, {}))
            elif node.data == "loop":
                self._loop(*node.children)
            else:
                getattr(self, f"_{node.data}")(*tokens_in(node))  # A declaration.

    def place(self, thing: Hashable, token: Token) -> None:
        self.places.setdefault(thing, (token.line, token.column))

    def _loop(self, variable: Token, spans: Node, *rules: Node) -> None:
        size = sum(len(token) + 1 for rule in rules for token in tokens_in(rule))
        ends = list(tokens_in(spans))
        for start, end in zip(ends[::2], ends[1::2], strict=True):
            first, last = read_whole(start, "a position"), read_whole(end, "a position")
            turns = last - first + 1 - (first <= 0 <= last)
            if turns < 1:
                raise fault(start, f"no position lies from {first} to {last}.")
            self._unrolled += turns * size
            check_limit(len(self.rules) + turns * len(rules), "rules", start)
            check_limit(self._unrolled, "characters", start)
            for position in filter(None, range(first, last + 1)):
                self.rules += [Written(rule, {str(variable): position}) for rule in rules]

    def _default(self, label: Token) -> None:
        if self.default is not None:
            raise fault(label, "the theory already has a default.")
        self.default = read(label)
        self.place(Label(self.default), label)

    def _predict(self, label: Token, head: Token) -> None:
        if read(head) in self.outputs:
            raise fault(head, f"{write_name(read(head))} already has a predict line.")
        self.outputs[read(head)] = read(label)
        self.place(Label(read(label)), label)
        self.place(Head(read(head)), head)

    def _exact(self, column: Token) -> None:
        self.exact.add(read(column))
        self.declared_at[read(column)] = column

    def _order(self, column: Token, *levels: Token) -> None:
        name = read(column)
        if name in self.orders:
            raise fault(column, f"{write_name(name)} already has an order line.")
        check_limit(len(levels), "categories in one order", column)
        seen: dict[Any, None] = {}
        for level in levels:
            if read(level) in seen:
                raise fault(level, f"{level} is in this order twice.")
            seen[read(level)] = None
        self.orders[name], self.declared_at[name] = tuple(seen), column
