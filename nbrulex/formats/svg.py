"""A tree as a static picture, left to right.

The picture has no script, style sheet or id, so it can stand in any page or paper. It paints its
own white ground, and every leaf names its class, so that nothing is told by colour alone.
"""

from dataclasses import dataclass
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

from nbrulex.formats.text import condition_text, plural, quantifier, reason_text, value_text
from nbrulex.formats.typeset import FONT_SIZE, FONTS, width, wrap
from nbrulex.logic.tree import Node, Tree
from nbrulex.table.schema import Schema

# Okabe and Ito's eight colours for colour-blind readers, then two of Tol's.
PALETTE = ["#0072B2", "#E69F00", "#009E73", "#CC79A7", "#D55E00", "#56B4E9", "#F0E442", "#000000"]
PALETTE += ["#999933", "#AA4499"]
INK, FAINT_INK, RULE = "#1a1a1a", "#555555", "#9a9a9a"

# Lengths in pixels.
LINE = 16  # From one baseline to the next.
PAD = 8  # Inside a box, and between boxes.
MARGIN = 12
INDENT = 10
TEXT_LIMIT = 260  # Longer text wraps.
BAR = 6  # The height of a box's bar of classes.
BEND = 26  # The stretch in which an edge curves, before its name.
THICKEST = 8  # An edge that all rows take.
BOLD = 1.12  # How much wider bold text is.


class _Line(NamedTuple):
    text: str
    indent: int = 0
    bold: bool = False
    ink: str = INK

    @property
    def width(self) -> float:
        return self.indent + width(self.text) * (BOLD if self.bold else 1)


@dataclass
class _Box:
    """A node's text and place. `y` is its middle, and `branch` names the edge that leads to it."""

    lines: list[_Line]
    branch: list[_Line]
    x: float = MARGIN
    y: float = 0

    @property
    def width(self) -> float:
        return _widest(self.lines) + 2 * PAD

    @property
    def height(self) -> float:
        return LINE * len(self.lines) + BAR + PAD + 2


def tree_svg(tree: Tree, schema: Schema) -> str:
    """The tree as an SVG document. An edge's width shows how many training rows take it."""
    boxes = [_Box(_node_lines(node, tree, schema), []) for node in tree.nodes]
    for node in tree.nodes:
        for child, (name, _) in zip(node.children, node.branches, strict=True):
            boxes[child].branch = _lines(name, ink=FAINT_INK)
    bottom = _arrange(tree, boxes)

    svg = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "xml:space": "preserve"})
    SubElement(svg, "title").text = "Decision tree"
    _add(svg, "rect", width="100%", height="100%", rx=4, fill="white")
    n_rows = max(sum(tree.nodes[0].counts), 1)
    for node, box in zip(tree.nodes, boxes, strict=True):
        for child in node.children:
            _draw_edge(svg, box, boxes[child], sum(tree.nodes[child].counts) / n_rows)
        _draw_node(svg, node, box)
    right = max(MARGIN + TEXT_LIMIT + LINE, *(box.x + box.width for box in boxes))
    bottom = _draw_key(svg, tree, bottom + PAD, right)

    across, down = round(right + MARGIN), round(bottom + MARGIN)
    svg.attrib |= _attributes(
        width=across,
        height=down,
        viewBox=f"0 0 {across} {down}",
        font_family=FONTS,
        font_size=FONT_SIZE,
    )
    return tostring(svg, encoding="unicode")


def _lines(text: str, indent: int = 0, bold: bool = False, ink: str = INK) -> list[_Line]:
    """Wrapped lines. Later ones hang, so that one long condition does not read as two."""
    first, *rest = wrap(text, TEXT_LIMIT - INDENT)
    return [_Line(first, indent, bold, ink), *(_Line(t, indent + INDENT, bold, ink) for t in rest)]


def _widest(lines: list[_Line]) -> float:
    return max(line.width for line in lines)


def _node_lines(node: Node, tree: Tree, schema: Schema) -> list[_Line]:
    n_rows = sum(node.counts)
    rows = plural(n_rows, "row")
    if node.test is None:
        if n_rows:
            rows += f", {node.counts[node.label]:,} agree"
        return _lines(value_text(tree.labels[node.label]), bold=True) + _lines(rows, ink=FAINT_INK)
    heading = quantifier(node.test)
    lines = _lines(heading, bold=True) if heading else []
    for condition in node.test.conditions:
        lines += _lines(condition_text(condition, schema), indent=INDENT if heading else 0)
    return lines + _lines(rows, ink=FAINT_INK)


def _arrange(tree: Tree, boxes: list[_Box]) -> float:
    """Give each subtree a horizontal band of its own, so nothing overlaps. Returns the bottom."""
    bands = [0.0] * len(boxes)
    for i, node in reversed(list(enumerate(tree.nodes))):
        named_edge = 2 * LINE * len(boxes[i].branch) + THICKEST
        own = max(boxes[i].height, named_edge) + PAD
        bands[i] = max(own, sum(bands[child] for child in node.children))
    boxes[0].y = MARGIN + (bands[0] - PAD) / 2
    for node, box in zip(tree.nodes, boxes, strict=True):
        top = box.y - sum(bands[child] for child in node.children) / 2
        names = max((_widest(boxes[child].branch) for child in node.children), default=0)
        for child in node.children:
            boxes[child].x = box.x + box.width + BEND + names + PAD
            boxes[child].y = top + bands[child] / 2
            top += bands[child]
    return MARGIN + bands[0]


def _draw_edge(svg: Element, parent: _Box, child: _Box, share: float) -> None:
    x, thickness = parent.x + parent.width, 1 + (THICKEST - 1) * share
    middle, end = x + BEND / 2, x + BEND
    path = (
        f"M{x:.1f} {parent.y:.1f}C{middle:.1f} {parent.y:.1f} {middle:.1f} {child.y:.1f} "
        f"{end:.1f} {child.y:.1f}H{child.x:.1f}"
    )
    _add(svg, "path", d=path, fill="none", stroke=RULE, stroke_width=thickness)
    _write(svg, child.branch, end + 2, child.y - thickness / 2 - LINE * len(child.branch) - 1)


def _draw_node(svg: Element, node: Node, box: _Box) -> None:
    group = SubElement(svg, "g")
    top = box.y - box.height / 2
    frame = _add(group, "rect", x=box.x, y=top, width=box.width, height=box.height, rx=4)
    if node.test is None:
        colour = _colour(node.label)
        frame.attrib |= _attributes(fill=colour, fill_opacity="0.14", stroke=colour)
    else:
        frame.attrib |= _attributes(fill="white", stroke=FAINT_INK)
    if node.reason:
        SubElement(group, "title").text = reason_text(node.reason)
    _write(group, box.lines, box.x + PAD, top + PAD / 2)
    x, y = box.x + PAD, top + box.height - BAR - 5
    for label, count in enumerate(node.counts):
        if count:
            length = (box.width - 2 * PAD) * count / sum(node.counts)
            _add(group, "rect", x=x, y=y, width=length, height=BAR, fill=_colour(label))
            x += length


def _draw_key(svg: Element, tree: Tree, top: float, right: float) -> float:
    """The classes' colours, in rows that end before `right`. Returns the bottom."""
    _write(svg, [_Line("Bars: the model's answers on training rows", ink=FAINT_INK)], MARGIN, top)
    x: float = MARGIN
    top = bottom = top + LINE
    for label, name in enumerate(tree.labels):
        lines = _lines(value_text(name))
        if x + LINE + _widest(lines) > right:
            x, top = MARGIN, bottom
        _add(svg, "rect", x=x, y=top + 3, width=10, height=10, fill=_colour(label))
        _write(svg, lines, x + LINE, top)
        x += LINE + _widest(lines) + PAD
        bottom = max(bottom, top + LINE * len(lines))
    return bottom


def _colour(label: int) -> str:
    return PALETTE[label % len(PALETTE)]


def _write(parent: Element, lines: list[_Line], x: float, top: float) -> None:
    for i, line in enumerate(lines):
        text = _add(parent, "text", x=x + line.indent, y=top + LINE * i + FONT_SIZE, fill=line.ink)
        text.text = line.text
        if line.bold:
            text.set("font-weight", "bold")


def _add(parent: Element, tag: str, **values: str | float) -> Element:
    return SubElement(parent, tag, _attributes(**values))


def _attributes(**values: str | float) -> dict[str, str]:
    return {
        name.replace("_", "-"): value if isinstance(value, str) else str(round(value, 1))
        for name, value in values.items()
    }
