"""What the explorer draws for a rule set."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import numpy as np

from nbrulex.formats import layout
from nbrulex.formats.drawing import Drawing, Figure, Json, digest, packed
from nbrulex.formats.rows import Rows
from nbrulex.formats.text import condition_text, plural
from nbrulex.logic.changes import changes
from nbrulex.logic.condition import Condition, Head
from nbrulex.logic.rules import Rule, RuleSet
from nbrulex.table.arrays import Bools, Ints
from nbrulex.table.schema import Schema


class RuleDrawing(Drawing):
    """Its parts are the whole set, each rule, the default, and then each head."""

    kind = "rules"

    def __init__(
        self,
        rules: RuleSet,
        schema: Schema,
        n_queries: int,
        rows: Rows | None,
        *,
        classes: tuple[Any, ...],
        counts: tuple[tuple[int, ...], ...],
        original: RuleSet | None,
    ) -> None:
        super().__init__(digest(rules), classes, schema, n_queries, rows)
        self._rules = rules = rules.with_outputs()
        self._training, self._original = counts, original
        self._default = len(rules.rules) + 1
        heads = layout.top_down(rules)
        self._heads = {head: part for part, head in enumerate(heads, self._default + 1)}
        self._keys = ["root", *map(digest, rules.rules), "default", *map(digest, heads)]
        self._tested = list(dict.fromkeys(c for rule in rules.rules for c in rule.conditions))
        for condition in self._tested:
            self._number(condition)

        predicts = {head: self._classes[label] for head, label in rules.outputs}
        self._labels = [None, *(predicts.get(rule.head) for rule in rules.rules)]
        self._labels += [self._classes[rules.default], *map(predicts.get, heads)]
        if rows is not None:
            table = schema.read(rows.X, rules.features)
            self._table, fires = rules.derive(table)
            deciding = [*(number + 1 for number, _ in rules.deciding), self._default]
            place = rules.decide(table)
            self._ends = np.array(deciding)[place]
            self._predicted = np.array([self._labels[part] for part in deciding])[place]
            held = (np.asarray(self._table[Head(head)]) for head in heads)
            everywhere = np.ones(len(rows), bool)
            self._covers = [everywhere, *fires, self._ends == self._default, *held]

    def buffers(self) -> list[bytes]:
        """Also a bitmap for each part, since rules overlap."""
        return [*super().buffers(), packed(self._covers)]

    def _covered(self, part: int) -> Bools:
        return self._covers[part]

    def _held(self) -> Iterable[Condition]:
        return self._tested  # The theory's own conditions are only read, never pointed at.

    def _size(self) -> Figure:
        conditions = plural(self._rules.n_conditions, "condition")
        return "Rules", str(self._rules.n_rules), f"with {conditions}"

    def _parts(self) -> Json:
        rules = self._rules
        names = [f"Rule {number}: {rule.head}" for number, rule in enumerate(rules.rules)]
        names = ["All rules", *names, "Default", *self._heads]
        sections, listed = [], []
        for section, (head, part) in enumerate(self._heads.items()):
            ruler = layout.Ruler(layout.rules_of(rules, head))
            sections.append(
                {
                    "name": head,
                    "node": part,
                    "ruler": ruler.marks,
                    "definition": layout.is_defined(rules, head) and self._labels[part] is None,
                    "uses": [
                        self._heads[used] - self._default - 1
                        for used in layout.used_by(rules, head)
                    ],
                }
            )
            listed += [
                {"node": i + 1, "section": section, "groups": self._body(rules.rules[i], ruler)}
                for i in rules.by_head[head]
            ]
        listed.append({"node": self._default, "section": len(sections), "groups": []})
        sections.append({"name": "Default", "node": self._default})
        return {
            "nodes": [self._part(part, name) for part, name in enumerate(names)],
            "sections": sections,
            "rules": listed,
            "comparison": self._comparison(self._original) if self._original else [],
        }

    def _part(self, part: int, name: str) -> Json:
        label = self._labels[part]
        counts, agree = self._counts(part), None
        if counts is not None and self._judged:
            if label is not None:
                agree = int(counts[label])
            elif part == 0:
                agree = int((self._predicted == self._answers).sum())
        return {
            "key": self._keys[part],
            "name": name,
            "label": label,
            "counts": [] if counts is None else counts.tolist(),
            "agree": agree,
            "trainingRows": sum(self._training[part - 1]) if 0 < part <= self._default else None,
        }

    def _counts(self, part: int) -> Ints | None:
        """Rules overlap, so their training counts do not add up to a head's or to the whole."""
        if self.rows is None:
            return np.array(self._training[part - 1]) if 0 < part <= self._default else None
        classes = self._answers if self._judged else self._predicted
        return np.bincount(classes[self._covers[part]], minlength=len(self._classes))

    def _body(self, rule: Rule, ruler: layout.Ruler) -> list[Json]:
        return [
            {
                "quantifier": layout.heading(group),
                "conditions": [self._number(c) for c in group.conditions],
                "terms": [
                    {
                        "weight": weight,
                        "strands": [[c and self._number(c) for c in strand] for strand in strands],
                        "others": [self._number(c) for c in others],
                    }
                    for weight, strands, others in ruler.terms(group)
                ],
            }
            for group in rule.body
        ]

    def _comparison(self, original: RuleSet) -> list[Json]:
        """Each head's rules before and after training, with what changed."""
        found = defaultdict(list)
        for change in changes(original, self._rules):
            texts = [condition_text(c, self.schema) for c in change.conditions]
            found[change.head].append({"kind": change.kind, "conditions": ", ".join(texts)})
        compared = []
        for head in dict.fromkeys([*layout.top_down(original), *self._heads]):
            before, after = (
                [rule for rule in layout.rules_of(rules, head) if not rule.definition]
                for rules in (original, self._rules)
            )
            if before or after:
                ruler = layout.Ruler(before + after)
                compared.append(
                    {
                        "name": head,
                        "node": self._heads.get(head),
                        "ruler": ruler.marks,
                        "before": [self._body(rule, ruler) for rule in before],
                        "after": [self._body(rule, ruler) for rule in after],
                        "changes": found[head],
                    }
                )
        return compared
