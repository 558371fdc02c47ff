"""`extract_rules`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any, NamedTuple

import numpy as np

from nbrulex.explanation.rules import RuleExplanation
from nbrulex.extract.screening import screened
from nbrulex.learners.kbann import KBANN
from nbrulex.logic.condition import Condition
from nbrulex.logic.decoding import decode_condition, decode_tree, without_negation
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.simplify import tree_rules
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
MOST_TESTS = 100

Found = tuple[RuleSet, Schema, int]
"""Rules, with the columns that they may test and the queries that they took."""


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
        self._class_weights = self._kbann.class_weight_ if self._kbann and y is not None else None
        self._training_set = lru_cache(maxsize=2)(self._prepare)

    def steps(self, settings: RuleSettings) -> Iterator[RuleExplanation | None]:
        """Works in short steps, yielding None or better rules. The last are the finished ones."""
        by_network = self._kbann or settings.method != "refined"
        theory = self._kbann.theory_ if self._kbann and self._kbann.theory else None
        for found in (self._from_network if by_network else self._from_tree)(settings):
            if found is None:
                yield None
                continue
            rules, schema, n_queries = found
            rules = rules.with_conditions(partial(without_negation, schema=schema))
            X, labels, own = self.cached.X, self.cached.labels, self.cached.own
            counted = RuleExplanation.counted(
                rules.with_labels(comparable), schema, X, labels, theory
            )
            yield replace(
                counted,
                rules=counted.rules.with_labels(own),
                classes=tuple(map(own, counted.classes)),
                n_queries=n_queries,
                settings=settings,
                output=self.oracle.output,
            )

    def _from_network(self, settings: RuleSettings) -> Iterator[Found | None]:
        seed = settings.random_state
        with_queries = settings.method == "refined" or not self._kbann
        network, examples, n_queries, schema = self._training_set(seed, with_queries)
        for rules in _METHODS[settings.method](network, examples, settings, random_stream(seed, 1)):
            yield None if rules is None else (rules, schema, n_queries)

    def _from_tree(self, settings: RuleSettings) -> Iterator[Found | None]:
        """With no theory to keep, the search for trees finds better rules than a network does."""
        encoding, limit = self.cached.encoding, settings.max_conditions
        spare = 0
        while True:
            budget = self.cached.budget(np.inf)
            check_classes(len(budget.labels))
            most = TreeSettings(max_conditions=limit).most_conditions(len(budget.labels))
            within = TreeSettings(
                size_limit=int(min(most, MOST_TESTS)),
                max_conditions=max(most - spare, 0),
                random_state=settings.random_state,
            )
            domains, schema = screened(budget, encoding, every_column=True)
            tree = None
            for step in refined(budget, domains, within):
                tree = step or tree
                yield None
            assert tree is not None
            rules = tree_rules(decode_tree(tree, encoding.features))
            if rules.n_conditions <= most:
                yield rules, schema, budget.n_queries
                return
            # Rules that share a test each name it, and a name counts as a condition.
            spare += max(math.ceil((rules.n_conditions - most) * most / rules.n_conditions), 1)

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
        rows = Examples(inputs(network, encoding.matrix), weight * targets)
        if self._class_weights is not None:
            rows = rows.weighted(self._class_weights)
        examples = rows.joined(asked)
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

    A KBANN's rules keep its theory's names. Another model's are by default those of a refined tree.

    Parameters
    ----------
    model, X, output, random_state
        As for `extract_tree`.
    y
        The true labels of `X`, to fit a network's rules to. Without them, its answers are used.
    method
        ``"nofm"`` is NofM as published, and ``"subset"`` is the method that its paper compares it
        with. ``"refined"`` prunes links by their effect and retrains on queries.
    cluster_distance
        Links whose weights are closer than this are given the same weight. Larger values give
        rules with fewer distinct weights, and in the end plain N-of-M rules.
    max_conditions
        The most conditions in all the rules. By default the refined method keeps those that pay,
        and for a model other than a KBANN no more than a tree may have.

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
