"""`%explore` and `%%theory`, which `%load_ext nbrulex` adds."""

import ast
import keyword
import re
from typing import Any

from IPython.core.error import UsageError

_USAGE = "Write: %explore model X_train [X_test [y_test]] [setting=value ...]"


def load_ipython_extension(shell: Any) -> None:
    """What `%load_ext nbrulex` calls."""

    def explore(line: str) -> object:
        """%explore model X_train [X_test [y_test]] [setting=value ...]

        Opens `rx.explore` on variables of the notebook, as in `%explore net X size_limit=5`.
        """
        from nbrulex.notebook import explorer

        words = re.sub(r"\s*=\s*", "=", line.partition("#")[0]).replace(",", " ").split()
        names = [word for word in words if "=" not in word]
        if not 2 <= len(names) <= 4:
            raise UsageError(_USAGE)
        model, X, *rest = (_value(shell, name) for name in names)
        pairs = (word.partition("=") for word in words if "=" in word)
        settings = {name: _value(shell, value) for name, _, value in pairs}
        held_out = dict(zip(("X_test", "y_test"), rest, strict=False))
        return explorer.explore(model, X, **held_out, **settings)

    def theory(line: str, cell: str) -> None:
        """%%theory name

        Parses the rest of the cell with `rx.Theory.parse`, and keeps the result as `name`.
        """
        from nbrulex.explanation.theory import Theory

        name = line.partition("#")[0].strip()
        if not name.isidentifier() or keyword.iskeyword(name):
            raise UsageError("Name a variable to hold the theory, as in: %%theory rough")
        try:
            # The blank line stands for the magic's own, so errors count lines as the cell does.
            shell.user_ns[name] = Theory.parse(f"\n{cell}")
        except ValueError as error:
            raise UsageError(str(error)) from None

    shell.register_magic_function(explore, "line")
    shell.register_magic_function(theory, "cell")


def _value(shell: Any, word: str) -> Any:
    if word in shell.user_ns:
        return shell.user_ns[word]
    try:
        return ast.literal_eval(word)
    except (ValueError, SyntaxError):
        raise UsageError(f"{word!r} is not a variable, a number or quoted text. {_USAGE}") from None
