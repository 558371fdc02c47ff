"""The explorer as one HTML file that needs no kernel and no network."""

import base64
import json
from html import escape
from importlib.resources import files
from typing import Any

from nbrulex.views import wire
from nbrulex.views.state import View

_PAGE = """<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · nbrulex</title>
<link rel="icon" href="data:,">
<style>
:root {{ color-scheme: light dark; }}
body {{ max-width: 1400px; margin: 0 auto; padding: 8px; font: 14px/1.4 system-ui, sans-serif; }}
h1, h2 {{ margin: 0; font-size: 19px; }}
h2 {{ margin-top: 16px; font-size: 16px; }}
h1, header p {{ overflow-wrap: anywhere; }}
header p {{ margin: 0 0 6px; white-space: pre-line; }}
dt {{ margin-top: 6px; font-weight: 600; }}
dd {{ margin: 0; }}
noscript svg {{ max-width: 100%; height: auto; }}
@media (prefers-color-scheme: dark) {{
  :root {{ --jp-layout-color1: #212121; --jp-ui-font-color0: #fff; --jp-brand-color1: #42a5f5; }}
}}
{styles}</style>
</head>
<body>
<header><h1>{title}</h1>{paragraphs}</header>
<main><div id="explorer"></div><noscript>{svg}</noscript></main>
<footer><h2>How to read this</h2><dl>{terms}</dl></footer>
<script type="application/json" id="data">{data}</script>
<script type="module">
import {{ mountPage }} from "data:text/javascript;base64,{script}";
const part = (id) => document.getElementById(id);
mountPage(part("explorer"), JSON.parse(part("data").textContent));
</script>
</body>
</html>
"""
_TITLES = {
    ("tree", "model"): "What the model does, as a tree",
    ("rules", "model"): "What the model does, as rules",
    ("tree", "labels"): "A decision tree",
    ("rules", "labels"): "A set of rules",
}
_WHAT_IT_IS = {
    "model": "This imitates a trained model: it shows what the model does, not what causes what.",
    "labels": "This was learnt from labelled examples.",
}
_HOW_IT_DECIDES = {
    "tree": "Start at the first box, and follow the answers until you reach a class.",
    "rules": "A row gets the class of the first predicting rule that holds for it.",
}


def bundled(name: str) -> str:
    """Read a file of the built front end."""
    return (files("nbrulex") / "static" / name).read_text(encoding="utf-8")


def page_of(view: View, svg: str, with_rows: bool, title: str = "", note: str = "") -> str:
    """Write the page of a view. With rows, it has every answer that a kernel would give on them."""
    rows, state = view.rows, view.state(["svg"], with_rows)
    data: dict[str, Any] = {"view": state, "svg": svg}
    if rows is not None and with_rows:
        axes = [rows.axis(i) for i in range(len(rows.axes))]
        data["rows"] = [_base64(buffer) for buffer in view.buffers()]
        data["axes"] = [
            {"ticks": a.ticks, "positions": _base64(a.positions.tobytes())} for a in axes
        ]
        data["cells"] = rows.cells(range(len(rows)))
    about = f"{_WHAT_IT_IS[state['reference']]} {_HOW_IT_DECIDES[state['kind']]}"
    return _PAGE.format(
        title=escape(title or _TITLES[state["kind"], state["reference"]]),
        paragraphs="".join(f"<p>{escape(text)}</p>" for text in (note, about) if text),
        terms="".join(f"<dt>{escape(a)}</dt><dd>{escape(b)}</dd>" for a, b in _terms(state)),
        svg=svg,
        styles=bundled("explorer.css"),
        script=_base64(bundled("explorer.js").encode()),
        # With no "<", nothing in the user's text can end the script element.
        data=json.dumps(data, separators=(",", ":"), allow_nan=False).replace("<", "\\u003c"),
    )


def _terms(state: wire.ViewState) -> list[tuple[str, str]]:
    tests = [test for rule in state["rules"] for test in rule["body"]]
    terms = [(f"{f['name']}: {f['value']}", f["meaning"]) for f in state["figures"]]
    if any(test["lines"] for test in tests):
        how = "Find the row's band on each line, add up the points, and compare with the heading."
        terms.append(("Points", f"{how} A longer bar marks a column that can give more."))
    if any(test["heading"].startswith("at least") for test in tests):
        terms.append(("At least 2 of", "Holds when that many of the conditions under it do."))
    answer = "the model's answer" if state["reference"] == "model" else "their true label"
    counts = f"Counts are of the {state['source']}."
    return [*terms, ("Rows", f"{counts} Those that “differ” get another class here than {answer}.")]


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode("ascii")
