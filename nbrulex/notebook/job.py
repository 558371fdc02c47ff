"""An extraction that runs between the kernel's other work."""

import asyncio
import contextlib
import threading
import time
from collections.abc import Callable, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_PREVIEW_SECONDS = 0.05  # Quicker extractions show only their result, with no flicker.


class Job(Generic[T]):
    """Runs `steps` one at a time on the event loop, or all at once when the result is wanted.

    `steps` yields None or its best result so far. `show(result, finished)` gets some of those and
    the last, `fail` gets what `steps` raises, and `report` is called now and then meanwhile.
    Every step holds `lock`, since JupyterLab sends a widget's messages to another thread than the
    one that runs cells.
    """

    def __init__(
        self,
        steps: Iterator[T | None],
        show: Callable[[T, bool], None],
        fail: Callable[[BaseException], None],
        report: Callable[[], None],
        lock: "threading.RLock",
    ) -> None:
        self._steps, self._show, self._fail, self._lock = steps, show, fail, lock
        self._report = report
        self._best: T | None = None
        self._preview: T | None = None
        self._shown_at = time.monotonic()
        self._running = True

    def schedule(self) -> None:
        """Go on in the background. Outside a kernel there is no loop, and `finish` does it all."""
        with contextlib.suppress(RuntimeError):
            asyncio.get_running_loop().call_soon(self._tick)

    def cancel(self) -> None:
        """Take no more steps."""
        self._running = False

    def finish(self) -> None:
        """Take the remaining steps now, and raise what they raise."""
        while self._running:
            self._step()

    def _tick(self) -> None:
        with contextlib.suppress(Exception, KeyboardInterrupt):  # `fail` has told of it.
            self._step()
        if self._running:
            # A timer, unlike call_soon, lets a waiting message with newer settings go first.
            asyncio.get_running_loop().call_later(0.001, self._tick)

    def _step(self) -> None:
        with self._lock:
            if not self._running:
                return
            try:
                self._advance()
            except (Exception, KeyboardInterrupt) as error:
                self._running = False
                self._fail(error)
                raise

    def _advance(self) -> None:
        try:
            result = next(self._steps)
        except StopIteration:
            self._running = False
            assert self._best is not None
            self._show(self._best, True)
            return
        if result is not None:
            self._best = self._preview = result
        if time.monotonic() - self._shown_at > _PREVIEW_SECONDS:
            if self._preview is not None:
                self._show(self._preview, False)
            self._report()
            self._preview, self._shown_at = None, time.monotonic()
