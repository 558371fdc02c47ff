"""A theory meets rows and classes."""

import pickle

import numpy as np
import pandas as pd
import pytest

from nbrulex import Theory, sequence_frame

X = pd.DataFrame(
    {
        "age": [30, 50, 70],
        "smoker": [False, True, True],
        "thal": ["normal", "fixed", "reversible defect"],
        "p1": list("abc"),
    }
)


def test_the_first_rule_that_fires_wins():
    theory = Theory.parse("a :- age > 60. b :- smoker. a :- age > 40. default c.")
    assert theory.predict(X).tolist() == ["c", "b", "a"]
    assert Theory(theory.for_training(X, ["a", "b", "c"])).predict(X).tolist() == ["c", "b", "a"]


def test_predict_lines_set_labels_and_precedence():
    theory = Theory.parse("predict 2 if b. predict 1 if a. default 0. a :- smoker. b :- age > 60.")
    assert theory.predict(X).tolist() == [0, 1, 2]
    assert theory.predict(X).dtype.kind == "i"
    assert pickle.loads(pickle.dumps(theory)) == theory


def test_an_arrays_columns_go_by_position():
    assert Theory.parse("a :- #1 > 2. default b.").predict(np.eye(2) * 3).tolist() == ["b", "a"]


def test_a_value_that_these_rows_lack_is_no_fault_in_prediction():
    assert Theory.parse("a :- thal = fixed. default b.").predict(X[:1]).tolist() == ["b"]


def test_in_training_quotes_vouch_for_an_unseen_value():
    assert Theory.parse("a :- thal = 'rare'.").for_training(X, ["a", "b"]).n_conditions == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ill :- agee > 60.", "Line 1, column 8: agee is not a column of X. Did you mean age?"),
        ("ill :- smokr.", "column 8: smokr has no rule and is not a column of X. Did you mean smo"),
        ("ill :- old = true. old :- age > 6.", "column 8: old is a rule's head"),
        ("ill :- age.", "column 8: the column age is not true or false"),
        ("ill :- thal.", "column 8: the column thal is not true or false"),
        ("ill :- smoker = yes.", "cannot be compared with 'yes'"),
        (f"ill :- smoker = {10**30}.", "holds true and false"),
        ("ill :- thal > 3.", "holds text"),
        ("ill :- age in {30, old}.", "holds numbers"),
        ("ill :- age > 2021-03-01.", "holds numbers"),
        ("ill :- thal = Fixed.", "column 15: the column thal is never Fixed. Did you mean fixed?"),
        ("ill :- p1 = a.", "if this is not DNA, put the value in quotes"),
        ("predict ill if sick. sick :- smoker.\nsikc :- age > 6.", "Line 2, column 1: nothing"),
        ("ill :- risk. risk ::- smoker. rsik ::- age > 6.", "uses rsik. Did you mean risk?"),
    ],
)
def test_slips_that_any_rows_show(text, message):
    theory = Theory.parse(f"{text} default well.")
    with pytest.raises(ValueError, match=r"^Line") as error:
        theory.predict(X)
    assert message in str(error.value)
    with pytest.raises(ValueError, match=r"^Line"):
        theory.for_training(X, ["ill", "well"])


@pytest.mark.parametrize(
    ("text", "classes", "message"),
    [
        ("a :- thal = reversible.", "ab", 'Did you mean "reversible defect"?'),
        ("order thal: normal < fixd. a :- thal > normal.", "ab", "holds fixed, which its order"),
        ("a :- smoker.", "abc", "Add a line such as: default c."),
        ("a :- smoker. b :- age > 6.", "ab", "Add a line such as: default b."),
        ("ill :- smoker.", [0, 1], "add a line such as: predict 1 if ill."),
        ("a :- risk. risk :- smoker. rsik :- age > 6.", "ab", "Did you mean risk?"),
        ("ill :- smoker. default wel.", ["ill", "well"], "column 24: wel is none of the classes"),
        ("predict 2 if a. a :- smoker.", [0, 1], "column 9: 2 is none of the classes (0, 1)"),
        ("a :- smoker, not b. b :- age > 6. default c.", "abc", "predict b if b. predict a if a."),
    ],
)
def test_slips_that_training_shows(text, classes, message):
    with pytest.raises(ValueError, match=r"\.") as error:
        Theory.parse(text).for_training(X, list(classes))
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("head", "classes"), [("a", "ba"), ("'1'", [0, 1]), ("True", [False, True])]
)
def test_training_takes_the_class_without_a_rule_as_the_default(head, classes):
    rules = Theory.parse(f"{head} :- smoker.").for_training(X, list(classes))
    assert list(map(repr, rules.labels)) == [repr(classes[1]), repr(classes[0])]


def test_without_a_default_a_row_that_no_rule_fits_is_an_error():
    with pytest.raises(ValueError, match="Add a line such as: default"):
        Theory.parse("ill :- smoker.").predict(X)


def test_reading_a_file(tmp_path):
    path = tmp_path / "rules.theory"
    path.write_bytes("\ufeffA title\r\nill :- 温度 > 37.\r\n".encode())
    assert Theory.read(path) == Theory.parse("ill :- 温度 > 37.")
    with pytest.raises(TypeError, match=r"use Theory\.read"):
        Theory.parse(path)
    path.write_text("ill :- a.", encoding="utf-16")
    with pytest.raises(ValueError, match="Save it as UTF-8"):
        Theory.read(path)


def test_sequences_keep_their_index_and_skip_position_0():
    frame = sequence_frame(pd.Series([" ac g"], index=["x"]), first=-1)
    assert frame.to_dict("index") == {"x": {"p-1": "A", "p1": "C", "p2": "G"}}


@pytest.mark.parametrize(
    ("sequences", "first", "message"),
    [
        (["AC"], 0, "other than 0"),
        (["AC", "A"], 1, "Sequence 1 has 1 bases"),
        (["AZ"], 1, "holds 'Z'"),
        ([None], 1, "not text"),
    ],
)
def test_bad_sequences(sequences, first, message):
    with pytest.raises(ValueError, match=message):
        sequence_frame(sequences, first)
