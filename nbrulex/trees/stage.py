"""Where the refined method stops: purity, S_min, and what fresh queries confirm."""

import numpy as np

from nbrulex.logic.tree import Reason, Tree
from nbrulex.search.board import Board, Mask, pack
from nbrulex.search.candidates import Candidates
from nbrulex.search.instances import Questioner
from nbrulex.search.purity import is_pure
from nbrulex.table.arrays import Array
from nbrulex.trees.draft import Draft, freeze
from nbrulex.trees.pool import Pool
from nbrulex.trees.settings import TreeSettings
from nbrulex.trees.sketch import Fork, Leaf, Sketch, Turns, walk
from nbrulex.trees.workbench import Size, Workbench

SLACK = 2
"""A threshold may give up this many times the least worth of a condition, to be a rounder one."""
HINT = 0.15
"""When fresh queries judge a condition, the instances that chose it keep this much of a say. That
saves a condition that plainly helps from being lost to the luck of a few draws."""
FEWEST_TO_JUDGE = 1000


class Stage:
    """One pool on a board, with the rules that say where a tree must stop."""

    def __init__(
        self, pool: Pool, candidates: Candidates, questioner: Questioner, settings: TreeSettings
    ) -> None:
        self.questioner, self.settings = questioner, settings
        self.board = board = Board(candidates, pool.instances, pool.weights)
        self.bench = Workbench(board, self.is_pure)
        self._fresh = np.where(board.word_weight == 0, board.everyone, np.uint64(0))
        self._rows = pack(board.origins < pool.n_rows) & board.everyone
        self._row_counts = self._by_class(self._rows)
        self._starved: set[Turns] = set()

    def _by_class(self, mask: Mask) -> Array:
        return np.bincount(self.board.word_class, np.bitwise_count(mask))

    def _hides_a_class(self, reach: Mask, label: int) -> bool:
        most = 2 * self._by_class(reach & self._rows) > self._row_counts
        return bool(most.sum() > most[label])

    def is_pure(self, reach: Mask, label: int) -> bool:
        fresh, settings = self._by_class(reach & self._fresh), self.settings
        pure = is_pure(
            int(fresh[label]), int(fresh.sum()), settings.effective_epsilon, settings.delta
        )
        return pure and not self._hides_a_class(reach, label)

    def is_starved(self, reach: Mask, label: int) -> bool:
        return _size(reach & ~self._fresh) < self.settings.s_min

    def without_starved(self, tree: Sketch) -> Sketch:
        """Without the tests that stand on fewer than S_min instances."""
        self._starved = {
            turns
            for turns, node, reach in walk(tree, self.board.everyone)
            if isinstance(node, Fork) and self.is_starved(reach, 0)
        }
        return self.bench.stop(tree, self.is_starved)

    def polish(self, tree: Sketch, size: Size) -> Sketch:
        tree = self.bench.slide(tree, SLACK * self.bench.floor)
        return self.bench.shrink(self.bench.stop(tree, self.is_pure), size)[0]

    def confirmed(self, tree: Sketch, size: Size) -> Sketch:
        """Without the conditions that buy nothing on the fresh queries."""
        if _size(self._fresh) < FEWEST_TO_JUDGE:
            return tree
        weights = self.board.word_weight
        judge = Workbench(self.board.reweighted(np.where(weights, weights * HINT, 1)), self.is_pure)
        judge.floor = 2 * HINT * self.bench.floor
        return self.bench.stop(judge.shrink(tree, size)[0], self.is_pure)

    def freeze(self, tree: Sketch, explained: bool) -> Tree:
        drafts: dict[Turns, Draft] = {}
        for turns, node, reach in walk(tree, self.board.everyone):
            label = node.label if isinstance(node, Leaf) else self.bench.leaf(reach).label
            draft = drafts[turns] = Draft(label, _size(reach & ~self._rows))
            if isinstance(node, Fork):
                draft.test = self.board.test(node.m, node.literals)
            elif explained:
                draft.reason = self._why_a_leaf(tree, turns, node, reach)
            if turns:
                drafts[turns[:-1]].children.append(draft)
        return freeze(drafts[()], self.questioner.rows, self.questioner.labels)

    def _why_a_leaf(self, tree: Sketch, turns: Turns, leaf: Leaf, reach: Mask) -> Reason:
        settings = self.settings
        if self.is_pure(reach, leaf.label):
            return "constant" if len(self.questioner.labels) == 1 else "pure"
        if self.is_starved(reach, leaf.label) and self.questioner.remaining < settings.s_min:
            return "max_queries"
        if turns in self._starved:
            return "no_queries"
        split = self.bench.split(reach, np.inf, 1)
        if split and split.gain > self.bench.floor:
            if tree.n_tests == settings.size_limit:
                return "size_limit"
            if tree.n_conditions == settings.effective_max_conditions:
                return "max_conditions"
        return "no_test"


def _size(mask: Mask) -> int:
    return int(np.bitwise_count(mask).sum())
