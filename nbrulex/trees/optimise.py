"""Searching for the most faithful tree of a given size."""

import numpy as np

from nbrulex.trees.sketch import Fork, Sketch, graft, walk
from nbrulex.trees.workbench import Growth, Size, Workbench

PRICES = (np.inf, 0.012, 0.002)
"""For a condition, as shares of the error of a single leaf. No one price suits all models."""
WORK = 1.4e8
"""Shaking stops when the board has done this much work, so easy problems get more tries."""
MOST_SHAKES = 30


def _first_try(bench: Workbench, price: float, size: Size) -> Growth:
    price = max(price * bench.error(bench.stump), bench.floor)
    tree = yield from bench.grow(bench.stump, price, size)
    return bench.shrink(bench.retune(tree, bench.floor, size), size)[0]


def optimise(bench: Workbench, size: Size, rng: np.random.Generator) -> Growth:
    if bench.split(bench.board.everyone, np.inf, 1) is None:
        return bench.stump
    tries = []
    for price in PRICES:
        tries.append((yield from _first_try(bench, price, size)))
        yield
    best = bench.slide(min(tries, key=bench.cost), 0)
    regrown = yield from _regrown(bench, best, bench.shrink(best, size)[1], 1, size)
    best = min(best, regrown, key=bench.cost)
    for _ in range(MOST_SHAKES):
        if bench.board.work > WORK or (best.n_conditions < 4 and bench.error(best) < bench.floor):
            break
        yield
        best = min(best, (yield from _shaken(bench, best, size, rng)), key=bench.cost)
    return best


def _regrown(bench: Workbench, tree: Sketch, price: float, markup: float, size: Size) -> Growth:
    """Grown past the limits and cut back, which moves conditions to where they buy most."""
    tests = min(size.tests, 2 * tree.n_tests + 15)
    tree = yield from bench.grow(tree, price * markup, Size(tests + 2, size.conditions + 6))
    tree = bench.retune(tree, 0.7 * price, Size(tests + 2, size.conditions + 10))
    return bench.retune(bench.shrink(tree, size)[0], bench.floor, size)


def _shaken(bench: Workbench, tree: Sketch, size: Size, rng: np.random.Generator) -> Growth:
    """Part of the tree knocked out and grown again, to leave a local optimum."""
    price = bench.shrink(tree, size)[1]
    forks = [place for place in walk(tree, bench.board.everyone) if place[1].n_tests]
    if forks:
        turns, fork, reach = forks[rng.integers(len(forks))]
        assert isinstance(fork, Fork)
        move = rng.random()
        if move < 0.4 and turns:
            tree = graft(tree, turns, bench.leaf(reach))
        elif move < 0.7:
            larger = 2 * bench.board.weight(reach & fork.holds) > bench.board.weight(reach)
            tree = graft(tree, turns, fork.yes if larger else fork.no)
        else:
            tree = bench.shrink(tree, Size(size.tests, tree.n_conditions * 2 // 3))[0]
        tree = bench.retune(tree, price, size)
    return (yield from _regrown(bench, tree, price, float(rng.choice([0.5, 1, 2, 4])), size))
