"""The picture that stands in a cell's output beside the live widget.

JupyterLab shows an output's widget even when it cannot load it, and never falls back to a picture
in the same output. So the picture has an output of its own, which the live widget hides.
"""

import base64
from html import escape

WITHOUT_WIDGET = "The explorer needs a running kernel."


def still_bundle(svg: str, text: str, widget_id: str) -> dict[str, str]:
    """An untrusted notebook hides SVG, but shows plain HTML with an image in it."""
    image = base64.b64encode(svg.encode()).decode("ascii")
    html = (
        f'<div class="rx-still-{widget_id}">'
        "<p>This is a picture of the explorer's last result. Run the cell to bring it to life.</p>"
        f'<img alt="{escape(text)}" src="data:image/svg+xml;base64,{image}"></div>'
    )
    return {"text/html": html, "image/svg+xml": svg, "text/plain": text}
