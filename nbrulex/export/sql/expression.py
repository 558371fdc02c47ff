"""A tree or a rule set as one CASE expression."""

from collections import Counter
from collections.abc import Hashable
from typing import Any

from nbrulex.export.sql.columns import SqlColumn, literal
from nbrulex.export.sql.dialects import known_dialect, translated
from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.table.schema import Schema

MAX_CHARACTERS = 10_000_000


def tree_sql(tree: Tree, schema: Schema, dialect: str | None) -> str:
    """One WHEN for each leaf. It is flat, since databases limit how deep an expression nests."""
    writer, whens = _Writer(tree.features, schema, dialect), []
    for leaf in tree.leaves[:-1]:
        # Earlier WHENs have taken the rows of earlier branches, so a last branch needs no test.
        steps = [i for i in tree.path(leaf)[1:] if i != tree.nodes[tree.parents[i]].children[-1]]
        tests = "\n   AND ".join(writer.test(tree.branch_to(i)[1]) for i in steps)
        whens.append((tests, tree.labels[tree.nodes[leaf].label]))
    return writer.case(whens, tree.labels[tree.nodes[-1].label])


def rules_sql(rules: RuleSet, schema: Schema, dialect: str | None) -> str:
    """An expression can name no part of itself, so each head is written out where it is used."""
    writer = _Writer(rules.features, schema, dialect)
    bodies: dict[int, str] = {}
    for head, numbers in rules.by_head.items():
        for number in numbers:
            tests = [writer.test(test) for test in rules.rules[number].body]
            bodies[number] = _joined(" AND ", tests or ["1 = 1"])
        writer.heads[head] = _joined("\n    OR ", [bodies[number] for number in numbers])
        if len(writer.heads[head]) > MAX_CHARACTERS:
            raise ValueError(
                f"Written out, {head!r} takes more than {MAX_CHARACTERS:,} characters of SQL. "
                "Use to_python, or lower max_conditions."
            )
    return writer.case([(bodies[number], label) for number, label in rules.deciding], rules.default)


class _Writer:
    def __init__(self, names: list[Hashable], schema: Schema, dialect: str | None) -> None:
        self._dialect = None if dialect is None else known_dialect(dialect)
        self._columns = {name: SqlColumn(schema.by_name[name], self._dialect) for name in names}
        self.heads: dict[str, str] = {}
        spellings = Counter(str(name).lower() for name in schema.by_name)
        for name in names:
            if spellings[str(name).lower()] > 1 or name == "":
                raise ValueError(
                    f"SQL could not find the column {name!r}: a name must not be empty, nor differ "
                    "from another only in its case. Rename it and extract again."
                )

    def case(self, whens: list[tuple[str, Any]], otherwise: Any) -> str:
        sql = literal(otherwise)
        if whens:
            lines = [f"  WHEN {test}\n  THEN {literal(label)}" for test, label in whens]
            sql = "\n".join(["CASE", *self._check(), *lines, f"  ELSE {sql}", "END"])
        elif "\\" in sql:  # Engines that take a backslash for an escape have no type TEXT.
            sql = f"CAST({sql} AS TEXT)"
        return translated(sql, self._dialect) if self._dialect else sql

    def test(self, test: Test) -> str:
        parts = [self._condition(condition) for condition in test.conditions]
        if test.is_conjunction or test.is_disjunction:
            return _joined(" AND " if test.is_conjunction else " OR ", parts)
        least, weights = test.in_integers()
        points = [f"CASE WHEN {p} THEN {w} ELSE 0 END" for p, w in zip(parts, weights, strict=True)]
        return _joined("\n      + ", points) + f" >= {least}"

    def _condition(self, condition: Condition) -> str:
        """NULL only where the condition does not hold, which is how WHEN, AND and OR take it."""
        if isinstance(condition.feature, Head):
            holds = self.heads[condition.feature.name]
        elif condition.op == "missing":
            return f"{self._columns[condition.feature].value} IS {'NOT ' * condition.negated}NULL"
        else:
            holds = self._columns[condition.feature].comparison(condition)
        return f"CASE WHEN {holds} THEN 1 ELSE 0 END = 0" if condition.negated else holds

    def _check(self) -> list[str]:
        """A first WHEN that fails if a column cannot be read, since SQL has no way to raise.

        A strict engine cannot cast the message, and quotes it. A lax one reads its number as the
        lowest integer, whose ABS overflows.
        """
        lines = []
        for name, column in self._columns.items():
            message = f"-9999999999999999999: column {name} is absent or holds unreadable values"
            if faults := column.faults():
                lines.append(f"    WHEN {' OR '.join(faults)}\n    THEN {literal(message)}")
        found = "\n".join(["CASE", *lines, "    END"])
        failure = f"ABS(CAST({found} AS BIGINT))"
        if self._dialect == "sqlite":  # This one quotes the message too.
            failure = f"JSON_TYPE('0', {found})"
        return [f"  WHEN {failure} IS NOT NULL\n  THEN NULL"] if lines else []


def _joined(operator: str, parts: list[str]) -> str:
    """Long chains are bracketed in stretches, since databases limit an expression's depth."""
    if len(parts) > 100:
        parts = [_joined(operator, parts[i : i + 100]) for i in range(0, len(parts), 100)]
        return _joined(operator, parts)
    return f"({operator.join(parts)})" if len(parts) > 1 else parts[0]
