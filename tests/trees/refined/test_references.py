"""The packed search's moves against slow ones, which try every option on every instance."""

from itertools import islice

import numpy as np
import pytest

from nbrulex.logic.condition import Condition
from nbrulex.sampling.instances import Instances
from nbrulex.splits.candidates import Candidates
from nbrulex.splits.packed import PackedInstances
from nbrulex.table.features import Domain
from nbrulex.trees.refined import priced
from nbrulex.trees.refined.packed_tree import Leaf, SplitNode
from nbrulex.trees.refined.search import Size, TreeSearch

pytestmark = pytest.mark.parametrize("seed", range(5))


class Problem:
    """Here a tree is a class, or (m, literals, yes, no)."""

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

    def holds(self, m, literals):
        return sum(self.packed.condition(i).holds(self.X).astype(int) for i in literals) >= m

    def unused(self, literals):
        return [i for i in range(2 * self.k) if i % self.k not in {j % self.k for j in literals}]

    def gini_gain(self, m, literals):
        def impurity(rows):
            counts = np.bincount(self.y[rows], self.weights[rows])
            return counts.sum() - (counts**2).sum() / counts.sum() if rows.any() else 0

        held = self.holds(m, literals)
        return impurity(held | ~held) - impurity(held) - impurity(~held)

    def predict(self, tree):
        if isinstance(tree, int):
            return np.full(len(self.y), tree)
        m, literals, yes, no = tree
        return np.where(self.holds(m, literals), self.predict(yes), self.predict(no))

    def error(self, tree):
        return self.weights[self.predict(tree) != self.y].sum()

    def pack(self, tree):
        if isinstance(tree, int):
            return self.search.transferred(Leaf(tree, None), self.packed)
        m, literals, yes, no = tree
        holds = self.packed.at_least(literals, self.packed.everyone)[m]
        return SplitNode(m, tuple(literals), holds, self.pack(yes), self.pack(no))

    def unpack(self, node):
        if isinstance(node, Leaf):
            return node.label
        return node.m, node.literals, self.unpack(node.yes), self.unpack(node.no)

    def objective(self, m, literals):
        return self.pack((m, literals, 0, 1)).objective(self.packed, self.packed.everyone)

    def prunings(self, tree, rows):
        """Every tree that is one step smaller."""
        if isinstance(tree, int):
            return
        m, literals, yes, no = tree
        held = self.holds(m, literals)
        yield from (yes, no, int(np.bincount(self.y[rows], self.weights[rows]).argmax()))
        yield from ((k, fewer, yes, no) for k, fewer in drops(m, literals))
        yield from ((m, literals, other, no) for other in self.prunings(yes, rows & held))
        yield from ((m, literals, yes, other) for other in self.prunings(no, rows & ~held))


def drops(m, literals):
    shorter = [literals[:i] + literals[i + 1 :] for i in range(len(literals))]
    return [(k, fewer) for fewer in shorter for k in (m, m - 1) if 1 <= k <= len(fewer)]


def size(tree):
    return 0 if isinstance(tree, int) else len(tree[1]) + size(tree[2]) + size(tree[3])


def test_each_operator_step_has_the_best_gain(seed):
    p = Problem(seed)
    options = [(1, (i,)) for i in range(2 * p.k)]
    for gain, m, literals in islice(priced._by_operators(p.packed, p.packed.everyone), 4):
        best = max(p.gini_gain(*option) for option in options)
        assert [gain, p.gini_gain(m, literals)] == pytest.approx([best, best], abs=0.02)
        options = [(k, (*literals, i)) for k in (m, m + 1) for i in p.unused(literals)]


def test_each_vote_step_follows_the_commonest_class_best(seed):
    p, before = Problem(seed), ()
    commonest = p.y == np.bincount(p.y, p.weights).argmax()

    def correlation(literals):
        count = sum(p.holds(1, [i]).astype(int) for i in literals)
        (a, b), (_, c) = np.cov(count, commonest, aweights=p.weights)
        return b / np.sqrt(a * c)

    for gain, _, literals in islice(priced._by_correlation(p.packed, p.packed.everyone), 5):
        best = max(correlation((*before, i)) for i in p.unused(before))
        assert correlation(literals) == pytest.approx(best, abs=1e-5)
        gains = [p.gini_gain(m, literals) for m in range(1, len(literals) + 1)]
        assert gain == pytest.approx(max(gains), abs=0.02)
        before = literals


def test_a_higher_price_buys_no_longer_test_and_every_condition_pays(seed):
    p = Problem(seed)
    splits = [priced.best_split(p.packed, p.packed.everyone, price, 9) for price in (1, 15, 1e6)]
    assert len(splits[0].literals) >= len(splits[1].literals) >= len(splits[2].literals) == 1
    assert splits[0].gain > splits[2].gain + len(splits[0].literals) - 1


def test_swapping_takes_the_best_condition_for_each_place_in_turn(seed):
    p = Problem(seed)
    expected = p.literals[:3]
    for place in range(3):
        others = expected[:place] + expected[place + 1 :]
        trials = [expected] + [[*others[:place], i, *others[place:]] for i in p.unused(others)]
        expected = min(trials, key=lambda literals: p.error((2, literals, 0, 1)))
    assert list(p.objective(2, p.literals[:3]).swapped(2, tuple(p.literals[:3]))) == expected


def test_after_resizing_no_addition_drop_or_other_m_pays(seed):
    p, price = Problem(seed), 3
    _, m, literals = p.objective(4, p.literals).resized(4, tuple(p.literals), price, np.inf)

    def cost(m, literals):
        return p.error((m, literals, 0, 1)) + price * len(literals)

    near = [(k, literals) for k in range(1, len(literals) + 1)] + drops(m, literals)
    near += [(k, (*literals, i)) for k in (m, m + 1) for i in p.unused(literals)]
    assert cost(m, literals) == min(cost(*option) for option in near) < cost(4, p.literals)


@pytest.mark.parametrize("slack", [0, 6])
def test_a_threshold_slides_to_within_its_slack_of_the_best_cut(seed, slack):
    p = Problem(seed)
    fixed, *cuts = (p.packed.literal(Condition(1, "<=", 0.7)), *(
        p.packed.literal(Condition(0, "<=", cut / 100)) for cut in range(1, 100)
    ))  # fmt: skip
    slid = p.objective(2, (cuts[0], fixed)).slide(2, (cuts[0], fixed), slack)
    best = min(p.error((2, (cut, fixed), 0, 1)) for cut in cuts)
    assert best <= p.error((2, (slid[0], fixed), 0, 1)) <= best + slack


def test_pruning_gives_up_the_least_for_each_condition_saved(seed):
    p = Problem(seed)
    *_, grown = run(p.search.grow(p.search.single_leaf, 8, Size(4, 12)))
    p.search.min_gain = -np.inf  # So that it stops as soon as the tree fits.
    tree = p.unpack(grown)
    while size(tree):
        smaller = p.unpack(p.search.prune(p.pack(tree), Size(4, size(tree) - 1))[0])
        options = [smaller, *p.prunings(tree, np.ones(len(p.y), bool))]
        losses = [(p.error(t) - p.error(tree)) / (size(tree) - size(t)) for t in options]
        assert losses[0] == pytest.approx(min(losses[1:]))
        assert p.search.error(p.pack(smaller)) == p.error(smaller)
        tree = smaller


def run(steps):
    yield (yield from steps)
