"""Trees over a board's literals. They never change, so trial versions share their parts."""

from collections.abc import Iterator
from dataclasses import dataclass

from nbrulex.search.board import Board, Mask
from nbrulex.search.retune import Stakes

Turns = tuple[bool, ...]
"""The way from the root to a node; True is a yes branch."""


@dataclass(eq=False, slots=True)
class Leaf:
    label: int
    right: Mask
    """The instances that this subtree would get right, whether or not they reach it."""
    n_tests: int = 0
    n_conditions: int = 0


class Fork:
    __slots__ = ("holds", "literals", "m", "n_conditions", "n_tests", "no", "right", "yes")

    def __init__(
        self, m: int, literals: tuple[int, ...], holds: Mask, yes: "Sketch", no: "Sketch"
    ) -> None:
        self.m, self.literals, self.holds, self.yes, self.no = m, literals, holds, yes, no
        self.right: Mask = no.right ^ ((yes.right ^ no.right) & holds)
        self.n_tests: int = 1 + yes.n_tests + no.n_tests
        self.n_conditions: int = len(literals) + yes.n_conditions + no.n_conditions

    def over(self, yes: "Sketch", no: "Sketch") -> "Fork":
        """The same test over other subtrees."""
        if yes is self.yes and no is self.no:
            return self
        return Fork(self.m, self.literals, self.holds, yes, no)

    def asking(self, board: Board, m: int, literals: tuple[int, ...]) -> "Fork":
        """Another test over the same subtrees."""
        if (m, literals) == (self.m, self.literals):
            return self
        return Fork(m, literals, board.at_least(literals, board.everyone)[m], self.yes, self.no)

    def stakes(self, board: Board, reach: Mask) -> Stakes:
        care = reach & (self.yes.right ^ self.no.right)
        return Stakes(board, care, care & self.no.right)


Sketch = Leaf | Fork
Place = tuple[Turns, Sketch, Mask]
"""A node, with the way to it and the instances that reach it."""


def walk(root: Sketch, reach: Mask, turns: Turns = ()) -> Iterator[Place]:
    """In preorder."""
    pending = [(turns, root, reach)]
    while pending:
        turns, node, reach = place = pending.pop()
        yield place
        if isinstance(node, Fork):
            yes = reach & node.holds
            pending += [((*turns, False), node.no, reach ^ yes), ((*turns, True), node.yes, yes)]


def graft(root: Sketch, turns: Turns, new: Sketch) -> Sketch:
    """`root` with `new` in place of the node at `turns`."""
    forks = []
    for turn in turns:
        assert isinstance(root, Fork)
        forks.append(root)
        root = root.yes if turn else root.no
    for fork, turn in zip(reversed(forks), reversed(turns), strict=True):
        new = fork.over(new, fork.no) if turn else fork.over(fork.yes, new)
    return new
