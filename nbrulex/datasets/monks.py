"""The MONK's problems, generated from their definitions."""

import pandas as pd

from nbrulex.datasets.source import Labelled

SHAPES = ["round", "square", "octagon"]
ATTRIBUTES = {
    "head shape": SHAPES,
    "body shape": SHAPES,
    "is smiling": ["yes", "no"],
    "holding": ["sword", "balloon", "flag"],
    "jacket color": ["red", "yellow", "green", "blue"],
    "has tie": ["yes", "no"],
}


def make_monks(problem: int = 1) -> Labelled:
    """All 432 robots of the MONK's problems (S. Thrun and others, 1991), with no label noise.

    Parameters
    ----------
    problem : {1, 2, 3}
        The concept that labels the robots.

        1. Head and body have the same shape, or the jacket is red.
        2. Exactly two of the six attributes have their first value.
        3. The jacket is green and it holds a sword, or the jacket is not blue and the body is
           not an octagon.

    Returns
    -------
    X : DataFrame
        Every combination of six categorical attributes.
    y : Series
        Whether the concept holds.

    Examples
    --------
    >>> X, y = make_monks(2)
    >>> X.shape, int(y.sum())
    ((432, 6), 142)
    """
    if problem not in (1, 2, 3):
        raise ValueError(f"problem must be 1, 2 or 3, not {problem!r}.")
    X = pd.MultiIndex.from_product(list(ATTRIBUTES.values()), names=list(ATTRIBUTES)).to_frame(
        index=False
    )
    X = X.astype({name: pd.CategoricalDtype(values) for name, values in ATTRIBUTES.items()})
    body, jacket = X["body shape"], X["jacket color"]
    green_sword = (jacket == "green") & (X["holding"] == "sword")
    concepts = {
        1: (X["head shape"] == body) | (jacket == "red"),
        2: X.eq(X.iloc[0]).sum(axis="columns") == 2,  # The first robot has every first value.
        3: green_sword | ((jacket != "blue") & (body != "octagon")),
    }
    return X, concepts[problem].rename(f"monks-{problem}")
