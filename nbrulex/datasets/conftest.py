"""Keeps the loaders' docstring examples off the network when pytest runs them."""

from typing import NoReturn

import pytest

from nbrulex.datasets.source import Source


@pytest.fixture(autouse=True)
def skip_instead_of_downloading(monkeypatch: pytest.MonkeyPatch) -> None:
    def skip(source: Source) -> NoReturn:
        pytest.skip(f"needs {source.folder}/{source.path.name} in the folder NBRULEX_DATA names")

    monkeypatch.setattr(Source, "_download", skip)
