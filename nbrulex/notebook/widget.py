"""The widget on a finished explanation."""

import threading
from typing import Any

import anywidget
import numpy as np
import traitlets

from nbrulex.explanation.base import Explanation
from nbrulex.table.arrays import Ints
from nbrulex.table.frames import take
from nbrulex.views import wire
from nbrulex.views.page import bundled, page_of
from nbrulex.views.rows import Rows
from nbrulex.views.state import Keys

Reply = tuple[dict[str, Any], list[bytes]]


class _Awaited(traitlets.Any):
    """A trait that waits for a pending extraction when it is read."""

    def get(self, obj: Any, cls: Any = None) -> Any:
        obj._wait()
        return super().get(obj, cls)


class Viewer(anywidget.AnyWidget):
    """A tree or rule set, and the rows that reach each part of it. `view` makes one.

    Attributes
    ----------
    selected_rows
        The rows that reach the pinned node or rule, in your own kind of frame, index kept. It has
        no rows while nothing is pinned, and is None if the widget was given no rows. It is a
        read-only trait, so `observe` and `ipywidgets.dlink` work.
    """

    selected_rows = _Awaited(read_only=True)

    _esm = bundled("explorer.js")
    _css = bundled("explorer.css")
    _exports: tuple[wire.ExportKind, ...] = ("svg", "sql", "html")

    # `State` in js/src/wire.ts. This is saved with a notebook, so it holds nothing per row.
    _view = traitlets.Dict().tag(sync=True)
    _controls: "traitlets.List[wire.Control]" = traitlets.List().tag(sync=True)
    _busy = traitlets.Bool(False).tag(sync=True)
    _error = traitlets.Unicode("").tag(sync=True)
    _pinned = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    _collapsed = traitlets.Dict().tag(sync=True)

    def __init__(self, explanation: Explanation, rows: Rows | None, **traits: Any) -> None:
        self._rows, self._keys = rows, Keys()
        self._lock = threading.RLock()
        self._selected: Ints | None = None
        super().__init__(**traits)
        self._draw(explanation)
        self._select()
        self.on_msg(self._receive)

    @property
    def explanation(self) -> Explanation:
        """The finished result for the current settings. Reading it waits for any extraction."""
        with self._lock:
            self._wait()
            return self._shown

    def _wait(self) -> None:
        """Finish what is being extracted. With no settings, nothing ever is."""

    @traitlets.observe("_pinned")
    def _select(self, _change: object = None) -> None:
        with self._lock:
            if self._rows is None or self._busy:  # Observers never hear of a preview's rows.
                return
            positions = self._shown_view.positions(self._pinned)
            if self._selected is None or not np.array_equal(positions, self._selected):
                self._selected = positions
                self.set_trait("selected_rows", take(self._rows.X, positions))

    def _draw(self, explanation: Explanation) -> None:
        self._shown_view = explanation.view(self._rows, self._keys)
        self._shown = explanation
        self._view = dict(self._shown_view.state(self._exports))

    def _receive(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        with self._lock:
            content, buffers = self._answer(request)
        self.send({"id": request["id"], **content}, buffers)

    def _answer(self, request: dict[str, Any]) -> Reply:
        """Answer one of the `Exchanges` of js/src/wire.ts."""
        match request, self._rows:
            case {"kind": "rows"}, Rows():
                return {"version": self._shown_view.version}, self._shown_view.buffers()
            case {"kind": "axis", "axis": number}, Rows() as rows:
                axis = rows.axis(number)
                return {"ticks": axis.ticks}, [axis.positions.tobytes()]
            case {"kind": "cells", "rows": positions}, Rows() as rows:
                return {"cells": rows.cells(positions)}, []
            case {"kind": "export", "format": "svg"}, _:
                return {"text": self._shown.to_svg()}, []
            case {"kind": "export", "format": "sql", "dialect": dialect}, _:
                return {"text": self._shown.to_sql(dialect)}, []
            case {"kind": "export", "format": "html", "rows": with_rows}, _:
                view = self._shown_view if with_rows else self._shown.view(None, Keys())
                return {"text": page_of(view, self._shown.to_svg())}, []
        raise ValueError(f"The explorer has no answer to {request!r}.")

    def __repr__(self) -> str:
        return str(self._shown)

    _ipython_display_ = None  # That of ipywidgets 7 would show the widget without its picture.

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Add a picture and text, for viewers that have no kernel."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        explanation = self.explanation
        return {
            **data,
            "image/svg+xml": explanation.to_svg(),
            "text/plain": str(explanation),
        }, metadata
