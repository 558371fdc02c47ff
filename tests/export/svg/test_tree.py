from itertools import combinations
from xml.etree.ElementTree import fromstring

import pytest
from hypothesis import given
from hypothesis import strategies as st

from nbrulex.explanation.tree import TreeExplanation
from nbrulex.export.svg.typeset import width, wrap
from nbrulex.logic.condition import Condition
from nbrulex.logic.tests import MofN
from nbrulex.logic.tree import Node, Tree
from nbrulex.table.schema import Column, Schema

ANY_TEXT = st.text(st.characters(exclude_categories=[]), max_size=80)


def picture(nodes, labels):
    tree = Tree(tuple(nodes), tuple(labels))
    schema = Schema(tuple(Column(name, "category") for name in tree.features))
    return fromstring(TreeExplanation(tree, schema).to_svg().encode())


def stump(conditions, labels=("ill", "well"), m=1):
    root = Node(MofN(m, tuple(conditions)), (1, 2), 0, (1200, 1))
    leaves = [Node(None, (), 0, (1200, 1), reason="pure"), Node(None, (), 1, (0, 0))]
    return picture([root, *leaves], labels)


def texts(element):
    return [text.text or "" for text in element.iterfind(".//{*}text")]


@st.composite
def pictures(draw):
    labels = draw(st.lists(ANY_TEXT, min_size=1, max_size=10))
    conditions = st.lists(st.builds(Condition, ANY_TEXT, st.just("="), ANY_TEXT), min_size=1)
    counts = st.tuples(*[st.integers(0, 9)] * len(labels))
    nodes = []

    def grow(depth):
        i = len(nodes)
        nodes.append(Node(None, (), len(labels) - 1, draw(counts)))
        if depth < 3 and draw(st.booleans()):
            children = (grow(depth + 1), grow(depth + 1))
            nodes[i] = Node(MofN(1, tuple(draw(conditions)[:4])), children, 0, nodes[i].counts)
        return i

    grow(0)
    return picture(nodes, labels)


def test_nodes_read_as_their_test_or_class_and_their_rows():
    svg = stump([Condition("age", ">", 60), Condition("a", "<=", 0.5), Condition(3, "=", "x")], m=2)
    assert [texts(node) for node in svg.iterfind("{*}g")] == [
        ["at least 2 of", "age > 60", "a ≤ 0.5", "x3 = x", "1,201 rows"],
        ["ill", "1,201 rows, 1,200 agree"],
        ["well", "0 rows"],
    ]
    assert texts(svg).index("yes") < texts(svg).index("no")
    assert svg.findtext("{*}g/{*}title").startswith("pure")


def test_an_edge_is_as_thick_as_its_rows():
    svg = stump([Condition("a", ">", 1)])
    assert [float(edge.get("stroke-width")) for edge in svg.iterfind("{*}path")] == [8, 1]


def test_one_leaf_of_ten_classes_gives_each_its_own_colour():
    svg = picture([Node(None, (), 9, (1,) * 10, reason="no_test")], range(10))
    _frame, *bar = svg.iterfind("{*}g/{*}rect")
    assert len({part.get("fill") for part in bar}) == 10
    assert texts(svg)[-10:] == list("0123456789")


@pytest.mark.parametrize(
    ("name", "shown"),
    [(name, name) for name in ["<b>age</b>", "</svg><script>", "R&D", '6" pipe', "]]>", "温度"]]
    + [("a\0b\n", r"a\x00b\n"), ("\ud800\uffff", r"\ud800\uffff"), ("\u202eab", r"\u202eab")],
    ids=ascii,
)
def test_the_users_text_stays_text(name, shown):
    svg = stump([Condition(name, ">", 1)], labels=(name, "other"))
    assert {f"{shown} > 1", shown} <= set(texts(svg))
    tags = {element.tag.partition("}")[2] for element in svg.iter()}
    assert tags == {"svg", "title", "g", "rect", "path", "text"}


@given(pictures())
def test_boxes_lie_apart_and_inside_the_picture(svg):
    frames = [
        [float(node.find("{*}rect").get(side)) for side in ("x", "y", "width", "height")]
        for node in svg.iterfind("{*}g")
    ]
    for x, y, w, h in frames:
        assert 0 < x < x + w < float(svg.get("width"))
        assert 0 < y < y + h < float(svg.get("height"))
    for (x, y, w, h), (x2, y2, w2, h2) in combinations(frames, 2):
        assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y


@given(st.text("aW 温_", max_size=200))
def test_wrapping_keeps_within_the_limit_and_loses_only_spaces(text):
    lines = wrap(text, 100)
    assert max(map(width, lines)) <= 100
    assert "".join(lines).replace(" ", "") == text.replace(" ", "")
