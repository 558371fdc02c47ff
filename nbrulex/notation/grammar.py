"""The notation's grammar, and text as a parse tree."""

from functools import cache

from lark import Lark, ParseTree, Token, UnexpectedCharacters, UnexpectedToken
from lark.parsers.lalr_interactive_parser import InteractiveParser

from nbrulex.notation.faults import TheoryError, fault
from nbrulex.notation.title import without_title

LIMITS = {
    "characters": 1_000_000,
    "rules": 20_000,
    "conditions": 100_000,
    "brackets within each other": 20,
    "categories in one order": 1_000,
}
"""The first three also count what loops and sequences expand to."""

_LETTER = r"[\w\u0300-\u036f]"  # With accents that are stored apart from their letter.
NAME = rf"[^\W\d]{_LETTER}*(?:[-+]{_LETTER}+)*"
KEYWORDS = {"and", "default", "false", "for", "from", "if", "in", "is", "missing", "not", "nt"}
KEYWORDS |= {"of", "or", "order", "predict", "to", "true"}

_TIME = r"[0-9]{2}:[0-9]{2}(:[0-9]{2}(\.[0-9]+)?)?(Z|[-+][0-9]{2}:[0-9]{2})?"
# In `50%` and `#ff0000` no comment starts, or the rest of a condition would be lost.
_COMMENT = r"((?<!\w)(%|#(?!-?\w))|(?<![^\n])#(?!-?[0-9]))[^\n\f\x0b\x85\u2028\u2029]*"

_GRAMMAR = rf"""
start: (rule | loop | default | predict | order | exact)*
rule: (name | sequence) NECK body "."
loop: "for"i NAME "from" spans "{{" rule+ "}}"
default: "default" value "."
predict: "predict" value "if" name "."
order: "order" feature ":" value ("<" value)* "."
exact: _EXACT feature "."

spans: (span | "(" spans ")") (("and"i | ",") (span | "(" spans ")"))*
span: NUMBER "to" NUMBER

?body: item (("," | "and"i | "&" | "&&") item)* -> all_of
     | item ("or"i item)+ -> any_of
?item: NOT item -> negation
     | "(" body ")"
     | _AT_LEAST? NUMBER "of"i items -> some_of
     | NUMBER LESS term (SIGN term | signed_term)* -> weighted
     | BOOLEAN -> constant
     | name -> reference
     | sequence
     | BASE -> base
     | "@" NUMBER "=" (NAME | QUOTED) -> base_at
     | feature (COMPARE | LESS) value [OR_MISSING] -> comparison
     | feature "in" "{{" value ("," value)* "}}" -> membership
     | feature "is" [NOT] "missing" -> missing
items: "(" item ("," item)* ")" | sequence
term: NUMBER "*" ("nt" items | name)
signed_term: SIGNED "*" ("nt" items | name)
sequence: "@" (NUMBER | "<" NAME ">") QUOTED
feature: NAME | QUOTED | POSITION
name: NAME | QUOTED
value: NAME | QUOTED | NUMBER | DATE | BOOLEAN

NECK: "::-" | ":-"
NOT: "not"i
_AT_LEAST.2: /at\s+least(?=\s+[0-9])/i
OR_MISSING.2: /or\s+(is\s+)?missing(?!\w|[-+]\w)/
_EXACT.2: /exact(?=[ \t]+[^\s:])/
SIGN: /[-+−](?![\d.])/
LESS: /<(?!=)/
COMPARE: /<=|=<|>=|==|!=|\\=|[=>≤≥≠]/
BOOLEAN.2: /(true|false|True|False|TRUE|FALSE)(?!\w|[-+]\w)/
BASE.3: /p[-+]?[0-9]{{1,8}}[ \t]+[acgtACGT](?!\w|[-+]\w)(?![ \t]*:)/
DATE.3: /[0-9]{{4}}-[0-9]{{2}}-[0-9]{{2}}([T ]{_TIME})?/
SIGNED: /[-+−]([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?(?=\s*\*)/
NUMBER: /[-+−]?([0-9]+(\.[0-9]+)?|\.[0-9]+)([eE][-+]?[0-9]+)?/
POSITION: /#-?[0-9]+/
NAME: /{NAME}/
QUOTED: /"(\\.|[^"\\\n])*"|['`‘’](\\.|[^'`‘’\\\n])*['`‘’]|[“”„](\\.|[^“”\\\n])*[“”]/
%ignore /[\s\ufeff\u200b]+/
%ignore /{_COMMENT}/
"""

_EXPECTED = {
    "DOT": "a full stop",
    "COMMA": "a comma",
    "NECK": "':-'",
    "RPAR": "')'",
    "RBRACE": "'}'",
    "COMPARE": "a comparison",
    "LESS": "'<'",
    "STAR": "'*'",
    "OF": "'of'",
    "NAME": "a name",
    "NUMBER": "a number",
    "QUOTED": "text in quotes",
}
_EITHER = "For either of two things, write a or b."
_MIXED = "Beside a comma or 'and', an 'or' could be read two ways. Add brackets: a, (b or c)."
_QUOTES = "Put names and values with such characters in quotes."


def check_limit(count: int, what: str, token: Token) -> None:
    if count > LIMITS[what]:
        raise fault(token, f"the theory passes the limit of {LIMITS[what]:,} {what} here.")


def parse_tree(text: str) -> ParseTree:
    if len(text) > LIMITS["characters"]:
        raise TheoryError(f"The theory passes the limit of {LIMITS['characters']:,} characters.")
    text, doubtful_line = without_title(text, NAME, KEYWORDS)
    parser = _parser().parse_interactive(text)
    try:
        return _parse_within_limits(parser)
    except (UnexpectedCharacters, UnexpectedToken) as error:
        message, line, column = _explained(error, parser.accepts())
        if line == doubtful_line:
            message += " If this line is a title, start it with %."
        raise TheoryError(message, line, column) from None


@cache
def _parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr")


def _parse_within_limits(parser: InteractiveParser) -> ParseTree:
    """Limits are checked token by token, so that a refusal does not wait for the whole tree."""
    depth = necks = commas = 0
    last = None
    for token in parser.iter_parse():
        depth += (token.type == "LPAR") - (token.type == "RPAR")
        necks += token.type == "NECK"
        commas += token.type in ("COMMA", "AND", "OR", "AMPERSAND")
        check_limit(depth, "brackets within each other", token)
        check_limit(necks, "rules", token)
        check_limit(commas, "conditions", token)
        if last is not None and last.type == token.type == "NOT":
            raise fault(token, "'not' is written twice.")
        last = token
    tree: ParseTree = parser.feed_eof(last)
    return tree


def _explained(
    error: UnexpectedCharacters | UnexpectedToken, accepted: set[str]
) -> tuple[str, int | None, int | None]:
    if isinstance(error, UnexpectedCharacters):
        if error.char in "\"'`‘’“”„":
            return "this quote is not closed on its line.", error.line, error.column
        hint = _EITHER if error.char in ";|" else _QUOTES
        return f"{error.char!r} has no meaning here. {hint}", error.line, error.column
    token = error.token
    wanted = " or ".join([said for kind, said in _EXPECTED.items() if kind in accepted][:3])
    wanted = wanted or " or ".join(repr(_spelling(kind)) for kind in sorted(accepted - {"$END"}))
    if token.type == "$END":
        return f"the theory ends where {wanted} was expected.", token.end_line, token.end_column
    message = f"expected {wanted}, but found {token.value[:40]!r}."
    if token.value.lower() == "or" or (
        "OR" in accepted and token.value.lower() in (",", "and", "&")
    ):
        message += f" {_MIXED}"
    elif "DOT" in accepted and token.type in ("NAME", "NECK", "DEFAULT", "PREDICT"):
        message += " Is a full stop missing, or quotes around words that belong together?"
    elif accepted == {"NUMBER"} and error.token_history and error.token_history[-1] == "<":
        message += " In a comparison the column comes first, as in age > 60."
    return message, error.line, error.column


def _spelling(terminal: str) -> str:
    pattern = _parser().get_terminal(terminal).pattern
    return str(pattern.value) if pattern.type == "str" else terminal.lower()
