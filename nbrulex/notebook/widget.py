"""The widget on a finished explanation."""

import threading
from typing import Any

import anywidget
import traitlets

from nbrulex.explanation import TreeExplanation
from nbrulex.formats.drawing import Drawing
from nbrulex.formats.page import bundled, page_of
from nbrulex.formats.rows import Rows
from nbrulex.table.frames import take

Reply = tuple[dict[str, Any], list[bytes]]


class Viewer(anywidget.AnyWidget):
    """A tree, its rules and the rows that reach each part of it. `view` makes one."""

    _esm = bundled("explorer.js")
    _css = bundled("explorer.css")
    _exports: tuple[str, ...] = ("svg", "html")

    # `State` in js/src/wire.ts. This is saved with a notebook, so it holds nothing per row.
    _drawing = traitlets.Dict().tag(sync=True)
    _controls: traitlets.List[dict[str, Any]] = traitlets.List().tag(sync=True)
    _busy = traitlets.Bool(False).tag(sync=True)
    _error = traitlets.Unicode("").tag(sync=True)
    _pinned = traitlets.Unicode(None, allow_none=True).tag(sync=True)
    _collapsed = traitlets.Dict().tag(sync=True)

    def __init__(self, explanation: TreeExplanation, rows: Rows | None, **traits: Any) -> None:
        self._rows = rows
        self._lock = threading.RLock()
        super().__init__(**traits)
        self._draw(explanation)
        self.on_msg(self._receive)

    @property
    def explanation(self) -> TreeExplanation:
        """The explanation that is shown."""
        return self._shown

    @property
    def selected_rows(self) -> Any:
        """The rows that reach the pinned node or rule, in your own kind of frame, index kept.

        It has no rows while nothing is pinned, and is None if the widget was given no rows.
        """
        if self._rows is None:
            return None
        with self._lock:
            self.explanation  # noqa: B018 (reading it finishes a pending extraction)
            return take(self._rows.X, self._drawn.positions(self._pinned))

    def _draw(self, explanation: TreeExplanation) -> None:
        self._drawn = Drawing(
            explanation.tree, explanation.schema, explanation.n_queries, self._rows
        )
        self._shown = explanation
        self._drawing = self._drawn.state(self._drawing.get("version", 0) + 1, self._exports)

    def _receive(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        with self._lock:
            content, buffers = self._answer(request)
        self.send({"id": request["id"], **content}, buffers)

    def _answer(self, request: dict[str, Any]) -> Reply:
        """Answer one of the `Exchanges` of js/src/wire.ts."""
        match request, self._rows:
            case {"kind": "rows"}, Rows():
                return {"version": self._drawing["version"]}, self._drawn.buffers()
            case {"kind": "axis", "axis": number}, Rows() as rows:
                axis = rows.axis(number)
                return {"ticks": axis.ticks}, [axis.positions.tobytes()]
            case {"kind": "cells", "rows": positions}, Rows() as rows:
                return {"cells": rows.cells(positions)}, []
            case {"kind": "export", "format": "svg"}, _:
                return {"text": self._shown.to_svg()}, []
            case {"kind": "export", "format": "html", "rows": with_rows}, _:
                return {"text": page_of(self._drawn) if with_rows else self._shown.to_html()}, []
        raise ValueError(f"The explorer has no answer to {request!r}.")

    def __repr__(self) -> str:
        return str(self._shown)

    def _repr_mimebundle_(self, **kwargs: Any) -> Any:
        """Add a picture and text, for viewers that have no kernel."""
        data, metadata = super()._repr_mimebundle_(**kwargs) or ({}, {})
        explanation = self.explanation
        return {
            **data,
            "image/svg+xml": explanation.to_svg(),
            "text/plain": str(explanation),
        }, metadata
