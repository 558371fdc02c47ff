"""The sliders and boxes that the explorer offers for a tree's settings."""

import math
from dataclasses import asdict, dataclass, replace
from typing import Any

from nbrulex.trees.settings import METHODS, TreeSettings


@dataclass(frozen=True)
class Control:
    """One setting's control. It has a slider if it has `stops`; its box takes any value."""

    name: str
    label: str
    help: str
    stops: tuple[float, ...] = ()
    choices: tuple[str, ...] = ()


UNLIMITED = "∞"
_SHARES = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4)
CONTROLS = (
    Control(
        "size_limit", "Size limit", "The most tests in the tree", (*range(1, 21), 25, 30, 40, 50)
    ),
    Control(
        "s_min",
        "S_min",
        "Instances behind each test",
        (50, 100, 200, 500, 1000, 2000, 5000, 10000, 20000),
    ),
    Control("epsilon", "ε", "Impurity that a leaf may keep", _SHARES),
    Control("delta", "δ", "Risk of calling a leaf too soon", _SHARES),
    Control("method", "Method", "“paper” is TREPAN as published", choices=METHODS),
    Control("max_conditions", "Condition limit", "The most conditions in the tree"),
    Control("random_state", "Seed", "The same seed, the same tree"),
)


def describe_controls(settings: TreeSettings) -> list[dict[str, Any]]:
    """Each control with its value, as the front end's `Control`."""
    unset = replace(settings, epsilon=None, max_conditions=None)
    automatic = {
        "epsilon": unset.effective_epsilon,
        "max_conditions": unset.effective_max_conditions,
    }
    return [
        {
            **asdict(control),
            "value": _shown(getattr(settings, control.name)),
            "placeholder": f"{_shown(automatic[control.name])} (auto)"
            if control.name in automatic
            else "",
        }
        for control in CONTROLS
    ]


def _shown(value: Any) -> Any:
    return UNLIMITED if value == math.inf else value  # JSON has no infinity.


def from_control(value: Any) -> Any:
    """The setting that a control's value stands for."""
    return math.inf if value in (UNLIMITED, "inf") else value


def python_call(settings: TreeSettings, output: str | None) -> str:
    """The call that gives the tree of these settings."""
    defaults = {**asdict(TreeSettings()), "output": None}
    arguments = ["model", "X_train"]
    for name, value in {**asdict(settings), "output": output}.items():
        if value != defaults[name]:
            arguments.append(f"{name}=float('inf')" if value == math.inf else f"{name}={value!r}")
    return f"rx.extract_tree({', '.join(arguments)})"
