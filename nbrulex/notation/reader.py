"""A theory's text as a `RuleSet`."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

from lark import Token

from nbrulex.logic import dna
from nbrulex.logic.condition import OPPOSITES, Condition, Op, reference
from nbrulex.logic.rules import Rule, RuleSet, unused_name
from nbrulex.logic.tests import MofN, Test, Weighted
from nbrulex.notation.checks import check_structure
from nbrulex.notation.faults import BareValue, Defined, Places, fault
from nbrulex.notation.grammar import check_limit, parse_tree
from nbrulex.notation.statements import Node, Statements, Written, first_token, tokens_in
from nbrulex.notation.tokens import nearest, read, read_whole, write_name

_NO_ZERO = "there is no position 0: -1 is followed by 1."
_OPS: dict[str, Op] = {"=<": "<=", "≤": "<=", "≥": ">=", "==": "=", "!=": "=", "≠": "=", "\\=": "="}
_OPS |= {op: op for op in (*OPPOSITES, "=")}


def read_theory(text: str) -> tuple[RuleSet, Places]:
    nodes = parse_tree(text).children
    statements = Statements(nodes)
    names = {read(t) for node in nodes for t in tokens_in(node) if t.type in ("NAME", "QUOTED")}
    rules = RuleSet(
        tuple(_Reader(statements, names).rules),
        tuple(statements.outputs.items()),
        statements.default,
    )
    for column, token in statements.declared_at.items():
        if column not in statements.places:
            hint = nearest(column, rules.features)
            raise fault(token, f"no rule tests the column {write_name(column)}.{hint}")
    check_structure(rules, statements.places)
    if exact := statements.exact:
        rules = rules.with_conditions(
            lambda c: replace(c, exact=c.feature in exact and c.names_categories)
        )
    return rules, statements.places


class _Reader:
    """Turns each written rule into a `Rule`, and one more for each test nested in it."""

    def __init__(self, statements: Statements, names: set[str]) -> None:
        self.rules: list[Rule] = []
        self._statements = statements
        self._n_conditions = 0
        heads = [self._head(rule) for rule in statements.rules]
        self._defined = set(heads)
        self._taken = names | self._defined
        for self._current, head in zip(statements.rules, heads, strict=True):
            start, neck, body = self._current.node.children
            statements.place(Defined(head), first_token(start))
            self._within = Rule(head, (), definition=neck == "::-")
            self._add(head, _merged(self._tests(body)))

    def _add(self, head: str, body: tuple[Test, ...]) -> None:
        self.rules.append(replace(self._within, head=head, body=body))
        check_limit(len(self.rules), "rules", first_token(self._current.node))

    def _count(self, n_conditions: int, token: Token) -> None:
        self._n_conditions += n_conditions
        check_limit(self._n_conditions, "conditions", token)

    def _head(self, rule: Written) -> str:
        node = rule.node.children[0]
        if node.data == "name":
            name: str = read(node.children[0])
            return name
        letters = list(self._letters(node, rule))
        if len(letters) != 1 or not dna.code_of(dna.code_name(*letters[0])):
            raise fault(node.children[-1], "a head can define only one code of its own, such as Y.")
        return dna.code_name(*letters[0])

    def _letters(self, node: Node, rule: Written) -> Iterator[tuple[int, str]]:
        start, text = node.children
        if node.data == "base_at" and len(read(text)) != 1:
            raise fault(text, "a position holds one base. For several, write @-3 'TAA'.")
        if start.type == "NAME" and start not in rule.variables:
            raise fault(start, f"<{start}> is not the variable of a loop around this rule.")
        first = rule.variables[start] if start.type == "NAME" else read_whole(start, "a position")
        if first == 0:
            raise fault(start, _NO_ZERO)
        for position, letter in zip(dna.positions(first), read(text).upper(), strict=False):
            if letter != "-":
                yield position, letter

    def _tests(self, node: Node) -> list[Test]:
        """What must all hold for this part of a body to."""
        if node.data == "all_of":
            return [test for child in node.children for test in self._tests(child)]
        if node.data == "any_of":
            return [MofN(1, tuple(map(self._one, node.children)))]
        if node.data == "constant":
            if not read(node.children[0]):
                raise fault(node.children[0], "a rule with false in it never fires; remove it.")
            return []
        if node.data == "negation":
            tests = _merged(self._tests(node.children[1]))
            if len(tests) == 1 and not tests[0].is_weighted:
                return [tests[0].negation()]
            return [MofN(1, (self._named(tests).negation(),))]
        if node.data == "some_of":
            m, conditions = read_whole(node.children[0], "the count"), self._each(node.children[1])
            if not 1 <= m <= len(conditions):
                raise fault(node.children[0], f"this asks for {m} of {len(conditions)} conditions.")
            return [MofN(m, tuple(conditions))]
        if node.data == "weighted":
            return [self._weighted(node)]
        return [MofN(1, (condition,)) for condition in self._conditions(node)]

    def _each(self, items: Node) -> list[Condition]:
        """Each base of a sequence counts by itself."""
        if items.data == "name":
            return self._conditions(items)
        return [
            condition
            for item in items.children
            for condition in (
                self._conditions(item) if item.data == "sequence" else [self._one(item)]
            )
        ]

    def _one(self, item: Node) -> Condition:
        """A nested test becomes a rule of its own."""
        tests = _merged(self._tests(item))
        single = len(tests) == 1 and tests[0].is_conjunction and tests[0].n == 1
        return tests[0].conditions[0] if single else self._named(tests)

    def _named(self, tests: tuple[Test, ...]) -> Condition:
        name = unused_name(f"{self._within.head[:40]}-part{len(self.rules) + 1}", self._taken)
        self._add(name, tests)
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
            weights += [sign * read(part.children[0])] * len(members)
            conditions += members
            sign = 1
        test = Weighted(read(threshold), tuple(weights), tuple(conditions))
        if sum(map(abs, test.in_integers()[1])) >= 2**63:
            raise fault(threshold, "these weights have too many digits to add exactly. Round them.")
        return test

    def _conditions(self, node: Node) -> list[Condition]:
        token = first_token(node)
        if node.data in ("sequence", "base_at"):
            letters = read(node.children[1])
            self._count(len(letters) - letters.count("-") - 1, token)
            conditions = [self._base(*at, token) for at in self._letters(node, self._current)]
            if not conditions:
                raise fault(token, "this sequence has no bases.")
        elif node.data == "base":
            position, letter = token.split()
            conditions = [self._base(int(position[1:]), letter.upper(), token)]
        elif node.data in ("reference", "name"):
            conditions = [reference(read(token))]
        else:
            conditions = [self._comparison(node)]
        for condition in conditions:
            self._statements.place(condition.feature, token)
        self._count(1, token)
        return conditions

    def _base(self, position: int, letter: str, token: Token) -> Condition:
        if position == 0:
            raise fault(token, _NO_ZERO)
        if letter not in "ACGT" and dna.code_name(position, letter) in self._defined:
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
                raise fault(sign, "write this as (a = b or a is missing).")
            return Condition(feature, "=", value, negated)
        order = self._statements.orders.get(feature, ())
        if order and value not in order:
            message = f"{value!r} is not in the order line of {write_name(feature)}."
            raise fault(written.children[0], message + nearest(value, order))
        if not order and isinstance(value, str | bool):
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
        if token == "missing":
            raise fault(token, 'write "is missing", or put the word in quotes if it is a value.')
        if dna.position_of(feature) and token in tuple("acgtACGT"):
            return token.upper()
        self._statements.place(BareValue(feature, str(token)), token)
        return str(token)


def _merged(tests: list[Test]) -> tuple[Test, ...]:
    """With all that must simply hold as one all-of test, which comes first."""
    plain = [test for test in tests if test.is_conjunction]
    facts = tuple(dict.fromkeys(condition for test in plain for condition in test.conditions))
    others = (test for test in tests if not test.is_conjunction)
    return (MofN(len(facts), facts), *others) if facts else tuple(others)
