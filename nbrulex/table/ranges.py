"""Refusing a setting with a message that names it and its range."""

import math
from collections.abc import Sequence
from numbers import Real


def check_number(
    name: str, value: object, low: float, high: float, *, whole: bool = False
) -> float:
    """`value` as a plain Python number."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if low <= number <= high and (not whole or math.isinf(number) or number.is_integer()):
            return int(number) if whole and math.isfinite(number) else number
    kind = "a whole number" if whole else "a number"
    upper = "math.inf" if math.isinf(high) else f"{high:,}"
    raise ValueError(f"{name} must be {kind} from {low:,} to {upper}, not {value!r}.")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}.")


def check_seed(value: object) -> int:
    return int(check_number("random_state", value, 0, 2**32 - 1, whole=True))
