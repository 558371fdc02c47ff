"""`explore` and `view`, and the widget whose sliders extract the tree anew."""

from dataclasses import asdict, fields, replace
from typing import Any

import traitlets

from nbrulex.explanation import TreeExplanation
from nbrulex.extract.trees import TreeExtractor
from nbrulex.formats.rows import Rows
from nbrulex.notebook.controls import describe_controls, from_control, python_call
from nbrulex.notebook.job import Job
from nbrulex.notebook.widget import Reply, Viewer
from nbrulex.progress import finish
from nbrulex.table.frames import Frame
from nbrulex.table.oracle import Oracle, Output
from nbrulex.trees.settings import TreeSettings

_SETTINGS = tuple(field.name for field in fields(TreeSettings))


class Explorer(Viewer):
    """A `Viewer` with a trait for each setting of `extract_tree`. `explore` makes one."""

    _exports = (*Viewer._exports, "python")

    # TreeSettings holds their defaults and ranges.
    size_limit = traitlets.Any()
    s_min = traitlets.Any()
    epsilon = traitlets.Any()
    delta = traitlets.Any()
    max_conditions = traitlets.Any()
    method = traitlets.Any()
    max_queries = traitlets.Any()
    random_state = traitlets.Any()

    def __init__(
        self,
        model: Any,
        X: Frame,
        X_test: Frame,
        y_test: Any,
        output: Output | None,
        settings: TreeSettings,
    ) -> None:
        self._output = output
        self._extractor = TreeExtractor(model, X, output=output)
        self._settings = self._shown_settings = settings
        self._job: Job[TreeExplanation] | None = None
        shown, source = (X, "training rows") if X_test is None else (X_test, "test rows")
        answers = self._extractor.oracle.labels(shown)
        first = finish(self._extractor.steps(settings), "Extracting a tree")
        self._finished = {settings: first}
        rows = Rows(shown, first.schema, answers, y_test, source=source)
        super().__init__(first, rows, _controls=describe_controls(settings), **asdict(settings))

    def _settle(self) -> None:
        with self._lock:
            self._follow_settings()  # Another observer may be ahead of ours.
            if self._job is not None:
                self._job.finish()

    @traitlets.validate(*_SETTINGS)
    def _checked(self, proposal: Any) -> Any:
        name = proposal["trait"].name
        return getattr(replace(self._settings, **{name: proposal["value"]}), name)

    @traitlets.observe(*_SETTINGS)
    def _follow_settings(self, _change: object = None) -> None:
        with self._lock:
            settings = TreeSettings(**{name: getattr(self, name) for name in _SETTINGS})
            failed = self._job is not None and self._job.error is not None
            if settings == self._settings and not failed:
                return
            self._settings = settings
            self._cancel()
            with self.hold_sync():
                self._controls, self._error = describe_controls(settings), ""
                if settings in self._finished:
                    self._show(self._finished[settings], finished=True)
                else:
                    steps = self._extractor.steps(settings)
                    self._job = Job(steps, self._show, self._fail, self._lock)
                    self._busy = True
                    self._job.schedule()

    def _show(self, explanation: TreeExplanation, finished: bool) -> None:
        with self.hold_sync():
            self._draw(explanation)
            if finished:
                self._finished[self._settings] = explanation
                self._shown_settings, self._busy = self._settings, False
                self._select()

    def _fail(self, error: BaseException) -> None:
        with self.hold_sync():
            self._draw(self._finished[self._shown_settings])
            self._error = f"This is the last good tree. {type(error).__name__}: {error}"
            self._busy = False
            self._select()

    def _answer(self, request: dict[str, Any]) -> Reply:
        match request:
            case {"kind": "set", "name": name, "value": value} if name in _SETTINGS:
                try:
                    setattr(self, name, from_control(value))
                except (TypeError, ValueError) as error:
                    self._error = str(error)
                else:
                    self._error = ""
                    self._follow_settings()
                return {}, []
            case {"kind": "export", "format": "python"}:
                return {"text": python_call(self._shown_settings, self._output)}, []
        return super()._answer(request)

    def _cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None

    def close(self) -> None:
        """Remove every view, and stop extracting."""
        self._cancel()
        super().close()


def explore(
    model: Any,
    X: Frame,
    *,
    X_test: Frame = None,
    y_test: Any = None,
    output: Output | None = None,
    **settings: Any,
) -> Explorer:
    """Extract a tree from a model, and open it in a widget whose sliders extract it anew.

    Parameters
    ----------
    model, X, output, **settings
        As for `extract_tree`. Each setting is also a trait of the widget.
    X_test
        Held-out rows, to show and to measure fidelity on. Without them the widget uses `X`, and
        says so.
    y_test
        The true labels of `X_test`, for accuracy.

    Returns
    -------
    Explorer
        Its `explanation` is the finished tree for the current settings, and its `selected_rows`
        are the rows that reach the pinned node.

    Examples
    --------
    >>> import pandas as pd
    >>> X = pd.DataFrame({"age": range(18, 90)})
    >>> explorer = explore(lambda rows: rows["age"] > 60, X)
    >>> explorer.explanation.n_tests
    1
    >>> explorer.size_limit = 0
    >>> explorer.explanation.n_tests
    0
    """
    if X_test is None and y_test is not None:
        raise ValueError("y_test was given without X_test. Pass the rows that it labels too.")
    for name in set(settings).difference(_SETTINGS):
        raise TypeError(
            f"explore has no setting {name!r}. Its settings are {', '.join(_SETTINGS)}."
        )
    return Explorer(model, X, X_test, y_test, output, TreeSettings(**settings))


def view(
    explanation: TreeExplanation, X: Frame = None, *, model: Any = None, y: Any = None
) -> Viewer:
    """Open a finished explanation in the widget, with no sliders.

    Parameters
    ----------
    explanation
        What `extract_tree` returned.
    X
        Held-out rows to show. Without them the widget shows the tree's training counts.
    model
        The model that was explained, for fidelity on `X`.
    y
        The true labels of `X`, for accuracy.

    Examples
    --------
    >>> import pandas as pd
    >>> from nbrulex.extract.trees import extract_tree
    >>> X = pd.DataFrame({"age": range(18, 90)})
    >>> tree = extract_tree(lambda rows: rows["age"] > 60, X)
    >>> view(tree, X).explanation is tree
    True
    """
    if not isinstance(explanation, TreeExplanation):
        raise TypeError(
            f"view takes an explanation, not a {type(explanation).__name__}. "
            "For a model, use explore."
        )
    if X is None:
        if model is not None or y is not None:
            raise ValueError("model and y say something only about rows. Pass X too.")
        return Viewer(explanation, None)
    answers = None if model is None else Oracle(model, X, explanation.output).answers
    return Viewer(explanation, Rows(X, explanation.schema, answers, y))
