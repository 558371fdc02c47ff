"""A publisher's file: where it is kept, how it gets there, and whether it is the right one."""

import os
import zlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import pandas as pd
import pooch

Labelled = tuple[pd.DataFrame, pd.Series]
Content = TypeVar("Content")

TIMEOUT = (4, 15)  # Seconds to connect, and seconds of silence once connected.


def data_folder() -> Path:
    """The folder that holds one subfolder for each data set."""
    return Path(os.environ.get("NBRULEX_DATA") or pooch.os_cache("nbrulex")).expanduser()


@dataclass(frozen=True)
class Source:
    """The file at `url`, kept under its own name in the subfolder `folder`."""

    folder: str
    url: str

    @property
    def path(self) -> Path:
        return data_folder() / self.folder / self.url.rpartition("/")[2]

    def read(self, parse: Callable[[Path], Content]) -> Content:
        """What `parse` makes of the file, which is downloaded if it is not there yet.

        `parse` also vouches for the content, by raising ValueError. No hash is pinned, since
        publishers repack and re-annotate their files.
        """
        path = self.path
        fresh = not path.exists()
        if fresh:
            self._download()
        try:
            return parse(path)
        except (ValueError, LookupError, EOFError, OSError, zlib.error) as error:
            if fresh:
                path.unlink()  # Or a proxy's login page would be taken for the data ever after.
            what = f"The download from {self.url}" if fresh else f"The file {path}"
            raise ValueError(
                f"{what} is not the expected data: {str(error).strip()}\n{self._way_out()}"
            ) from error

    def _download(self) -> None:
        name = self.path.name
        store = pooch.Pooch(self.path.parent, "", registry={name: None}, urls={name: self.url})
        try:
            store.fetch(name, downloader=pooch.HTTPDownloader(timeout=TIMEOUT))
        except OSError as error:
            # The cause is quoted, not chained: its traceback is pages long and buries the way out.
            raise OSError(f"Could not download {name}: {error}\n{self._way_out()}") from None

    def _way_out(self) -> str:
        return (
            f"Get {self.url} and save it as {self.path}, or set NBRULEX_DATA to a folder "
            f"that holds {self.folder}/{self.path.name}."
        )


def check_classes(y: pd.Series, expected: Mapping[str, int]) -> None:
    """Raise ValueError unless each class has as many rows as its publisher says."""
    found = {label: int((y == label).sum()) for label in expected}
    if found != expected or len(y) != sum(expected.values()):
        raise ValueError(f"it should have the classes {expected}, but has {found} in {len(y)} rows")
