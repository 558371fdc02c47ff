"""What all tests share: the real data, seeded property tests, and the --no-skips switch."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# The same examples on every run, and no verdict that depends on the machine's speed.
settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=50,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data_folder():
    """The folder of real data sets. A test that asks for it skips where there is none."""
    folder = os.environ.get("NBRULEX_DATA")
    if not folder:
        pytest.skip("needs the real data sets: set NBRULEX_DATA to their folder")
    return Path(folder).expanduser()


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")


def pytest_sessionfinish(session):
    # Judged at the end, so as to take in skipped modules and docstring examples too.
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if session.config.getoption("--no-skips") and (skipped := reporter.stats.get("skipped")):
        reporter.write_line(f"\nFAILED: {len(skipped)} skipped, and --no-skips is set", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
