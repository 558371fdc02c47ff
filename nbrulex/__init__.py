"""Turn a trained classifier into a small tree or rule set, and explore it in a notebook."""

import lazy_loader

# __init__.pyi lists the public names. Each is imported when it is first used.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
