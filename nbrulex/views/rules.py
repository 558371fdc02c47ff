"""What the explorer shows of a rule set."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from nbrulex.export import rule_layout as layout
from nbrulex.logic.bands import Clause
from nbrulex.logic.changes import Coverage, changes, held
from nbrulex.logic.condition import Head
from nbrulex.logic.rules import RuleSet
from nbrulex.logic.wording import plural
from nbrulex.table.arrays import Bools, Ints
from nbrulex.views import wire
from nbrulex.views.rows import Rows
from nbrulex.views.state import Keys, Origin, View, bitmaps


class RuleView(View):
    """Its parts are the whole set, each rule, the default, each head, and each head's change."""

    def __init__(
        self,
        rules: RuleSet,
        origin: Origin,
        rows: Rows | None,
        keys: Keys,
        classes: tuple[Any, ...],
        counts: tuple[tuple[int, ...], ...],
        original: RuleSet | None,
        coverage: tuple[Coverage, ...],
    ) -> None:
        super().__init__(rules, classes, origin, rows, keys)
        self._rules = rules = rules.with_outputs()
        self._training = counts if any(map(sum, counts)) else ()
        self._original, self._coverage = original, coverage
        self._default = len(rules.rules) + 1
        heads = layout.top_down(rules)
        self._heads = {head: part for part, head in enumerate(heads, self._default + 1)}
        self._keys = ["root", *(keys[part] for part in [*rules.rules, None, *heads])]
        self._rulers = {head: layout.Ruler(rules.rules_of(head)) for head in heads}
        self._bodies = [self._body(rule.body, self._rulers[rule.head]) for rule in rules.rules]
        self._tested = list(self._numbers)

        predicts = {head: self._classes[label] for head, label in rules.outputs}
        self._labels = [None, *(predicts.get(rule.head) for rule in rules.rules)]
        self._labels += [self._classes[rules.default], *map(predicts.get, heads)]
        self._changed: dict[str, int] = {}
        if rows is not None:
            self._table, fires = derived = rules.derive(self.schema.read(rows.X, rules.features))
            deciding = [*(number + 1 for number, _ in rules.deciding), self._default]
            place = rules.decide(derived)
            self._deciders = np.array(deciding)[place]
            self._predicted = np.array([self._labels[part] for part in deciding])[place]
            held_by_heads = (np.asarray(self._table[Head(head)]) for head in heads)
            everywhere = np.ones(len(rows), bool)
            self._covers = [everywhere, *fires, self._deciders == self._default, *held_by_heads]
            if original and set(original.features) <= set(self.schema.names_in(rows.X)):
                both = self.schema.read(rows.X, dict.fromkeys(rules.features + original.features))
                for head, (before, after) in held(original, rules, both).items():
                    self._changed[head] = len(self._keys)
                    self._keys.append(keys["changed", head])
                    self._labels.append(None)
                    self._covers.append(before ^ after)

    def buffers(self) -> list[bytes]:
        """Also a bitmap for each part, since rules overlap."""
        return [*super().buffers(), bitmaps(self._covers)]

    def _covered(self, part: int) -> Bools:
        return self._covers[part]

    def _with_bitmaps(self) -> Iterable[Clause]:
        return self._tested  # The theory's own conditions are only read, never pointed at.

    def _size(self) -> wire.Figure:
        return {
            "name": "Rules",
            "value": str(self._rules.n_rules),
            "note": f"with {plural(self._rules.n_conditions, 'condition')}",
            "meaning": "How much there is to read. A condition is one cut, category or name.",
        }

    def _structure(self) -> wire.Structure:
        rules = self._rules
        names = [f"Rule {number}: {rule.head}" for number, rule in enumerate(rules.rules)]
        names = ["All rules", *names, "Default", *self._heads]
        names += [f"Gained or lost by {head}" for head in self._changed]
        sections: list[wire.Section] = []
        listed: list[wire.Rule] = []
        for section, (head, part) in enumerate(self._heads.items()):
            ruler = self._rulers[head]
            uses = [self._heads[used] - self._default - 1 for used in layout.used_by(rules, head)]
            defined = layout.is_defined(rules, head) and self._labels[part] is None
            sections.append(
                wire.Section(name=head, node=part, ruler=ruler.marks, definition=defined, uses=uses)
            )
            listed += [
                {"node": i + 1, "section": section, "body": self._bodies[i]}
                for i in rules.by_head[head]
            ]
        listed.append({"node": self._default, "section": len(sections), "body": []})
        sections.append({"name": "Default", "node": self._default})
        return {
            "kind": "rules",
            "nodes": [self._part(part, name) for part, name in enumerate(names)],
            "sections": sections,
            "rules": listed,
            "comparison": list(self._comparison(self._original)) if self._original else [],
            "stopped": "",
        }

    def _part(self, part: int, name: str) -> wire.Part:
        label = self._labels[part]
        counts, agree = self._counts(part), None
        if counts is not None and self._has_answers:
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
            "trainingRows": sum(self._training[part - 1])
            if 0 < part <= len(self._training)
            else None,
        }

    def _counts(self, part: int) -> Ints | None:
        """Rules overlap, so their training counts do not add up to a head's or to the whole."""
        if self.rows is None:
            return np.array(self._training[part - 1]) if 0 < part <= len(self._training) else None
        classes = self._answers if self._has_answers else self._predicted
        return np.bincount(classes[self._covers[part]], minlength=len(self._classes))

    def _comparison(self, original: RuleSet) -> Iterator[wire.Compared]:
        """Each head's rules before and after training, with what changed."""
        found: dict[str, list[tuple[str, str]]] = defaultdict(list)
        rows = {
            own.head: f"from {own.before:,} to {own.after:,} training rows"
            for own in self._coverage
        }
        for change in changes(original, self._rules, self._coverage, self.schema):
            found[change.head] += [
                (change.kind, change.text(self.schema) or rows.get(change.head, ""))
            ]
        for head in dict.fromkeys([*layout.top_down(original), *self._heads]):
            before, after = (
                [rule for rule in rules.rules_of(head) if not rule.definition]
                for rules in (original, self._rules)
            )
            if before or after:
                ruler = layout.Ruler(before + after)
                yield {
                    "name": head,
                    "node": self._heads.get(head),
                    "changed": self._changed.get(head),
                    "ruler": ruler.marks,
                    "before": [self._body(rule.body, ruler) for rule in before],
                    "after": [self._body(rule.body, ruler) for rule in after],
                    "changes": found[head],
                }
