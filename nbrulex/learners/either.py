"""EITHER."""

from typing import Any, Self

from nbrulex.explanation import RuleExplanation
from nbrulex.learners.base import Learner
from nbrulex.logic.decoding import plainly
from nbrulex.logic.rules import Weighted
from nbrulex.networks.inputs import table_inputs
from nbrulex.revision.either import revise
from nbrulex.table.arrays import Array
from nbrulex.table.cells import label_array
from nbrulex.table.frames import Frame
from nbrulex.theory import Theory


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

    def fit(self, X: Frame, y: Any) -> Self:
        training = self._training(X, y)
        theory, schema = training.rules_of(self.theory), training.encoding.schema
        for rule in theory.rules:
            if not rule.definition and any(isinstance(group, Weighted) for group in rule.body):
                raise ValueError(
                    f"Either cannot revise the weighted rule for {rule.head}. Use KBANN."
                )
        inputs = table_inputs(training.encoding)
        table = schema.read(
            training.X, dict.fromkeys([*theory.features, *(c.feature for c in inputs)])
        )
        labels = label_array(training.labels)[training.codes]
        rules = revise(theory, table, labels, inputs).with_conditions(lambda c: plainly(c, schema))
        original = theory if self.theory else None
        self.explanation_ = RuleExplanation.counted(
            rules, schema, training.X, labels, original=original
        )
        return self

    def predict(self, X: Frame) -> Array:
        X = self._rows(X)
        return self.explanation_.predict(X).astype(self.classes_.dtype)
