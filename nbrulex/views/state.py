"""What the explorer shows of any explanation."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from nbrulex.evaluation import Share, score
from nbrulex.export.rule_layout import Ruler
from nbrulex.export.sql.dialects import MENU
from nbrulex.logic.bands import Clause, clause_of
from nbrulex.logic.condition import Condition
from nbrulex.logic.dna import base_of
from nbrulex.logic.layout import Line, layout_of
from nbrulex.logic.tests import Test
from nbrulex.logic.wording import feature_text, percent, plural, reliance_warning
from nbrulex.table.arrays import Array, Bools, Ints
from nbrulex.table.cells import Table, label_array, value_text
from nbrulex.table.labels import true_labels
from nbrulex.table.schema import Schema
from nbrulex.views import wire
from nbrulex.views.rows import Rows


class Keys(dict[Hashable, str]):
    """A short key for each value. An explorer keeps one, so that a part's key outlasts a tree."""

    def __missing__(self, value: Hashable) -> str:
        return self.setdefault(value, str(len(self)))


class Origin(NamedTuple):
    """Where an explanation came from."""

    schema: Schema
    n_queries: int
    has_model: bool


class View(ABC):
    """Numbered parts, of which 0 is the whole, and the rows that each covers.

    `state` holds nothing per row; `buffers` does.
    """

    _keys: list[str]

    # With rows only: their cells, the part that decides each, and the class that it gives.
    _table: Table
    _deciders: Ints
    _predicted: Ints

    def __init__(
        self, logic: Hashable, labels: Sequence[Any], origin: Origin, rows: Rows | None, keys: Keys
    ) -> None:
        self.version, self.rows, self._key_of = keys[logic], rows, keys
        self.schema, self._n_queries = origin.schema, origin.n_queries
        # Training rows are counted by their true labels, if those are what was learnt from.
        self._has_model = origin.has_model or (rows is not None and rows.answers is not None)
        self._numbers: dict[Clause, int] = {}
        self._tests: dict[Test, wire.Test] = {}
        self._own_labels = labels
        self._classes = {label: code for code, label in enumerate(labels)}
        # Without the model, rows are counted by the predicted class, which shows no fidelity.
        self._has_answers = rows is None or rows.answers is not None
        if rows is not None:
            self._answers, self._truth = self._coded(rows.answers), self._coded(rows.truth)

    @abstractmethod
    def _structure(self) -> wire.Structure: ...

    @abstractmethod
    def _covered(self, part: int) -> Bools: ...

    @abstractmethod
    def _size(self) -> wire.Figure: ...

    def state(self, exports: Sequence[wire.ExportKind], with_rows: bool = True) -> wire.ViewState:
        """Without rows, it keeps their totals but offers no table or map."""
        rows, structure = self.rows, self._structure()
        source = "training rows" if rows is None else rows.source
        return {
            **structure,
            "version": self.version,
            "classes": [value_text(label) for label in self._classes],
            "conditions": [self._described(clause) for clause in self._numbers],
            "figures": self._figures(structure["nodes"][0], source),
            "reference": "model" if self._has_model else "labels",
            "warning": reliance_warning(self.schema),
            "source": source,
            "columns": rows.columns if rows and with_rows else [],
            "axes": rows.axes if rows and with_rows else [],
            "exports": list(exports),
            "dialects": list(MENU),
        }

    def totals(self) -> list[str]:
        """The figures on the rows, as a picture's caption gives them."""
        figures = self.rows and self._scores(self._structure()["nodes"][0], self.rows.source)
        return [
            f"{f['name']}: {f['value']}" + f" ({f['note']})" * bool(f["note"])
            for f in figures or ()
        ]

    def buffers(self) -> list[bytes]:
        """Each row's deciding part, answer and true class, and a bitmap for each condition."""
        codes = (self._deciders, self._answers, self._truth)
        held = bitmaps(clause.holds(self._table) for clause in self._with_bitmaps())
        return [*(c.astype("<i4").tobytes() for c in codes), held]

    def positions(self, pinned: wire.Pinned | None) -> Ints:
        """The rows that are pinned; none if this explanation has no such part or condition."""
        assert self.rows is not None
        part, condition = (pinned or {}).get("part", "root"), (pinned or {}).get("condition")
        clauses = {self._key_of[clause]: clause for clause in self._with_bitmaps()}
        if not pinned or part not in self._keys or condition not in (None, *clauses):
            return np.empty(0, np.intp)
        held = self._covered(self._keys.index(part))
        if condition is not None:
            held = held & clauses[condition].holds(self._table)
        if "brush" in pinned:
            held = held & self.rows.within(pinned["brush"])
        return np.array([pinned["row"]]) if "row" in pinned else np.flatnonzero(held)

    def _with_bitmaps(self) -> Iterable[Clause]:
        """They have the first numbers."""
        return self._numbers

    def _number(self, clause: Clause) -> int:
        return self._numbers.setdefault(clause, len(self._numbers))

    def _body(self, tests: Iterable[Test], ruler: Ruler | None = None) -> list[wire.Test]:
        return [self._lined_up(test, ruler) or self._by_column(test) for test in tests]

    def _lined_up(self, test: Test, ruler: Ruler | None) -> wire.Test | None:
        def number(condition: Condition) -> int:
            return self._number(Clause.of(condition, self.schema))

        terms: list[wire.Term] = [
            {
                "weight": weight,
                "strands": [[number(c) if c else None for c in strand] for strand in strands],
                "others": list(map(number, others)),
            }
            for weight, strands, others in (ruler.terms(test) if ruler else ())
        ]
        if not terms:
            return None
        conditions = list(map(number, test.conditions))
        return {"heading": test.heading, "conditions": conditions, "terms": terms, "lines": []}

    def _by_column(self, test: Test) -> wire.Test:
        if test not in self._tests:  # A test comes again in the rule of each leaf below it.
            heading, clauses, table = layout_of(test, self.schema)
            lines = list(map(self._line, table))
            numbers = [
                *map(self._number, clauses),
                *(b["condition"] for line in lines for b in line["bands"]),
            ]
            self._tests[test] = {
                "heading": heading,
                "conditions": numbers,
                "terms": [],
                "lines": lines,
            }
        return self._tests[test]

    def _line(self, line: Line) -> wire.Line:
        bands: list[wire.Band] = [
            {"text": b.text, "points": float(b.points), "condition": self._number(clause_of([b]))}
            for b in line.bands
        ]
        return {"name": line.name, "bands": bands, "otherwise": float(line.otherwise)}

    def _coded(self, labels: Array | None) -> Ints:
        """Class numbers. A label that the explanation never saw gets the next one."""
        if labels is None:
            return np.empty(0, np.intp)
        codes, distinct = pd.factorize(labels)
        known = [self._classes.setdefault(label, len(self._classes)) for label in distinct]
        return np.array(known)[codes]

    def _described(self, clause: Clause) -> wire.Condition:
        base = base_of(clause.cases[0].conditions[0])
        return {
            "key": self._key_of[clause],
            "text": clause.text,
            "feature": feature_text(clause.feature),
            "letter": base[1] if base else "",
        }

    def _figures(self, whole: wire.Part, source: str) -> list[wire.Figure]:
        meaning = "The made-up rows that the model was asked about, to find out what it does."
        queries = wire.Figure(
            name="Queries", value=f"{self._n_queries:,}", note="", meaning=meaning
        )
        return [*self._scores(whole, source), self._size(), *[queries] * bool(self._n_queries)]

    def _scores(self, whole: wire.Part, source: str) -> list[wire.Figure]:
        figures = []
        if whole["agree"] is not None:
            total = sum(whole["counts"])
            share, commonest = Share(whole["agree"], total), percent(max(whole["counts"]) / total)
            name, answer = (
                ("Fidelity", "model's answer") if self._has_model else ("Accuracy", "true label")
            )
            meaning = (
                f"How often this gives the {answer}, on {plural(total, 'row')}. On more such "
                f"rows it would probably be {share.interval_text}%. Always giving the commonest "
                f"answer would score {commonest}."
            )
            note = f"{share.interval_text}; commonest answer {commonest}"
            figures.append(
                wire.Figure(
                    name=f"{name} on {source}",
                    value=percent(share.value),
                    note=note,
                    meaning=meaning,
                )
            )
        if self.rows is not None and self.rows.truth is not None:
            predicted = label_array(list(self._classes))[self._predicted]
            answers, truth = self.rows.answers, self.rows.truth
            if answers is None:
                true_labels(truth, self.rows.X, predicted, self._own_labels)
            scores = score(predicted, predicted if answers is None else answers, truth)
            note = "" if answers is None else f"model {percent(scores.model_accuracy or 0)}"
            meaning = "How often this gives the true label"
            meaning += ", beside how often the model does." if note else "."
            figures.append(
                wire.Figure(
                    name="Accuracy", value=percent(scores.accuracy or 0), note=note, meaning=meaning
                )
            )
        return figures


def bitmaps(masks: Iterable[Bools]) -> bytes:
    return b"".join(np.packbits(mask, bitorder="little").tobytes() for mask in masks)
