"""What the explorer is sent. js/src/wire.ts has the same types, and says what each field means."""

from typing import Literal, NotRequired, TypedDict

ExportKind = Literal["svg", "html", "sql", "python"]


class Term(TypedDict):
    weight: str
    strands: list[list[int | None]]
    others: list[int]


class Band(TypedDict):
    text: str
    points: float
    condition: int


class Line(TypedDict):
    name: str
    bands: list[Band]
    otherwise: float


class Test(TypedDict):
    heading: str
    conditions: list[int]
    terms: list[Term]
    lines: list[Line]


class Condition(TypedDict):
    key: str
    text: str
    feature: str
    letter: str


class Part(TypedDict):
    key: str
    name: str
    label: int | None
    counts: list[int]
    agree: int | None
    trainingRows: int | None


class TreeNode(Part):
    parent: int | None
    branch: str
    children: list[int]
    end: int
    test: Test | None
    queries: int
    reason: str


class Section(TypedDict):
    name: str
    node: NotRequired[int]
    ruler: NotRequired[list[str]]
    definition: NotRequired[bool]
    uses: NotRequired[list[int]]


class Rule(TypedDict):
    node: int
    section: int
    body: list[Test]


class Compared(TypedDict):
    name: str
    node: int | None
    changed: int | None
    ruler: list[str]
    before: list[list[Test]]
    after: list[list[Test]]
    changes: list[tuple[str, str]]


class Structure(TypedDict):
    kind: Literal["tree", "rules"]
    nodes: list[Part]
    sections: list[Section]
    rules: list[Rule]
    comparison: list[Compared]
    stopped: str


class Figure(TypedDict):
    name: str
    value: str
    note: str
    meaning: str


class ViewState(Structure):
    version: str
    classes: list[str]
    conditions: list[Condition]
    figures: list[Figure]
    reference: Literal["model", "labels"]
    warning: str
    source: str
    columns: list[str]
    axes: list[str]
    exports: list[ExportKind]
    dialects: list[str]


class Control(TypedDict):
    name: str
    label: str
    help: str
    value: float | str | None
    placeholder: str
    stops: list[float]
    choices: list[str]


class Brush(TypedDict):
    axes: list[int]
    ranges: list[list[float]]


class Pinned(TypedDict):
    part: NotRequired[str]
    condition: NotRequired[str]
    row: NotRequired[int]
    brush: NotRequired[Brush]
