"""Refusing a setting or a name, with a message that shows the way out."""

import difflib
import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

SEED, COUNT = (0, 2**32 - 1, True), (0, math.inf, True)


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
    return int(check_number("random_state", value, *SEED[:2], whole=True))


def check_fields(settings: object, **ranges: tuple[float, float, bool]) -> None:
    """Each of these fields of a frozen dataclass, as (low, high, whole). A default None passes."""
    for name, (low, high, whole) in ranges.items():
        if (value := getattr(settings, name)) is not None or getattr(
            type(settings), name
        ) is not None:
            object.__setattr__(settings, name, check_number(name, value, low, high, whole=whole))


def closest(name: Any, known: Iterable[Any]) -> list[Any]:
    """The one of `known` that is spelt most like `name`, if any comes near."""
    # Matching is quadratic in the length of a name.
    texts = {str(option).lower()[:40]: option for option in known}
    wanted = str(name).lower()[:40]
    longer = sorted((t for t in texts if len(wanted) > 3 and t.startswith(wanted)), key=len)
    return [texts[text] for text in longer[:1] or difflib.get_close_matches(wanted, texts, 1)]
