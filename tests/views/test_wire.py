"""Python and TypeScript each type what is sent. These hold the two to the same fields."""

import re
from pathlib import Path
from typing import is_typeddict

import pytest

from nbrulex.notebook.widget import Viewer
from nbrulex.views import wire

SOURCE = (Path(__file__).parents[2] / "js/src/wire.ts").read_text(encoding="utf-8")
INTERFACES = re.findall(r"interface (\w+)(?: extends (\w+))? \{(.*?)^\}", SOURCE, re.S | re.M)
FIELDS = {}
for name, base, body in INTERFACES:
    FIELDS[name] = FIELDS.get(base, set()) | set(re.findall(r"^  (\w+)\??:", body, re.M))
TYPES = [kind for kind in vars(wire).values() if is_typeddict(kind) and kind is not wire.Structure]


@pytest.mark.parametrize("kind", TYPES)
def test_both_sides_have_the_same_fields(kind):
    assert set(kind.__annotations__) == FIELDS[kind.__name__]


def test_the_widget_syncs_the_state_that_the_front_end_reads():
    synced = set(Viewer.class_own_traits(sync=True)) - {"_esm", "_css"}
    assert synced == FIELDS["State"]
