"""The packed search's moves against slow ones, which try every option on every instance."""

from itertools import islice

import numpy as np
import pytest

from nbrulex.logic.condition import Condition
from nbrulex.sampling.instances import Instances
from nbrulex.splits.candidates import Candidates
from nbrulex.splits.packed import PackedInstances, PackedTest
from nbrulex.table.features import Domain
from nbrulex.trees.refined import priced
from nbrulex.trees.refined.packed_tree import Leaf, SplitNode
from nbrulex.trees.refined.search import Size, TreeSearch

pytestmark = pytest.mark.parametrize("seed", range(5))
with_points = pytest.mark.parametrize("points", [(1, 1, 1, 1, 1), (3, 1, 2, 1, 2)])


class Problem:
    """Here a tree is a class, or (test, yes, no)."""

    def __init__(self, seed, n=500):
        rng = np.random.default_rng(seed)
        self.X = rng.random((4, n)).round(2)
        self.y = np.digitize(self.X.T @ [3, 2, 2, 1] + rng.normal(0, 0.4, n), [3.6, 5])
        self.weights = rng.integers(1, 4, n).astype(float)
        data = Instances.labelled(self.X, self.y)
        self.packed = PackedInstances(Candidates(data, [Domain(0, 1)] * 4, 4), data, self.weights)
        self.search = TreeSearch(self.packed, lambda reach, label: False)
        self.k = len(self.packed.candidates)
        self.literals = rng.permutation(self.k)[:5].tolist()

    def holds(self, test):
        held = np.array([self.packed.condition(i).holds(self.X) for i in test.literals])
        return np.dot(test.points, held) >= test.m

    def unused(self, literals):
        return [i for i in range(2 * self.k) if i % self.k not in {j % self.k for j in literals}]

    def gini_gain(self, m, literals):
        def impurity(rows):
            counts = np.bincount(self.y[rows], self.weights[rows])
            return counts.sum() - (counts**2).sum() / counts.sum() if rows.any() else 0

        held = self.holds(PackedTest.counting(m, literals))
        return impurity(held | ~held) - impurity(held) - impurity(~held)

    def predict(self, tree):
        if isinstance(tree, int):
            return np.full(len(self.y), tree)
        test, yes, no = tree
        return np.where(self.holds(test), self.predict(yes), self.predict(no))

    def error(self, tree):
        return self.weights[self.predict(tree) != self.y].sum()

    def pack(self, tree):
        if isinstance(tree, int):
            return self.search.leaves[tree]
        test, yes, no = tree
        return SplitNode(test, self.packed.holds(test), self.pack(yes), self.pack(no))

    def unpack(self, node):
        if isinstance(node, Leaf):
            return node.label
        return node.test, self.unpack(node.yes), self.unpack(node.no)

    def objective(self, test):
        return self.pack((test, 0, 1)).objective(self.packed, self.packed.everyone)

    def prunings(self, tree, rows):
        """Every tree that is one step smaller."""
        if isinstance(tree, int):
            return
        test, yes, no = tree
        held = self.holds(test)
        yield from (yes, no, int(np.bincount(self.y[rows], self.weights[rows]).argmax()))
        yield from ((fewer, yes, no) for fewer in drops(test))
        yield from ((test, other, no) for other in self.prunings(yes, rows & held))
        yield from ((test, yes, other) for other in self.prunings(no, rows & ~held))


def drops(test):
    totals = range(max(test.m - max(test.points), 1), test.m + 1)
    shorter = [test.without(place, m) for place in range(test.n) for m in totals]
    return [fewer for fewer in shorter if fewer.m <= sum(fewer.points)]


def size(tree):
    return 0 if isinstance(tree, int) else tree[0].n + size(tree[1]) + size(tree[2])


def test_each_operator_step_has_the_best_gain(seed):
    p = Problem(seed)
    options = [(1, (i,)) for i in range(2 * p.k)]
    for gain, m, literals in islice(priced._by_operators(p.packed, p.packed.everyone), 4):
        best = max(p.gini_gain(*option) for option in options)
        assert [gain, p.gini_gain(m, literals)] == pytest.approx([best, best], abs=0.02)
        options = [(k, (*literals, i)) for k in (m, m + 1) for i in p.unused(literals)]


def test_a_higher_price_buys_no_longer_test_and_every_condition_pays(seed):
    p = Problem(seed)
    splits = [priced.best_split(p.packed, p.packed.everyone, price, 9) for price in (1, 15, 1e6)]
    assert len(splits[0].literals) >= len(splits[1].literals) >= len(splits[2].literals) == 1
    assert splits[0].gain > splits[2].gain + len(splits[0].literals) - 1


@with_points
def test_swapping_takes_the_best_condition_for_each_place_in_turn(seed, points):
    p = Problem(seed)
    expected = first = PackedTest(3, tuple(p.literals), points)
    for place in range(first.n):
        others = expected.without(place, 0).literals
        trials = [expected, *(expected.with_literal(place, i) for i in p.unused(others))]
        expected = min(trials, key=lambda test: p.error((test, 0, 1)))
    assert p.objective(first).swapped(first) == expected


@with_points
def test_after_resizing_no_addition_drop_or_other_total_pays(seed, points):
    p, price = Problem(seed), 3
    first = PackedTest(sum(points) - 1, tuple(p.literals), points)
    m, literals, points = last = p.objective(first).resized(first, price, np.inf)

    def cost(test):
        return p.error((test, 0, 1)) + price * test.n

    near = [last._replace(m=k) for k in range(1, sum(points) + 1)] + drops(last)
    near += [
        PackedTest(k, (*literals, i), (*points, 1)) for k in (m, m + 1) for i in p.unused(literals)
    ]
    assert cost(last) == min(map(cost, near)) < cost(first)


@pytest.mark.parametrize("slack", [0, 6])
def test_a_threshold_slides_to_within_its_slack_of_the_best_cut(seed, slack):
    p = Problem(seed)
    fixed = p.packed.literal(Condition(1, "<=", 0.7))
    cuts = (p.packed.literal(Condition(0, "<=", cut / 100)) for cut in range(1, 100))
    tests = [PackedTest(5, (cut, fixed), (3, 2)) for cut in cuts]
    slid = p.objective(tests[0]).slide(tests[0], slack).with_literal(1, fixed)
    best = min(p.error((test, 0, 1)) for test in tests)
    assert best <= p.error((slid, 0, 1)) <= best + slack


def test_whole_points_are_the_best_rounding_of_the_weights_with_the_best_total(seed):
    p = Problem(seed)
    literals, weights = tuple(p.literals), np.random.default_rng(seed).uniform(0.2, 3, 5)
    scaled = (np.maximum(1, np.rint(weights / weights.max() * most)) for most in range(1, 10))
    options = [
        PackedTest(m, literals, points) for points in scaled for m in range(1, int(sum(points)) + 1)
    ]
    found = p.objective(PackedTest.counting(1, literals)).with_whole_points(literals, weights, 0)
    assert p.error((found, 0, 1)) == min(p.error((test, 0, 1)) for test in options)


def test_each_slot_has_the_bits_of_the_candidates_that_hold_there(seed):
    p = Problem(seed)
    bits = np.unpackbits(p.packed.by_slot(), axis=1, count=p.k, bitorder="little")
    held = np.array([p.packed.condition(i).holds(p.X) for i in range(p.k)]).T
    slots = p.packed.slots(p.packed.everyone)
    assert (bits[slots] == held[p.packed.origins[slots]]).all()


def test_pruning_gives_up_the_least_for_each_condition_saved(seed):
    p = Problem(seed)
    *_, grown = run(p.search.grow(p.search.single_leaf, 8, Size(3, 8, np.inf)))
    p.search.min_gain = -np.inf  # So that it stops as soon as the tree fits.
    tree = PackedTest(4, tuple(p.literals), (3, 1, 2, 1, 2)), p.unpack(grown), 1
    while size(tree):
        smaller = p.unpack(p.search.prune(p.pack(tree), Size(4, size(tree) - 1, np.inf))[0])
        options = [smaller, *p.prunings(tree, np.ones(len(p.y), bool))]
        losses = [(p.error(t) - p.error(tree)) / (size(tree) - size(t)) for t in options]
        assert losses[0] == pytest.approx(min(losses[1:]))
        assert p.search.error(p.pack(smaller)) == p.error(smaller)
        tree = smaller


def run(steps):
    yield (yield from steps)
