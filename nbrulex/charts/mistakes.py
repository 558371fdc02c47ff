"""Where an explanation and its model disagree."""

from typing import Any

import altair as alt
import pandas as pd

from nbrulex.charts.coverage import AnyExplanation, deciders, words_for
from nbrulex.charts.theme import heading, whole_axis
from nbrulex.evaluation import Share, score
from nbrulex.export.theme import FAINT_INK, PALETTE
from nbrulex.logic.wording import plural
from nbrulex.table.cells import value_text
from nbrulex.table.frames import Frame, check_size


def disagreements(explanation: AnyExplanation, model: Any, X: Frame) -> alt.HConcatChart:
    """Chart the rows on which explanation and model disagree, by class and by leaf or rule.

    Parameters
    ----------
    explanation, model
        An extracted tree or rule set, and the model that it explains.
    X
        Held-out rows. A class, leaf or deciding rule that none of them reaches is left out.

    Examples
    --------
    >>> import numpy as np, nbrulex as rx
    >>> X_train, X_test = np.random.default_rng(0).integers(0, 6, (2, 100, 3))
    >>> model = lambda rows: rows[:, 0] > 2
    >>> disagreements(rx.extract_tree(model, X_train), model, X_test).title.text
    'Tree and model disagree on 0 of 100 rows'
    """
    answers = explanation.oracle(model, check_size(X)).answers
    predicted, words = explanation.predict(X), words_for(explanation)
    scored = score(predicted, answers)
    classes = [_bar(value_text(label), share) for label, share in scored.by_class.items()]

    reached, rules = deciders(explanation, X)
    leaves = []
    for end, said in pd.Series(answers).groupby(reached, sort=reached.dtype != object):
        label = predicted[said.index[0]]
        share = Share(int((said == label).sum()), len(said))
        name = end if isinstance(end, str) else f"{words.end} {end}"
        leaves.append(_bar(f"{name}: {value_text(label)}", share) | {"rule": rules[end]})

    wrong = scored.n_rows - scored.agreement.hits
    most = max(bar["disagreements"] for bar in classes + leaves)
    return alt.hconcat(
        _panel(classes, "By the model's answer", most),
        _panel(leaves, f"By {words.end} and the {words.whole}'s answer", most),
        spacing=30,
        title=heading(
            f"{words.whole.capitalize()} and model "
            f"disagree on {wrong:,} of {plural(scored.n_rows, 'row')}",
            f"Fidelity {scored.agreement}",
        ),
    )


def _bar(name: str, agreement: Share) -> dict[str, Any]:
    wrong = agreement.rows - agreement.hits
    return {
        "name": name,
        "disagreements": wrong,
        "rows": agreement.rows,
        "fidelity": str(agreement),
        "note": f"{wrong:,} of {agreement.rows:,}",
    }


def _panel(bars: list[dict[str, Any]], title: str, most: int) -> alt.LayerChart:
    bars = sorted(bars, key=lambda bar: (-bar["disagreements"], -bar["rows"]))
    base = alt.Chart().encode(
        x=alt.X("disagreements:Q", title="Rows that disagree", axis=whole_axis(most)).scale(
            domain=[0, max(most, 1)], nice=False
        ),
        y=alt.Y("name:N", title=None, sort=None).axis(ticks=False, labelPadding=6, labelLimit=160),
        tooltip=[f"{field}:N" for field in bars[0] if field != "note"],
    )
    return alt.LayerChart(
        data=alt.InlineData(values=bars),
        layer=[
            base.mark_bar(color=PALETTE[4], height=14),
            base.mark_text(align="left", dx=5, color=FAINT_INK).encode(text="note:N"),
        ],
        title=alt.Title(title, anchor="start", frame="group", fontSize=11),
        width=200,
        height=alt.Step(22),
        view=alt.ViewBackground(stroke=None),
    )
