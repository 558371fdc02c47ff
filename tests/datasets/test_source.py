"""Downloading, against a publisher on loopback that serves made-up files."""

import gzip
import socket
import threading
from dataclasses import replace
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from nbrulex.datasets import coding, load_coding, load_heart, load_voting, molecular, source, uci

VOTES = ("democrat" + ",y" * 16 + "\n") * 267 + ("republican" + ",?" * 16 + "\n") * 168
NAME = "house-votes-84.data"
LOADERS = [load_voting, load_heart, load_coding, molecular.load_promoters, molecular.load_splice]
LOADERS += [partial(molecular.load_theory, name) for name in ("promoters", "splice")]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("NBRULEX_DATA", str(tmp_path / "home"))
    return tmp_path / "home"


def publish_at(port, monkeypatch):
    for module in (uci, coding, molecular):
        for name, value in list(vars(module).items()):
            if isinstance(value, source.Source):
                url = f"http://127.0.0.1:{port}/{value.path.name}"
                monkeypatch.setattr(module, name, replace(value, url=url))


@pytest.fixture(autouse=True)
def published(tmp_path, monkeypatch):
    """The folder that stands in for every publisher."""
    folder = tmp_path / "published"
    folder.mkdir()
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        publish_at(server.server_port, monkeypatch)
        yield folder
        server.shutdown()


def test_a_file_is_downloaded_once(published, home):
    (published / NAME).write_text(VOTES)
    X, _ = load_voting()
    assert X["crime"].tolist() == ["yea"] * 267 + ["neither"] * 168
    assert (home / "voting" / NAME).read_text() == VOTES
    (published / NAME).unlink()
    assert load_voting()[0].equals(X)


def test_without_the_variable_files_go_to_the_users_cache(monkeypatch):
    monkeypatch.delenv("NBRULEX_DATA")
    assert uci.VOTING.path == source.pooch.os_cache("nbrulex") / "voting" / NAME


@pytest.mark.parametrize("listening", [False, True], ids=["refused", "silent"])
def test_offline_the_error_says_which_file_to_put_where(home, monkeypatch, listening):
    monkeypatch.setattr(source, "TIMEOUT", 0.05)
    with socket.socket() as dead:
        dead.bind(("127.0.0.1", 0))
        if listening:
            dead.listen()
        publish_at(dead.getsockname()[1], monkeypatch)
        with pytest.raises(OSError, match="Could not download") as error:
            load_voting()
    assert f"Get {uci.VOTING.url} and save it as {home / 'voting' / NAME}" in str(error.value)
    (home / "voting" / NAME).write_text(VOTES)
    assert len(load_voting()[0]) == 435


def test_a_file_that_the_publisher_moved(home):
    with pytest.raises(OSError, match=r"(?s)404.*NBRULEX_DATA"):
        load_heart()
    assert not list((home / "heart").iterdir())


@pytest.mark.parametrize("content", [b"", b"<html>Please log in</html>", gzip.compress(b">x\nAC")])
@pytest.mark.parametrize("load", LOADERS)
def test_a_wrong_download_is_refused_and_not_kept(published, home, load, content):
    dna = [
        molecular.PROMOTERS,
        molecular.PROMOTER_THEORY,
        molecular.SPLICE,
        molecular.SPLICE_THEORY,
    ]
    for wanted in (uci.VOTING, uci.HEART, coding.GENOME, *dna):
        (published / wanted.path.name).write_bytes(content)
    with pytest.raises(ValueError, match=r"The download from .* is not the expected data"):
        load()
    assert not list(home.glob("*/*"))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (VOTES.split("\n", 1)[1], "'democrat': 266"),
        (VOTES + "whig" + ",y" * 16, "436 rows"),
        (VOTES.replace(",y", ",aye", 1), "unknown code 'aye'"),
    ],
    ids=["row lost", "row added", "unknown code"],
)
def test_the_users_own_wrong_file_is_named_and_left_alone(home, content, cause):
    path = home / "voting" / NAME
    path.parent.mkdir(parents=True)
    path.write_text(content)
    with pytest.raises(ValueError, match=cause) as error:
        load_voting()
    assert f"The file {path}" in str(error.value)
    assert path.read_text() == content


def test_coding_reads_genes_on_both_strands_in_their_own_frame(published):
    genome = ("GAT" * 100 + "ATC" * 100).ljust(coding.GENOME_LENGTH, "C")
    genes = "x\t.\tCDS\t1\t300\t.\t+\t0\t.\nx\t.\tCDS\t301\t600\t.\t-\t0\t.\n" * 2000
    for wanted, text in [(coding.GENOME, f">x\n{genome}\n"), (coding.ANNOTATION, genes)]:
        (published / wanted.path.name).write_bytes(gzip.compress(text.encode()))
    X, y = load_coding()
    assert X["GAT"].equals(y == "coding")
    assert set(X.columns[X.any()]) == {"GAT", "ATG", "TGA", "ATC", "CAT", "TCA"}
