"""The notation's grammar, and text as a parse tree."""

import re
from functools import cache

from lark import Lark, ParseTree, UnexpectedCharacters, UnexpectedInput, UnexpectedToken

MAX_CHARACTERS = 2_000_000
MAX_NESTING = 20

NAME = r"[^\W\d]\w*(?:[-+]\w+)*"
KEYWORDS = {"and", "default", "false", "for", "from", "if", "in", "is", "missing", "not", "nt"}
KEYWORDS |= {"of", "or", "order", "predict", "to", "true"}

_GRAMMAR = rf"""
start: (rule | loop | default | predict | order)*
rule: (name | sequence) NECK body "."
loop: "for"i NAME "from" spans "{{" rule* "}}"
default: "default" value "."
predict: "predict" value "if" name "."
order: "order" feature ":" value ("<" value)* "."

spans: (span | "(" spans ")") (("and" | ",") (span | "(" spans ")"))*
span: NUMBER "to" NUMBER

body: item (("," | "and") item)*
?item: NOT item -> negation
     | "(" body ")"
     | NUMBER "of" items -> some_of
     | NUMBER LESS term (SIGN term | signed_term)* -> weighted
     | BOOLEAN -> constant
     | name -> reference
     | sequence
     | BASE -> base
     | feature (COMPARE | LESS) value [or_missing] -> comparison
     | feature "in" "{{" value ("," value)* "}}" -> membership
     | feature "is" [NOT] "missing" -> missing
items: "(" item ("," item)* ")" | sequence
term: NUMBER "*" ("nt" items | name)
signed_term: SIGNED "*" ("nt" items | name)
or_missing: "or" "missing"
sequence: "@" (NUMBER | "<" NAME ">") QUOTED
feature: NAME | QUOTED | POSITION
name: NAME | QUOTED
value: NAME | QUOTED | NUMBER | DATE | BOOLEAN

NECK: "::-" | ":-"
NOT: "not"
SIGN: /[-+−](?![\d.])/
LESS: /<(?!=)/
COMPARE: /<=|=<|>=|==|!=|\\=|[=>≤≥≠]/
BOOLEAN.2: /(true|false|True|False|TRUE|FALSE)(?!\w|[-+]\w)/
BASE.3: /p[-+]?[0-9]+[ \t]+[acgtACGT](?!\w|[-+]\w)(?![ \t]*:)/
DATE.3: /[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}([T ][0-9]{{2}}:[0-9]{{2}}(:[0-9]{{2}}(\.[0-9]+)?)?(Z|[-+][0-9]{{2}}:[0-9]{{2}})?)?/
SIGNED: /[-+−]([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?(?=\s*\*)/
NUMBER: /[-+−]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
POSITION: /#[0-9]+/
NAME: /{NAME}/
QUOTED: /"(\\.|[^"\\\n])*"|['`‘’](\\.|[^'`‘’\\\n])*['`‘’]|[“”„](\\.|[^“”\\\n])*[“”]/
%ignore /[\s\ufeff\u200b]+/
%ignore /(%|#(?![0-9]))[^\n]*/
"""

_EXPECTED = {
    "DOT": "a full stop",
    "COMMA": "a comma",
    "NECK": "':-'",
    "RPAR": "')'",
    "RBRACE": "'}'",
    "COMPARE": "a comparison",
    "OF": "'of'",
    "NAME": "a name",
    "NUMBER": "a number",
    "QUOTED": "text in quotes",
}
# A line that is, or was meant to be, a statement. Any lines above the first are a title.
_STATEMENT = re.compile(
    r"""[^%\#\n]*:-
      | \s*[Ff]or\s+\w+\s+from\b
      | \s*(default|predict|order)\s
      | \s*\S+\s*(:|<-|←|=|-|\bif\b)\s*\S.*[.,]\s*$
      | \s*\S+\s*$(?<=[\w"']\.)""",
    re.VERBOSE,
)


class TheoryError(ValueError):
    """A fault in a theory, at a line and column of its text."""

    def __init__(self, message: str, line: int | None = None, column: int | None = None) -> None:
        super().__init__(message if line is None else f"Line {line}, column {column}: {message}")
        self.line, self.column = line, column


def parse_tree(text: str) -> ParseTree:
    if len(text) > MAX_CHARACTERS:
        raise TheoryError(f"The theory has more than the limit of {MAX_CHARACTERS:,} characters.")
    try:
        tree = _parser().parse(_without_title(text))
    except UnexpectedInput as error:
        raise _explained(error) from None
    level = [tree]
    for _ in range(2 * MAX_NESTING + 5):
        level = [child for node in level for child in node.children if hasattr(child, "data")]  # type: ignore[misc]
    if level:
        where = level[0].meta
        raise TheoryError(f"brackets may nest {MAX_NESTING} deep.", where.line, where.column)
    return tree


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", propagate_positions=True)


def _without_title(text: str) -> str:
    """The title's lines are left blank, so that the others keep their numbers."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    first = next((i for i, line in enumerate(lines) if _STATEMENT.match(line[:1000])), 0)
    if lines[first].lstrip().startswith(":"):  # The head is on a line of its own.
        written = [i for i in range(first) if lines[i].strip() and lines[i].strip()[0] not in "%#"]
        first = written[-1] if written else first
    return "\n".join([""] * first + lines[first:])


def _explained(error: UnexpectedInput) -> TheoryError:
    if isinstance(error, UnexpectedCharacters):
        opens = error.char in "\"'`‘’“”"
        why = "this quote is never closed." if opens else f"{error.char!r} has no meaning here."
        return TheoryError(
            f"{why} Put names and values with such characters in quotes.", error.line, error.column
        )
    assert isinstance(error, UnexpectedToken)
    token, accepted = error.token, error.accepts or error.expected
    wanted = " or ".join([said for kind, said in _EXPECTED.items() if kind in accepted][:3])
    wanted = wanted or " or ".join(repr(kind.lower()) for kind in sorted(accepted))
    if token.type == "$END":
        return TheoryError(
            f"the theory ends where {wanted} was expected.", token.end_line, token.end_column
        )
    hint = (
        " Is the full stop before it missing?" if "DOT" in accepted and token.type != "NECK" else ""
    )
    return TheoryError(
        f"expected {wanted}, but found {token.value[:40]!r}.{hint}", error.line, error.column
    )
