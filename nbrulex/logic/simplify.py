"""Saying what a chain of tests means in as few conditions as will do."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any

from nbrulex.logic.condition import OPPOSITES, Condition, reference
from nbrulex.logic.rules import Rule, RuleSet, unused_name
from nbrulex.logic.tests import MofN, Test
from nbrulex.logic.tree import Tree
from nbrulex.table.cells import value_text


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


def conjunction(tests: Iterable[Test]) -> tuple[Test, ...]:
    """Tests that hold just when all of `tests` do: one all-of test, then the others."""
    facts: list[Condition] = []
    others = list(tests)
    while True:
        others = [_given(facts, test) for test in others]
        found = [c for test in others if test.is_conjunction for c in test.conditions]
        others = [test for test in others if not test.is_conjunction]
        if not found:
            break
        for new in found:
            if not any(implies(fact, new) for fact in facts):
                facts = [fact for fact in facts if not implies(new, fact)] + [new]
    return (MofN(len(facts), tuple(facts)), *others) if facts else tuple(others)


def leaf_rule(tree: Tree, i: int) -> tuple[Test, ...]:
    """What holds for just the rows that reach node `i`."""
    return conjunction(tree.branch_to(step)[1] for step in tree.path(i)[1:])


def _given(facts: list[Condition], test: Test) -> Test:
    true = [c for c in test.conditions if any(implies(fact, c) for fact in facts)]
    false = [c for c in test.conditions if any(implies(fact, c.negation()) for fact in facts)]
    return test.given(true, false)


def tree_rules(tree: Tree) -> RuleSet:
    """The leaves as a list in which the first rule that holds wins, with each test written once.

    A node's last branch needs no condition, since the rules above have taken the other rows.
    """
    taken = set(map(str, tree.features))
    leaves: list[tuple[Any, tuple[Test, ...]]] = []
    shared: list[Rule] = []
    pending: list[tuple[int, tuple[Test, ...]]] = [(0, ())]
    while pending:
        i, body = pending.pop()
        node = tree.nodes[i]
        if node.test is None:
            leaves.append((tree.labels[node.label], body))
            continue
        if sum(test.size for test in body) > 1:
            shared.append(Rule(unused_name(f"node-{i}", taken), body))
            body = (MofN(1, (reference(shared[-1].head),)),)
        *first, last = sorted(node.children, key=lambda child: tree.end(child) - child)
        pending.append((last, body))
        pending += [(c, conjunction([*body, tree.branch_to(c)[1]])) for c in reversed(first)]

    default = leaves[-1][0]
    while leaves and leaves[-1][0] == default:
        leaves.pop()
    outputs, rules = [], []
    for label, run in groupby(leaves, key=lambda leaf: leaf[0]):
        outputs.append((unused_name(value_text(label), taken), label))
        rules += [Rule(outputs[-1][0], body) for _, body in run]
    return RuleSet((*rules, *shared), tuple(outputs), default).needed()
