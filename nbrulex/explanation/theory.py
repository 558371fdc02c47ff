"""A theory: rules that a person wrote, or can edit."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import Any

from nbrulex.logic.rules import RuleSet
from nbrulex.notation.binding import bound
from nbrulex.notation.checks import no_default, with_classes
from nbrulex.notation.faults import Places
from nbrulex.notation.grammar import LIMITS
from nbrulex.notation.reader import read_theory
from nbrulex.notation.writer import write_theory
from nbrulex.table.arrays import Array
from nbrulex.table.cells import label_array, plain
from nbrulex.table.frames import Frame


@dataclass(frozen=True, repr=False)
class Theory:
    """Rules in a Prolog-like notation. `str(theory)` parses back to the same predictions.

    Examples
    --------
    >>> import pandas as pd
    >>> theory = Theory.parse('''
    ...     ill :- 2 of (age > 60, smoker, thal = reversible).
    ...     default well.
    ... ''')
    >>> X = pd.DataFrame({"age": [70, 40], "smoker": [True, True], "thal": ["normal"] * 2})
    >>> theory.predict(X).tolist()
    ['ill', 'well']
    """

    rules: RuleSet
    places: Places = field(default_factory=dict, compare=False)

    @classmethod
    def parse(cls, text: str) -> "Theory":
        """Read a theory from its text. A fault raises ValueError, with the line and column."""
        if not isinstance(text, str):
            raise TypeError(
                f"parse takes text, not {type(text).__name__}. For a file, use Theory.read."
            )
        return cls(*read_theory(text))

    @classmethod
    def read(cls, path: str | PathLike[str]) -> "Theory":
        """Read a theory from a UTF-8 file."""
        try:
            with Path(path).open(encoding="utf-8") as file:
                return cls.parse(file.read(LIMITS["characters"] + 1))
        except UnicodeDecodeError as error:
            raise ValueError(
                f"{path} is not UTF-8 text ({error.reason}). Save it as UTF-8."
            ) from None

    @property
    def n_rules(self) -> int:
        return self.rules.n_rules

    @property
    def n_conditions(self) -> int:
        return self.rules.n_conditions

    def predict(self, X: Frame) -> Array:
        """The label of the first rule that fires for each row, or else the default."""
        rules, table = bound(self.rules, self.places, X, training=False)
        codes = rules.classify(table)
        if (codes < 0).any():
            raise no_default("other")
        return label_array(rules.labels)[codes]

    def for_training(self, X: Frame, classes: Sequence[Any]) -> RuleSet:
        """The rules with every name, value and class checked against a training table."""
        stated = with_classes(self.rules, self.places, [plain(label) for label in classes])
        return bound(stated, self.places, X, training=True)[0]

    def __repr__(self) -> str:
        # In a text, a rule that nothing uses is refused as a slip, so none is put into one.
        return write_theory(self.rules if self.places else self.rules.needed())
