"""`extract_rules`."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from nbrulex.explanation.rules import RuleExplanation
from nbrulex.extract.screening import screened
from nbrulex.learners.kbann import KBANN
from nbrulex.logic.condition import Condition
from nbrulex.logic.decoding import decode_condition, without_negation
from nbrulex.logic.rules import RuleSet
from nbrulex.models.model import Output
from nbrulex.networks import tuning
from nbrulex.networks.inputs import table_inputs
from nbrulex.networks.kbann import check_classes, translate
from nbrulex.networks.network import Network
from nbrulex.networks.nofm import nofm
from nbrulex.networks.refined import refined_nofm
from nbrulex.networks.settings import RuleMethod, RuleSettings
from nbrulex.networks.subset import subset
from nbrulex.networks.training import Examples, train
from nbrulex.progress import run_to_end
from nbrulex.sampling.cached_oracle import CachedOracle
from nbrulex.sampling.instances import random_stream
from nbrulex.sampling.neighbours import around_rows
from nbrulex.sampling.rows import row_weight
from nbrulex.table.arrays import Array, Floats
from nbrulex.table.cells import comparable, comparables, label_array
from nbrulex.table.encoding import Encoding
from nbrulex.table.frames import Frame
from nbrulex.table.labels import true_labels
from nbrulex.table.schema import Schema
from nbrulex.trees.refined.method import refined
from nbrulex.trees.settings import TreeSettings

_METHODS = {"refined": refined_nofm, "nofm": nofm, "subset": subset}


class TrainingSet(NamedTuple):
    network: Network
    examples: Examples
    n_queries: int
    schema: Schema


class RuleExtractor:
    """Extracts rule sets from one model under any settings, paying for each answer once."""

    def __init__(self, model: Any, X: Frame, y: Any = None, output: Output | None = None) -> None:
        self._kbann = model if isinstance(model, KBANN) else None
        self.cached = CachedOracle.of(model, X, output)
        self.oracle = self.cached.oracle
        self._labels = self.cached.labels
        if y is not None:
            truth = true_labels(
                y,
                X,
                self.oracle.answers,
                () if self.oracle.classes is None else self.oracle.classes,
            )
            self._labels = comparables(truth[self.cached.positions])
        if self._kbann:  # Its rules may predict a class that it gives to no training row.
            self.cached.compared(label_array(self._kbann.network_.labels))
        self._training_set = lru_cache(maxsize=2)(self._prepare)

    def steps(self, settings: RuleSettings) -> Iterator[RuleExplanation | None]:
        """Works in short steps, yielding None or better rules. The last are the finished ones."""
        seed = settings.random_state
        with_queries = settings.method == "refined" or not self._kbann
        network, examples, n_queries, schema = self._training_set(seed, with_queries)
        theory = self._kbann.theory_ if self._kbann and self._kbann.theory else None
        for rules in _METHODS[settings.method](network, examples, settings, random_stream(seed, 1)):
            if rules is None:
                yield None
                continue
            rules = rules.with_conditions(lambda condition: without_negation(condition, schema))
            X, labels, own = self.cached.X, self.cached.labels, self.cached.own
            found = RuleExplanation.counted(rules.with_labels(comparable), schema, X, labels)
            rules, classes = found.rules.with_labels(own), tuple(map(own, found.classes))
            origin = n_queries, settings, self.oracle.output, theory
            yield RuleExplanation(rules, schema, classes, found.counts, *origin)

    def _prepare(self, seed: int, with_queries: bool) -> TrainingSet:
        encoding, rng = self.cached.encoding, random_stream(seed, 0)
        budget = self.cached.budget(np.inf)
        domains, schema = encoding.domains, encoding.schema
        if not self._kbann:
            check_classes(len(budget.labels))
            domains, schema = screened(budget, encoding, every_column=True)
        draw = around_rows(budget.rows, domains, rng)
        queries = draw(tuning.QUERIES * with_queries, rng)

        def inputs(network: Network, X: Floats) -> Array:
            return network.encode(encoding.schema.read(encoding.decode(X), network.features))

        if self._kbann:
            network = self._kbann.network_
            X = inputs(network, queries)
            asked, n_queries = Examples(X, network.probabilities(X)), len(X)
        else:
            # Quantiles alone would miss the places where the model's answer changes.
            tree = run_to_end(
                refined(budget, domains, TreeSettings(random_state=seed)),
                "Finding cuts",
            )
            cuts = [c for test in tree.tests for c in test.conditions if c.op in ("<=", ">")]
            conditions = [_as_input(cut, encoding) for cut in cuts]
            [answered] = budget.ask([queries])
            labels, n_queries = budget.labels, budget.n_queries
            blank = RuleSet((), (), labels[np.bincount(budget.rows.y).argmax()])
            network = translate(
                blank,
                labels,
                [*conditions, *table_inputs(encoding, domains)],
                tuning.HIDDEN_UNITS,
                rng,
            )
            asked = Examples.labelled(inputs(network, queries), answered.y, len(labels))

        targets = np.array(
            [self._labels == comparable(label) for label in network.labels], dtype=np.float32
        )
        weight = row_weight(len(self._labels), len(asked))
        examples = Examples.joined(
            Examples(inputs(network, encoding.matrix), weight * targets), asked
        )
        if not self._kbann:
            network, _ = train(
                network, examples, tuning.IMITATION_EPOCHS, tuning.IMITATION_DECAY, rng
            )
        return TrainingSet(network, examples, n_queries, schema)


def _as_input(cut: Condition, encoding: Encoding) -> Condition:
    """Worded as the table's own inputs are, so that no rule holds both a cut and its opposite."""
    assert isinstance(cut.feature, int)
    op = cut.op if encoding.domains[cut.feature].has_missing else ">"
    return decode_condition(Condition(cut.feature, op, cut.value), encoding.features)


def extract_rules(
    model: Any,
    X: Frame,
    y: Any = None,
    *,
    method: RuleMethod = "refined",
    cluster_distance: float = 0.25,
    max_conditions: float | None = None,
    output: Output | None = None,
    random_state: int = 0,
) -> RuleExplanation:
    """Extract N-of-M rules from a trained `KBANN`, or from any other model.

    A KBANN's rules keep its theory's names. For another model, a small threshold network is first
    trained on that model's answers to queries.

    Parameters
    ----------
    model, X, output, random_state
        As for `extract_tree`.
    y
        The true labels of `X`. Without them, the model's answers are used.
    method
        ``"nofm"`` is NofM as published, and ``"subset"`` is the method that its paper compares it
        with. ``"refined"`` prunes links by their effect and retrains on queries.
    cluster_distance
        Links whose weights are closer than this are given the same weight. Larger values give
        rules with fewer distinct weights, and in the end plain N-of-M rules.
    max_conditions
        The most conditions in all the rules. By default the refined method keeps those that pay.

    Examples
    --------
    >>> import itertools, pandas as pd
    >>> X = pd.DataFrame(itertools.product([False, True], repeat=4), columns=list("abcd"))
    >>> model = lambda rows: np.where(rows[["a", "b", "c"]].sum(axis=1) >= 2, "yes", "no")
    >>> print(extract_rules(model, X))
    predict yes if yes.
    default no.
    <BLANKLINE>
    yes :- 2 of (a = True, b = True, c = True).
    """
    settings = RuleSettings(method, cluster_distance, max_conditions, random_state)
    return run_to_end(RuleExtractor(model, X, y, output).steps(settings), "Extracting rules")
