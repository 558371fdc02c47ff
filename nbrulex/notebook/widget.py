"""The widget on a finished explanation."""

import threading
from typing import Any

import anywidget
import numpy as np
import traitlets
from IPython.display import DisplayHandle, display

from nbrulex.explanation.base import Explanation
from nbrulex.notebook.still import WITHOUT_WIDGET, still_bundle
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
        The rows that are pinned in the widget, in your own kind of frame, index kept. It has
        no rows while nothing is pinned, and is None if the widget was given no rows. It is a
        read-only trait, so `observe` and `ipywidgets.dlink` work.
    """

    # traitlets compares each value with the last, and polars would warn if that were None.
    selected_rows = _Awaited((), read_only=True)

    _esm = bundled("explorer.js")
    _css = bundled("explorer.css")
    _exports: tuple[wire.ExportKind, ...] = ("svg", "sql", "html")

    # `State` in js/src/wire.ts. This is saved with a notebook, so it holds nothing per row.
    _id = traitlets.Unicode().tag(sync=True)
    _view = traitlets.Dict().tag(sync=True)
    _controls: "traitlets.List[wire.Control]" = traitlets.List().tag(sync=True)
    _busy = traitlets.Bool(False).tag(sync=True)
    _progress = traitlets.Unicode("").tag(sync=True)
    _error = traitlets.Unicode("").tag(sync=True)
    _refits = traitlets.Int(0).tag(sync=True)
    _pinned = traitlets.Any().tag(sync=True)
    _collapsed = traitlets.Dict().tag(sync=True)

    def __init__(self, explanation: Explanation, rows: Rows | None, **traits: Any) -> None:
        self._rows, self._keys = rows, Keys()
        self._lock = threading.RLock()
        self._selected: Ints | None = None
        self._still: DisplayHandle | None = None
        super().__init__(**traits)
        self._id = self.model_id
        if rows is None:
            self.set_trait("selected_rows", None)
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
        self._view = {**self._shown_view.state(self._exports), "version": self._version}

    @property
    def _version(self) -> str:
        """The same tree has other rows' answers beside it once the model has been fitted again."""
        return f"{self._refits}.{self._shown_view.version}"

    def _picture(self) -> str:
        return self._shown.picture(self._shown_view.totals())

    def _receive(self, _widget: object, request: dict[str, Any], _buffers: object) -> None:
        try:
            with self._lock:
                content, buffers = self._answer(request)
        except Exception as error:  # Whatever it is, the screen is waiting to be told.
            content, buffers = {"error": str(error) or type(error).__name__}, []
        self.send({"id": request["id"], **content}, buffers)

    def _answer(self, request: dict[str, Any]) -> Reply:
        """Answer one of the `Exchanges` of js/src/wire.ts."""
        match request, self._rows:
            case {"kind": "rows"}, Rows():
                return {"version": self._version}, self._shown_view.buffers()
            case {"kind": "axis", "axis": number}, Rows() as rows:
                axis = rows.axis(number)
                return {"ticks": axis.ticks}, [axis.positions.tobytes()]
            case {"kind": "cells", "rows": positions}, Rows() as rows:
                return {"cells": rows.cells(positions)}, []
            case {
                "kind": "find",
                "search": search,
                "column": column,
                "descending": down,
            }, Rows() as rows:
                return {}, [rows.found(search, column, down).astype("<i4").tobytes()]
            case {"kind": "export", "format": "svg"}, _:
                return {"text": self._picture()}, []
            case {"kind": "export", "format": "sql", "dialect": dialect}, _:
                return {"text": self._shown.to_sql(dialect)}, []
            case {"kind": "export", "format": "html", "rows": with_rows}, _:
                view = self._shown.view(self._rows, Keys())
                return {"text": page_of(view, self._picture(), with_rows)}, []
        raise ValueError(f"The explorer has no answer to {request!r}.")

    def __repr__(self) -> str:
        return str(self._shown)

    def _ipython_display_(self, **_: Any) -> None:
        self._wait()
        data, metadata = super()._repr_mimebundle_() or ({}, {})
        display({**data, "text/plain": WITHOUT_WIDGET}, metadata=metadata, raw=True)
        self._still = self._still or DisplayHandle()
        self._still.display(self._still_bundle(), raw=True)

    def _still_bundle(self) -> dict[str, str]:
        return still_bundle(self._picture(), str(self._shown), self._id)

    def _update_still(self) -> None:
        if self._still:
            self._still.update(self._still_bundle(), raw=True)
