"""Writing a file so that a failure leaves an older one whole."""

import os
import shutil
import uuid
from os import PathLike
from pathlib import Path


def write_whole(path: str | PathLike[str], text: str) -> None:
    """The text goes to a new file beside `path`, which takes its place only once it is whole."""
    target = Path(path).resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        with draft.open("x", encoding="utf-8") as file:
            if target.exists():
                shutil.copymode(target, draft)
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise OSError(error.errno, f"Could not save: {error.strerror}", str(path)) from None
    finally:
        draft.unlink(missing_ok=True)
