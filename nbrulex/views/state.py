"""What the explorer shows of any explanation."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from nbrulex.evaluation import Share, score
from nbrulex.export.rule_layout import Ruler, base_of
from nbrulex.export.sql.dialects import MENU
from nbrulex.logic.bands import Clause, clause_of
from nbrulex.logic.condition import Condition
from nbrulex.logic.layout import Line, layout_of
from nbrulex.logic.tests import Test
from nbrulex.logic.wording import feature_text, percent, reliance_warning
from nbrulex.table.arrays import Array, Bools, Ints
from nbrulex.table.cells import Table, label_array, value_text
from nbrulex.table.labels import true_labels
from nbrulex.table.schema import Schema
from nbrulex.views import wire
from nbrulex.views.rows import Rows

Figure = tuple[str, str, str]
"""A name, a value and a note."""


class Keys(dict[Hashable, str]):
    """A short key for each value. An explorer keeps one, so that a part's key outlasts a tree."""

    def __missing__(self, value: Hashable) -> str:
        return self.setdefault(value, str(len(self)))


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
        self, version: str, labels: Sequence[Any], schema: Schema, n_queries: int, rows: Rows | None
    ) -> None:
        self.version, self.schema, self.rows, self._n_queries = version, schema, rows, n_queries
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
    def _size(self) -> Figure: ...

    def state(self, exports: Sequence[wire.ExportKind]) -> wire.ViewState:
        rows, structure = self.rows, self._structure()
        source = "training rows" if rows is None else rows.source
        return {
            **structure,
            "version": self.version,
            "classes": [value_text(label) for label in self._classes],
            "conditions": [_described(clause) for clause in self._numbers],
            "figures": self._figures(structure["nodes"][0], source),
            "warning": reliance_warning(self.schema),
            "source": source,
            "columns": rows.columns if rows else [],
            "axes": rows.axes if rows else [],
            "exports": list(exports),
            "dialects": list(MENU),
        }

    def buffers(self) -> list[bytes]:
        """Each row's deciding part, answer and true class, and a bitmap for each condition."""
        codes = (self._deciders, self._answers, self._truth)
        held = bitmaps(clause.holds(self._table) for clause in self._with_bitmaps())
        return [*(c.astype("<i4").tobytes() for c in codes), held]

    def positions(self, key: str | None) -> Ints:
        """The rows that the part with this key covers; none if there is no such part."""
        if key not in self._keys:
            return np.empty(0, np.intp)
        return np.flatnonzero(self._covered(self._keys.index(key)))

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

    def _figures(self, whole: wire.Part, source: str) -> list[Figure]:
        figures = []
        if whole["agree"] is not None:
            total = sum(whole["counts"])
            fidelity = Share(whole["agree"], total)
            commonest = percent(max(whole["counts"]) / total)
            note = f"{fidelity.interval_text}; commonest answer {commonest}"
            figures.append((f"Fidelity on {source}", percent(fidelity.value), note))
        if self.rows is not None and self.rows.truth is not None:
            predicted = label_array(list(self._classes))[self._predicted]
            answers, truth = self.rows.answers, self.rows.truth
            if answers is None:
                true_labels(truth, self.rows.X, predicted, self._own_labels)
            scores = score(predicted, predicted if answers is None else answers, truth)
            note = "" if answers is None else f"model {percent(scores.model_accuracy or 0)}"
            figures.append(("Accuracy", percent(scores.accuracy or 0), note))
        return [*figures, self._size(), ("Queries", f"{self._n_queries:,}", "")]


def _described(clause: Clause) -> wire.Condition:
    base = base_of(clause.cases[0].conditions[0])
    return {
        "text": clause.text,
        "feature": feature_text(clause.feature),
        "letter": base[1] if base else "",
    }


def bitmaps(masks: Iterable[Bools]) -> bytes:
    return b"".join(np.packbits(mask, bitorder="little").tobytes() for mask in masks)
