"""The refined method's moves on a whole tree: grow it, retune it, cut it back."""

import heapq
from collections.abc import Callable, Generator, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from nbrulex.splits.packed import Mask, PackedInstances, PackedTest
from nbrulex.table.cache import Cache
from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.packed_tree import Leaf, PackedTree, Path, SplitNode, replaced, walk
from nbrulex.trees.refined.priced import Split, best_split
from nbrulex.trees.refined.retune import Choice

STEP = 20
"""A growing tree pauses after this many tests, so that it can show progress and be stopped."""

Growth = Generator[None, None, PackedTree]


class Size(NamedTuple):
    tests: float
    conditions: float
    test_size: float

    def holds(self, tree: PackedTree) -> bool:
        return tree.n_tests <= self.tests and tree.n_conditions <= self.conditions


class Pruning(NamedTuple):
    """A smaller subtree or test for a node, and the weight lost for each part that it saves."""

    loss: float
    instead: PackedTree | Choice


class TreeSearch:
    """`stays_a_leaf(reach, label)` says whether a node must stay a leaf."""

    def __init__(self, packed: PackedInstances, stays_a_leaf: Callable[[Mask, int], bool]) -> None:
        self.packed, self.stays_a_leaf = packed, stays_a_leaf
        self.total = float(packed.weight(packed.everyone))
        self.leaves = [
            Leaf(label, np.where(packed.word_class == label, packed.everyone, np.uint64(0)))
            for label in range(packed.word_class.max() + 1)
        ]
        self.single_leaf = self.leaf(packed.everyone)
        self.min_gain = min(tuning.MIN_GAIN * self.total, 0.01 * self.error(self.single_leaf)) + 0.1
        self._splits = Cache[Split]()
        self._prunings = Cache[Pruning]()

    def leaf(self, reach: Mask) -> Leaf:
        return self.leaves[int(self.packed.counts(reach).argmax())]

    def error(self, tree: PackedTree) -> float:
        return self.total - float(self.packed.weight(tree.correct))

    def cost(self, tree: PackedTree) -> float:
        """Of two trees that are otherwise alike, the one with fewer tests costs less."""
        return self.error(tree) + self.min_gain * (tree.n_conditions + 0.1 * tree.n_tests)

    def split(self, reach: Mask, price: float, most: float) -> Split | None:
        """The best test for a leaf, if it may have one and one is worth its conditions."""
        leaf = self.leaf(reach)
        if self.packed.weight(reach & ~leaf.correct) <= self.min_gain or not len(
            self.packed.candidates
        ):
            return None
        if self.stays_a_leaf(reach, leaf.label):
            return None
        key, most = (reach.tobytes(), price), 1 if price == np.inf else most
        search = partial(best_split, self.packed, reach, price, most)
        split = self._splits.get(key, search, reach.nbytes)
        if len(split.literals) > most:
            split = self._splits.kept[key] = search()
        return split if split.gain > 0 else None

    def grow(self, tree: PackedTree, price: float, size: Size) -> Growth:
        """Best first, by gain for each condition spent."""
        queue: list[tuple[float, Path, Mask]] = []
        new_leaves = [
            (t, reach) for t, node, reach in walk(tree, self.packed.everyone) if not node.n_tests
        ]
        while tree.n_tests < size.tests and (room := size.conditions - tree.n_conditions) > 0:
            for path, reach in new_leaves:
                if split := self.split(reach, price, min(room, size.test_size)):
                    heapq.heappush(queue, (-split.gain / len(split.literals), path, reach))
            if not queue:
                break
            _, path, reach = heapq.heappop(queue)
            new_leaves = []
            if split := self.split(reach, price, min(room, size.test_size)):
                test = PackedTest.counting(split.m, split.literals)
                holds = self.packed.holds(test)
                new_leaves = [((*path, True), reach & holds), ((*path, False), reach & ~holds)]
                yes, no = (self.leaf(side) for _, side in new_leaves)
                tree = replaced(tree, path, SplitNode(test, holds, yes, no))
                if tree.n_tests % STEP == 0:
                    yield
        return tree

    def top_down(
        self, tree: PackedTree, change: Callable[[SplitNode, Mask], PackedTree]
    ) -> PackedTree:
        """Passes each test through `change` from the root down, and relabels the leaves."""

        def visit(node: PackedTree, reach: Mask) -> PackedTree:
            if isinstance(node, Leaf):
                return self.leaf(reach) if self.packed.weight(reach) else self.leaves[node.label]
            node = change(node, reach)
            if isinstance(node, Leaf):
                return node
            yes = reach & node.holds
            return node.with_subtrees(visit(node.yes, yes), visit(node.no, reach ^ yes))

        return visit(tree, self.packed.everyone)

    def retune(self, tree: PackedTree, price: float, size: Size) -> PackedTree:
        room = size.conditions - tree.n_conditions

        def change(node: SplitNode, reach: Mask) -> PackedTree:
            nonlocal room
            most = node.test.n + room
            objective = node.objective(self.packed, reach)
            test = objective.resized(objective.swapped(node.test), price, min(most, size.test_size))
            room = most - test.n
            return node.with_test(self.packed, test)

        return self.top_down(tree, change)

    def slide(self, tree: PackedTree, slack: float) -> PackedTree:
        def change(node: SplitNode, reach: Mask) -> PackedTree:
            test = node.objective(self.packed, reach).slide(node.test, slack)
            return node.with_test(self.packed, test)

        return self.top_down(tree, change)

    def simplified(self, tree: PackedTree) -> PackedTree:
        """With points as small as will do, and no lone condition that is negated."""

        def change(node: SplitNode, reach: Mask) -> PackedTree:
            packed, (_, literals, points) = self.packed, node.test
            if len(literals) == 1 and (lone := packed.condition(literals[0])).negated:
                test = PackedTest.counting(1, [packed.literal(lone.negation())])
                return SplitNode(test, packed.holds(test), node.no, node.yes)
            objective = node.objective(packed, reach)
            test = objective.with_whole_points(literals, np.array(points), self.min_gain)
            return node.with_test(packed, test) if max(test.points) < max(points) else node

        return self.top_down(tree, change)

    def stop(self, tree: PackedTree, where: Callable[[Mask, int], bool]) -> PackedTree:
        """Makes a leaf of each node for which `where(reach, label)` holds."""

        def change(node: SplitNode, reach: Mask) -> PackedTree:
            leaf = self.leaf(reach)
            return leaf if where(reach, leaf.label) else node

        return self.top_down(tree, change)

    def prune(self, tree: PackedTree, size: Size) -> tuple[PackedTree, float]:
        """Cuts what is worth least until the tree fits. Also gives the worth of the next cut."""
        while tree.n_tests:
            by_tests = tree.n_tests > size.tests and tree.n_conditions <= size.conditions
            (loss, instead), path, node = min(
                (
                    (self._cheapest_pruning(node, reach, by_tests), path, node)
                    for path, node, reach in walk(tree, self.packed.everyone)
                    if isinstance(node, SplitNode)
                ),
                key=lambda option: option[0].loss,
            )
            if size.holds(tree) and loss >= self.min_gain:
                return tree, loss
            if isinstance(instead, Choice):
                instead = node.with_test(self.packed, instead.test)
            tree = replaced(tree, path, instead)
        return tree, self.min_gain

    def _cheapest_pruning(self, node: SplitNode, reach: Mask, by_tests: bool) -> Pruning:
        return self._prunings.get(
            (node, reach.tobytes(), by_tests),
            lambda: min(self._prunings_of(node, reach, by_tests), key=lambda cut: cut.loss),
            3 * reach.nbytes,  # The key keeps the node's two masks alive.
        )

    def _prunings_of(self, node: SplitNode, reach: Mask, by_tests: bool) -> Iterator[Pruning]:
        packed = self.packed
        others = (node.yes, node.no, self.leaf(reach))
        now, *kept = packed.weight(
            np.array([node.correct for node in (node, *others)]) & reach
        ).tolist()
        for other, correct in zip(others, kept, strict=True):
            saved = (
                node.n_tests - other.n_tests if by_tests else node.n_conditions - other.n_conditions
            )
            yield Pruning((now - correct) / saved, other)
        if node.test.n > 1 and not by_tests:
            objective = node.objective(packed, reach)
            planes = packed.at_least(node.test, objective.decisive)
            now = float(objective.score(planes[node.test.m]))
            for choice in objective.drops(node.test, planes):
                yield Pruning(now - choice.score, choice)

    def transferred(self, tree: PackedTree, source: PackedInstances) -> PackedTree:
        """A tree over other instances, over these."""
        if isinstance(tree, Leaf):
            return self.leaves[tree.label]
        literals = (self.packed.literal(source.condition(i)) for i in tree.test.literals)
        test = tree.test._replace(literals=tuple(literals))
        yes, no = self.transferred(tree.yes, source), self.transferred(tree.no, source)
        return SplitNode(test, self.packed.holds(test), yes, no)
