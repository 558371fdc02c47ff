"""Searching for the most faithful tree of a given size."""

import numpy as np

from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.packed_tree import PackedTree, SplitNode, replaced, walk
from nbrulex.trees.refined.search import Growth, Size, TreeSearch


def _first_try(search: TreeSearch, price: float, size: Size) -> Growth:
    price = max(price * search.error(search.single_leaf), search.min_gain)
    tree = yield from search.grow(search.single_leaf, price, size)
    return search.prune(search.retune(tree, search.min_gain, size), size)[0]


def optimise(search: TreeSearch, size: Size, rng: np.random.Generator) -> Growth:
    if search.split(search.packed.everyone, np.inf, 1) is None:
        return search.single_leaf
    tries = []
    for price in tuning.PRICES:
        tries.append((yield from _first_try(search, price, size)))
        yield
    best = search.slide(min(tries, key=search.cost), 0)
    regrown = yield from _regrown(search, best, search.prune(best, size)[1], 1, size)
    best = min(best, regrown, key=search.cost)
    for _ in range(tuning.MOST_PERTURBATIONS):
        if search.packed.work > tuning.MOST_WORK or (
            best.n_conditions < 4 and search.error(best) < search.min_gain
        ):
            break
        yield
        best = min(best, (yield from _perturbed(search, best, size, rng)), key=search.cost)
    return best


def _regrown(
    search: TreeSearch, tree: PackedTree, price: float, markup: float, size: Size
) -> Growth:
    """Grown past the limits and cut back, which moves conditions to where they buy most."""
    tests = min(size.tests, 2 * tree.n_tests + 15) + tuning.REGROW_TESTS
    grown = Size(tests, size.conditions + tuning.REGROW_CONDITIONS)
    retuned = Size(tests, size.conditions + tuning.RETUNE_CONDITIONS)
    tree = yield from search.grow(tree, price * markup, grown)
    tree = search.retune(tree, tuning.RETUNE_PRICE * price, retuned)
    return search.retune(search.prune(tree, size)[0], search.min_gain, size)


def _perturbed(
    search: TreeSearch, tree: PackedTree, size: Size, rng: np.random.Generator
) -> Growth:
    """Part of the tree knocked out and grown again, to leave a local optimum."""
    price = search.prune(tree, size)[1]
    nodes = [place for place in walk(tree, search.packed.everyone) if place[1].n_tests]
    if nodes:
        path, node, reach = nodes[rng.integers(len(nodes))]
        assert isinstance(node, SplitNode)
        move = rng.random()
        if move < tuning.MOVE_ODDS[0] and path:
            tree = replaced(tree, path, search.leaf(reach))
        elif move < tuning.MOVE_ODDS[1]:
            larger = 2 * search.packed.weight(reach & node.holds) > search.packed.weight(reach)
            tree = replaced(tree, path, node.yes if larger else node.no)
        else:
            tree = search.prune(tree, Size(size.tests, tree.n_conditions * 2 // 3))[0]
        tree = search.retune(tree, price, size)
    return (yield from _regrown(search, tree, price, float(rng.choice(tuning.MARKUPS)), size))
