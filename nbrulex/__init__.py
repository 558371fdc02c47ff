"""Turn a trained classifier into a small tree or rule set, and explore it in a notebook."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from nbrulex import charts, datasets
    from nbrulex.extract import evaluate, extract_tree
    from nbrulex.notebook.explorer import explore, view

__all__ = ["charts", "datasets", "evaluate", "explore", "extract_tree", "view"]

# Each name is imported when it is first used, so that `import nbrulex` loads no heavy library.
_HOMES = {
    "evaluate": "extract",
    "explore": "notebook.explorer",
    "extract_tree": "extract",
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
