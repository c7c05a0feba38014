"""The docs say what the code does."""

import re
from pathlib import Path
from typing import get_args

import pytest
from msgspec.structs import asdict

from marabunta.daemon.settings import Server
from marabunta.lobby.limits import Limits
from marabunta.match.modes import Mode
from marabunta.match.states import TABLE
from marabunta.protocol.notices import Notice
from marabunta.protocol.requests import MatchRequest
from marabunta.rules.numbers import Rules

ROOT = Path(__file__).parent.parent
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def page(name):
    return (ROOT / "docs" / name).read_text()


def test_the_state_diagram_comes_from_the_table():
    arrows = [f"    {state} --> {to}: {cause.value}" for state, row in TABLE.items() for cause, to in row.exits.items()]
    assert "\n".join(["stateDiagram-v2", *arrows, "```"]) in page("protocol.md")


def test_every_message_of_the_match_protocol_is_described():
    tags = [struct.__struct_config__.tag for struct in get_args(MatchRequest | Notice)]
    assert [tag for tag in tags if f"`{tag}" not in page("protocol.md")] == []


def test_every_setting_is_described():
    keys = {key for struct in (Server, Limits, Mode, Rules) for key in struct.__struct_fields__} - {"name", "rules"}
    assert [key for key in keys if f"`{key}`" not in page("settings.md") + page("limits.md")] == []


def test_the_rules_defaults_are_those_shown():
    shown = {}
    for keys, values in re.findall(r"(?m)^\| (`.*`) \| ([\d., ]+) \|$", page("settings.md")):
        shown |= zip(re.findall(r"\w+", keys), map(float, values.split(", ")), strict=True)
    assert shown == {key: value for key, value in asdict(Rules()).items() if not isinstance(value, tuple)}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        linked = path.parent / target if target else path
        assert linked.exists(), target
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", linked.read_text())
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles]
