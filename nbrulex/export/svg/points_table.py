"""A points table in a static picture: for each column, its name, a bar and its bands."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from nbrulex.export.svg import shapes
from nbrulex.export.svg.shapes import BAR, LINE, PAD, add, wrapped, write
from nbrulex.export.svg.typeset import flowed
from nbrulex.export.theme import FAINT_INK
from nbrulex.logic.layout import Line, band_text

LONGEST_BAR, BANDS_LIMIT = 36, 380  # Pixels.


class PointsTable:
    def __init__(self, lines: Sequence[Line]) -> None:
        self._lines = lines
        self._names = [wrapped(line.name) for line in lines]
        self._bands = [
            [
                shapes.Line(t)
                for t in flowed(map(band_text, line.bands), "\N{EM SPACE} ", BANDS_LIMIT)
            ]
            for line in lines
        ]
        self._heights = [
            LINE * max(map(len, pair)) for pair in zip(self._names, self._bands, strict=True)
        ]
        self._bars_at = max(map(shapes.widest, self._names), default=0) + PAD
        self._bands_at = self._bars_at + LONGEST_BAR + PAD
        self.width = max((self._bands_at + shapes.widest(own) for own in self._bands), default=0)
        self.height = sum(self._heights)

    def draw(self, svg: Element, x: float, top: float) -> None:
        for line, name, bands, height in zip(
            self._lines, self._names, self._bands, self._heights, strict=True
        ):
            length = LONGEST_BAR * float(line.most / self._lines[0].most)
            write(svg, name, x, top)
            add(
                svg,
                "rect",
                x=x + self._bars_at,
                y=top + (LINE - BAR) / 2,
                width=length,
                height=BAR,
                fill=FAINT_INK,
            )
            write(svg, bands, x + self._bands_at, top)
            top += height
