"""The papers' data sets, each as ``(X, y)`` with real column names.

A loader downloads its files from their publisher once and keeps them in the user's cache folder,
or in the folder that the environment variable ``NBRULEX_DATA`` names. Files that are there already
are read as they are, with no network.
"""

from nbrulex.datasets.coding import load_coding
from nbrulex.datasets.molecular import load_promoters, load_splice, load_theory
from nbrulex.datasets.monks import make_monks
from nbrulex.datasets.uci import load_heart, load_voting

__all__ = [
    "load_coding",
    "load_heart",
    "load_promoters",
    "load_splice",
    "load_theory",
    "load_voting",
    "make_monks",
]
