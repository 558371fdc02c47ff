"""Lines of text for a static picture, which must be laid out with no font at hand to measure."""

import re
import unicodedata
from collections.abc import Iterable

FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
FONT_SIZE = 12


def visible(text: str) -> str:
    """`text`, with escapes for the characters that XML forbids or that would not show."""
    # Spaces of any width are harmless, and Persian, Indic scripts and emoji need the two joiners.
    return "".join(
        char
        if char.isprintable() or unicodedata.category(char) == "Zs" or char in "\u200c\u200d"
        else ascii(char)[1:-1]
        for char in text
    )


def width(text: str) -> float:
    """An estimate in pixels that errs on the wide side for `FONTS`."""
    return FONT_SIZE * sum(map(_ems, text))


def wrap(text: str, limit: float) -> list[str]:
    """`text` made visible, in lines no wider than `limit`, broken between words where possible."""
    lines = [""]
    for word in re.findall(r" *[^ ]+", visible(text)):
        for piece in [word] if width(word) <= limit else word:
            if width(lines[-1] + piece) <= limit:
                lines[-1] += piece
            else:
                lines.append(piece.lstrip(" "))
    return lines


def flowed(texts: Iterable[str], gap: str, limit: float) -> list[str]:
    """A list in lines no wider than `limit`, which break between its items where they can."""
    lines: list[str] = []
    for text in texts:
        first, *rest = wrap(text, limit)
        if lines and width(lines[-1] + gap + first) <= limit:
            first = lines.pop() + gap + first
        lines += [first, *rest]
    return lines


def _ems(char: str) -> float:
    if char in " !'(),-./:;I[\\]fijlrt|":
        return 0.34
    if char in "%@MWmw":
        return 1.02
    if char.isascii():
        return 0.78 if char.isupper() or char == "&" else 0.59
    if unicodedata.combining(char):
        return 0
    return 1.3 if unicodedata.category(char) == "So" else 1.02  # Emoji are wider than Chinese.
