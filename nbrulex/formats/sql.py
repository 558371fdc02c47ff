"""An explanation as one SQL expression, in a dialect that DuckDB, SQLite and PostgreSQL share."""

import datetime as dt
from typing import Any

from nbrulex.formats.text import name_text
from nbrulex.logic.condition import Condition, MofN
from nbrulex.logic.tree import Tree


def tree_sql(tree: Tree) -> str:
    """One WHEN for each leaf. It is flat, since databases limit how deep an expression nests."""
    whens = []
    for leaf in tree.leaves[:-1]:
        # Earlier WHENs have taken the rows of earlier branches, so a last branch needs no test.
        steps = [i for i in tree.path(leaf)[1:] if i != tree.nodes[tree.parents[i]].children[-1]]
        tests = "\n   AND ".join(_test(tree.branch_to(i)[1]) for i in steps)
        whens.append((tests, tree.labels[tree.nodes[leaf].label]))
    return _case(whens, tree.labels[tree.nodes[-1].label])


def _case(whens: list[tuple[str, Any]], otherwise: Any) -> str:
    if not whens:
        return _literal(otherwise)
    lines = [f"  WHEN {test}\n  THEN {_literal(label)}" for test, label in whens]
    return "\n".join(["CASE", *lines, f"  ELSE {_literal(otherwise)}", "END"])


def _test(test: MofN) -> str:
    parts = [_condition(condition) for condition in test.conditions]
    if test.m == test.n:
        return " AND ".join(parts)
    if test.m == 1:
        return f"({' OR '.join(parts)})"
    ones = "\n     + ".join(f"CASE WHEN {part} THEN 1 ELSE 0 END" for part in parts)
    return f"({ones}) >= {test.m}"


def _condition(condition: Condition) -> str:
    """NULL only where the condition does not hold, which is how WHEN, AND and OR take it."""
    column = '"' + name_text(condition.feature).replace('"', '""') + '"'
    if condition.op == "missing":
        return f"{column} IS {'NOT ' * condition.negated}NULL"
    if condition.order:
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
