"""A paper's claims, each checked against a comparison's folds."""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from nbrulex.comparison import Comparison


class Claim(NamedTuple):
    """That `higher` scores above `lower`, by a paired t-test at `level` if there is one."""

    higher: str
    lower: str
    figure: str = "accuracy"
    level: float | None = None
    tails: int = 2
    or_equal: bool = False
    """The claim then fails only if `higher` is significantly below `lower`."""

    def verdict(self, result: Comparison) -> str:
        tests = result.t_tests(self.figure).set_index(["first", "second"])
        both_ways = pd.concat([tests, tests.swaplevel().assign(difference=lambda t: -t.difference)])
        if (self.higher, self.lower) not in both_ways.index:
            return ""
        gap, p = both_ways.loc[(self.higher, self.lower), ["difference", "p"]]
        gap = round(gap, 9) + 0.0  # A tie stays a tie, with no sign, whatever the order of sums.
        shown = f"{gap * (100 if self.figure.endswith('accuracy') else 1):+.1f}"
        held = gap > 0
        if self.level is not None:
            if self.tails == 1:
                p = p / 2 if gap > 0 else 1 - p / 2
            held = (held or p >= self.level) if self.or_equal else (held and p < self.level)
            shown += ", p < 0.001" if p < 0.001 else f", p = {p:.3f}"
        return f"{'yes' if held else '**no**'} ({shown})"


def verdicts(claims: Mapping[str, Claim], results: Mapping[str, Comparison]) -> pd.DataFrame:
    """A row for each claim and a column for each task."""
    return pd.DataFrame(
        {
            task: {text: claim.verdict(result) for text, claim in claims.items()}
            for task, result in results.items()
        }
    )
