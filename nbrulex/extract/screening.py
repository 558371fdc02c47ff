"""Before an extraction: which columns may be tested, and what rests on those that cannot be."""

from dataclasses import replace

from nbrulex.sampling.instances import QueryBudget
from nbrulex.sampling.response import responding, shares_at_stake
from nbrulex.table.encoding import Encoding
from nbrulex.table.features import Domain
from nbrulex.table.schema import Schema

QUERY_SHARE = 0.5
"""Of `max_queries`, at most."""
ROWS, QUERIES = 500, 1500
"""To measure a column that is left out, to within a few points; and for all such columns."""


def screened(
    budget: QueryBudget, encoding: Encoding, every_column: bool
) -> tuple[list[Domain], Schema]:
    """With `every_column`, those that the model does not respond to are no longer `tested`."""
    domains, allowed = encoding.domains, QUERY_SHARE * budget.remaining
    columns = [encoding.schema.by_name[feature.names[0]] for feature in encoding.features]
    left_out = [i for i, c in enumerate(columns) if c.left_out not in (None, "constant", "empty")]
    tested = [i for i, domain in enumerate(domains) if domain.tested and every_column]
    if not tested + left_out or allowed <= min(len(domains), 64) + 1:  # Too few to try each once.
        return domains, encoding.schema

    found = responding(budget, tested + left_out, allowed)
    relied_on = [i for i in left_out if i in found]
    spare = min(QUERIES, QUERY_SHARE * budget.remaining) / max(len(relied_on), 1)
    shares = shares_at_stake(budget, relied_on, int(min(ROWS, spare)))
    by_name = {columns[i].name: share for i, share in shares.items()}
    return (
        [
            replace(d, tested=i in found) if d.tested and every_column else d
            for i, d in enumerate(domains)
        ],
        Schema(
            tuple(replace(c, reliance=by_name.get(c.name, 0.0)) for c in encoding.schema.columns)
        ),
    )
