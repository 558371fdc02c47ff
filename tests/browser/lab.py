"""A real JupyterLab on loopback, with settings of its own. The explorer's benchmark uses it too."""

import contextlib
import json
import os
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple


class Lab(NamedTuple):
    address: str
    token: str
    folder: Path

    def open(self, page: Any, name: str, *sources: str) -> Callable[[str], None]:
        """Opens a notebook of these cells. What it returns runs one of Lab's commands."""
        blank: dict[str, Any] = {"metadata": {}, "outputs": [], "execution_count": None}
        notebook = {
            "nbformat": 4,
            "nbformat_minor": 4,
            "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
            "cells": [{"cell_type": "code", "source": source, **blank} for source in sources],
        }
        (self.folder / f"{name}.ipynb").write_text(json.dumps(notebook))
        page.goto(f"{self.address}/lab/workspaces/{name}/tree/{name}.ipynb?token={self.token}")
        # A cell that is run before this only opens the dialog for choosing a kernel.
        page.get_by_text("Python 3 (ipykernel) | Idle").wait_for(timeout=60_000)

        def command(name: str) -> None:
            page.evaluate("async name => { await jupyterapp.commands.execute(name) }", name)

        return command


@contextlib.contextmanager
def jupyterlab(home: Path) -> Iterator[Lab]:
    token = secrets.token_hex()
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    env = {name: str(home / name) for name in folders}
    paths = filter(None, [str(Path(__file__).parents[2]), os.environ.get("PYTHONPATH")])
    env |= {"JUPYTER_TOKEN": token, "PYTHONPATH": os.pathsep.join(paths)}
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [
        *(sys.executable, "-m", "jupyterlab"),
        *("--no-browser", "--allow-root", "--expose-app-in-browser"),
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
                    status = server.wait(0.1)
                    raise RuntimeError(f"JupyterLab ended with {status}:\n{log.read_text()}")
            yield Lab(f"http://127.0.0.1:{port}", token, home)
        finally:
            server.terminate()
