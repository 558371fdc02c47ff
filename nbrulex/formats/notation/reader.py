"""A theory's text as a `RuleSet`."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from lark import Token

from nbrulex.formats.notation.checks import Places, check_structure
from nbrulex.formats.notation.grammar import parse_tree
from nbrulex.formats.notation.tokens import fault, read
from nbrulex.logic import dna
from nbrulex.logic.condition import OPPOSITES, Condition, Head, MofN, Op, reference
from nbrulex.logic.rules import Group, Rule, RuleSet, Weighted, unused_name

MAX_RULES = 20_000
MAX_CONDITIONS = 200_000
"""Both count what loops and sequences expand to."""

_OPS: dict[str, Op] = {"=<": "<=", "≤": "<=", "≥": ">=", "==": "=", "!=": "=", "≠": "=", "\\=": "="}
_OPS |= {op: op for op in (*OPPOSITES, "=")}

Node = Any
"""A node of the parse tree."""


def read_theory(text: str) -> tuple[RuleSet, Places]:
    reader = _Reader(parse_tree(text).children)
    rules = RuleSet(tuple(reader.rules), tuple(reader.outputs), reader.default)
    check_structure(rules, reader.places)
    return rules, reader.places


@dataclass(frozen=True)
class _Written:
    """A rule, with the value that a loop around it has given its variable."""

    node: Node
    variables: dict[str, int]


def _first_token(node: Node) -> Token:
    token: Token = (
        node if isinstance(node, Token) else next(node.scan_values(lambda value: value is not None))
    )
    return token


class _Reader:
    def __init__(self, statements: list[Node]) -> None:
        self.rules: list[Rule] = []
        self.outputs: list[tuple[str, Any]] = []
        self.default: Any = None
        self.places: Places = {}
        self._orders: dict[Hashable, tuple[Any, ...]] = {}
        self._n_conditions = 0

        written: list[_Written] = []
        for statement in statements:
            for rule in self._statement(statement):
                written.append(rule)
                if len(written) > MAX_RULES:
                    raise fault(_first_token(statement), f"a theory may have {MAX_RULES:,} rules.")
        heads = [self._head(rule) for rule in written]
        self._defined = set(heads)
        self._taken = {read(t) for s in statements for t in s.scan_values(_is_name)} | self._defined
        for self._now, head in zip(written, heads, strict=True):
            _, neck, body = self._now.node.children
            self._within = Rule(head, (), definition=neck == "::-")
            self.rules.append(replace(self._within, body=_merged(self._groups(body))))

    def _statement(self, node: Node) -> Iterator[_Written]:
        """Takes in a declaration, or gives the rules that a statement stands for."""
        tokens = [_first_token(child) for child in node.children[:2]]
        if node.data == "rule":
            yield _Written(node, {})
        elif node.data == "loop":
            variable, spans, *rules = node.children
            for span in reversed(list(spans.find_data("span"))) if rules else ():
                first, last = (_whole(token, "a position") for token in span.children)
                if first > last:
                    raise fault(span.children[0], f"no position lies from {first} to {last}.")
                for position in filter(None, range(first, last + 1)):
                    yield from (_Written(rule, {str(variable): position}) for rule in rules)
        elif node.data == "default":
            if self.default is not None:
                raise fault(tokens[0], "the theory already has a default.")
            self.default = read(tokens[0])
        elif node.data == "predict":
            self.outputs.append(
                (self._placed(Head(read(tokens[1])), tokens[1]).name, read(tokens[0]))
            )
        else:
            levels = tuple(read(_first_token(child)) for child in node.children[1:])
            self._orders[read(tokens[0])] = levels

    def _placed(self, thing: Any, token: Token) -> Any:
        self.places.setdefault(thing, (token.line, token.column))
        return thing

    def _head(self, rule: _Written) -> str:
        node = rule.node.children[0]
        if node.data == "name":
            name: str = read(node.children[0])
            return name
        letters = list(self._letters(node, rule))
        if len(letters) != 1 or letters[0][1] in "ACGT":
            raise fault(node.children[-1], "a head can define only one code of its own, such as Y.")
        return dna.code_name(*letters[0])

    def _letters(self, node: Node, rule: _Written) -> Iterator[tuple[int, str]]:
        start, text = node.children
        if start.type == "NAME" and start not in rule.variables:
            raise fault(start, f"<{start}> is not the variable of a loop around this rule.")
        first = rule.variables[start] if start.type == "NAME" else _whole(start, "a position")
        if first == 0:
            raise fault(start, "there is no position 0: -1 is followed by 1.")
        for position, letter in zip(dna.positions(first), read(text).upper(), strict=False):
            if letter != "-":
                yield position, letter

    def _groups(self, node: Node) -> list[Group]:
        """What must all hold for this part of a body to."""
        if node.data == "body":
            return [group for child in node.children for group in self._groups(child)]
        if node.data == "constant":
            if not read(node.children[0]):
                raise fault(node.children[0], "a rule with false in it never fires; remove it.")
            return []
        if node.data == "negation":
            groups = _merged(self._groups(node.children[1]))
            if len(groups) == 1 and isinstance(groups[0], MofN):
                return [groups[0].negation()]
            return [MofN(1, (self._named(groups).negation(),))]
        if node.data == "some_of":
            m, conditions = _whole(node.children[0], "the count"), self._each(node.children[1])
            if not 1 <= m <= len(conditions):
                raise fault(node.children[0], f"this asks for {m} of {len(conditions)} conditions.")
            return [MofN(m, tuple(conditions))]
        if node.data == "weighted":
            return [self._weighted(node)]
        return [MofN(1, (condition,)) for condition in self._conditions(node)]

    def _each(self, items: Node) -> list[Condition]:
        """Each base of a sequence counts by itself. A nested group becomes a rule of its own."""
        if items.data == "name":
            return self._conditions(items)
        conditions = []
        for item in items.children:
            if item.data == "sequence":
                conditions += self._conditions(item)
                continue
            groups = _merged(self._groups(item))
            single = len(groups) == 1 and isinstance(groups[0], MofN) and groups[0].n == 1
            conditions.append(groups[0].conditions[0] if single else self._named(groups))
        return conditions

    def _named(self, groups: tuple[Group, ...]) -> Condition:
        name = unused_name(f"{self._within.head}-part{len(self.rules)}", self._taken)
        self.rules.append(replace(self._within, head=name, body=groups))
        return reference(name)

    def _weighted(self, node: Node) -> Weighted:
        threshold, _, *parts = node.children
        weights: list[float] = []
        conditions: list[Condition] = []
        sign = 1
        for part in parts:
            if isinstance(part, Token):
                sign = 1 if part == "+" else -1
                continue
            members = self._each(part.children[1])
            weights += [sign * _weight(part.children[0])] * len(members)
            conditions += members
            sign = 1
        return Weighted(_weight(threshold), tuple(weights), tuple(conditions))

    def _conditions(self, node: Node) -> list[Condition]:
        token = _first_token(node)
        if node.data == "sequence":
            conditions = [self._base(*at, token) for at in self._letters(node, self._now)]
            if not conditions:
                raise fault(token, "this sequence has no bases.")
        elif node.data == "base":
            position, letter = token.split()
            conditions = [self._base(int(position[1:12]), letter.upper(), token)]
        elif node.data in ("reference", "name"):
            conditions = [reference(read(token))]
        else:
            conditions = [self._comparison(node)]
        for condition in conditions:
            self._placed(condition.feature, token)
        self._n_conditions += len(conditions)
        if self._n_conditions > MAX_CONDITIONS:
            raise fault(token, f"a theory may have {MAX_CONDITIONS:,} conditions.")
        return conditions

    def _base(self, position: int, letter: str, token: Token) -> Condition:
        if dna.code_name(position, letter) in self._defined:
            return reference(dna.code_name(position, letter))
        if letter not in dna.IUPAC:
            raise fault(token, f"{letter!r} is neither a base, a gap (-) nor an IUPAC code.")
        if letter in "ACGT":
            return Condition(dna.column_at(position), "=", letter)
        return Condition(dna.column_at(position), "in", tuple(dna.IUPAC[letter]))

    def _comparison(self, node: Node) -> Condition:
        name, *rest = node.children
        feature = read(name.children[0])
        if name.children[0].type == "NAME" and feature.startswith("p+") and feature[2:].isdigit():
            feature = feature.replace("+", "")
        if node.data == "missing":
            return Condition(feature, "missing", negated=rest[0] is not None)
        if node.data == "membership":
            return Condition(
                feature, "in", tuple(dict.fromkeys(self._value(feature, v) for v in rest))
            )
        sign, written, or_missing = rest
        op, value = _OPS[sign], self._value(feature, written)
        if op == "=":
            negated = sign not in ("=", "==")
            if or_missing and not negated:
                raise fault(sign, "write this as 1 of (a = b, a is missing).")
            return Condition(feature, "=", value, negated)
        order = self._orders.get(feature, ())
        if (order or isinstance(value, str | bool)) and value not in order:
            raise fault(
                written.children[0],
                f"{value!r} is not a number or date. To compare categories, list them in a line "
                "such as: order grade: poor < fair < good.",
            )
        return Condition(
            feature, OPPOSITES[op] if or_missing else op, value, bool(or_missing), order
        )

    def _value(self, feature: Hashable, node: Node) -> Any:
        token = node.children[0]
        if token.type != "NAME":
            return read(token)
        if dna.position_of(feature) and token in ("a", "c", "g", "t"):
            return token.upper()
        return self._placed((feature, str(token)), token)[1]


def _is_name(token: Token | None) -> bool:
    return token is not None and token.type in ("NAME", "QUOTED")


def _merged(groups: list[Group]) -> tuple[Group, ...]:
    """With all that must simply hold as one all-of group, which comes first."""
    plain = [group for group in groups if isinstance(group, MofN) and group.m == group.n]
    facts = tuple(dict.fromkeys(condition for group in plain for condition in group.conditions))
    others = (group for group in groups if not (isinstance(group, MofN) and group.m == group.n))
    return (MofN(len(facts), facts), *others) if facts else tuple(others)


def _whole(token: Token, what: str) -> int:
    number = read(token)
    if not isinstance(number, int) or abs(number) > 10**8:
        raise fault(token, f"{what} must be a whole number of at most eight digits.")
    return number


def _weight(token: Token) -> float:
    number: float = read(token)
    if abs(number) > 10**6 or round(number, 6) != number:
        raise fault(token, "a weight or threshold may have six digits on each side of the point.")
    return number
