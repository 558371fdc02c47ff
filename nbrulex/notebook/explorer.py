"""`explore` and `view`, and the widget whose sliders extract anew."""

from dataclasses import asdict, fields, replace
from typing import Any

import traitlets

from nbrulex.explanation.base import Explanation
from nbrulex.explanation.theory import Theory
from nbrulex.learners.kbann import KBANN
from nbrulex.logic.wording import plural
from nbrulex.models.model import Output
from nbrulex.networks.settings import RuleSettings
from nbrulex.notebook.controls import Settings, describe_controls, from_control, in_screen_words
from nbrulex.notebook.job import Job
from nbrulex.notebook.source import Source
from nbrulex.notebook.widget import Reply, Viewer
from nbrulex.progress import run_to_end
from nbrulex.table.frames import Frame
from nbrulex.trees.settings import TreeSettings
from nbrulex.views.rows import Rows

_SETTINGS = {field.name for kind in (TreeSettings, RuleSettings) for field in fields(kind)}


class _Setting(traitlets.Any):
    """The settings' own classes hold its default and range."""

    allow_none = False  # Or None would be let by unchecked.


class Explorer(Viewer):
    """A `Viewer` with a trait for each setting of its extraction. `explore` makes one."""

    _exports = (*Viewer._exports, "python")
    _result: str

    max_conditions = _Setting()
    method = _Setting()
    random_state = _Setting()

    def __init__(self, source: Source, settings: Settings) -> None:
        self._source, self._names = source, list(asdict(settings))
        self._job: Job[Explanation] | None = None
        first = run_to_end(source.steps(settings), f"Extracting a {self._result}")
        self._settings, self._last_good = settings, (settings, first, source.rows(first))
        # Given a number, the front end counts the widget's views.
        super().__init__(first, source.rows(first), _view_count=0, **asdict(settings))
        self._describe_controls()

    def _wait(self) -> None:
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
            settings = replace(self._settings, **{n: getattr(self, n) for n in self._names})
            if settings == self._settings:
                return
            self._settings, answered = settings, self._source.n_answered
            self._cancel()

            def report() -> None:
                new = self._source.n_answered - answered
                self._progress = f"{plural(new, 'query')} answered" if new > 0 else ""

            with self.hold_sync():
                self._describe_controls()
                self._busy, self._progress, self._error = True, "", ""
                steps = self._source.steps(settings)
                self._job = Job(steps, self._show, self._fail, report, self._lock)
                self._job.schedule()

    def _describe_controls(self) -> None:
        self._controls = describe_controls(self._settings, len(self._shown.logic.labels))

    def _show(self, explanation: Explanation, finished: bool) -> None:
        with self.hold_sync():
            rows = self._source.rows(explanation)
            self._draw_with(explanation, rows)
            if finished:
                self._last_good, self._busy = (self._settings, explanation, rows), False
                self._select()
                self._update_still()

    def _draw_with(self, explanation: Explanation, rows: Rows) -> None:
        """Other rows mean that the model's answers were asked for afresh."""
        self._refits += rows is not self._rows
        self._rows = rows
        self._draw(explanation)

    def _fail(self, error: BaseException) -> None:
        self._go_back(f"This is the last good {self._result}. {type(error).__name__}: {error}")

    def _go_back(self, error: str) -> None:
        """To the last finished result, and to the settings that gave it."""
        self._cancel()
        self._settings, explanation, rows = self._last_good
        with self.hold_sync(), self.hold_trait_notifications():
            for name, value in asdict(self._settings).items():
                setattr(self, name, value)
            self._draw_with(explanation, rows)
            self._describe_controls()
            self._busy, self._error = False, error
            self._select()

    def _answer(self, request: dict[str, Any]) -> Reply:
        match request:
            case {"kind": "set", "name": name, "value": value} if name in self._names:
                try:
                    setattr(self, name, from_control(value))
                except (TypeError, ValueError) as error:
                    raise ValueError(in_screen_words(str(error), name)) from None
                self._error = ""
                return {}, []
            case {"kind": "stop"}:
                self._go_back("")
                return {}, []
            case {"kind": "export", "format": "python"}:
                return {"text": self._source.call(self._last_good[0])}, []
        return super()._answer(request)

    @traitlets.observe("_view_count")
    def _release_unless_shown(self, change: Any) -> None:
        """ipywidgets holds every widget for good, so one whose output is gone must be small."""
        with self._lock:
            if change["old"] and not change["new"] and not self._busy:
                self._source.release()

    def _cancel(self) -> None:
        if self._job is not None:
            self._job.cancel()
            self._job = None

    def close(self) -> None:
        """Remove every view, and stop extracting."""
        self._cancel()
        super().close()


class TreeExplorer(Explorer):
    """Has a trait for each setting of `extract_tree`."""

    _result = "tree"

    size_limit = _Setting()
    s_min = _Setting()
    epsilon = _Setting()
    delta = _Setting()
    max_queries = _Setting()
    max_test_size = _Setting()


class RuleExplorer(Explorer):
    """Has a trait for each setting of `extract_rules`."""

    _result = "rule set"

    cluster_distance = _Setting()


def explore(
    model: Any,
    X: Frame,
    *,
    X_test: Frame = None,
    y_test: Any = None,
    y_train: Any = None,
    output: Output | None = None,
    **settings: Any,
) -> Explorer:
    """Extract a tree from a model, and open it in a widget whose sliders extract it anew.

    A `KBANN` opens on its rules instead.

    Parameters
    ----------
    model, X, output, **settings
        As for `extract_tree`, or `extract_rules` for a KBANN. Each setting is also a trait.
    X_test
        Held-out rows, to show and to measure fidelity on. Without them the widget uses `X`, and
        says so.
    y_test
        The true labels of `X_test`, for accuracy.
    y_train
        For a KBANN, the true labels of `X`: the `y` of `extract_rules`.

    Returns
    -------
    Explorer
        Its `explanation` is the finished result for the current settings, and its `selected_rows`
        are the rows that are pinned.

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
    with_rules = isinstance(model, KBANN)
    if y_train is not None and not with_rules:
        raise ValueError("y_train is for a KBANN's rules. A tree needs no labels, so leave it out.")
    kind = RuleSettings if with_rules else TreeSettings
    names = [field.name for field in fields(kind)]
    for name in set(settings).difference(names):
        raise TypeError(f"explore has no setting {name!r}. Its settings are {', '.join(names)}.")
    chosen = kind(**settings)
    source = Source(model, X, y_train, X_test, y_test, output)
    return (RuleExplorer if with_rules else TreeExplorer)(source, chosen)


def view(
    explanation: Explanation | Theory, X: Frame = None, *, model: Any = None, y: Any = None
) -> Viewer:
    """Open a finished explanation in the widget, with no sliders.

    Parameters
    ----------
    explanation
        What `extract_tree` or `extract_rules` returned, or a `Theory`.
    X
        Held-out rows to show. Without them the widget shows training counts.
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
    if isinstance(explanation, Theory):
        explanation = explanation.as_explanation(X, model, y)
    if not isinstance(explanation, Explanation):
        raise TypeError(
            f"view takes an explanation, not a {type(explanation).__name__}. "
            "For a model, use explore."
        )
    if X is None:
        if model is not None or y is not None:
            raise ValueError("model and y say something only about rows. Pass X too.")
        return Viewer(explanation, None)
    answers = None if model is None else explanation.oracle(model, X).answers
    return Viewer(explanation, explanation.rows(X, answers, y))
