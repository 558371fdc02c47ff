from xml.etree.ElementTree import fromstring

import nbrulex as rx
from tests.rule_sets import explained, firing


def texts(explanation):
    return list(fromstring(explanation.to_svg()).iterfind(".//{*}text"))


def test_the_picture_reads_from_the_top_down_without_definitions():
    said = [text.text for text in texts(explained())]
    order = ["Predict site", "box", "Predict weak", "more than 2 points", "Otherwise predict none"]
    assert sorted(order, key=said.index) == order
    assert {"+3", "+2", "\N{MINUS SIGN}1", "<b>age</b> > 30", "Not shown: 1 definition."} <= {*said}
    assert f"{firing()[0].sum()} rows" in said
    assert "stop" not in said


def test_a_position_has_one_column_in_all_the_rules_of_a_head():
    theory = rx.Theory.parse("site :- @-2 'TAG'.\nsite :- @1 'C', @10 'W'.\ndefault none.")
    x = {text.text: float(text.get("x")) for text in texts(explained(theory))}
    assert x["-2"] == x["T"] < x["A"] < x["G"] == x["C"] < x["…"] < x["W"] == x["10"]
