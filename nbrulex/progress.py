"""Running an engine's steps to the end, with a progress bar if that takes long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

DELAY = 2.0
"""Seconds before a bar appears."""


def with_progress(steps: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    shown: Iterable[T] = tqdm(steps, doing, total, leave=False, unit=" steps", delay=DELAY)
    return shown


def run_to_end(steps: Iterable[T | None], doing: str, total: int | None = None) -> T:
    """The last result that the steps yield."""
    *_, last = (step for step in with_progress(steps, doing, total) if step is not None)
    return last
