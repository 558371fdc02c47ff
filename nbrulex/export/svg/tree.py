"""A tree as a static picture, left to right."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, SubElement

from nbrulex.export.svg import shapes
from nbrulex.export.svg.points_table import PointsTable
from nbrulex.export.svg.shapes import BAR, INDENT, LINE, MARGIN, PAD, Line, add, wrapped, write
from nbrulex.export.theme import FAINT_INK, STROKE, colour_of
from nbrulex.logic.layout import layout_of
from nbrulex.logic.tree import Node, Tree
from nbrulex.logic.wording import REASONS, plural
from nbrulex.table.cells import value_text
from nbrulex.table.schema import Schema

BEND = 26  # Pixels in which an edge curves, before its name.
THICKEST = 8  # The width of an edge that all rows take.


@dataclass
class _Box:
    """A node's text and place. `y` is its middle, and `branch` names the edge that leads to it."""

    lines: list[Line]
    table: PointsTable
    rows: list[Line]
    branch: list[Line] = field(default_factory=list)
    x: float = MARGIN
    y: float = 0

    @property
    def width(self) -> float:
        return max(shapes.widest(self.lines + self.rows), INDENT + self.table.width) + 2 * PAD

    @property
    def height(self) -> float:
        return LINE * len(self.lines + self.rows) + self.table.height + BAR + PAD + 2


def tree_svg(tree: Tree, schema: Schema, caption: shapes.Caption) -> str:
    """The tree as an SVG document. An edge's width shows how many training rows take it."""
    boxes = [_box(node, tree, schema) for node in tree.nodes]
    for node in tree.nodes:
        for child, (name, _) in zip(node.children, node.branches, strict=True):
            boxes[child].branch = wrapped(name, ink=FAINT_INK)
    bottom = _arrange(tree, boxes)

    svg = shapes.blank("Decision tree")
    n_rows = max(sum(tree.nodes[0].counts), 1)
    for node, box in zip(tree.nodes, boxes, strict=True):
        for child in node.children:
            _draw_edge(svg, box, boxes[child], sum(tree.nodes[child].counts) / n_rows)
        _draw_node(svg, node, box)
    right = max(MARGIN + shapes.TEXT_LIMIT + LINE, *(box.x + box.width for box in boxes))
    bottom = shapes.draw_key(svg, tree.labels, caption, bottom + PAD, right)

    return shapes.finished(svg, right, bottom)


def _box(node: Node, tree: Tree, schema: Schema) -> _Box:
    n_rows = sum(node.counts)
    rows = plural(n_rows, "row")
    if node.test is None:
        rows += f", {node.counts[node.label]:,} agree" if n_rows else ""
        label = wrapped(value_text(tree.labels[node.label]), bold=True)
        return _Box(label, PointsTable([]), wrapped(rows, ink=FAINT_INK))
    heading, clauses, table = layout_of(node.test, schema)
    lines = wrapped(heading, bold=True) if heading else []
    for clause in clauses:
        lines += wrapped(clause.text, indent=INDENT if heading else 0)
    return _Box(lines, PointsTable(table), wrapped(rows, ink=FAINT_INK))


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
        names = max((shapes.widest(boxes[child].branch) for child in node.children), default=0)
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
    add(svg, "path", d=path, fill="none", stroke=STROKE, stroke_width=thickness)
    write(svg, child.branch, end + 2, child.y - thickness / 2 - LINE * len(child.branch) - 1)


def _draw_node(svg: Element, node: Node, box: _Box) -> None:
    group = SubElement(svg, "g")
    top = box.y - box.height / 2
    frame = add(group, "rect", x=box.x, y=top, width=box.width, height=box.height, rx=4)
    if node.test is None:
        colour = colour_of(node.label)
        frame.attrib |= shapes.attributes(fill=colour, fill_opacity="0.14", stroke=colour)
    else:
        frame.attrib |= shapes.attributes(fill="white", stroke=FAINT_INK)
    if node.reason:
        SubElement(group, "title").text = REASONS[node.reason]
    write(group, box.lines, box.x + PAD, top + PAD / 2)
    below = top + PAD / 2 + LINE * len(box.lines)
    box.table.draw(group, box.x + PAD + INDENT, below)
    write(group, box.rows, box.x + PAD, below + box.table.height)
    shapes.draw_bar(
        group, node.counts, box.x + PAD, top + box.height - BAR - 5, box.width - 2 * PAD
    )
