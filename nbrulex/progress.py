"""Running an engine's steps to the end, with a progress bar if that takes long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

T = TypeVar("T")

PATIENCE = 2.0
"""Seconds before a bar appears."""


def watched(steps: Iterable[T], doing: str, total: int | None = None) -> Iterable[T]:
    shown: Iterable[T] = tqdm(steps, doing, total, leave=False, unit=" steps", delay=PATIENCE)
    return shown


def finish(steps: Iterable[T | None], doing: str, total: int | None = None) -> T:
    """The last result that the steps yield."""
    *_, last = (step for step in watched(steps, doing, total) if step is not None)
    return last
