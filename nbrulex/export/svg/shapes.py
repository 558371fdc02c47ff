"""What every static picture is made of: text, bars of classes and a key.

A picture has no script, style sheet or id, so it can stand in any page or paper. It paints its
own white ground, and names each class that it predicts, so that nothing is told by colour alone.
"""

from collections.abc import Sequence
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from nbrulex.export.svg.typeset import FONT_SIZE, FONTS, width, wrap
from nbrulex.export.theme import FAINT_INK, INK, colour_of
from nbrulex.table.cells import value_text

# Lengths in pixels.
LINE = 16  # From one baseline to the next.
PAD = 8  # Inside a box, and between boxes.
MARGIN = 12
INDENT = 10
TEXT_LIMIT = 260  # Longer text wraps.
BAR = 6  # The height of a box's bar of classes.
BOLD = 1.12  # How much wider bold text is.


class Caption(NamedTuple):
    """What stands under a picture."""

    warning: str
    figures: Sequence[str]
    bars: str
    """What the bars of classes count."""


class Line(NamedTuple):
    text: str
    indent: int = 0
    bold: bool = False
    ink: str = INK

    @property
    def width(self) -> float:
        return self.indent + width(self.text) * (BOLD if self.bold else 1)


def blank(title: str) -> Element:
    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "xml:space": "preserve"})
    SubElement(svg, "title").text = title
    add(svg, "rect", width="100%", height="100%", rx=4, fill="white")
    return svg


def finished(svg: Element, right: float, bottom: float) -> str:
    across, down = round(right + MARGIN), round(bottom + MARGIN)
    svg.attrib |= attributes(
        width=across,
        height=down,
        viewBox=f"0 0 {across} {down}",
        font_family=FONTS,
        font_size=FONT_SIZE,
    )
    return tostring(svg, encoding="unicode")


def wrapped(text: str, indent: int = 0, bold: bool = False, ink: str = INK) -> list[Line]:
    """Wrapped lines. Later ones hang, so that one long condition does not read as two."""
    first, *rest = wrap(text, TEXT_LIMIT - INDENT)
    return [Line(first, indent, bold, ink), *(Line(t, indent + INDENT, bold, ink) for t in rest)]


def widest(lines: list[Line]) -> float:
    return max(line.width for line in lines)


def draw_bar(svg: Element, counts: Sequence[int], x: float, y: float, span: float) -> None:
    for label, count in enumerate(counts):
        if count:
            length = span * count / sum(counts)
            add(svg, "rect", x=x, y=y, width=length, height=BAR, fill=colour_of(label))
            x += length


def draw_key(
    svg: Element, labels: Sequence[object], caption: Caption, top: float, right: float
) -> float:
    """The caption and the classes' colours, in rows that end before `right`. Gives the bottom."""
    room = right - MARGIN
    lines = [Line(text, bold=True) for text in wrap(caption.warning, room / BOLD) if text]
    lines += [Line(text) for figure in caption.figures for text in wrap(figure, room)]
    lines += [Line(f"Bars: {caption.bars} on training rows", ink=FAINT_INK)] * bool(labels)
    write(svg, lines, MARGIN, top)
    top += LINE * (len(lines) - 1)
    x: float = MARGIN
    top = bottom = top + LINE
    for label, name in enumerate(labels):
        lines = wrapped(value_text(name))
        if x + LINE + widest(lines) > right:
            x, top = MARGIN, bottom
        add(svg, "rect", x=x, y=top + 3, width=10, height=10, fill=colour_of(label))
        write(svg, lines, x + LINE, top)
        x += LINE + widest(lines) + PAD
        bottom = max(bottom, top + LINE * len(lines))
    return bottom


def write(parent: Element, lines: list[Line], x: float, top: float) -> None:
    for i, line in enumerate(lines):
        text = add(parent, "text", x=x + line.indent, y=top + LINE * i + FONT_SIZE, fill=line.ink)
        text.text = line.text
        if line.bold:
            text.set("font-weight", "bold")


def add(parent: Element, tag: str, **values: str | float) -> Element:
    return SubElement(parent, tag, attributes(**values))


def attributes(**values: str | float) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else str(round(value, 1))
        for name, value in values.items()
    }
