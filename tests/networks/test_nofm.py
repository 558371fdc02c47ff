import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN
from nbrulex.networks.network import Network
from nbrulex.networks.nofm import averaged, eliminations, nofm
from nbrulex.networks.restate import restate
from nbrulex.networks.settings import RuleSettings
from nbrulex.networks.subset import subset
from nbrulex.networks.training import Examples
from nbrulex.table.cells import Table

X = np.array(list(itertools.product([0, 1], repeat=7)), dtype=np.float32)
INPUTS = dict(zip("ABCDEFG", (Condition(name, "=", 1) for name in "ABCDEFG"), strict=True))


def network(rows, biases):
    """One unit a level; the last is the output, Z."""
    n = len(rows)
    weights = np.array([[*row, *[0] * (7 + n - len(row))] for row in rows], dtype=np.float32)
    return Network(
        inputs=tuple(INPUTS.values()),
        definitions=(),
        units=(*(f"u{i}" for i in range(n - 1)), "Z"),
        named=frozenset("Z"),
        levels=tuple(slice(i, i + 1) for i in range(n)),
        weights=weights,
        bias=np.array(biases, dtype=np.float32),
        links=weights != 0,
        signs=np.zeros(np.shape(weights)),
        outputs=(n - 1,),
        classes=(1, 0),
        labels=(False, True),
    )


FIGURE_3 = network([[6.2, 1.2, 6.1, 1.0, 1.2, 6.0, 1.0]], [-10.9])
EXAMPLES = Examples.labelled(X, FIGURE_3.probabilities(X).argmax(axis=0), 2)


def extracted(method):
    *_, rules = method(FIGURE_3, EXAMPLES, RuleSettings(), np.random.default_rng(0))
    return rules.rules


def test_figure_3_of_the_paper():
    grouped = averaged(FIGURE_3, 0.25)
    assert grouped.weights[0, :7] == pytest.approx([6.1, 1.1, 6.1, 1.1, 1.1, 6.1, 1.1])
    *_, kept = eliminations(grouped, EXAMPLES)
    assert kept.weights[0, :7] == pytest.approx([6.1, 0, 6.1, 0, 0, 6.1, 0])
    [rule] = extracted(nofm)
    assert (rule.head, rule.body) == ("Z", (MofN(2, tuple(INPUTS[name] for name in "ACF")),))


def test_subset_gives_a_rule_for_each_minimal_set():
    sets = sorted("".join(sorted(c.feature for c in r.conditions)) for r in extracted(subset))
    assert sets == ["AC", "AF", "CF"]


weight = st.sampled_from([0, 0, 0, 0, 1, 1, -1, 2, -3, 0.25])


@given(st.integers(1, 5).flatmap(lambda n: st.tuples(
    st.tuples(*(st.lists(weight, min_size=7 + i, max_size=7 + i) for i in range(n))),
    st.lists(st.integers(-4, 2), min_size=n, max_size=n),
)))  # fmt: skip
def test_restated_rules_answer_as_the_boolean_network(drawn):
    boolean = network(drawn[0], np.array(drawn[1]) + 0.5)
    rules = restate(boolean)
    table = Table(dict(zip(INPUTS, X.T, strict=True)), len(X))
    answers = np.array(rules.labels)[rules.classify(table)]
    assert (answers == boolean.probabilities(X, boolean=True)[1]).all()
