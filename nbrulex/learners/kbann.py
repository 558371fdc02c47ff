"""KBANN."""

from typing import Any, Literal

import numpy as np
from sklearn.utils.class_weight import compute_class_weight

from nbrulex.explanation.theory import Theory
from nbrulex.learners.base import Learner
from nbrulex.networks.inputs import table_inputs
from nbrulex.networks.kbann import translate
from nbrulex.networks.training import Examples, train
from nbrulex.sampling.instances import random_stream
from nbrulex.table.arrays import Array, Ints
from nbrulex.table.frames import Frame, take
from nbrulex.table.validation import check_choice, check_number, check_seed

BLOCK = 30_000_000
"""A long table is predicted in blocks of this many rows times inputs and units."""


class KBANN(Learner):
    """A network that starts as a theory's rules, and then learns from data.

    Parameters
    ----------
    theory
        A `Theory`. Without one, this is an ordinary small network.
    links
        With ``"own"``, a head that other rules rest on changes only on the columns and heads that
        its rules mention, and in their direction. ``"all"`` is the paper's network, in which any
        head may take in any column.
    class_weight
        As in scikit-learn: ``"balanced"``, or a weight for each class. Rules extracted with the
        true labels respect it too.
    max_epochs
        With 0, the network answers exactly as its theory does.
    weight_decay
        How strongly weights are drawn back to the theory's, against the loss summed over rows.
    hidden_units
        Units beyond the theory's own. By default none with a theory, and 8 without.
    random_state
        The same call gives the same network.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(20, 90)})
    >>> y = np.where(X["age"] > 45, "ill", "well")
    >>> theory = Theory.parse("ill :- age > 60.")
    >>> [round(KBANN(theory, max_epochs=n).fit(X, y).score(X, y), 1) for n in (0, 100)]
    [0.8, 1.0]
    """

    def __init__(
        self,
        theory: Theory | None = None,
        *,
        links: Literal["own", "all"] = "own",
        class_weight: Literal["balanced"] | dict[Any, float] | None = None,
        max_epochs: int = 100,
        weight_decay: float = 20.0,
        hidden_units: int | None = None,
        random_state: int = 0,
    ) -> None:
        self.theory = theory
        self.links = links
        self.class_weight = class_weight
        self.max_epochs = max_epochs
        self.weight_decay = weight_decay
        self.hidden_units = hidden_units
        self.random_state = random_state

    def _fit(self, X: Frame, y: Any) -> None:
        check_choice("links", self.links, ("own", "all"))
        max_epochs = int(check_number("max_epochs", self.max_epochs, 0, 100_000, whole=True))
        decay = check_number("weight_decay", self.weight_decay, 0, 10**6)
        rng = random_stream(check_seed(self.random_state))
        hidden = 8 * (self.theory is None) if self.hidden_units is None else self.hidden_units
        hidden = int(check_number("hidden_units", hidden, 0, 1000, whole=True))

        training = self._training(X, y)
        X, encoding, codes, labels = training
        self.theory_, self.schema_ = training.rules_of(self.theory), encoding.schema
        network = translate(
            self.theory_, labels, table_inputs(encoding), hidden, rng, self.links == "own"
        )
        inputs = network.encode(self.schema_.read(X, network.features))
        self.class_weight_ = self._class_weights(codes)
        examples = Examples.labelled(inputs, codes, len(labels)).weighted(self.class_weight_)
        self.network_, self.n_iter_ = train(network, examples, max_epochs, decay, rng)

    def _class_weights(self, codes: Ints) -> Array:
        weights = compute_class_weight(
            self.class_weight, classes=self.classes_, y=self.classes_[codes]
        )
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.any()):
            raise ValueError(
                f"class_weight needs weights of 0 or more, not all 0: {self.class_weight}."
            )
        return np.asarray(weights)

    def predict_proba(self, X: Frame) -> Array:
        X, network = self._rows(X), self.network_
        n_blocks = len(X) * len(network.sources) // BLOCK + 1
        tables = (
            self.schema_.read(take(X, rows), network.features)
            for rows in np.array_split(np.arange(len(X)), n_blocks)
        )
        return np.vstack(
            [network.probabilities(network.encode(t).astype(np.float64)).T for t in tables]
        )

    def predict(self, X: Frame) -> Array:
        codes = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[codes])
