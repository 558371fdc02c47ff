"""The title above a theory's first statement.

A rule with a slip in it must never pass for a title, so a line that shows any mark of a
statement, or is made of the theory's own names, goes to the parser. Some titles then need a `%`.
"""

import re

_NOT_WRITTEN = re.compile(r"[\s\ufeff\u200b]*(%|#(?!-?[0-9])|$)")
_JOINTS = {"when", "whenever", "where", "unless", "means", "because"}
_MARKS = re.compile(
    r"""
      [:：;]\s*[-‐-―−=] | [←→⇐⇒{] | <- | ->              # a neck, or something in its place
    | [.,;]\s*(%|\#|$)                                 # the end of a statement or condition
    | [^\s=]\s*[<>=≤≥≠]{1,2}\s*[^\s=] | @\s*[-+−<0-9]  # a comparison, or a sequence
    | [0-9]\s+of\s*\( | \b(?i:if|then|is\ missing)\b
    | ^\s*(default|predict|order)\b | ^\s*(?i:default\s+\S+\s*$|for\s+\w+\s+from\b)
    | ^\s*[^\s:]+\s*:\s*(not\s+)?[\w+-]+\s*(,|and\b|%|$)  # a colon for a neck, and no full stop
    """,
    re.VERBOSE,
)


def without_title(text: str, name: str, keywords: set[str]) -> tuple[str, int | None]:
    """The text with the title's lines left blank, and the number of a line that may be a title.

    `name` is the pattern of a name.
    """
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
    written = (re.split("[%#]", line)[0] for line in lines[first:])
    own = set(re.findall(name, "\n".join(written))) - keywords if first else set()
    for number, line in enumerate(lines[:first]):
        words = [] if _NOT_WRITTEN.match(line) else re.findall(name, line)
        known = [word in own or word in _JOINTS for word in words]
        if words and ((words[0] in own and any(known[1:])) or 2 * sum(known) > len(words)):
            first = number
            break
    doubtful = None if ":-" in lines[first] else first + 1
    return "\n".join([""] * first + lines[first:]), doubtful
