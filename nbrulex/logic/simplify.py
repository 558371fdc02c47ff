"""Saying what a chain of tests means in as few conditions as will do."""

from collections.abc import Iterable

from nbrulex.logic.condition import OPPOSITES, Condition, MofN
from nbrulex.logic.tree import Tree


def implies(a: Condition, b: Condition) -> bool:
    """Whether `b` holds wherever `a` does. It may miss an implication, but never invents one."""
    if a.feature != b.feature:
        return False
    if a == b:
        return True
    if "in" in (a.op, b.op):
        return False
    if b.op == "missing":
        return b.negated and not a.negated and a.op != "missing"
    if a.op == "missing":
        return not a.negated and b.negated
    if a.op == "=" or b.op == "=":
        return a.op == b.op and not a.negated and b.negated and a.value != b.value
    if a.negated and not b.negated:  # Only `a` lets missing values through.
        return False
    op_a, op_b = (OPPOSITES[c.op] if c.negated else c.op for c in (a, b))
    at_a, at_b = (c.order.index(c.value) if c.order else c.value for c in (a, b))
    if op_a[0] != op_b[0]:
        return False
    if at_a == at_b:
        return op_a == op_b or op_a in ("<", ">")
    return bool(at_a < at_b if op_a[0] == "<" else at_a > at_b)


def conjunction(tests: Iterable[MofN]) -> tuple[MofN, ...]:
    """Tests that hold just when all of `tests` do: one all-of test, then the other groups."""
    facts: list[Condition] = []
    groups = list(tests)
    while True:
        groups = [_given(facts, group) for group in groups]
        found = [c for group in groups if group.m == group.n for c in group.conditions]
        groups = [group for group in groups if 0 < group.m != group.n]
        if not found:
            break
        for new in found:
            if not any(implies(fact, new) for fact in facts):
                facts = [fact for fact in facts if not implies(new, fact)] + [new]
    return (MofN(len(facts), tuple(facts)), *groups) if facts else tuple(groups)


def leaf_rule(tree: Tree, i: int) -> tuple[MofN, ...]:
    """What holds for just the rows that reach node `i`."""
    return conjunction(tree.branch_to(step)[1] for step in tree.path(i)[1:])


def _given(facts: list[Condition], test: MofN) -> MofN:
    """`test` without the conditions that the facts settle."""
    true = [c for c in test.conditions if any(implies(fact, c) for fact in facts)]
    false = [c for c in test.conditions if any(implies(fact, c.negation()) for fact in facts)]
    unsettled = tuple(c for c in test.conditions if c not in true and c not in false)
    m = test.m - len(true)
    return test if m > len(unsettled) else MofN(m, unsettled)
