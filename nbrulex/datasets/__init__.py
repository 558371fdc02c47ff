"""The papers' data sets, each as ``(X, y)`` with real column names.

A loader downloads its files from their publisher once and keeps them in the user's cache folder,
or in the folder that the environment variable ``NBRULEX_DATA`` names. Files that are there already
are read as they are, with no network.
"""

from nbrulex.datasets.coding import load_coding as load_coding
from nbrulex.datasets.molecular import load_promoters as load_promoters
from nbrulex.datasets.molecular import load_splice as load_splice
from nbrulex.datasets.molecular import load_theory as load_theory
from nbrulex.datasets.monks import make_monks as make_monks
from nbrulex.datasets.uci import load_heart as load_heart
from nbrulex.datasets.uci import load_voting as load_voting
