"""Trees over packed instances. They never change, so trial versions share their parts."""

from collections.abc import Iterator
from dataclasses import dataclass

from nbrulex.splits.packed import Mask, PackedInstances, PackedTest
from nbrulex.trees.refined.retune import NodeObjective

Path = tuple[bool, ...]
"""The way from the root to a node; True is a yes branch."""


@dataclass(eq=False, slots=True)
class Leaf:
    label: int
    correct: Mask
    """The instances that this subtree would get right, whether or not they reach it."""
    n_tests: int = 0
    n_conditions: int = 0


class SplitNode:
    __slots__ = ("correct", "holds", "n_conditions", "n_tests", "no", "test", "yes")

    def __init__(self, test: PackedTest, holds: Mask, yes: "PackedTree", no: "PackedTree") -> None:
        self.test, self.holds, self.yes, self.no = test, holds, yes, no
        self.correct: Mask = no.correct ^ ((yes.correct ^ no.correct) & holds)
        self.n_tests: int = 1 + yes.n_tests + no.n_tests
        self.n_conditions: int = test.n + yes.n_conditions + no.n_conditions

    def with_subtrees(self, yes: "PackedTree", no: "PackedTree") -> "SplitNode":
        if yes is self.yes and no is self.no:
            return self
        return SplitNode(self.test, self.holds, yes, no)

    def with_test(self, packed: PackedInstances, test: PackedTest) -> "SplitNode":
        return self if test == self.test else SplitNode(test, packed.holds(test), self.yes, self.no)

    def objective(self, packed: PackedInstances, reach: Mask) -> NodeObjective:
        decisive = reach & (self.yes.correct ^ self.no.correct)
        return NodeObjective(packed, decisive, decisive & self.no.correct)


PackedTree = Leaf | SplitNode
Visit = tuple[Path, PackedTree, Mask]
"""A node, with the way to it and the instances that reach it."""


def walk(root: PackedTree, reach: Mask, path: Path = ()) -> Iterator[Visit]:
    """In preorder."""
    pending = [(path, root, reach)]
    while pending:
        path, node, reach = place = pending.pop()
        yield place
        if isinstance(node, SplitNode):
            yes = reach & node.holds
            pending += [((*path, False), node.no, reach ^ yes), ((*path, True), node.yes, yes)]


def replaced(root: PackedTree, path: Path, new: PackedTree) -> PackedTree:
    """`root` with `new` in place of the node at `path`."""
    nodes = []
    for branch in path:
        assert isinstance(root, SplitNode)
        nodes.append(root)
        root = root.yes if branch else root.no
    for node, branch in zip(reversed(nodes), reversed(path), strict=True):
        new = node.with_subtrees(new, node.no) if branch else node.with_subtrees(node.yes, new)
    return new
