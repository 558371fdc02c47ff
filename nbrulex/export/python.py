"""An explanation as the source of a plain Python function."""

import builtins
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
from nbrulex.table.readings import CODES, FLAGS, MARKERS
from nbrulex.table.schema import Schema

_START = '''\
def predict(row):
    """The label for one row: a dict or a pandas Series, by column name."""

    def cell(name, read):
        """A missing value becomes NaN, for which no comparison holds."""
        value = row[name]
        if value is None or type(value).__name__ == "NAType" or value != value:
            return float("nan")
        try:
            return read(value)
        except (TypeError, ValueError):
            raise ValueError(f"Column {name!r} holds {value!r}, unlike in training.") from None

    def spelling(value):
        return str(value).strip(" ").lower()

    def among(value, spellings):
        return value == value and spelling(value) in spellings
'''
_READERS = {
    "number": f"""
    def number(value):
        if spelling(value) in {MARKERS}:
            return float("nan")
        value = value.item() if hasattr(value, "item") else value
        whole = isinstance(value, int) or spelling(value).lstrip("+-").isdigit()
        return int(value) if whole else float(value)
""",
    "date": f"""
    from datetime import UTC, datetime

    def date(value):
        if spelling(value) in {MARKERS}:
            return float("nan")
        if spelling(value)[4:5] != "-":
            raise ValueError
        time = datetime.fromisoformat(spelling(value).upper())
        return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
""",
    "either": """
    def either(value):
        return value.item() if hasattr(value, "item") and value.dtype.kind in "biuf" else value
""",
    "words": f"""
    def words(value):
        if (hasattr(value, "real") and not isinstance(value, str)) or spelling(value) in {CODES}:
            raise ValueError
        return value
""",
    "numbers": f"""
    def numbers(value):
        if spelling(value) not in {(*FLAGS[0], *FLAGS[1], *MARKERS)}:
            float(value)
        return value.item() if hasattr(value, "item") else value
""",
}
"""These do for one cell what table/readings.py and `Column.read` do for a column."""
_RESERVED = {*keyword.kwlist, *dir(builtins), *_READERS, "row", "cell", "spelling", "among"}
_RESERVED |= {"datetime", "UTC"}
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
    used = {c.name: c.holds if c.kind == "category" else c.kind for c in columns}
    readers = "".join(code for name, code in _READERS.items() if name in used.values())
    reads = [f"{names[name]} = cell({_literal(name)}, {reader})" for name, reader in used.items()]
    return _START + readers + "\n" + "".join(f"    {line}\n" for line in [*reads, *body])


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
    elif condition.names_categories and condition.exact:
        test = f"({name} == {name} and str({name}) in {list(map(str, condition.categories()))})"
    elif condition.names_categories:
        test = f"among({name}, {list(condition.spellings())})"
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
