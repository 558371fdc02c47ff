"""Fidelity against size, with CART beside it."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import pandas as pd

from nbrulex.charts.cart import Cart
from nbrulex.charts.theme import heading, scale_of, whole_axis
from nbrulex.evaluation import score
from nbrulex.explanation.tree import TreeExplanation
from nbrulex.export.theme import PALETTE
from nbrulex.extract.trees import TreeExtractor
from nbrulex.logic.wording import percent, plural
from nbrulex.models.model import Output
from nbrulex.progress import with_progress
from nbrulex.table.frames import Frame, check_size
from nbrulex.trees.settings import TreeSettings

OURS, CART = "m-of-n tree", "CART"


def fidelity_by_size(
    model: Any,
    X_train: Frame,
    X_test: Frame,
    *,
    sizes: Iterable[int] = (1, 2, 3, 5, 7, 10, 15),
    output: Output | None = None,
    **settings: Any,
) -> alt.HConcatChart:
    """Chart held-out fidelity against the size limit, and against the number of conditions.

    Beside the extracted trees stands CART, fitted to the model's answers on `X_train`. The chart's
    `data` is a frame of the figures.

    Parameters
    ----------
    model, X_train
        As for `extract_tree`.
    X_test
        Held-out rows, on which fidelity is measured.
    sizes
        The size limits to try. Each costs an extraction, and they share the model's answers.
    output, **settings
        The other keywords of `extract_tree`.

    Examples
    --------
    >>> import numpy as np
    >>> X_train, X_test = np.random.default_rng(0).integers(0, 6, (2, 100, 3))
    >>> chart = fidelity_by_size(lambda rows: rows[:, 0] > 2, X_train, X_test, sizes=[1])
    >>> chart.data[["tree", "conditions", "fidelity"]]
              tree  conditions  fidelity
    0  m-of-n tree           1       1.0
    1         CART           1       1.0
    """
    plans = _plans(sizes, settings)
    X_train, X_test = check_size(X_train), check_size(X_test)
    extractor = TreeExtractor(model, X_train, output)
    answers = extractor.oracle.labels(X_test)
    steps = ((limit, tree) for limit, plan in plans.items() for tree in extractor.steps(plan))
    trees: dict[int, TreeExplanation] = {
        limit: tree for limit, tree in with_progress(steps, "Extracting trees") if tree is not None
    }
    results = [
        (OURS, limit, tree.n_tests, tree.n_conditions, tree.predict(X_test))
        for limit, tree in trees.items()
    ]

    known = extractor.oracle.answers  # Those of a sample, if the table is very long.
    labels = known if len(known) == X_train.shape[0] else extractor.oracle.labels(X_train)
    # An m-of-n test holds several conditions, so CART also gets as many splits as those come to.
    limits = sorted({*trees, *(tree.n_conditions for tree in trees.values())})
    cart = Cart(trees[min(trees)].schema, X_train, labels, X_test, limits[-1])
    for limit in limits:
        predicted, splits = cart.predict(limit)
        results.append((CART, limit, splits, splits, predicted))

    scores = [(size, score(predicted, answers)) for *size, predicted in results]
    figures = pd.DataFrame(
        [(*size, scored.fidelity, *scored.fidelity_interval) for size, scored in scores],
        columns=["tree", "size_limit", "tests", "conditions", "fidelity", "low", "high"],
    )
    asked = alt.FieldOneOfPredicate(field="size_limit", oneOf=list(trees))
    legend = alt.Legend(title=None, orient="bottom", symbolOpacity=1)
    return alt.hconcat(
        _panel("size_limit", "Size limit (tests)", max(trees), legend).transform_filter(asked),
        _panel("conditions", "Conditions used", int(figures["conditions"].max()), None),
        data=figures,
        title=heading(
            "Fidelity against size",
            f"On {plural(len(answers), 'test row')}; bars are 95% intervals. "
            f"The model's commonest answer covers {percent(scores[0][1].baseline)}.",
        ),
        resolve=alt.Resolve(scale={"y": "shared", "color": "independent", "shape": "independent"}),
    )


def _plans(sizes: Iterable[int], settings: dict[str, Any]) -> dict[int, TreeSettings]:
    if "size_limit" in settings:
        raise TypeError("This chart varies size_limit. Give the limits as in sizes=[1, 3, 5].")
    plans = (
        [TreeSettings(size, **settings) for size in sizes] if isinstance(sizes, Iterable) else []
    )
    if not plans:
        raise ValueError(f"sizes must list size limits, as in sizes=[1, 3, 5], not {sizes!r}.")
    return {plan.size_limit: plan for plan in sorted(plans, key=lambda plan: plan.size_limit)}


def _panel(size: str, title: str, most: int, legend: alt.Legend | None) -> alt.LayerChart:
    colours = scale_of({OURS: PALETTE[0], CART: PALETTE[1]})
    span = alt.Scale(nice=False, zero=False, padding=14)
    base = alt.Chart(width=290, height=240).encode(
        x=alt.X(f"{size}:Q", title=title, axis=whole_axis(most), scale=span),
        color=alt.Color("tree:N", scale=colours, legend=legend),
    )

    def y(field: str) -> alt.Y:
        return alt.Y(f"{field}:Q", title="Fidelity").scale(zero=False).axis(format=".1~%")

    apart = alt.ExprRef(f"datum.tree == {CART!r} ? 1 : -1")  # Or one interval hides the other.
    shares = {"fidelity": "fidelity", "low": "interval from", "high": "interval to"}
    points = base.mark_point(filled=True, size=55, opacity=1).encode(
        y("fidelity"),
        shape=alt.Shape("tree:N", scale=scale_of({OURS: "circle", CART: "square"}), legend=legend),
        tooltip=[
            "tree:N",
            alt.Tooltip("size_limit:Q", title="size limit"),
            "tests:Q",
            "conditions:Q",
            *(alt.Tooltip(f"{name}:Q", title=text, format=".1%") for name, text in shares.items()),
        ],
    )
    return alt.LayerChart(
        layer=[
            base.mark_rule(opacity=0.45, strokeWidth=2, xOffset=apart).encode(
                y("low"), y2="high:Q"
            ),
            base.mark_line().encode(y("fidelity")),
            points,
        ]
    )
