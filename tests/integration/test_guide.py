import json
import re
from html import unescape
from io import BytesIO
from pathlib import Path
from typing import get_args
from xml.etree import ElementTree
from zipfile import ZipFile

import msgspec
import pytest
from pytest_twisted import ensureDeferred

from marabunta.bots.starters import LANGUAGES
from marabunta.http.guide import CHAPTERS, STARTER, sources
from marabunta.http.guide_numbers import STATS
from marabunta.match.states import TABLE
from marabunta.protocol.classic import ClassicReply, ClassicRequest
from marabunta.protocol.codec import decode
from marabunta.protocol.commands import Command
from marabunta.protocol.events import Event
from marabunta.rules.numbers import Rules
from tests.cli.game_commands import marabunta  # noqa: F401
from tests.refresh_docs import DOCS, refreshed

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/guide.md").read_text()
SOURCES = sources(DOCS)
every_source = pytest.mark.parametrize(("chapter", "language"), SOURCES)
CHANGED = """
[server]
assists = false
[limits]
messages_per_second = 77
[rules]
laser_damage = 33
torpedo_speed = "as-fired"
hit_points = [1, 2, 3, 4, 5, 6, 7, 8, 9, 777]
[modes.arena]
size = [20, 30, 40]
resource_energy = 1000000
[modes.sprint]
like = "duel"
round_seconds = 7.5
"""


async def text_at(server, address):
    status, page, _ = await server.http("GET", address)
    assert status == 200
    return " ".join(unescape(re.sub("<[^>]*>", " ", page.decode())).split())


@every_source
def test_the_source_shows_the_defaults(chapter, language):
    text = SOURCES[chapter, language].read_text("utf-8")
    assert refreshed(text, language) == text, "run python -m tests.refresh_docs"


def test_every_rule_of_the_battle_has_a_marker():
    text = "".join(path.read_text("utf-8") for path in SOURCES.values())
    settings = re.findall(r"(?m)^(\w+) = ", "".join(re.findall(r"(?s)<!--block settings-->.*?```\n", text)))
    assert set(Rules.__struct_fields__) - {*re.findall(r"(\w+)-->", text), *settings, *STATS} == set()


@every_source
def test_markers_work_both_in_the_source_and_on_the_server(chapter, language):
    text = SOURCES[chapter, language].read_text("utf-8")
    assert re.findall(r"^[\s\d.-]*<!--[\w.-]+-->.*", text, re.MULTILINE) == []
    assert [code for code in re.findall("`+[^`]+`+", text) if "<!--" in code] == []


@ensureDeferred
async def test_every_chapter_is_served_and_links_only_to_the_others(server):
    linked = set()
    for address in CHAPTERS.values():
        status, page, _ = await server.http("GET", address)
        assert (status, page.count(b"<h1>")) == (200, 1)
        linked.update(re.findall(r'<a href="(?!https://|#)([^"#]*)', page.decode()))
    assert linked == {*CHAPTERS.values(), *map(STARTER.format, LANGUAGES)}


@pytest.mark.parametrize("language", LANGUAGES)
@ensureDeferred
async def test_a_starter_is_downloaded_as_the_command_writes_it(server, marabunta, tmp_path, language):  # noqa: F811
    _, content, _ = await server.http("GET", STARTER.format(language))
    ZipFile(BytesIO(content)).extractall(tmp_path)
    marabunta("new", tmp_path / "written", "--language", language)
    downloaded, written = (
        {path.name: path.read_bytes() for path in (tmp_path / name).iterdir()}
        for name in (f"{language}-bot", "written")
    )
    assert downloaded == written != {}


@ensureDeferred
async def test_each_chapter_has_the_numbers_of_its_own_mode(serve):
    server = await serve(
        "[modes.league]\ntarget_points = 777\nfleet_points = 5\n"
        "[modes.duel]\nstart_energy = 13\ncountdown_seconds = 8.5\n"
        "[modes.tactics]\nidle_seconds = 47\nsupply_energy = 17"
    )
    phrases = {
        "league": ["reaching 777 points", '"fleet": [[0, 0, 0, 1], [1, 1, 1, 1]]'],
        "guide": ["starts with 13 energy", "starts with 100 energy"],
        "protocol": ["8.5 s"],
        "tactics": ["gives you 47 s", "A supply is 17", "idle_seconds = 47"],
    }
    for chapter, wanted in phrases.items():
        text = await text_at(server, CHAPTERS[chapter])
        assert [phrase for phrase in wanted if phrase not in text] == [], chapter


@ensureDeferred
async def test_a_server_shows_its_own_numbers(serve):
    text = await text_at(await serve(CHANGED), CHAPTERS["guide"])
    for phrase in (
        "a grid of 20×30×40 cells",
        "A vessel there takes 33,",
        "are switched off here",
        "is set to as-fired.",
        "Holds 1000000 energy",
        "8 9 777 A: laser range",
        "Over 77 a second, after a burst of 154",
        "sprint 2 60×60 6 vessels, 25 points first to 2, at most 5 rounds of 7.5 s",
    ):
        assert phrase in text
    assert "!--" not in text


@ensureDeferred
async def test_the_first_example_is_what_this_server_accepts_and_answers(serve):
    server = await serve(
        "[modes.arena]\nfleet_vessels = 1\nfleet_points = 6\nhit_points = [7, 8, 9, 10, 11, 12, 13, 14, 15, 16]"
    )
    text = await text_at(server, CHAPTERS["guide"])
    start, fleet, stats = (
        json.loads(re.search(rf'\{{"type": "{kind}".*?\}}', text)[0]) for kind in ("start", "new_vessels", "stats")
    )
    client = await server.dial()
    client.send_text(json.dumps(start))
    vessels = (await client.expect("new_vessels"))["vessels"]
    assert len(vessels) == len(fleet["vessels"]) == 1
    client.send("connect", id=vessels[0])
    assert await client.expect("stats") == stats


@ensureDeferred
async def test_the_state_diagram_is_drawn(server):
    _, page, _ = await server.http("GET", CHAPTERS["protocol"])
    drawing = ElementTree.fromstring(re.search("<svg.*</svg>", page.decode())[0])
    assert {box.findtext("text") for box in drawing.iter("g")} == set(TABLE)
    assert len(drawing.findall("path")) == sum(len(row.exits) for row in TABLE.values())
    assert b"stateDiagram" not in page


def test_every_message_shown_is_real_and_none_is_left_out():
    sent, heard = Command | ClassicRequest, Event | ClassicReply
    shown = re.findall(r"`(\{.*?\})`", GUIDE) + re.findall(r"^ *[<>] (\{.*)", GUIDE, re.MULTILINE)
    assert len(shown) > 30
    for text in shown:
        kinds = [kind for kind in get_args(sent | heard) if kind.__struct_config__.tag == json.loads(text)["type"]]
        kind = next(kind for kind in kinds if json.loads(text).keys() - {"type"} <= set(kind.__struct_fields__))
        assert isinstance(decode(text, msgspec.json.Decoder(kind)), kind)
    tags = {kind.__struct_config__.tag for kind in get_args(sent | heard)}
    assert [tag for tag in tags if f"`{tag}`" not in GUIDE and f'"type": "{tag}"' not in GUIDE] == []


def test_every_close_reason_is_explained():
    code = "".join(path.read_text() for path in (ROOT / "marabunta").rglob("*.py"))
    reasons = set(re.findall(r'(?:Dismissal|Goodbye)\(f?"([A-Z][^":]+)[":](?!, 1006)', code))
    assert len(reasons) > 12
    assert [reason for reason in reasons if f"`{reason}`" not in GUIDE] == []


def test_the_scenario_prints_what_the_guide_shows(marabunta, tmp_path):  # noqa: F811
    scenario, printed = re.findall("```json\n(.*?)```", GUIDE, re.DOTALL)
    (tmp_path / "scenario.json").write_text(scenario)
    assert marabunta("scenario", tmp_path / "scenario.json").out == printed
