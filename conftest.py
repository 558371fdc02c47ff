"""What all tests and docstring examples share: no network, the real data, and two switches."""

import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.offline import sitecustomize

_guarded = [str(Path(sitecustomize.__file__).parent), os.environ.get("PYTHONPATH")]
os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, _guarded))
os.environ["no_proxy"] = "*"  # A proxy on loopback would pass requests on.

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


@pytest.fixture(autouse=True)
def _loaders_examples_need_the_data(request):
    if request.node.name.startswith("nbrulex.datasets.") and ".load_" in request.node.name:
        request.getfixturevalue("data_folder")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail the run if any test is skipped")
    parser.addoption("--remaining", action="store_true", help="leave out what the last run passed")


def pytest_collection_modifyitems(config, items):
    if config.getoption("--remaining"):
        passed = set(config.cache.get("nbrulex/passed", []))
        items[:] = [item for item in items if item.nodeid not in passed]


def pytest_sessionfinish(session):
    # Judged at the end, so as to take in skipped modules and docstring examples too.
    config = session.config
    if hasattr(config, "workerinput"):  # One of several processes; the first has all results.
        return
    reporter = config.pluginmanager.get_plugin("terminalreporter")
    config.cache.set("nbrulex/passed", [test.nodeid for test in reporter.stats.get("passed", [])])
    if config.getoption("--no-skips") and (skipped := reporter.stats.get("skipped")):
        reporter.write_line(f"\nFAILED: {len(skipped)} skipped, and --no-skips is set", red=True)
        session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
