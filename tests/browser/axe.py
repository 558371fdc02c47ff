"""axe-core, which `npm ci` installs in js/."""

from pathlib import Path

import pytest

AXE = Path(__file__).parents[2] / "js/node_modules/axe-core/axe.min.js"


def violations(explorer):
    """The serious and critical ones, each with the elements at fault."""
    if not AXE.exists():
        pytest.skip("needs axe-core: run `npm ci` in js/")
    explorer.page.add_script_tag(path=AXE)
    return [
        (violation["id"], node["html"], node["failureSummary"])
        for violation in explorer.evaluate("part => axe.run(part)")["violations"]
        if violation["impact"] in ("serious", "critical")
        for node in violation["nodes"]
    ]
