"""An explanation as the source of a plain Python function."""

import datetime as dt
import keyword
import math
import re
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet, unused_name
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.table.cells import comparable, name_text
from nbrulex.table.schema import Column, Schema

_START = '''\
def predict(row):
    """The label for one row: a dict or a pandas Series, by column name."""

    def cell(name, read=None):
        """A missing value becomes NaN, for which no comparison holds."""
        value = row[name]
        if value is None or type(value).__name__ == "NAType" or value != value:
            return float("nan")
        if read:
            return read(value)
        value = value.item() if hasattr(value, "item") else value
        return value if isinstance(value, (str, int, float)) else str(value)
'''
_READERS = {
    "number": """
    def number(value):
        value = value.item() if hasattr(value, "item") else value
        try:
            return value if isinstance(value, int) else float(value)
        except ValueError:
            if value.strip():
                raise
            return float("nan")
""",
    "date": """
    from datetime import datetime

    def date(value):
        return datetime.fromisoformat(str(value))
""",
}
_RESERVED = {*keyword.kwlist, "row", "cell", "number", "date", "datetime"}
_RESERVED |= {"all", "any", "float", "hasattr", "int", "isinstance", "str", "sum", "type"}
WIDTH = 80


def tree_python(tree: Tree, schema: Schema) -> str:
    names = _names(tree.features)

    def lines(i: int) -> Iterator[str]:
        # The largest branch runs on without an indent, of which Python allows only a hundred.
        while children := tree.nodes[i].children:
            i = max(reversed(children), key=lambda child: tree.end(child) - child)
            for child in children:
                if child != i:
                    yield from f"if {_test(tree.branch_to(child)[1], names)}:".split("\n")
                    yield from (f"    {line}" for line in lines(child))
        yield f"return {_label(tree.labels[tree.nodes[i].label])}"

    return _function(names, schema, lines(0))


def rules_python(rules: RuleSet, schema: Schema) -> str:
    rules = rules.with_outputs()
    names = _names([*rules.features, *map(Head, rules.by_head)])
    lines = []
    for head, numbers in rules.by_head.items():
        bodies = [[_test(test, names) for test in rules.rules[i].body] for i in numbers]
        fires = _combined("or", [_combined("and", body or ["True"]) for body in bodies])
        lines += f"{names[Head(head)]} = {fires}".split("\n")
    for head, label in rules.outputs:
        lines += [f"if {names[Head(head)]}:", f"    return {_label(label)}"]
    return _function(names, schema, [*lines, f"return {_label(rules.default)}"])


def _names(features: Iterable[Hashable]) -> dict[Hashable, str]:
    """A variable for each feature. The user's own text appears only inside string literals."""
    taken, names = set(_RESERVED), {}
    for feature in features:
        text = feature.name if isinstance(feature, Head) else name_text(feature)
        stem = re.sub(r"[^A-Za-z0-9]+", "_", text).strip("_")[:40]
        stem = stem if stem[:1].isalpha() else f"x{stem}"
        names[feature] = unused_name(stem, taken).replace("-", "__")
    return names


def _function(names: dict[Hashable, str], schema: Schema, body: Iterable[str]) -> str:
    columns = [schema.by_name[feature] for feature in names if not isinstance(feature, Head)]
    readers = "".join(
        code for kind, code in _READERS.items() if any(c.kind == kind for c in columns)
    )
    reads = [f"{names[column.name]} = {_read(column)}" for column in columns]
    return _START + readers + "\n" + "".join(f"    {line}\n" for line in [*reads, *body])


def _read(column: Column) -> str:
    reader = f", {column.kind}" if column.kind in _READERS else ""
    return f"cell({_literal(column.name)}{reader})"


def _test(test: Test, names: dict[Hashable, str]) -> str:
    parts = [_condition(condition, names[condition.feature]) for condition in test.conditions]
    if test.is_conjunction or test.is_disjunction:
        return _combined("and" if test.is_conjunction else "or", parts)
    least, weights = test.in_integers()
    terms = [part if w == 1 else f"{w} * ({part})" for part, w in zip(parts, weights, strict=True)]
    return f"sum({_list(terms)}) >= {least}"


def _combined(operator: str, parts: list[str]) -> str:
    if len(parts) == 1:
        return parts[0]
    return f"{'all' if operator == 'and' else 'any'}({_list(parts)})"


def _list(items: list[str]) -> str:
    if len(line := ", ".join(items)) < WIDTH:
        return f"[{line}]"
    return "[" + "".join(f"\n{item}," for item in items).replace("\n", "\n    ") + "\n]"


def _condition(condition: Condition, name: str) -> str:
    if isinstance(condition.feature, Head):
        test = name
    elif condition.op == "missing":
        test = f"{name} != {name}"
    elif condition.order or condition.op == "in":
        test = f"{name} in [{', '.join(map(_literal, condition.categories()))}]"
    else:
        test = f"{name} {'==' if condition.op == '=' else condition.op} {_literal(condition.value)}"
        if isinstance(condition.value, dt.datetime):  # NaN cannot be compared with a date.
            test = f"({name} == {name} and {test})"
    return f"not {test}" if condition.negated else test


def _label(label: Any) -> str:
    """A label whose type would need an import is given as its text."""
    return _literal(comparable(label))


def _literal(value: Any) -> str:
    if isinstance(value, dt.datetime):
        return f"date({value.isoformat(' ')!r})"
    if isinstance(value, float) and not math.isfinite(value):
        return f"float({str(value)!r})"
    return repr(value)
