"""An explanation as one SQL expression, in a dialect that DuckDB, SQLite and PostgreSQL share."""

import datetime as dt
from collections.abc import Mapping
from typing import Any

from nbrulex.formats.text import name_text
from nbrulex.logic.condition import Condition, Head, MofN
from nbrulex.logic.rules import Group, RuleSet
from nbrulex.logic.tree import Tree

MAX_CHARACTERS = 10_000_000


def tree_sql(tree: Tree) -> str:
    """One WHEN for each leaf. It is flat, since databases limit how deep an expression nests."""
    whens = []
    for leaf in tree.leaves[:-1]:
        # Earlier WHENs have taken the rows of earlier branches, so a last branch needs no test.
        steps = [i for i in tree.path(leaf)[1:] if i != tree.nodes[tree.parents[i]].children[-1]]
        tests = "\n   AND ".join(_test(tree.branch_to(i)[1], {}) for i in steps)
        whens.append((tests, tree.labels[tree.nodes[leaf].label]))
    return _case(whens, tree.labels[tree.nodes[-1].label])


def rules_sql(rules: RuleSet) -> str:
    """An expression can name no part of itself, so each head is written out where it is used."""
    heads: dict[str, str] = {}
    bodies: dict[int, str] = {}
    for head, numbers in rules.by_head.items():
        for number in numbers:
            groups = [_test(group, heads) for group in rules.rules[number].body]
            bodies[number] = _joined(" AND ", groups or ["TRUE"])
        heads[head] = _joined("\n    OR ", [bodies[number] for number in numbers])
        if len(heads[head]) > MAX_CHARACTERS:
            raise ValueError(
                f"Written out, {head!r} takes more than {MAX_CHARACTERS:,} characters of SQL. "
                "Use to_python, or lower max_conditions."
            )
    return _case([(bodies[number], label) for number, label in rules.deciding], rules.default)


def _case(whens: list[tuple[str, Any]], otherwise: Any) -> str:
    if not whens:
        return _literal(otherwise)
    lines = [f"  WHEN {test}\n  THEN {_literal(label)}" for test, label in whens]
    return "\n".join(["CASE", *lines, f"  ELSE {_literal(otherwise)}", "END"])


def _test(group: Group, heads: Mapping[str, str]) -> str:
    parts = [_condition(condition, heads) for condition in group.conditions]
    if isinstance(group, MofN) and group.m in (1, group.n):
        return _joined(" AND " if group.m == group.n else " OR ", parts)
    least, weights = group.in_integers()
    terms = [
        f"CASE WHEN {part} THEN {w} ELSE 0 END" for part, w in zip(parts, weights, strict=True)
    ]
    return _joined("\n      + ", terms) + f" >= {least}"


def _joined(operator: str, parts: list[str]) -> str:
    """Long chains are bracketed in stretches, since databases limit an expression's depth."""
    if len(parts) > 100:
        parts = [_joined(operator, parts[i : i + 100]) for i in range(0, len(parts), 100)]
        return _joined(operator, parts)
    return f"({operator.join(parts)})" if len(parts) > 1 else parts[0]


def _condition(condition: Condition, heads: Mapping[str, str]) -> str:
    """NULL only where the condition does not hold, which is how WHEN, AND and OR take it."""
    column = '"' + name_text(condition.feature).replace('"', '""') + '"'
    if condition.op == "missing":
        return f"{column} IS {'NOT ' * condition.negated}NULL"
    if isinstance(condition.feature, Head):
        comparison = heads[condition.feature.name]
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
        return repr(value) if "e" in repr(value) else f"{value!r}e0"
    text = value.isoformat(" ") if isinstance(value, dt.datetime) else str(value)
    return "'" + text.replace("'", "''") + "'"
