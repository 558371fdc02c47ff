"""Running an engine's steps to the end, with a progress bar if that takes long."""

import sys
from collections.abc import Iterable
from typing import Any, TypeVar

from tqdm import tqdm

T = TypeVar("T")

DELAY = 2.0
"""Seconds before a bar appears."""


class _NotebookLine:
    """Where a bar goes in a notebook. On stderr it would leave a coloured strip behind."""

    def __init__(self) -> None:
        self._shown: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        bundle = {"text/plain": text.strip()} if text.strip() else {}
        if self._shown:
            self._shown.update(bundle, raw=True)
        elif bundle:
            self._shown = display(bundle, raw=True, display_id=True)

    def flush(self) -> None:
        """Nothing is held back."""


def with_progress(steps: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    in_kernel = type(sys.stderr).__module__.startswith("ipykernel")
    file = _NotebookLine() if in_kernel else None
    shown: Iterable[T] = tqdm(
        steps, doing, total, leave=False, file=file, unit=" steps", delay=DELAY
    )
    return shown


def run_to_end(steps: Iterable[T | None], doing: str, total: int | None = None) -> T:
    """The last result that the steps yield."""
    *_, last = (step for step in with_progress(steps, doing, total) if step is not None)
    return last
