import sqlite3
from contextlib import closing
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import pandas as pd
import pytest

import nbrulex as rx
from nbrulex.explanation.tree import TreeExplanation
from nbrulex.logic import tests
from nbrulex.logic.condition import Condition
from nbrulex.logic.layout import layout_of
from nbrulex.logic.tree import Node, Tree
from nbrulex.table.encoding import Encoding

X = pd.DataFrame(product(range(3), repeat=3), columns=list("abc"))
CONDITIONS = tuple(Condition(name, ">", 1) for name in X)


@dataclass(frozen=True)
class Majority(tests.Test):
    """A kind of test that the package has never heard of."""

    conditions: tuple
    saved_keys: ClassVar = {"conditions": "majority"}
    heading = "most of"

    def as_sum(self):
        return self.n / 2, (1,) * self.n

    def negation(self):
        return self.with_conditions(c.negation() for c in self.conditions)


@pytest.mark.parametrize(
    ("test", "rule"),
    [
        (Majority(CONDITIONS), lambda a, b, c: a + b + c >= 2),
        (tests.MofN(1, CONDITIONS), lambda a, b, c: a + b + c >= 1),
        (tests.Weighted(0.5, (1.5, 1, -2), CONDITIONS), lambda a, b, c: 1.5 * a + b - 2 * c > 0.5),
    ],
)
def test_any_kind_of_test_goes_through_every_export(test, rule, tmp_path):
    nodes = Node(test, (1, 2), 0, (1, 1)), Node(None, (), 1, (0, 1)), Node(None, (), 0, (1, 0))
    tree = TreeExplanation(Tree(nodes, (0, 1)), Encoding(X).schema)
    expected = [int(rule(*(int(v > 1) for v in row))) for row in X.to_numpy()]
    assert tree.predict(X).tolist() == expected
    assert (~test.negation().holds(tree.read(X))).tolist() == expected
    assert rx.Theory.parse(str(tree.to_theory())).predict(X).tolist() == expected

    exec(tree.to_python(), names := {})
    assert list(map(names["predict"], X.to_dict("records"))) == expected
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("t", database)
        assert [v for (v,) in database.execute(f"SELECT {tree.to_sql()} FROM t")] == expected
    tree.save(tmp_path / "tree.json")
    assert rx.load(tmp_path / "tree.json") == tree
    for shown in (tree, tree.to_svg(), tree.to_html(X), tree.explain(X.iloc[0])):
        assert layout_of(test, tree.schema).heading in str(shown)
