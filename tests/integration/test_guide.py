import json
import re
from pathlib import Path
from typing import get_args

import msgspec
from pytest_twisted import ensureDeferred

from marabunta.daemon.settings import Settings
from marabunta.http.guide import CHAPTERS, STATS, with_numbers
from marabunta.match.modes import build_modes
from marabunta.protocol.classic import ClassicReply, ClassicRequest
from marabunta.protocol.codec import decode
from marabunta.protocol.commands import Command
from marabunta.protocol.events import Event
from marabunta.rules.numbers import Rules
from tests.cli.game_commands import marabunta  # noqa: F401

ROOT = Path(__file__).parents[2]
GUIDE = (ROOT / "docs/guide.md").read_text()
BY_TURNS = {"zone_radius", "min_supplies", "supply_energy", "supply_hull"}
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


def test_the_source_shows_the_defaults():
    defaults = Settings()
    assert with_numbers(GUIDE, list(build_modes().values()), [defaults.limits, defaults.server]) == GUIDE


def test_every_rule_of_the_battle_has_a_marker():
    marked = {*re.findall(r"<!--(\w+)-->", GUIDE), *STATS.values()}
    assert set(Rules.__struct_fields__) - marked == BY_TURNS


def test_markers_work_both_in_the_source_and_on_the_server():
    assert re.findall(r"^[\s\d.-]*<!--\w+-->.*", GUIDE, re.MULTILINE) == []
    assert [code for code in re.findall("`+[^`]+`+", GUIDE) if "<!--" in code] == []


@ensureDeferred
async def test_every_chapter_is_served_and_links_only_to_the_others(server):
    linked = set()
    for address in CHAPTERS.values():
        status, page, _ = await server.http("GET", address)
        assert (status, page.count(b"<h1>")) == (200, 1)
        linked.update(re.findall(r'<a href="(?!https://|#)([^"#]*)', page.decode()))
    assert linked == set(CHAPTERS.values())


@ensureDeferred
async def test_a_server_shows_its_own_numbers(serve):
    status, page, _ = await (await serve(CHANGED)).http("GET", "/guide")
    text = " ".join(re.sub("<[^>]*>", " ", page.decode()).split())
    assert status == 200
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
