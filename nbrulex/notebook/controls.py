"""The sliders and boxes that the explorer offers for the settings of an extraction."""

import math
import re
from dataclasses import asdict, replace
from typing import Any

from nbrulex.networks.settings import RULE_METHODS, RuleSettings
from nbrulex.trees.settings import METHODS, TreeSettings
from nbrulex.views import wire

Settings = TreeSettings | RuleSettings


UNLIMITED = "∞"
_SHARES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4)
_SIZES = (*range(1, 21), 25, 30, 40, 50)
_S_MINS = (50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000)
_DISTANCES = (0, 0.05, 0.1, 0.15, 0.25, 0.4, 0.6, 1, 1.5, 2.5, 5, 10)
_CONDITIONS = (1, 2, 3, 5, 7, 10, 15, 20, 30, 40, 50, 75, 100, 150, 200, 300)

Controls = dict[str, tuple[str, str, tuple[float | str, ...]]]
"""By setting: its label, its help, and its slider's stops or its menu's choices."""

CONTROLS: Controls = {
    "size_limit": ("Size limit", "The most tests in the tree", _SIZES),
    "s_min": ("S_min", "Instances behind each test", _S_MINS),
    "epsilon": ("ε", "Impurity that a leaf may keep", _SHARES),
    "delta": ("δ", "Risk of calling a leaf too soon", _SHARES),
    "method": ("Method", "“paper” is TREPAN as published", METHODS),
    "max_conditions": ("Condition limit", "The most conditions in the tree", ()),
    "max_test_size": ("Test size limit", "The most conditions in one test", ()),
    "random_state": ("Seed", "The same seed, the same tree", ()),
}
RULE_CONTROLS: Controls = {
    "cluster_distance": ("Cluster distance", "Weights closer than this become one", _DISTANCES),
    "max_conditions": ("Condition limit", "The most conditions in all the rules", _CONDITIONS),
    "method": ("Method", "“nofm” and “subset” are as published", RULE_METHODS),
    "random_state": ("Seed", "The same seed, the same rules", ()),
}


def describe_controls(settings: Settings, n_classes: int) -> list[wire.Control]:
    controls, placeholders = RULE_CONTROLS, {"max_conditions": "auto"}
    if isinstance(settings, TreeSettings):
        controls, unset = CONTROLS, replace(settings, epsilon=None, max_conditions=None)
        placeholders = {
            "epsilon": f"{unset.effective_epsilon} (auto)",
            "max_conditions": f"{_shown(unset.most_conditions(n_classes))} (auto)",
            "max_test_size": f"{UNLIMITED} (auto)",
        }
    return [
        {
            "name": name,
            "label": label,
            "help": about,
            "value": _shown(getattr(settings, name)),
            "placeholder": placeholders.get(name, ""),
            "stops": [option for option in options if not isinstance(option, str)],
            "choices": [option for option in options if isinstance(option, str)],
        }
        for name, (label, about, options) in controls.items()
    ]


def _shown(value: Any) -> Any:
    return UNLIMITED if value == math.inf else value  # JSON has no infinity.


def from_control(value: Any) -> Any:
    """The setting that a control's value stands for. Text that is no number goes as it is."""
    if not isinstance(value, str):
        return value
    text = value.strip().lower()
    if text.endswith(("auto", "(auto)")):
        return None
    # "1,000" has a separator of thousands, and "0,05" a decimal comma.
    is_grouped = re.fullmatch(r"[1-9]\d{0,2}([, ]\d{3})+", text)
    number = re.sub("[, ]", "", text) if is_grouped else text.replace(",", ".")
    try:
        return math.inf if text == UNLIMITED else float(number)
    except ValueError:
        return value


def in_screen_words(message: str, name: str) -> str:
    """The refusal of a setting, with its control's label in place of its name."""
    label = (RULE_CONTROLS | CONTROLS).get(name, (name,))[0]
    message = message.replace(name, label, 1).replace("math.inf", UNLIMITED)
    return re.sub(r"\.0\.$", ".", message.replace("not None", "and cannot be empty"))


def python_call(settings: Settings, output: str | None, labelled: bool) -> str:
    """The call that gives the result of these settings. `labelled` says if it takes `y_train`."""
    function = "extract_tree" if isinstance(settings, TreeSettings) else "extract_rules"
    defaults = {**asdict(type(settings)()), "output": None}
    arguments = ["model", "X_train", *["y_train"] * labelled]
    for name, value in {**asdict(settings), "output": output}.items():
        if value != defaults[name]:
            arguments.append(f"{name}=float('inf')" if value == math.inf else f"{name}={value!r}")
    return f"rx.{function}({', '.join(arguments)})"
