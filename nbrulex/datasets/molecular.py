"""The DNA data sets of the KBANN papers and their domain theories, as UCI publishes them."""

import logging
from pathlib import Path

import pandas as pd

from nbrulex.datasets.source import Labelled, Source, check_classes
from nbrulex.datasets.uci import UCI
from nbrulex.explanation.theory import Theory
from nbrulex.logic.dna import sequence_frame

_PROMOTERS = f"{UCI}/molecular-biology/promoter-gene-sequences/promoters"
_SPLICE = f"{UCI}/molecular-biology/splice-junction-gene-sequences/splice"
PROMOTERS = Source("promoters", f"{_PROMOTERS}.data")
PROMOTER_THEORY = Source("promoters", f"{_PROMOTERS}.theory")
SPLICE = Source("splice", f"{_SPLICE}.data")
SPLICE_THEORY = Source("splice", f"{_SPLICE}.theory")

_log = logging.getLogger(__name__)


def load_promoters() -> Labelled:
    """Stretches of E. coli DNA, and whether a gene starts to be transcribed there.

    The data are by C. Harley, R. Reynolds, M. Noordewier and J. Shavlik, published by UCI.

    Returns
    -------
    X : DataFrame
        106 rows of 57 bases, in the columns ``p-50`` to ``p7``.
    y : Series
        ``promoter`` or ``non-promoter``.

    Examples
    --------
    >>> X, y = load_promoters()
    >>> X.shape, X.loc[0, "p-50"], y[0]
    ((106, 57), 'T', 'promoter')
    """
    return PROMOTERS.read(_parse_promoters)


def load_splice() -> Labelled:
    """Stretches of primate DNA, and which boundary of exon and intron lies in their middle.

    The data are by G. Towell, M. Noordewier and J. Shavlik, published by UCI.

    Returns
    -------
    X : DataFrame
        3,190 rows of 60 bases, in the columns ``p-30`` to ``p30``. Fifteen rows hold one of the
        ambiguity codes N, D, R and S.
    y : Series
        ``EI`` (exon, then intron), ``IE`` (intron, then exon) or ``N`` (neither).

    Examples
    --------
    >>> X, y = load_splice()
    >>> X.shape, X.loc[0, "p1"], y[0]
    ((3190, 60), 'G', 'EI')
    """
    return SPLICE.read(_parse_splice)


def load_theory(name: str) -> Theory:
    """The domain theory that was published with a DNA data set, with its default class added.

    The published splice theory uses ``IE-stop``, but defines only ``IE-stop1`` to ``IE-stop9``.
    The loader adds the definition that ``IE-stop`` is any of the nine, and logs a note of it.

    Parameters
    ----------
    name : {"promoters", "splice"}

    Examples
    --------
    >>> X, y = load_splice()
    >>> int((load_theory("splice").predict(X) == y).sum())
    1987
    """
    if name == "promoters":
        return PROMOTER_THEORY.read(_parse_promoter_theory)
    if name == "splice":
        theory = SPLICE_THEORY.read(_parse_splice_theory)
        _log.info("The published theory lacks IE-stop: added it as any of IE-stop1 to IE-stop9.")
        return theory
    raise ValueError(f"name must be 'promoters' or 'splice', not {name!r}.")


def _parse_promoters(path: Path) -> Labelled:
    X, signs = _sequences(path, first=-50, last=7)
    y = signs.map({"+": "promoter", "-": "non-promoter"})
    check_classes(y, {"promoter": 53, "non-promoter": 53})
    return X, y


def _parse_splice(path: Path) -> Labelled:
    X, y = _sequences(path, first=-30, last=30)
    check_classes(y, {"EI": 767, "IE": 768, "N": 1655})
    return X, y


def _sequences(path: Path, first: int, last: int) -> Labelled:
    frame = pd.read_csv(path, names=["class", "name", "sequence"])
    X = sequence_frame(frame["sequence"], first)
    if X.shape[1] != last - first:
        raise ValueError(f"its rows should have {last - first} bases, but have {X.shape[1]}")
    return X, frame["class"]


def _parse_promoter_theory(path: Path) -> Theory:
    return _completed(path, "default non-promoter.", {"promoter", "non-promoter"})


def _parse_splice_theory(path: Path) -> Theory:
    stops = "".join(f"IE-stop ::- IE-stop{number}.\n" for number in range(1, 10))
    return _completed(path, f"{stops}default N.", {"EI", "IE", "N"})


def _completed(path: Path, addition: str, classes: set[str]) -> Theory:
    theory = Theory.parse(f"{path.read_text(encoding='utf-8')}\n{addition}")
    if set(theory.rules.labels) != classes:
        raise ValueError(f"it should predict {sorted(classes)}, not {sorted(theory.rules.labels)}")
    return theory
