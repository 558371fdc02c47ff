"""A tree as rules."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from nbrulex.logic.rules import Rule, RuleSet, unused_name
from nbrulex.logic.simplify import leaf_rule
from nbrulex.logic.tree import Tree


def tree_rules(tree: Tree, name: Callable[[Any], str]) -> RuleSet:
    """A rule for each leaf, save those of the class with the most leaves, which is the default."""
    classes = {leaf: tree.labels[tree.nodes[leaf].label] for leaf in tree.leaves}
    (default, _), *others = Counter(classes.values()).most_common()
    taken: set[str] = set()
    outputs = tuple((unused_name(name(label), taken), label) for label, _ in others)
    rules = tuple(
        Rule(head, leaf_rule(tree, leaf))
        for head, label in outputs
        for leaf in classes
        if classes[leaf] == label
    )
    return RuleSet(rules, outputs, default)
