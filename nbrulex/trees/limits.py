"""How much a tree extraction may hold at once, counted in cells: instances times features."""

from nbrulex.sampling.purity import purity_draws
from nbrulex.trees.settings import TreeSettings

MAX_NODE_CELLS = 20_000_000
MAX_CLASS_CELLS = 200_000
MOST_CELLS = 30_000_000
"""Queries are drawn, and kept for later, up to about this many cells."""
NARROWEST = 30
"""An instance takes about this many cells' room apart from its features."""


def max_instances(n_features: int) -> int:
    """The instances that fit in `MOST_CELLS`."""
    return MOST_CELLS // max(n_features, NARROWEST)


def check_fits(n_features: int, n_classes: int, settings: TreeSettings) -> None:
    """Refuses what is within each single limit, but too much for one node taken together."""
    draws = purity_draws(settings.effective_epsilon, settings.delta)
    for count, what, limit, remedy in (
        (settings.s_min, "instances (s_min)", MAX_NODE_CELLS, "Lower s_min"),
        (draws, "queries to test purity", MAX_NODE_CELLS, "Raise epsilon or delta"),
        (n_classes, "classes", MAX_CLASS_CELLS, "Merge some classes"),
    ):
        if count * n_features > limit:
            raise ValueError(
                f"{count:,} {what} times {n_features:,} columns is more than the limit of "
                f"{limit:,}. {remedy}, or select the columns that matter first."
            )
