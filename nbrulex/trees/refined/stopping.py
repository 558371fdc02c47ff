"""Where the refined method stops: purity, S_min, and the limits on its size."""

import numpy as np

from nbrulex.logic.tests import MofN, Test, Weighted
from nbrulex.logic.tree import Reason, Tree
from nbrulex.sampling.instances import QueryBudget
from nbrulex.sampling.purity import is_pure
from nbrulex.splits.candidates import Candidates
from nbrulex.splits.packed import Mask, PackedInstances, PackedTest, pack
from nbrulex.table.arrays import Array
from nbrulex.trees.growing import GrowingNode, freeze
from nbrulex.trees.refined import tuning
from nbrulex.trees.refined.packed_tree import Leaf, PackedTree, Path, SplitNode, walk
from nbrulex.trees.refined.pool import Pool
from nbrulex.trees.refined.search import Size, TreeSearch
from nbrulex.trees.settings import TreeSettings


class StoppingRules:
    """One pool, packed, with the rules that say where a tree must stop."""

    def __init__(
        self, pool: Pool, candidates: Candidates, budget: QueryBudget, settings: TreeSettings
    ) -> None:
        self.budget, self.settings = budget, settings
        self.packed = packed = PackedInstances(candidates, pool.instances, pool.weights)
        self.search = TreeSearch(packed, self.is_pure)
        self._fresh = np.where(packed.word_weight == 0, packed.everyone, np.uint64(0))
        self._rows = pack(packed.origins < pool.n_rows) & packed.everyone
        self._row_counts = self._by_class(self._rows)
        self._below_s_min: set[Path] = set()

    def _by_class(self, mask: Mask) -> Array:
        return np.bincount(self.packed.word_class, np.bitwise_count(mask))

    def _hides_a_class(self, reach: Mask, label: int) -> bool:
        most = 2 * self._by_class(reach & self._rows) > self._row_counts
        return bool(most.sum() > most[label])

    def is_pure(self, reach: Mask, label: int) -> bool:
        fresh, settings = self._by_class(reach & self._fresh), self.settings
        pure = is_pure(
            int(fresh[label]), int(fresh.sum()), settings.effective_epsilon, settings.delta
        )
        return pure and not self._hides_a_class(reach, label)

    def is_below_s_min(self, reach: Mask, label: int) -> bool:
        return _size(reach & ~self._fresh) < self.settings.s_min

    def without_tests_below_s_min(self, tree: PackedTree) -> PackedTree:
        """Without the tests that stand on fewer than S_min instances."""
        self._below_s_min = {
            path
            for path, node, reach in walk(tree, self.packed.everyone)
            if isinstance(node, SplitNode) and self.is_below_s_min(reach, 0)
        }
        return self.search.stop(tree, self.is_below_s_min)

    def without_empty_leaves(self, tree: PackedTree) -> PackedTree:
        """Without the tests that send every training row one way, unless the rows are few."""

        def change(node: SplitNode, reach: Mask) -> PackedTree:
            rows = reach & self._rows
            if (rows & node.holds).any() and (rows & ~node.holds).any():
                return node
            kept = node.yes if (rows & node.holds).any() else node.no
            return kept if isinstance(kept, Leaf) else change(kept, reach)

        enough = _size(self._rows) >= tuning.ROWS_FOR_EVERY_LEAF
        return self.search.top_down(tree, change) if enough else tree

    def with_round_numbers(self, tree: PackedTree, size: Size) -> PackedTree:
        search = self.search
        tree = search.slide(tree, tuning.ROUNDING_SLACK * search.min_gain)
        return search.simplified(search.prune(search.stop(tree, self.is_pure), size)[0])

    def freeze(self, tree: PackedTree, size: Size | None = None) -> Tree:
        """Given the limits that it was grown within, each leaf says why it is one."""
        nodes: dict[Path, GrowingNode] = {}
        for path, node, reach in walk(tree, self.packed.everyone):
            label = node.label if isinstance(node, Leaf) else self.search.leaf(reach).label
            growing = nodes[path] = GrowingNode(label, _size(reach & ~self._rows))
            if isinstance(node, SplitNode):
                growing.test = _finished(self.packed, node.test)
            elif size:
                growing.reason = self._why_a_leaf(tree, size, path, node, reach)
            if path:
                nodes[path[:-1]].children.append(growing)
        return freeze(nodes[()], self.budget.rows, self.budget.labels)

    def _why_a_leaf(
        self, tree: PackedTree, size: Size, path: Path, leaf: Leaf, reach: Mask
    ) -> Reason:
        settings = self.settings
        if self.is_pure(reach, leaf.label):
            return "constant" if len(self.budget.labels) == 1 else "pure"
        if self.is_below_s_min(reach, leaf.label) and self.budget.remaining < settings.s_min:
            return "max_queries"
        if path in self._below_s_min:
            return "no_queries"
        split = self.search.split(reach, np.inf, 1)
        if split and split.gain > self.search.min_gain:
            if tree.n_tests == size.tests:
                return "size_limit"
            if tree.n_conditions == size.conditions:
                return "max_conditions"
        return "no_test"


def _size(mask: Mask) -> int:
    return int(np.bitwise_count(mask).sum())


def _finished(packed: PackedInstances, test: PackedTest) -> Test:
    conditions = tuple(map(packed.condition, test.literals))
    if max(test.points) == 1:
        return MofN(test.m, conditions)
    return Weighted(test.m - 1, test.points, conditions)
