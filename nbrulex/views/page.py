"""The explorer as one HTML file that needs no kernel and no network."""

import base64
import json
from importlib.resources import files
from typing import Any

from nbrulex.views.state import View

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Extracted {kind} · nbrulex</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 1400px; margin: 0 auto; padding: 16px; }}
@media (prefers-color-scheme: dark) {{
  :root {{ --jp-layout-color1: #212121; --jp-ui-font-color0: #fff; --jp-brand-color1: #42a5f5; }}
}}
{styles}</style>
</head>
<body>
<main id="explorer"></main>
<script type="application/json" id="data">{data}</script>
<script type="module">
import {{ mountPage }} from "data:text/javascript;base64,{script}";
const part = (id) => document.getElementById(id);
mountPage(part("explorer"), JSON.parse(part("data").textContent));
</script>
</body>
</html>
"""


def bundled(name: str) -> str:
    """Read a file of the built front end."""
    return (files("nbrulex") / "static" / name).read_text(encoding="utf-8")


def page_of(view: View, svg: str) -> str:
    """Write the page of a view, with every answer that a kernel would give about its rows."""
    rows, state = view.rows, view.state(exports=["svg"])
    data: dict[str, Any] = {"view": state, "svg": svg}
    if rows is not None:
        axes = [rows.axis(i) for i in range(len(rows.axes))]
        data["rows"] = [_base64(buffer) for buffer in view.buffers()]
        data["axes"] = [
            {"ticks": a.ticks, "positions": _base64(a.positions.tobytes())} for a in axes
        ]
        data["cells"] = rows.cells(range(len(rows)))
    return _PAGE.format(
        kind=state["kind"],
        styles=bundled("explorer.css"),
        script=_base64(bundled("explorer.js").encode()),
        # With no "<", nothing in the user's text can end the script element.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")
