"""A comparison's figures, fold by fold."""

import altair as alt
import pandas as pd

from nbrulex.charts.theme import heading, inline
from nbrulex.export.theme import PALETTE, STROKE

_TITLES = {
    "accuracy": "Accuracy",
    "fidelity": "Fidelity to the model",
    "conditions": "Conditions",
    "seconds": "Seconds",
}


def folds_chart(folds: pd.DataFrame) -> alt.ConcatChart:
    data = folds[["method", *_TITLES]].astype({"method": str})
    methods = list(data["method"].unique())
    panels = []
    for figure, title in _TITLES.items():
        if data[figure].isna().all():
            continue
        share = figure in ("accuracy", "fidelity")
        axis, scale = (
            alt.Axis(format=".1~%" if share else "~g", tickCount=5, grid=False),
            alt.Scale(zero=not share),
        )
        base = alt.Chart().encode(alt.Y("method:N", title=None, scale=alt.Scale(domain=methods)))
        each = base.mark_tick(color=STROKE, opacity=0.6).encode(
            alt.X(f"{figure}:Q", title=title, axis=axis, scale=scale)
        )
        mean = base.mark_point(filled=True, size=90, color=PALETTE[0], opacity=1).encode(
            alt.X(f"mean({figure}):Q", title=title),
            tooltip=["method:N", alt.Tooltip(f"mean({figure}):Q", title=title, format=".3~f")],
        )
        panels.append((each + mean).properties(width=260, height=alt.Step(24)))
    return alt.concat(
        *panels, columns=2, data=inline(data), title=heading("Each fold, and the mean")
    )
