"""Turn a trained classifier into a small tree or rule set, and explore it in a notebook."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nbrulex import charts, datasets
    from nbrulex.comparison import compare
    from nbrulex.explanation import load
    from nbrulex.extract.fidelity import evaluate
    from nbrulex.extract.rules import extract_rules
    from nbrulex.extract.trees import extract_tree
    from nbrulex.learners import C45, KBANN, Either, ID2of3
    from nbrulex.notebook.explorer import explore, view
    from nbrulex.theory import Theory, sequence_frame

__all__ = [
    "C45",
    "KBANN",
    "Either",
    "ID2of3",
    "Theory",
    "charts",
    "compare",
    "datasets",
    "evaluate",
    "explore",
    "extract_rules",
    "extract_tree",
    "load",
    "sequence_frame",
    "view",
]

# Each name is imported when it is first used, so that `import nbrulex` loads no heavy library.
_HOMES = {
    "C45": "learners",
    "Either": "learners",
    "ID2of3": "learners",
    "KBANN": "learners",
    "compare": "comparison",
    "Theory": "theory",
    "evaluate": "extract.fidelity",
    "explore": "notebook.explorer",
    "extract_rules": "extract.rules",
    "extract_tree": "extract.trees",
    "load": "explanation",
    "sequence_frame": "theory",
    "view": "notebook.explorer",
}


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(f"nbrulex.{_HOMES[name]}"), name)
    if name in __all__:
        return import_module(f"nbrulex.{name}")
    raise AttributeError(f"module 'nbrulex' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext nbrulex` calls."""
    from nbrulex.notebook.magics import register

    register(shell)
