"""Rows on two features, with one node's rows picked out."""

from collections.abc import Hashable
from itertools import cycle
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from nbrulex.charts.coverage import AnyExplanation, Words, covered, deciders, words_for
from nbrulex.charts.theme import heading, inline, scale_of
from nbrulex.explanation.tree import TreeExplanation
from nbrulex.export.theme import INK, PALETTE
from nbrulex.logic.wording import plural
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.cells import Coded, cells_of, coded, name_text, value_text
from nbrulex.table.frames import Frame, as_pandas, check_size, column_names, is_frame
from nbrulex.table.schema import Schema
from nbrulex.table.validation import closest

MOST_POINTS = 10_000
"""Of the node's rows, and of the others. Past this, a sample is drawn."""
_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-left"]


class _Axis(NamedTuple):
    """Each row's place, which is missing if it has none, and the channel's settings."""

    values: "pd.Series[Any]"
    channel: dict[str, Any]


def node_rows(
    explanation: AnyExplanation,
    X: Frame,
    x: Hashable,
    y: Hashable,
    *,
    node: int | str = 0,
    model: Any = None,
) -> alt.LayerChart:
    """Chart the rows on two features, with those that reach one node picked out.

    Parameters
    ----------
    explanation
        An extracted tree or rule set.
    X
        The rows to draw.
    x, y
        Two of the training table's columns: names, or positions if it was an array.
    node
        A test or leaf, numbered in preorder as in ``tree.to_frame()``. The root is 0.
        For a rule set, a rule's number in its ``to_frame()``, or a head.
    model
        If given, the node's rows show its answers, ringed where the explanation's differ.

    Examples
    --------
    >>> import numpy as np, nbrulex as rx
    >>> X = np.array([[0, 1], [1, 5], [2, 3], [3, 2]] * 10)
    >>> tree = rx.extract_tree(lambda rows: rows[:, 0] > 1, X)
    >>> node_rows(tree, X, 0, 1, node=1).title.text
    'Leaf 1: 20 of 40 rows'
    """
    X, schema, words = check_size(X), explanation.schema, words_for(explanation)
    part, rules, inside = covered(explanation, X, node)
    axes = {"x": _axis(schema, X, "x", x), "y": _axis(schema, X, "y", y)}
    (ends, _), predicted = deciders(explanation, X), explanation.predict(X)
    answers = predicted if model is None else explanation.oracle(model, X).answers
    rows = pd.DataFrame({name: axis.values for name, axis in axes.items()})
    placed = rows.notna().all(axis="columns").to_numpy()
    rows = rows.assign(
        **{words.end: ends}, answer=answers, inside=inside, differs=predicted != answers
    )
    rows = rows.iloc[np.concatenate([_sample(placed & ~inside), _sample(placed & inside)])]
    rows = rows.assign(answer=rows["answer"].map(value_text), position=rows.index)

    notes = [f"Rule: {rule}" for rule in rules]
    if not placed.all():
        notes.append(f"Not drawn, for a missing or infinite value: {plural(sum(~placed), 'row')}.")
    if len(rows) < placed.sum():
        drawn = int(rows["inside"].sum())
        others = len(rows) - drawn
        notes.append(f"Drawn: a sample of {drawn:,} in the {words.part} and {others:,} outside.")
    title = f"{part}: {inside.sum():,} of {plural(X.shape[0], 'row')}"

    rng = np.random.default_rng(0)
    channels: dict[str, Any] = {"x": alt.X(**axes["x"].channel), "y": alt.Y(**axes["y"].channel)}
    for name, offset in (("x", alt.XOffset), ("y", alt.YOffset)):
        if axes[name].channel["type"] == "nominal":  # Or a category's rows would hide each other.
            rows[f"{name}_spread"] = rng.uniform(-0.7, 0.7, len(rows)).round(3)
            channels[f"{name}Offset"] = offset(f"{name}_spread:Q", scale=alt.Scale(domain=[-1, 1]))
    labels = (
        explanation.tree.labels if isinstance(explanation, TreeExplanation) else explanation.classes
    )
    who = f"{words.whole.capitalize() if model is None else 'Model'} says"
    classes = list(dict.fromkeys([*map(value_text, labels), *rows["answer"]]))
    return alt.LayerChart(
        data=inline(rows),
        layer=_layers(rows, channels, classes, who, words),
        title=heading(title, *notes),
        width=440,
        height=340,
        resolve=alt.Resolve(scale={"shape": "independent", "color": "independent"}),
    )


def _layers(
    rows: pd.DataFrame, channels: dict[str, Any], classes: list[str], who: str, words: Words
) -> list[alt.Chart]:
    # Names and labels stay out of fields and tooltip titles, which Vega reads as expressions.
    fields = [alt.Tooltip(name, type=channels[name]["type"]) for name in ("x", "y")]
    fields += [
        alt.Tooltip("answer:N", title=who),
        alt.Tooltip(f"{words.end}:N"),
        alt.Tooltip("position:N"),
    ]
    base = alt.Chart().encode(**channels, tooltip=fields)
    size = float(np.clip(20_000 / max(len(rows), 1), 8, 45))
    colours = scale_of(dict(zip(classes, cycle(PALETTE))))
    shapes = scale_of(dict(zip(classes, cycle(_SHAPES))))

    def keyed(layer: alt.Chart, name: str, colour: str) -> alt.Chart:
        """The layer in one colour, with a line of its own in the legend."""
        key = alt.Color("key:N", title=None, scale=scale_of({name: colour}))
        return layer.transform_calculate(key=repr(name)).encode(color=key)

    inside = base.transform_filter("datum.inside")
    seen = set(rows["answer"][rows["inside"]])
    legend = alt.Legend(title=who, values=[name for name in classes if name in seen])
    layers = [
        inside.mark_point(filled=True, size=size, opacity=0.85, aria=False).encode(
            color=alt.Color("answer:N", scale=colours, legend=legend),
            shape=alt.Shape("answer:N", scale=shapes, legend=legend),
        )
    ]
    if not rows["inside"].all():
        others = base.transform_filter("!datum.inside").mark_circle(size=size / 2, aria=False)
        layers.insert(0, keyed(others, f"outside the {words.part}", "#b8b8b8"))
    if (rows["inside"] & rows["differs"]).any():
        rings = inside.transform_filter("datum.differs")
        rings = rings.mark_point(size=size * 3.5, strokeWidth=size / 60 + 0.4, aria=False)
        layers.append(keyed(rings, f"{words.whole} ≠ model", INK))
    return layers


def _sample(among: Bools) -> Ints:
    return np.sort(np.random.default_rng(0).permutation(np.flatnonzero(among))[:MOST_POINTS])


def _axis(schema: Schema, X: Frame, channel: str, name: Hashable) -> _Axis:
    column = _column(schema, X, channel, name)
    spec: dict[str, Any] = {"field": channel, "axis": alt.Axis(title=name_text(name))}
    try:
        cells = cells_of(column)
    except TypeError:  # Lists and the like have no place on an axis.
        raise ValueError(f"{channel}={name!r} holds no numbers, dates or categories.") from None
    known = schema.by_name[name]
    if isinstance(cells, Coded) or (known.kind == "category" and not known.left_out):
        categories = coded(column)
        texts = [value_text(value) for value in categories.distinct]
        order = texts if isinstance(column.dtype, pd.CategoricalDtype) else sorted(texts)
        order = list(dict.fromkeys(order + ["(missing)"] * bool(column.hasnans)))
        values = np.array([*texts, "(missing)"], dtype=object)[categories.codes]
        angle = -40 if channel == "x" and sum(map(len, order)) > 60 else 0
        spec["axis"] = alt.Axis(title=name_text(name), labelAngle=angle, labelOverlap=True)
        return _Axis(
            pd.Series(values), spec | {"type": "nominal", "scale": alt.Scale(domain=order)}
        )
    if cells.dtype.kind == "M":
        scale = alt.Scale(type="utc", padding=10)
        times = pd.Series(pd.to_datetime(cells, utc=True))
        return _Axis(times, spec | {"type": "temporal", "scale": scale})
    numbers = pd.Series(np.where(np.isfinite(cells), cells, np.nan))
    scale = alt.Scale(zero=False, nice=False, padding=10)
    return _Axis(numbers, spec | {"type": "quantitative", "scale": scale})


def _column(schema: Schema, X: Frame, channel: str, name: Hashable) -> "pd.Series[Any]":
    """An array is read by position, as it is everywhere."""
    names = list(schema.by_name)
    present = dict(zip(names, column_names(X), strict=False))
    if is_frame(X):
        present = {name: name for name in column_names(X) if name in schema.by_name}
    if name not in list(present):
        by_text = {name_text(known): known for known in present}
        near = [by_text[text] for text in closest(name, by_text)]
        raise ValueError(
            f"{channel}={name!r} is not a column of both X and the training table. "
            f"Choose one such as {', '.join(map(repr, near or names[:5]))}."
        )
    return as_pandas(X, [present[name]]).iloc[:, 0]
