"""What the loaders make of the real files."""

import pandas as pd
import pytest

from nbrulex import Theory
from nbrulex.datasets import (
    load_coding,
    load_heart,
    load_promoters,
    load_splice,
    load_theory,
    load_voting,
    make_monks,
)


@pytest.mark.usefixtures("data_folder")
def test_voting_has_three_votes_and_drops_the_giveaway():
    X, y = load_voting()
    assert "physician-fee-freeze" not in X
    assert X.notna().all(axis=None)
    assert X["immigration"].value_counts().to_dict() == {"yea": 216, "nay": 212, "neither": 7}
    assert y.value_counts().to_dict() == {"democrat": 267, "republican": 168}


@pytest.mark.usefixtures("data_folder")
def test_heart_is_in_words_and_keeps_its_missing_values():
    X, y = load_heart()
    second = X.loc[1, ["age", "sex", "chest pain", "ST slope", "thal"]].tolist()
    assert (second, y[1]) == ([67, "male", "asymptomatic", "flat", "normal"], "ill")
    assert X.isna().sum().loc[lambda n: n > 0].to_dict() == {"major vessels": 4, "thal": 2}
    assert X.select_dtypes("category").shape == (303, 7)


@pytest.mark.usefixtures("data_folder")
def test_stop_codons_all_but_vanish_in_the_coding_frame():
    X, y = load_coding()
    stops = X[["TAA", "TAG", "TGA"]].any(axis="columns").groupby(y).mean()
    assert y.value_counts().to_dict() == {"coding": 10_000, "non-coding": 10_000}
    assert stops["coding"] < 0.01
    assert stops["non-coding"] > 0.5


@pytest.mark.parametrize("problem", [1, 2, 3])
def test_monks_equal_the_published_files(data_folder, problem):
    published = pd.read_csv(data_folder / f"monks/monks-{problem}.test", sep=r"\s+", header=None)
    X, y = make_monks(problem)
    assert X.apply(lambda column: column.cat.codes + 1).to_numpy().tolist() == (
        published.loc[:, 1:6].to_numpy().tolist()
    )
    assert y.tolist() == (published[0] == 1).tolist()


def test_there_are_three_monks_problems():
    assert [make_monks(problem)[1].sum() for problem in (1, 2, 3)] == [216, 142, 228]
    with pytest.raises(ValueError, match="problem must be 1, 2 or 3, not 4"):
        make_monks(4)


@pytest.mark.usefixtures("data_folder")
@pytest.mark.parametrize(
    ("name", "load", "ends", "default", "right"),
    [
        ("promoters", load_promoters, ["p-50", "p7"], "non-promoter", 53),
        ("splice", load_splice, ["p-30", "p30"], "N", 1987),
    ],
)
def test_the_published_theories_get_their_known_scores(name, load, ends, default, right):
    X, y = load()
    theory = load_theory(name)
    assert (X.columns[[0, -1]].tolist(), theory.rules.default) == (ends, default)
    assert (theory.predict(X) == y).sum() == right
    assert Theory.parse(str(theory)).predict(X).tolist() == theory.predict(X).tolist()
    assert set(theory.for_training(X, sorted(set(y))).labels) == set(y)


def test_the_splice_theory_needs_the_definition_that_the_loader_adds(data_folder, caplog):
    with pytest.raises(ValueError, match=r"Line \d+, .*IE-stop has no rule.*Did you mean IE-stop"):
        Theory.read(data_folder / "splice/splice.theory").predict(load_splice()[0])
    with caplog.at_level("INFO"):
        load_theory("splice")
    assert "lacks IE-stop" in caplog.text


def test_there_are_two_theories():
    with pytest.raises(ValueError, match="'promoters' or 'splice', not 'heart'"):
        load_theory("heart")
