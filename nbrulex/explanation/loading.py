"""`load`."""

from os import PathLike

from nbrulex.explanation.rules import RuleExplanation
from nbrulex.explanation.tree import TreeExplanation
from nbrulex.export.saved import decode, file
from nbrulex.logic.changes import Coverage
from nbrulex.networks.settings import RuleSettings
from nbrulex.trees.settings import TreeSettings


def load(path: str | PathLike[str]) -> TreeExplanation | RuleExplanation:
    """Open an explanation that `save` wrote. Nothing in the file is run.

    Examples
    --------
    >>> import tempfile, numpy as np, nbrulex as rx
    >>> tree = rx.extract_tree(lambda rows: rows[:, 0] > 2, np.arange(6)[:, None])
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     tree.save(f"{folder}/tree.json")
    ...     load(f"{folder}/tree.json") == tree
    True
    """
    saved = file.read(path)
    try:
        return _explanation(saved)
    except (LookupError, TypeError, ValueError, ArithmeticError, RecursionError) as error:
        raise file.damaged(path, f"its parts do not fit together ({error})") from None


def _explanation(saved: file.Json) -> TreeExplanation | RuleExplanation:
    schema, n_queries, output = decode.schema(saved["columns"]), saved["queries"], saved["output"]
    settings = {name: decode.value(item) for name, item in dict(saved["settings"] or {}).items()}
    if saved["kind"] == "tree":
        tree = decode.tree(saved["tree"], schema)
        return TreeExplanation(
            tree, schema, n_queries, TreeSettings(**settings) if settings else None, output
        )
    return RuleExplanation(
        decode.rule_set(saved["rules"], schema),
        schema,
        decode.value(saved["classes"]),
        decode.value(saved["counts"]),
        n_queries,
        RuleSettings(**settings) if settings else None,
        output,
        saved["original"] and decode.rule_set(saved["original"], schema),
        tuple(Coverage(*own) for own in saved["coverage"]),
    )
