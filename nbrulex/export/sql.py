"""An explanation as one SQL expression, in a dialect that DuckDB and SQLite share."""

import datetime as dt
from collections import Counter
from collections.abc import Hashable, Mapping
from typing import Any

from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.table.schema import Schema

MAX_CHARACTERS = 10_000_000


def tree_sql(tree: Tree, schema: Schema) -> str:
    """One WHEN for each leaf. It is flat, since databases limit how deep an expression nests."""
    terms, whens = _columns(tree.features, schema), []
    for leaf in tree.leaves[:-1]:
        # Earlier WHENs have taken the rows of earlier branches, so a last branch needs no test.
        steps = [i for i in tree.path(leaf)[1:] if i != tree.nodes[tree.parents[i]].children[-1]]
        tests = "\n   AND ".join(_test(tree.branch_to(i)[1], terms) for i in steps)
        whens.append((tests, tree.labels[tree.nodes[leaf].label]))
    return _case(whens, tree.labels[tree.nodes[-1].label])


def rules_sql(rules: RuleSet, schema: Schema) -> str:
    """An expression can name no part of itself, so each head is written out where it is used."""
    terms = _columns(rules.features, schema)
    bodies: dict[int, str] = {}
    for head, numbers in rules.by_head.items():
        for number in numbers:
            tests = [_test(test, terms) for test in rules.rules[number].body]
            bodies[number] = _joined(" AND ", tests or ["TRUE"])
        terms[Head(head)] = _joined("\n    OR ", [bodies[number] for number in numbers])
        if len(terms[Head(head)]) > MAX_CHARACTERS:
            raise ValueError(
                f"Written out, {head!r} takes more than {MAX_CHARACTERS:,} characters of SQL. "
                "Use to_python, or lower max_conditions."
            )
    return _case([(bodies[number], label) for number, label in rules.deciding], rules.default)


def _columns(names: list[Hashable], schema: Schema) -> dict[Hashable, str]:
    spellings = Counter(str(name).lower() for name in schema.by_name)
    columns = {}
    for name in names:
        if spellings[str(name).lower()] > 1 or name == "":
            raise ValueError(
                f"SQL could not find the column {name!r}: a name must not be empty, nor differ "
                "from another only in its case. Rename it and extract again."
            )
        columns[name] = _quoted(str(name), '"')
        if schema.by_name[name].as_text:
            columns[name] = f"CAST(NULLIF(TRIM({columns[name]}), '') AS DOUBLE PRECISION)"
    return columns


def _quoted(text: str, quote: str) -> str:
    if "\0" in text:
        raise ValueError(f"SQL cannot hold the NUL character in {text!r}.")
    return quote + text.replace(quote, 2 * quote) + quote


def _case(whens: list[tuple[str, Any]], otherwise: Any) -> str:
    if not whens:
        return _literal(otherwise)
    lines = [f"  WHEN {test}\n  THEN {_literal(label)}" for test, label in whens]
    return "\n".join(["CASE", *lines, f"  ELSE {_literal(otherwise)}", "END"])


def _test(test: Test, terms: Mapping[Hashable, str]) -> str:
    parts = [_condition(condition, terms) for condition in test.conditions]
    if test.is_conjunction or test.is_disjunction:
        return _joined(" AND " if test.is_conjunction else " OR ", parts)
    least, weights = test.in_integers()
    points = [
        f"CASE WHEN {part} THEN {w} ELSE 0 END" for part, w in zip(parts, weights, strict=True)
    ]
    return _joined("\n      + ", points) + f" >= {least}"


def _joined(operator: str, parts: list[str]) -> str:
    """Long chains are bracketed in stretches, since databases limit an expression's depth."""
    if len(parts) > 100:
        parts = [_joined(operator, parts[i : i + 100]) for i in range(0, len(parts), 100)]
        return _joined(operator, parts)
    return f"({operator.join(parts)})" if len(parts) > 1 else parts[0]


def _condition(condition: Condition, terms: Mapping[Hashable, str]) -> str:
    """NULL only where the condition does not hold, which is how WHEN, AND and OR take it."""
    column = terms[condition.feature]
    if condition.op == "missing":
        return f"{column} IS {'NOT ' * condition.negated}NULL"
    if isinstance(condition.feature, Head):
        comparison = column
    elif condition.order or condition.op == "in":
        values = ", ".join(map(_literal, condition.categories()))
        comparison = f"{column} IN ({values or 'NULL'})"
    else:
        comparison = f"{column} {condition.op} {_literal(condition.value)}"
    return f"({comparison}) IS NOT TRUE" if condition.negated else comparison


def _literal(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        # With an exponent it is a double. A bare decimal would be narrowed to a REAL column's type.
        digits = repr(value).replace("inf", "9e999")
        return digits if "e" in digits else f"{digits}e0"
    text = value.isoformat(" ") if isinstance(value, dt.datetime) else str(value)
    return _quoted(text, "'")
