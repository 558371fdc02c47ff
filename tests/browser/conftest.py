"""Chromium, JupyterLab, and a page that refuses outside requests.

They last for one module only: while Playwright runs, no other test can start an event loop.
"""

import contextlib
import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

OUTSIDE = re.compile(r"^(http|ws)s?://(?!127\.0\.0\.1:)")


@pytest.fixture(scope="module")
def browser():
    api = pytest.importorskip("playwright.sync_api", reason="needs Playwright for Python")
    chromium = shutil.which("chromium")
    if chromium is None:
        pytest.skip("needs chromium on PATH")
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        api.expect.set_options(timeout=20_000)
        yield browser
        browser.close()


@pytest.fixture
def page(browser):
    context = browser.new_context(viewport={"width": 1300, "height": 1300})
    page = context.new_page()
    outside = []

    def refuse(route):
        outside.append(route.request.url)
        route.abort()

    context.route(OUTSIDE, refuse)
    page.on("websocket", lambda opened: OUTSIDE.match(opened.url) and outside.append(opened.url))
    yield page
    context.close()
    assert outside == []


@pytest.fixture(scope="module")
def lab(browser, tmp_path_factory):
    """A JupyterLab on loopback with settings of its own: its address, token and folder."""
    pytest.importorskip("jupyterlab", reason="needs JupyterLab")
    home, token = tmp_path_factory.mktemp("lab"), secrets.token_hex()
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = {name: str(home / name) for name in folders}
    env |= {"JUPYTER_TOKEN": token, "PYTHONPATH": str(Path(__file__).parents[2])}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        *(
            sys.executable,
            "-m",
            "jupyterlab",
            "--no-browser",
            "--allow-root",
            "--expose-app-in-browser",
        ),
        *("--ip=127.0.0.1", f"--port={port}", "--ServerApp.port_retries=0"),
        # Lab's own news, update check and extension list would go to the network.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    log = home / "lab.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            command, cwd=home, env=os.environ | env, stdout=output, stderr=output
        ) as server,
    ):
        try:
            while "is running at" not in log.read_text():
                with contextlib.suppress(subprocess.TimeoutExpired):
                    pytest.fail(f"JupyterLab ended with {server.wait(0.1)}:\n{log.read_text()}")
            yield f"http://127.0.0.1:{port}", token, home
        finally:
            server.terminate()
