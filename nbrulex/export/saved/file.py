"""The file around a saved explanation: its format number and its checksum."""

import hashlib
import json
from os import PathLike
from pathlib import Path
from typing import Any

from nbrulex.export.writing import write_whole

FORMAT = 2
MAX_BYTES = 100_000_000

Json = dict[str, Any]


def write(path: str | PathLike[str], explanation: Json) -> None:
    document = {"nbrulex": FORMAT, "sha256": _checksum(explanation), "explanation": explanation}
    text = json.dumps(document, allow_nan=False, indent=1) + "\n"
    if len(text) > MAX_BYTES:
        raise ValueError(f"The explanation passes the limit of {MAX_BYTES:,} bytes for a file.")
    write_whole(path, text)


def read(path: str | PathLike[str]) -> Json:
    with Path(path).open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} passes the limit of {MAX_BYTES:,} bytes for a saved explanation.")
    try:
        document = json.loads(content)
    except (ValueError, RecursionError) as error:
        if not content.strip() or b'"nbrulex"' in content[:100]:
            raise damaged(path, f"it is cut short or is no longer JSON ({error})") from None
        document = None
    if not isinstance(document, dict) or "nbrulex" not in document:
        raise ValueError(
            f"{path} is not a saved nbrulex explanation. For a theory's text, use Theory.read."
        )
    number = document["nbrulex"]
    if isinstance(number, int) and number > FORMAT:
        raise ValueError(
            f"{path} is in format {number}, from a newer nbrulex; this one reads up to format "
            f"{FORMAT}. Upgrade nbrulex to open it."
        )
    explanation = document.get("explanation")
    if number not in range(1, FORMAT + 1) or not isinstance(explanation, dict):
        raise damaged(path, "its format number or its explanation is missing")
    if document.get("sha256") != _checksum(explanation):
        raise damaged(path, "its content has changed since it was saved")
    return _from_format_1(explanation) if number == 1 else explanation


def _from_format_1(saved: Any) -> Any:
    """Format 1 told text apart by its exact spelling, and knew less about columns and heads."""
    if isinstance(saved, list):
        return [_from_format_1(item) for item in saved]
    if not isinstance(saved, dict):
        return saved
    added: Json = {}
    if "op" in saved:
        values = saved.get("value") if saved["op"] == "in" else [saved.get("value")]
        added = {"exact": any(isinstance(value, str) for value in values or ())}
    elif "as_text" in saved:
        added = {"holds": "either", "reliance": 0.0, "whole": False}
    elif "original" in saved:
        added = {"coverage": []}
    return {key: _from_format_1(item) for key, item in saved.items()} | added


def damaged(path: str | PathLike[str], how: str) -> ValueError:
    return ValueError(f"{path} is damaged: {how}. Restore it from a copy, or save it again.")


def _checksum(explanation: Json) -> str:
    """Of the content, not the bytes, so that other line ends or indents do no harm."""
    canonical = json.dumps(explanation, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()
