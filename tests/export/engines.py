"""Running an expression in each SQL engine. The two servers are started here, on loopback."""

import getpass
import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import pandas as pd
import pytest

TYPES = {"integer": "BIGINT", "boolean": "BOOLEAN", "date": "DATE", "time": "TIME(6)"}


class Engine:
    """`engine(sql, X)` gives the expression's value for each row."""

    def __init__(self, dialect, run, error):
        self.dialect, self.run, self.error = dialect, run, error

    def __call__(self, sql, X):
        return self.run(sql, X)


def in_sqlite(sql, X):
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("t", database, index=False)
        return [label for (label,) in database.execute(f"SELECT {sql} FROM t")]


@contextmanager
def sqlite():
    yield Engine("sqlite", in_sqlite, sqlite3.Error)


@contextmanager
def duckdb():
    module = pytest.importorskip("duckdb", reason="needs the interop group")

    def run(sql, X):
        with module.connect() as database:
            database.register("t", X)
            return [label for (label,) in database.execute(f"SELECT {sql} FROM t").fetchall()]

    yield Engine("duckdb", run, module.Error)


@contextmanager
def postgres():
    driver = pytest.importorskip("psycopg", reason="needs the interop group")
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")) or [shutil.which("initdb")]
    if not installed[-1]:
        pytest.skip("needs PostgreSQL")
    with scratch("postgres") as (folder, port, user):
        setup = [installed[-1], "-D", folder, "-A", "trust", "-U", "test", "-E", "UTF8", "-N"]
        subprocess.run(
            [*setup, "--no-locale"], user=user, cwd=folder, check=True, capture_output=True
        )
        command = [Path(installed[-1]).with_name("postgres"), "-D", folder, "-k", folder, "-F"]
        address = f"host=127.0.0.1 port={port} user=test dbname=postgres options='-c TimeZone=UTC'"
        with served(
            [*command, "-h", "127.0.0.1", "-p", str(port)],
            user,
            lambda: driver.connect(address, autocommit=True),
            driver.Error,
        ) as database:
            yield Engine("postgres", on_server(database, '"', "REAL", "TIMESTAMP"), driver.Error)


@contextmanager
def mariadb():
    driver = pytest.importorskip("pymysql", reason="needs the interop group")
    server = shutil.which("mariadbd", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
    if not server:
        pytest.skip("needs MariaDB")
    with scratch("mysql") as (folder, port, user):
        options = ["--no-defaults", f"--datadir={folder}", "--character-set-server=utf8mb4"]
        setup = ["mariadb-install-db", *options, "--auth-root-authentication-method=normal"]
        subprocess.run(setup, user=user, cwd=folder, check=True, capture_output=True)
        options += ["--bind-address=127.0.0.1", f"--port={port}", f"--socket={folder}/socket"]
        with served(
            [server, *options],
            user,
            lambda: driver.connect(host="127.0.0.1", port=port, user="root", database="test"),
            driver.Error,
        ) as database:
            yield Engine("mysql", on_server(database, "`", "FLOAT", "DATETIME(6)"), driver.Error)


@contextmanager
def scratch(service_user):
    """A folder, a free port, and the user to run as: neither server will run as root."""
    user = service_user if getpass.getuser() == "root" else None
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)
        yield folder, port, user


@contextmanager
def served(command, user, connect, not_ready):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, user=user, cwd="/", **quiet) as server:
        try:
            database = None
            while database is None:
                with suppress(subprocess.TimeoutExpired):
                    raise RuntimeError(f"{command[0]} ended with {server.wait(0.1)}")
                with suppress(not_ready):
                    database = connect()
            with closing(database):
                yield database
        finally:
            server.terminate()


def on_server(database, quote, single, timestamp):
    def type_of(column):
        if column.dtype.kind == "f":
            return single if column.dtype.itemsize == 4 else "DOUBLE PRECISION"
        if column.dtype.kind == "M":
            return timestamp
        return TYPES.get(pd.api.types.infer_dtype(column.astype(object)), "TEXT")

    def run(sql, X):
        X = X.apply(lambda c: c.dt.tz_localize(None).dt.floor("us") if c.dtype.kind == "M" else c)
        columns = [f"{quote}{n.replace(quote, 2 * quote)}{quote} {type_of(X[n])}" for n in X]
        cells = X.astype(object).where(X.notna(), None).to_numpy().tolist()
        with closing(database.cursor()) as cursor:
            cursor.execute("DROP TABLE IF EXISTS t")
            cursor.execute(f"CREATE TABLE t (place INTEGER, {', '.join(columns)})")
            insert = f"INSERT INTO t VALUES (%s{', %s' * X.shape[1]})"
            cursor.executemany(insert, [[place, *row] for place, row in enumerate(cells)])
            cursor.execute(f"SELECT {sql} FROM t ORDER BY place")
            return [label for (label,) in cursor.fetchall()]

    return run


def in_python(source, X):
    names = {}
    exec(source, names)
    return [names["predict"](row) for row in X.to_dict("records")]
