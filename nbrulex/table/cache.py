"""Remembering results within a limit on memory."""

from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Cache(Generic[T]):
    """Keys are the inputs themselves, never their hashes, so a hit cannot change a result."""

    def __init__(self, most_bytes: int = 100_000_000) -> None:
        self.kept: dict[Hashable, T] = {}
        self._most_bytes, self._bytes = most_bytes, 0

    def get(self, key: Hashable, compute: Callable[[], T], n_bytes: int) -> T:
        """`n_bytes` is about the size of the key and the result. A full cache starts afresh."""
        if key not in self.kept:
            if self._bytes + n_bytes > self._most_bytes:
                self.kept, self._bytes = {}, 0
            self.kept[key] = compute()
            self._bytes += n_bytes
        return self.kept[key]
