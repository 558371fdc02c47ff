"""The refined method's moves on a whole tree: grow it, retune it, cut it back."""

import heapq
from collections.abc import Callable, Generator, Iterator
from typing import NamedTuple

import numpy as np

from nbrulex.search.board import Board, Mask
from nbrulex.search.priced import Split, best_split
from nbrulex.search.retune import Choice
from nbrulex.trees.sketch import Fork, Leaf, Sketch, Turns, graft, walk

FLOOR = 0.0002
"""A condition must put right at least this share of the instances."""
MOST_KEPT = 10_000_000
"""Each remembered cut keeps a fork's masks alive. They are forgotten past this many words."""
STEP = 20
"""A growing tree pauses after this many tests, so that it can be watched and stopped."""

Growth = Generator[None, None, Sketch]


class Size(NamedTuple):
    tests: float
    conditions: float

    def holds(self, tree: Sketch) -> bool:
        return tree.n_tests <= self.tests and tree.n_conditions <= self.conditions


class Cut(NamedTuple):
    """A smaller subtree or test for a node, and the weight lost for each part that it saves."""

    loss: float
    instead: Sketch | Choice


class Workbench:
    """`settled(reach, label)` says whether a node must stay a leaf."""

    def __init__(self, board: Board, settled: Callable[[Mask, int], bool]) -> None:
        self.board, self.settled = board, settled
        self.total = float(board.weight(board.everyone))
        self._leaves = [
            Leaf(label, np.where(board.word_class == label, board.everyone, np.uint64(0)))
            for label in range(board.word_class.max() + 1)
        ]
        self.stump = self.leaf(board.everyone)
        self.floor = min(FLOOR * self.total, 0.01 * self.error(self.stump)) + 0.1
        self._splits: dict[object, Split] = {}
        self._swaps: dict[object, tuple[int, ...]] = {}
        self._cuts: dict[object, Cut] = {}

    def leaf(self, reach: Mask) -> Leaf:
        return self._leaves[int(self.board.counts(reach).argmax())]

    def error(self, tree: Sketch) -> float:
        return self.total - float(self.board.weight(tree.right))

    def cost(self, tree: Sketch) -> float:
        """Of two trees that are otherwise alike, the one with fewer tests costs less."""
        return self.error(tree) + self.floor * (tree.n_conditions + 0.1 * tree.n_tests)

    def split(self, reach: Mask, price: float, most: float) -> Split | None:
        """The best test for a leaf, if it may have one and one is worth its conditions."""
        leaf = self.leaf(reach)
        if self.board.weight(reach & ~leaf.right) <= self.floor or not len(self.board.candidates):
            return None
        if self.settled(reach, leaf.label):
            return None
        key = hash(reach.tobytes()), price
        if key not in self._splits or len(self._splits[key].literals) > most:
            self._splits[key] = best_split(self.board, reach, price, 1 if price == np.inf else most)
        split = self._splits[key]
        return split if split.gain > 0 else None

    def grow(self, tree: Sketch, price: float, size: Size) -> Growth:
        """Best first, by gain for each condition spent."""
        queue: list[tuple[float, Turns, Mask]] = []
        born = [
            (t, reach) for t, node, reach in walk(tree, self.board.everyone) if not node.n_tests
        ]
        while tree.n_tests < size.tests and (room := size.conditions - tree.n_conditions) > 0:
            for turns, reach in born:
                if split := self.split(reach, price, room):
                    heapq.heappush(queue, (-split.gain / len(split.literals), turns, reach))
            if not queue:
                break
            _, turns, reach = heapq.heappop(queue)
            born = []
            if split := self.split(reach, price, room):
                holds = self.board.at_least(split.literals, self.board.everyone)[split.m]
                born = [((*turns, True), reach & holds), ((*turns, False), reach & ~holds)]
                yes, no = (self.leaf(side) for _, side in born)
                tree = graft(tree, turns, Fork(split.m, split.literals, holds, yes, no))
                if tree.n_tests % STEP == 0:
                    yield
        return tree

    def rework(self, tree: Sketch, change: Callable[[Fork, Mask], Sketch]) -> Sketch:
        """Passes each test through `change` from the root down, and relabels the leaves."""

        def visit(node: Sketch, reach: Mask) -> Sketch:
            if isinstance(node, Leaf):
                return self.leaf(reach) if self.board.weight(reach) else self._leaves[node.label]
            node = change(node, reach)
            if isinstance(node, Leaf):
                return node
            yes = reach & node.holds
            return node.over(visit(node.yes, yes), visit(node.no, reach ^ yes))

        return visit(tree, self.board.everyone)

    def retune(self, tree: Sketch, price: float, size: Size) -> Sketch:
        room = size.conditions - tree.n_conditions

        def change(fork: Fork, reach: Mask) -> Sketch:
            nonlocal room
            most = len(fork.literals) + room
            stakes = fork.stakes(self.board, reach)
            key = (
                fork.m,
                fork.literals,
                hash(stakes.care.tobytes()),
                hash(stakes.wants_no.tobytes()),
            )
            if key not in self._swaps:
                self._swaps[key] = stakes.swapped(fork.m, fork.literals)
            _, m, literals = stakes.resized(fork.m, self._swaps[key], price, most)
            room = most - len(literals)
            return fork.asking(self.board, m, literals)

        return self.rework(tree, change)

    def slide(self, tree: Sketch, slack: float) -> Sketch:
        def change(fork: Fork, reach: Mask) -> Sketch:
            literals = fork.stakes(self.board, reach).slide(fork.m, fork.literals, slack)
            return fork.asking(self.board, fork.m, literals)

        return self.rework(tree, change)

    def stop(self, tree: Sketch, where: Callable[[Mask, int], bool]) -> Sketch:
        """Makes a leaf of each node for which `where(reach, label)` holds."""

        def change(fork: Fork, reach: Mask) -> Sketch:
            leaf = self.leaf(reach)
            return leaf if where(reach, leaf.label) else fork

        return self.rework(tree, change)

    def shrink(self, tree: Sketch, size: Size) -> tuple[Sketch, float]:
        """Cuts what is worth least until the tree fits. Also gives the worth of the next cut."""
        while tree.n_tests:
            by_tests = tree.n_tests > size.tests and tree.n_conditions <= size.conditions
            (loss, instead), turns, fork = min(
                (
                    (self._cheapest_cut(node, reach, by_tests), turns, node)
                    for turns, node, reach in walk(tree, self.board.everyone)
                    if isinstance(node, Fork)
                ),
                key=lambda option: option[0].loss,
            )
            if size.holds(tree) and loss >= self.floor:
                return tree, loss
            if isinstance(instead, Choice):
                instead = fork.asking(self.board, instead.m, instead.literals)
            tree = graft(tree, turns, instead)
        return tree, self.floor

    def _cheapest_cut(self, fork: Fork, reach: Mask, by_tests: bool) -> Cut:
        key = fork, hash(reach.tobytes()), by_tests
        if key not in self._cuts:
            if len(self._cuts) * len(reach) > MOST_KEPT:
                self._cuts.clear()
            self._cuts[key] = min(self._cuts_of(fork, reach, by_tests), key=lambda cut: cut.loss)
        return self._cuts[key]

    def _cuts_of(self, fork: Fork, reach: Mask, by_tests: bool) -> Iterator[Cut]:
        board = self.board
        others = (fork.yes, fork.no, self.leaf(reach))
        now, *kept = board.weight(
            np.array([node.right for node in (fork, *others)]) & reach
        ).tolist()
        for other, right in zip(others, kept, strict=True):
            saved = (
                fork.n_tests - other.n_tests if by_tests else fork.n_conditions - other.n_conditions
            )
            yield Cut((now - right) / saved, other)
        if len(fork.literals) > 1 and not by_tests:
            stakes = fork.stakes(board, reach)
            planes = board.at_least(fork.literals, stakes.care)
            now = float(stakes.score(planes[fork.m]))
            for choice in stakes.drops(fork.m, fork.literals, planes):
                yield Cut(now - choice.score, choice)

    def adopt(self, tree: Sketch, source: Board) -> Sketch:
        """A tree from another board, on this one."""
        if isinstance(tree, Leaf):
            return self._leaves[tree.label]
        literals = tuple(self.board.literal(source.condition(literal)) for literal in tree.literals)
        holds = self.board.at_least(literals, self.board.everyone)[tree.m]
        return Fork(
            tree.m, literals, holds, self.adopt(tree.yes, source), self.adopt(tree.no, source)
        )
