"""A rule set as a static picture: a block for each head, from the top down."""

from nbrulex.export import rule_layout as layout
from nbrulex.export.svg import shapes
from nbrulex.export.svg.shapes import BAR, LINE, MARGIN, PAD, Line, add, wrapped, write
from nbrulex.export.svg.typeset import FONT_SIZE, width, wrap
from nbrulex.export.theme import FAINT_INK, INK, STROKE
from nbrulex.logic.condition import Condition
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.tests import Test
from nbrulex.logic.wording import condition_text, plural, reliance_warning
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
    rules: RuleSet, schema: Schema, classes: tuple[object, ...], counts: tuple[Counts, ...]
) -> str:
    """The rules as an SVG document. `counts` are by rule and class, and end with the default's."""
    rules = rules.with_outputs()
    page, predicts = _Page(schema), dict(rules.outputs)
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
    bottom = shapes.draw_key(page.svg, classes, reliance_warning(schema), page.y, page.right)
    return shapes.finished(page.svg, page.right, bottom)


class _Page:
    """Writes down the page. `y` is the top of the next line."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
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
        if heading := test.heading:
            self._lines([Line(heading)], BODY)
        terms = ruler.terms(test)
        x = BODY + max(36, *(width(term.weight) + PAD for term in terms))
        if any(term.strands for term in terms):
            self._cells(ruler.marks, x, FAINT_INK, 8)
        for weight, strands, others in terms:
            if weight:
                write(self.svg, [Line(weight, ink=FAINT_INK)], BODY, self.y)
            for strand in strands:
                self._cells([_letter(condition) for condition in strand], x, INK, FONT_SIZE)
            lines = self._flowed(others)
            self._lines(lines, x if weight or strands else BODY + PAD * bool(heading))

    def _flowed(self, conditions: list[Condition]) -> list[Line]:
        """A list that breaks between conditions where it can."""
        lines: list[str] = []
        for place, condition in enumerate(conditions, 1):
            text = condition_text(condition, self._schema) + "," * (place < len(conditions))
            first, *rest = wrap(text, TEXT_LIMIT)
            if lines and width(f"{lines[-1]}  {first}") <= TEXT_LIMIT:
                first = f"{lines.pop()}  {first}"
            lines += [first, *rest]
        return [Line(line) for line in lines]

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


def _letter(condition: Condition | None) -> str:
    base = condition and layout.base_of(condition)
    return base[1] if base else "·"
