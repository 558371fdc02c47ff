"""The ways to extract an explanation, and what the cases check of each."""

from functools import partial

import nbrulex as rx

EXTRACTORS = {
    "refined": partial(rx.extract_tree, size_limit=3, s_min=300),
    "paper": partial(rx.extract_tree, size_limit=3, s_min=300, method="paper"),
    "rules": rx.extract_rules,
}


def conditions(explanation):
    return [c for rule in explanation.to_theory().rules.rules for c in rule.conditions]


def faithful(extract, model, X):
    """The explanation, which must match the model on X, and every frame that the model saw."""
    seen = []
    found = extract(lambda rows: seen.append(rows) or model(rows), X)
    assert found.predict(X).tolist() == list(model(X))
    assert rx.evaluate(found, model, X).fidelity == 1
    return found, seen
