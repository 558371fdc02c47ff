"""Searching for the most faithful tree of a given size."""

import numpy as np

from nbrulex.table.arrays import Ints
from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.packed_tree import PackedTree, SplitNode
from nbrulex.trees.refined.retune import NodeObjective
from nbrulex.trees.refined.search import Growth, Size, TreeSearch
from nbrulex.trees.refined.tables import TableFitter


def optimise(search: TreeSearch, fitter: TableFitter, size: Size, rows: Ints) -> Growth:
    """The better of tables that are fitted directly and a tree that is grown and improved.

    `rows` counts the training rows of each class.
    """
    if not (size.tests and size.conditions and search.split(search.packed.everyone, np.inf, 1)):
        return search.single_leaf

    def cost(tree: PackedTree) -> float:
        return search.cost(tree) * (1 + tuning.TEST_COST * min(tree.n_tests, tuning.COSTLY_TESTS))

    best = tables = _tables(search, fitter, size, rows)
    yield
    for price in tuning.PRICES:
        best = min(best, (yield from _grown(search, price, size)), key=cost)
    best = min(best, (yield from _regrown(search, best, size)), key=cost)
    return tables if cost(tables) < tuning.TABLE_PREFERENCE * cost(best) else best


def _tables(search: TreeSearch, fitter: TableFitter, size: Size, rows: Ints) -> PackedTree:
    """A chain of tables, rarest class first, each of which tells its class from commoner ones."""
    packed = search.packed
    counts = packed.counts(packed.everyone)
    # By the rows and not the queries, or with even classes the seed could turn a table round.
    order = np.argsort(-np.pad(rows, (0, len(counts) - len(rows))), kind="stable")
    commonest, *others = order[counts[order] > 0].tolist()
    tree: PackedTree = search.leaves[commonest]
    most = min(size.conditions / len(others), size.test_size)
    if most < tuning.SMALLEST_TABLE or len(counts) > tuning.MANY_CLASSES:
        return tree
    for leaf in (search.leaves[label] for label in others):
        objective = NodeObjective(packed, leaf.correct | tree.correct, tree.correct)
        if test := fitter.fitted(objective, most, search.min_gain):
            tree = SplitNode(test, packed.holds(test), leaf, tree)
    return search.prune(search.slide(tree, 0), size)[0]


def _grown(search: TreeSearch, price: float, size: Size) -> Growth:
    price = max(price * search.error(search.single_leaf), search.min_gain)
    tree = yield from search.grow(search.single_leaf, price, size)
    return search.prune(search.retune(search.slide(tree, 0), search.min_gain, size), size)[0]


def _regrown(search: TreeSearch, tree: PackedTree, size: Size) -> Growth:
    """Grown past the limits and cut back, which moves conditions to where they buy most."""
    price = search.prune(tree, size)[1]
    tests = min(size.tests, 2 * tree.n_tests + 15) + tuning.REGROW_TESTS
    grown = Size(tests, size.conditions + tuning.REGROW_CONDITIONS, size.test_size)
    retuned = Size(tests, size.conditions + tuning.RETUNE_CONDITIONS, size.test_size)
    tree = yield from search.grow(tree, price, grown)
    tree = search.slide(search.retune(tree, tuning.RETUNE_PRICE * price, retuned), 0)
    return search.retune(search.prune(tree, size)[0], search.min_gain, size)
