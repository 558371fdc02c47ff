"""A rule set with one of everything, written by hand so that no test rests on training."""

import numpy as np

import nbrulex as rx
from nbrulex.explanation.rules import RuleExplanation
from nbrulex.table.encoding import Encoding

_letters = np.random.default_rng(0).choice(list("ACGT"), (60, 14))
DNA = rx.sequence_frame(map("".join, _letters), first=-4).assign(**{"<b>age</b>": range(60)})
DNA.index += 100

_PREDICTS = "predict site if site.\npredict weak if weak.\ndefault none.\n"
ORIGINAL = rx.Theory.parse(
    _PREDICTS + "site :- box, tail.\nweak :- box.\nbox :- @-2 'TATA'.\ntail :- @9 'CC'."
)
REFINED = rx.Theory.parse(
    _PREDICTS
    + """
    site :- box, not stop.
    weak :- 2 < 3 * nt(@-1 'AT') + 2 * nt(@9 'R') - 1 * nt("<b>age</b>" > 30).
    box :- 2 of (@-2 'TATA').
    box :- @10 'G'.
    stop ::- @3 'T'.
    """
)


def model(rows):
    return np.where(rows["p4"] == "A", "none", REFINED.predict(rows))


def explained(theory=REFINED):
    schema, original = Encoding(DNA).schema, ORIGINAL.rules
    return RuleExplanation.counted(theory.rules, schema, DNA, model(DNA), original=original)


def firing():
    """Where each of `REFINED`'s rules fires, worked out without the package."""

    def has(position, bases):
        return DNA[f"p{position}"].isin(list(bases)).to_numpy().astype(int)

    tata, g = has(-2, "T") + has(-1, "A") + has(1, "T") + has(2, "A") >= 2, has(10, "G") == 1
    stop, old = has(3, "T") == 1, DNA["<b>age</b>"].to_numpy() > 30
    weak = 3 * has(-1, "A") + 3 * has(1, "T") + 2 * has(9, "AG") - old > 2
    return [(tata | g) & ~stop, weak, tata, g, stop]
