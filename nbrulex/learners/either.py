"""EITHER."""

from typing import Any

from nbrulex.explanation.rules import RuleExplanation
from nbrulex.explanation.theory import Theory
from nbrulex.learners.base import Learner
from nbrulex.logic.decoding import without_negation
from nbrulex.networks.inputs import table_inputs
from nbrulex.revision.either import revise
from nbrulex.table.cells import label_array
from nbrulex.table.frames import Frame


class Either(Learner):
    """Revises a theory's rules directly until they fit the training rows, after EITHER's outline.

    Parameters
    ----------
    theory
        A `Theory` with no weighted rules. Without one, all rules are induced.

    Attributes
    ----------
    explanation_
        The revised rules, which print, export and open in `view`.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"smoker": [True, False] * 2, "old": [True, True, False, False]})
    >>> either = Either(Theory.parse("ill :- smoker, old.")).fit(X, ["ill", "well"] * 2)
    >>> either.explanation_.to_frame()["rule"].tolist()
    ['smoker = True']
    """

    def __init__(self, theory: Theory | None = None) -> None:
        self.theory = theory

    def _fit(self, X: Frame, y: Any) -> None:
        training = self._training(X, y)
        theory, schema = training.rules_of(self.theory), training.encoding.schema
        for rule in theory.rules:
            if not rule.definition and any(test.is_weighted for test in rule.body):
                raise ValueError(
                    f"Either cannot revise the weighted rule for {rule.head}. Use KBANN."
                )
        inputs = table_inputs(training.encoding)
        table = schema.read(
            training.X, dict.fromkeys([*theory.features, *(c.feature for c in inputs)])
        )
        labels = label_array(training.labels)[training.codes]
        rules = revise(theory, table, labels, inputs).with_conditions(
            lambda c: without_negation(c, schema)
        )
        original = theory if self.theory else None
        self.explanation_ = RuleExplanation.counted(
            rules, schema, training.X, labels, original=original
        )
