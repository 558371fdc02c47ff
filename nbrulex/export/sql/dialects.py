"""Standard SQL in an engine's own dialect, through sqlglot."""

from typing import Any

from nbrulex.table.validation import closest

MENU = ("duckdb", "sqlite", "postgres", "mysql", "bigquery", "snowflake", "spark", "tsql")
"""Those that the explorer offers."""
_ALIASES = {"mariadb": "mysql", "postgresql": "postgres"}


def known_dialect(name: str) -> str:
    from sqlglot import Dialects

    names = [dialect.value for dialect in Dialects if dialect.value]
    if (dialect := _ALIASES.get(str(name).lower(), str(name).lower())) not in names:
        near = closest(name, names) or MENU
        raise ValueError(f"There is no SQL dialect {name!r}. Try {', '.join(map(repr, near))}.")
    return dialect


def is_mysql(dialect: str | None) -> bool:
    return dialect in ("mysql", "singlestore")


def translated(sql: str, dialect: str) -> str:
    import sqlglot
    from sqlglot import exp

    def adjusted(node: Any) -> Any:
        if dialect == "sqlite" and isinstance(node, exp.Column):
            # In double quotes, SQLite would read the name of an absent column as a string.
            return exp.var("`" + node.name.replace("`", "``") + "`")
        if is_mysql(dialect) and isinstance(node, exp.RegexpLike):  # MariaDB has no REGEXP_LIKE.
            return exp.var(f"({node.this.sql(dialect)} REGEXP {node.expression.sql(dialect)})")
        return node

    try:
        parsed = sqlglot.parse_one(sql)
        # Indenting would add spaces to such a name.
        pretty = not any("\n" in column.name for column in parsed.find_all(exp.Column))
        return str(parsed.transform(adjusted, copy=False).sql(dialect, pretty=pretty))
    except RecursionError:
        raise ValueError("These rules nest too deeply to translate. Use to_python.") from None
