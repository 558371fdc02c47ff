"""The colours. The front end's build reads the same theme.json."""

import json
from importlib.resources import files

PALETTE: list[str] = json.loads((files(__package__) / "theme.json").read_bytes())["classes"]
INK, FAINT_INK, STROKE = "#1a1a1a", "#555555", "#9a9a9a"


def colour_of(label: int) -> str:
    return PALETTE[label % len(PALETTE)]
