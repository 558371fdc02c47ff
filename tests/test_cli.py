import os
import re
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from nbrulex.cli import main


def test_the_installed_demo_prints_a_faithful_tree_and_writes_its_page(tmp_path):
    command = [Path(sysconfig.get_path("scripts"), "nbrulex"), "demo"]
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}  # As in a pipe on Windows.
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, encoding="utf-8")
    assert (run.returncode, run.stderr) == (0, "")
    for part in ("→ malignant", "→ benign", "make lab"):
        assert part in run.stdout
    fidelity = re.search(r"Fidelity ([\d.]+)% .* on 143 rows", run.stdout)
    assert float(fidelity[1]) > 90
    page = tmp_path / "nbrulex-demo.html"
    assert page.resolve().as_uri() in run.stdout
    assert "malignant" in page.read_text(encoding="utf-8")


def test_a_page_that_cannot_be_written_gets_a_plain_error(tmp_path):
    with pytest.raises(SystemExit, match=r"Cannot write .*page\.html: No such file.*--output"):
        main(["demo", "--output", str(tmp_path / "absent" / "page.html")])


@pytest.mark.parametrize("argv", [[], ["dmeo"]])
def test_a_missing_or_misspelt_command_names_the_real_one(argv, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    assert "demo" in capsys.readouterr().err


def test_lab_copies_the_notebooks_but_never_over_a_file(tmp_path):
    pytest.importorskip("jupyterlab")
    (tmp_path / "01-first-tree.ipynb").write_text("my work")
    command = [
        Path(sysconfig.get_path("scripts"), "nbrulex"),
        "lab",
        "--port",
        "none",
        "--debug",
        tmp_path,
    ]
    # JupyterLab starts far enough to refuse this port, which shows that options reach it.
    run = subprocess.run(command, capture_output=True, text=True, timeout=120)
    assert "Kept your" in run.stdout
    assert "port" in run.stderr
    assert (tmp_path / "01-first-tree.ipynb").read_text() == "my work"
    shipped = Path(__file__).parents[1] / "notebooks"
    assert {p.name for p in tmp_path.iterdir()} == {p.name for p in shipped.glob("*.ipynb")}


def test_importing_the_package_loads_no_heavy_library():
    code = "import sys, nbrulex; print(*{'numpy', 'pandas', 'altair', 'IPython'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
