import pytest

from tests.export import engines


@pytest.fixture(scope="package", params=["sqlite", "duckdb", "postgres", "mariadb"])
def engine(request):
    with getattr(engines, request.param)() as running:
        yield running
