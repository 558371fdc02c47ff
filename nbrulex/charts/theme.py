"""What makes the charts look alike. Altair's `configure` would stop them being combined."""

import textwrap
from collections.abc import Mapping

import altair as alt
import pandas as pd

from nbrulex.export.theme import FAINT_INK


def heading(text: str, *notes: str) -> alt.Title:
    """A title with notes under it, each cut to five lines."""
    lines = [line for note in notes for line in textwrap.wrap(note, 100, max_lines=5)]
    return alt.Title(
        text, subtitle=lines, anchor="start", frame="bounds", offset=12, subtitleColor=FAINT_INK
    )


def whole_axis(most: int) -> alt.Axis:
    """An axis of counts from 0 to `most`, with no tick between two of them."""
    return alt.Axis(format=",d", grid=False, tickCount=min(max(most, 1), 6))


def inline(frame: pd.DataFrame) -> alt.InlineData:
    """Rows as JSON text, which Altair neither limits to 5,000 nor validates one by one."""
    rows = frame.to_json(orient="records", date_format="iso", double_precision=15)
    return alt.InlineData(values=rows, format=alt.JsonDataFormat(type="json"))


def scale_of(looks: Mapping[str, str]) -> alt.Scale:
    """A scale that gives each name its colour or shape."""
    return alt.Scale(domain=list(looks), range=list(looks.values()))
