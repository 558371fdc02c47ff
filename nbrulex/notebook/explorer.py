"""`explore` and `view`, and the widget whose sliders extract anew."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, fields, replace
from typing import Any

import traitlets

from nbrulex.explanation.base import Explanation
from nbrulex.extract.rules import RuleExtractor
from nbrulex.extract.trees import TreeExtractor
from nbrulex.learners.kbann import KBANN
from nbrulex.models.model import Output
from nbrulex.networks.settings import RuleSettings
from nbrulex.notebook.controls import Settings, describe_controls, from_control, python_call
from nbrulex.notebook.job import Job
from nbrulex.notebook.widget import Reply, Viewer
from nbrulex.progress import run_to_end
from nbrulex.table.frames import Frame
from nbrulex.trees.settings import TreeSettings
from nbrulex.views.rows import Rows

_SETTINGS = {field.name for kind in (TreeSettings, RuleSettings) for field in fields(kind)}


class Explorer(Viewer):
    """A `Viewer` with a trait for each setting of its extraction. `explore` makes one."""

    _exports = (*Viewer._exports, "python")
    _result: str

    # The settings' own classes hold their defaults and ranges.
    max_conditions = traitlets.Any()
    method = traitlets.Any()
    random_state = traitlets.Any()

    def __init__(
        self,
        steps: Callable[[Any], Iterator[Explanation | None]],
        settings: Settings,
        rows: Callable[[Explanation], Rows],
        call: Callable[[Settings], str],
    ) -> None:
        self._steps, self._call = steps, call
        self._names = list(asdict(settings))
        self._settings = self._shown_settings = settings
        self._job: Job[Explanation] | None = None
        first = run_to_end(steps(settings), f"Extracting a {self._result}")
        self._finished = {settings: first}
        self._n_classes = len(first.logic.labels)
        controls = describe_controls(settings, self._n_classes)
        super().__init__(first, rows(first), _controls=controls, **asdict(settings))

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
            settings = replace(
                self._settings, **{name: getattr(self, name) for name in self._names}
            )
            failed = self._job is not None and self._job.error is not None
            if settings == self._settings and not failed:
                return
            self._settings = settings
            self._cancel()
            with self.hold_sync():
                self._controls, self._error = describe_controls(settings, self._n_classes), ""
                if settings in self._finished:
                    self._show(self._finished[settings], finished=True)
                else:
                    steps = self._steps(settings)
                    self._job = Job(steps, self._show, self._fail, self._lock)
                    self._busy = True
                    self._job.schedule()

    def _show(self, explanation: Explanation, finished: bool) -> None:
        with self.hold_sync():
            self._draw(explanation)
            if finished:
                self._finished[self._settings] = explanation
                self._shown_settings, self._busy = self._settings, False
                self._select()

    def _fail(self, error: BaseException) -> None:
        with self.hold_sync():
            self._draw(self._finished[self._shown_settings])
            self._error = f"This is the last good {self._result}. {type(error).__name__}: {error}"
            self._busy = False
            self._select()

    def _answer(self, request: dict[str, Any]) -> Reply:
        match request:
            case {"kind": "set", "name": name, "value": value} if name in self._names:
                try:
                    setattr(self, name, from_control(value))
                except (TypeError, ValueError) as error:
                    self._error = str(error)
                else:
                    self._error = ""
                    self._follow_settings()
                return {}, []
            case {"kind": "export", "format": "python"}:
                return {"text": self._call(self._shown_settings)}, []
        return super()._answer(request)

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

    size_limit = traitlets.Any()
    s_min = traitlets.Any()
    epsilon = traitlets.Any()
    delta = traitlets.Any()
    max_queries = traitlets.Any()
    max_test_size = traitlets.Any()


class RuleExplorer(Explorer):
    """Has a trait for each setting of `extract_rules`."""

    _result = "rule set"

    cluster_distance = traitlets.Any()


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
        are the rows that reach the pinned node or fire the pinned rule.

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
    extractor = (
        RuleExtractor(model, X, y_train, output)
        if with_rules
        else TreeExtractor(model, X, output=output)
    )
    shown, truth, source = (
        (X, y_train, "training rows") if X_test is None else (X_test, y_test, "test rows")
    )
    answers = extractor.oracle.labels(shown)
    return (RuleExplorer if with_rules else TreeExplorer)(
        extractor.steps,
        chosen,
        lambda first: first.rows(shown, answers, truth, source),
        lambda settings: python_call(settings, output, labelled=y_train is not None),
    )


def view(explanation: Explanation, X: Frame = None, *, model: Any = None, y: Any = None) -> Viewer:
    """Open a finished explanation in the widget, with no sliders.

    Parameters
    ----------
    explanation
        What `extract_tree` or `extract_rules` returned.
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
