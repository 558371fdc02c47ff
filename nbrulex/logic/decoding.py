"""An engine's conditions on numbered features and codes, restated in the user's own terms."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import compress, groupby

import numpy as np

from nbrulex.logic.condition import OPPOSITES, Condition, Op
from nbrulex.logic.tests import Test
from nbrulex.logic.tree import Tree
from nbrulex.table.features import Category, Feature, HeldNumber, OneHot
from nbrulex.table.schema import Schema


def decode_tree(tree: Tree, features: Sequence[Feature]) -> Tree:
    nodes = (
        replace(node, test=node.test and _decode_test(node.test, features)) for node in tree.nodes
    )
    return replace(tree, nodes=tuple(nodes))


def _decode_test(test: Test, features: Sequence[Feature]) -> Test:
    """In the table's order, so that a long test's conditions on one column stand together."""
    if test.is_yes_or_no:
        test = test.sorted(lambda c: (c.feature, c.value or 0, c.op))
    always_counted = _true_in_lowest_bands(test, features)
    return test.with_conditions(
        decode_condition(c.negation(), features).negation()
        if c in always_counted
        else decode_condition(c, features)
        for c in test.conditions
    )


def _true_in_lowest_bands(test: Test, features: Sequence[Feature]) -> set[Condition]:
    """The comparisons that hold where their column scores least, if it was never missing.

    They are written to hold for a missing value too. It then gets 0 points, as a reader expects.
    """
    found: set[Condition] = set()
    pairs = zip(test.conditions, test.as_sum()[1], strict=True)
    for feature, group in groupby(pairs, key=lambda pair: pair[0].feature):
        assert isinstance(feature, int)
        conditions, weights = zip(*group, strict=True)
        domain = features[feature].domain
        if domain.ordered and not domain.has_missing and not test.is_conjunction:
            one_in_each_band = np.array([*(c.value for c in conditions), np.inf])
            held = np.array([c.holds({feature: one_in_each_band}) for c in conditions])
            found.update(compress(conditions, held[:, np.argmin(weights @ held)]))
    return found


def decode_condition(condition: Condition, features: Sequence[Feature]) -> Condition:
    assert isinstance(condition.feature, int)
    feature = features[condition.feature]
    if isinstance(feature, OneHot):
        feature, condition = feature.members[int(condition.value)], replace(condition, value=1)
    if condition.op == "missing" and isinstance(feature, HeldNumber) and feature.as_text:
        # A blank is not missing as a cell. It is, though, all that fails this comparison.
        least = feature.value(feature.domain.low)
        return Condition(feature.name, ">=", least, not condition.negated)
    if condition.op == "missing":
        return replace(condition, feature=feature.name)
    op: Op
    op, value, negated = condition.op, condition.value, condition.negated
    if negated and not feature.domain.has_missing:
        # Say it without a negation where that means the same on the training table.
        if op != "=":
            op, negated = OPPOSITES[op], False
        elif feature.domain.high == 1:
            value, negated = 1 - value, False
    if not isinstance(feature, Category):
        return Condition(feature.name, op, feature.value(value), negated)
    if op == ">":
        op, value = ">=", value + 1
    order = () if op == "=" else feature.order
    return Condition(feature.name, op, feature.value(value), negated, order, feature.exact)


def without_negation(condition: Condition, schema: Schema) -> Condition:
    """Without a negation, where that means the same on a column that is never missing."""
    column = schema.by_name.get(condition.feature)
    if not condition.negated or column is None or column.has_missing:
        return condition
    if condition.op in OPPOSITES:
        return replace(condition, op=OPPOSITES[condition.op], negated=False)
    return condition
