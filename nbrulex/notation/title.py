"""The title above a theory's first statement.

A rule with a slip in it must never pass for a title, so a line that shows any mark of a
statement goes to the parser, even though some titles then need a `%`.
"""

import re

_NOT_WRITTEN = re.compile(r"[\s\ufeff\u200b]*(%|#(?!-?[0-9])|$)")
_MARKS = re.compile(
    r"""
      [:：]\s*[-‐-―−=] | [←→⇐⇒{] | <- | ->              # a neck, or something in its place
    | [.,;]\s*(%|\#|$)                                 # the end of a statement or condition
    | [^\s=]\s*[<>=≤≥≠]{1,2}\s*[^\s=] | @\s*[-+−<0-9]  # a comparison, or a sequence
    | [0-9]\s+of\s*\( | \b(?i:if|then|is\ missing)\b
    | ^\s*(default|predict|order)\b | ^\s*(?i:default\s+\S+\s*$|for\s+\w+\s+from\b)
    | ^\s*[^\s:]+\s*:\s*(not\s+)?[\w+-]+\s*(,|and\b|%|$)  # a colon for a neck, and no full stop
    """,
    re.VERBOSE,
)


def without_title(text: str) -> tuple[str, int | None]:
    """The text with the title's lines left blank, and the number of a line that may be a title."""
    lines = re.split(r"\r\n?|\n", text.removeprefix("\ufeff"))
    above = first = 0
    for number, line in enumerate(lines):
        if _NOT_WRITTEN.match(line) and len(line.splitlines()) < 2:
            continue
        if _MARKS.search(line):
            # A head may stand on a line of its own.
            first = above if line.lstrip().startswith(":") else number
            break
        above = number
    doubtful = None if ":-" in lines[first] else first + 1
    return "\n".join([""] * first + lines[first:]), doubtful
