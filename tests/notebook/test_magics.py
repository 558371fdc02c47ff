import pandas as pd
import pytest
from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

import nbrulex as rx

X = pd.DataFrame({"age": range(18, 90)})


def model(rows):
    return rows["age"] > 60


@pytest.fixture
def shell(tmp_path):
    config = Config(HistoryManager={"enabled": False})
    names = {"model": model, "X": X, "held": X[::5], "y": model(X[::5])}
    shell = InteractiveShell(config=config, user_ns=names, ipython_dir=str(tmp_path))
    shell.run_line_magic("load_ext", "nbrulex")
    yield shell
    shell.restore_sys_module_state()


def test_explore_is_the_public_call(shell):
    explorer = shell.run_line_magic("explore", "model X held y size_limit=2 method='paper'")
    assert explorer.explanation == rx.extract_tree(model, X, size_limit=2, method="paper")
    explorer._pinned = {"part": "root"}
    assert explorer.selected_rows.equals(X[::5])


def test_theory_names_what_it_parses(shell):
    shell.run_cell_magic("theory", "rough", "old :- age > 60.\ndefault young.\n")
    assert shell.user_ns["rough"] == rx.Theory.parse("old :- age > 60. default young.")


def test_slips_get_short_errors(shell):
    with pytest.raises(UsageError, match="'modle' is not a variable"):
        shell.run_line_magic("explore", "modle X")
    with pytest.raises(UsageError, match="Write: %explore model X_train"):
        shell.run_line_magic("explore", "model")
    with pytest.raises(UsageError, match="Line 3, column 8"):
        shell.run_cell_magic("theory", "rough", "a :- b.\nc :- d e.\n")


def test_formatters_are_left_alone(shell):
    formatters = shell.display_formatter.formatters.values()
    before = [(dict(f.type_printers), dict(f.deferred_printers)) for f in formatters]
    shell.run_line_magic("reload_ext", "nbrulex")
    assert [(f.type_printers, f.deferred_printers) for f in formatters] == before


def test_comments_and_spaces_are_no_fault(shell):
    shell.run_cell_magic("theory", "t # note", "ill :- age > 60.")
    assert shell.user_ns["t"].n_rules == 1
    assert shell.run_line_magic("explore", "model X max_conditions = 5").max_conditions == 5
