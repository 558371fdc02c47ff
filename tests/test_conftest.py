"""CI relies on the two switches to run every test once, and no test may reach the network."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.fixture
def run_pytest(tmp_path):
    shutil.copy(ROOT / "conftest.py", tmp_path)
    shutil.copytree(ROOT / "tests/offline", tmp_path / "tests/offline")
    tests = "import pytest\ndef test_absent(): pytest.skip('absent')\ndef test_fine(): pass\n"
    (tmp_path / "test_it.py").write_text(tests)
    command = [sys.executable, "-m", "pytest"]
    return lambda *options: subprocess.run(
        [*command, *options], cwd=tmp_path, capture_output=True, text=True
    )


def test_a_second_run_takes_what_was_skipped_and_fails_if_it_skips_again(run_pytest):
    first, second = run_pytest(), run_pytest("--remaining", "--no-skips")
    assert (first.returncode, second.returncode) == (0, 1)
    assert "1 passed, 1 skipped" in first.stdout
    assert "= 1 skipped" in second.stdout


# Neither of these would send anything even if it were let through.
@pytest.mark.parametrize(
    "call",
    [
        "socket.getaddrinfo('example.invalid', 80, flags=socket.AI_NUMERICHOST)",
        "with socket.socket(type=socket.SOCK_DGRAM) as s: s.connect(('192.0.2.1', 9))",
    ],
    ids=["look-up", "connection"],
)
def test_the_network_is_refused_here_and_in_a_child_process(call):
    with pytest.raises(OSError, match="only loopback"):
        exec(call, {"socket": socket})
    child = subprocess.run([sys.executable, "-c", f"import socket\n{call}"], capture_output=True)
    assert b"only loopback" in child.stderr
