"""A rule set as a static picture: a block for each head, from the top down."""

from nbrulex.export import rule_layout as layout
from nbrulex.export.svg import shapes
from nbrulex.export.svg.points_table import PointsTable
from nbrulex.export.svg.shapes import BAR, LINE, MARGIN, PAD, Line, add, wrapped, write
from nbrulex.export.svg.typeset import FONT_SIZE, flowed, width, wrap
from nbrulex.export.theme import FAINT_INK, INK, STROKE
from nbrulex.logic.condition import Condition
from nbrulex.logic.dna import base_of
from nbrulex.logic.layout import layout_of
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.wording import condition_text, plural
from nbrulex.table.cells import value_text
from nbrulex.table.schema import Schema

# Lengths in pixels.
TALLY = 84  # The column of row counts, on the left.
JOINT = 28  # The column of "if", "and" and "or".
CELL = 14  # One position of a sequence.
TEXT_LIMIT = 440
BODY = MARGIN + TALLY + JOINT

Counts = tuple[int, ...]


def rule_set_svg(
    rules: RuleSet,
    schema: Schema,
    classes: tuple[object, ...],
    counts: tuple[Counts, ...],
    caption: shapes.Caption,
) -> str:
    """The rules as an SVG document. `counts` are by rule and class, and end with the default's."""
    rules = rules.with_outputs()
    is_counted = any(map(sum, counts))
    page, predicts = _Page(schema, is_counted), dict(rules.outputs)
    for head in layout.top_down(rules):
        if layout.is_defined(rules, head) and head not in predicts:
            continue
        name = value_text(predicts.get(head, head))
        named = "" if name == head else f" ({head})"
        page.heading(f"Predict {name}{named}" if head in predicts else head)
        ruler = layout.Ruler(rules.rules_of(head))
        for place, number in enumerate(rules.by_head[head]):
            page.rule("or" if place else "if", rules.rules[number].body, ruler, counts[number])
    page.heading(f"{'Otherwise predict' if predicts else 'Predict'} {value_text(rules.default)}")
    page.rule("", None, layout.Ruler([]), counts[-1])

    page.heading("")
    if len(predicts) > 1:
        page.note("The first prediction that holds wins.")
    if hidden := len(rules.rules) - rules.n_rules:
        page.note(f"Not shown: {plural(hidden, 'definition')}.")
    bottom = shapes.draw_key(page.svg, classes * is_counted, caption, page.y, page.right)
    return shapes.finished(page.svg, page.right, bottom)


class _Page:
    """Writes down the page. `y` is the top of the next line."""

    def __init__(self, schema: Schema, is_counted: bool) -> None:
        self._schema, self._is_counted = schema, is_counted
        self.svg = shapes.blank("Rules")
        self.y: float = MARGIN
        self.right: float = 300

    def heading(self, text: str) -> None:
        if self.y > MARGIN:
            add(self.svg, "line", x2="100%", y1=self.y, y2=self.y, stroke=STROKE, stroke_width=0.5)
            self.y += PAD / 2
        if text:
            self._lines([Line(part, bold=True) for part in wrap(text, TEXT_LIMIT)], MARGIN)

    def note(self, text: str) -> None:
        self._lines(wrapped(text, ink=FAINT_INK), MARGIN)

    def rule(
        self, joint: str, body: tuple[Test, ...] | None, ruler: layout.Ruler, counts: Counts
    ) -> None:
        top = self.y = self.y + 2
        if self._is_counted:
            write(self.svg, [Line(plural(sum(counts), "row"), ink=FAINT_INK)], MARGIN, top)
        shapes.draw_bar(self.svg, counts, MARGIN, top + LINE, TALLY - 2 * PAD)
        if body == ():
            self._lines([Line("always")], BODY)
        for place, test in enumerate(body or ()):
            word = Line("and" if place else joint, ink=FAINT_INK)
            write(self.svg, [word], BODY - JOINT, self.y)
            self._test(test, ruler)
        self.y = max(self.y, top + LINE + BAR) + PAD

    def _test(self, test: Test, ruler: layout.Ruler) -> None:
        if terms := ruler.terms(test):
            self._lined_up(test.heading, terms, ruler)
            return
        heading, clauses, lines = layout_of(test, self._schema)
        if heading:
            self._lines([Line(heading)], BODY)
        self._lines(_listed([clause.text for clause in clauses]), BODY + PAD * bool(heading))
        table = PointsTable(lines)
        table.draw(self.svg, BODY + PAD, self.y)
        self.y, self.right = self.y + table.height, max(self.right, BODY + PAD + table.width)

    def _lined_up(self, heading: str, terms: list[layout.Term], ruler: layout.Ruler) -> None:
        if heading:
            self._lines([Line(heading)], BODY)
        x = BODY + max(36, *(width(term.weight) + PAD for term in terms))
        self._cells(ruler.marks, x, FAINT_INK, 8)
        for weight, strands, others in terms:
            if weight:
                write(self.svg, [Line(weight, ink=FAINT_INK)], BODY, self.y)
            for strand in strands:
                self._cells([_letter(condition) for condition in strand], x, INK, FONT_SIZE)
            self._lines(_listed([condition_text(c, self._schema) for c in others]), x)

    def _cells(self, texts: list[str], x: float, ink: str, size: int) -> None:
        row = add(self.svg, "g", text_anchor="middle", font_size=size)
        for place, text in enumerate(texts):
            if text:
                at = x + CELL * (place + 0.5)
                fill = STROKE if text == "·" else ink
                add(row, "text", x=at, y=self.y + FONT_SIZE, fill=fill).text = text
        self.right = max(self.right, x + CELL * len(texts))
        self.y += LINE

    def _lines(self, lines: list[Line], x: float) -> None:
        write(self.svg, lines, x, self.y)
        self.right = max([self.right, *(x + line.width for line in lines)])
        self.y += LINE * len(lines)


def _listed(texts: list[str]) -> list[Line]:
    with_commas = [f"{text}," for text in texts[:-1]] + texts[-1:]
    return [Line(text) for text in flowed(with_commas, "  ", TEXT_LIMIT)]


def _letter(condition: Condition | None) -> str:
    base = condition and base_of(condition)
    return base[1] if base else "·"
