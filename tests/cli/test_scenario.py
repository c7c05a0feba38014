import json
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from marabunta.match.scenario import play
from marabunta.match.scenario_file import read_scenarios
from marabunta.protocol.values import InvalidMessage
from tests.cli.game_commands import marabunta  # noqa: F401

DUEL = {
    "name": "é",
    "size": [20, 20],
    "ticks": 3,
    "seed": 1,
    "rules": {"torpedo_speed": 3, "blast_radius": 5, "tick_ms": 100, "max_energy": 100},
    "vessels": [
        {"team": "A", "stats": [1, 0, 0, 0], "at": [0, 0], "energy": 100},
        {"team": "B", "stats": [0, 0, 0, 0], "at": [-2, 0]},
    ],
    "asteroids": [[9, 9]],
    "resources": [{"at": [9, 8], "energy": 5}],
    "mines": [{"at": [10, 10], "vessel": "A:1"}],
    "commands": [
        {"tick": 1, "vessel": "A:1", "send": {"type": "fire_laser", "direction": [-1, 0]}},
        {"tick": 0, "vessel": "A:1", "send": {"type": "fire_torpedo", "direction": [0, 1]}},
        {"tick": 0, "vessel": "B:1", "send": {"type": "drop_mine", "delay": 9}},
    ],
}
HEARD = [
    {"scenario": "é", "tick": 1, "vessel": "B:1", "event": {"type": "damage", "hp": 0}},
    {"scenario": "é", "tick": 1, "vessel": "B:1", "event": {"type": "end"}},
    {"scenario": "é", "tick": 2, "vessel": "A:1", "event": {"type": "won"}},
]
LINE = json.dumps(DUEL, ensure_ascii=False)


@pytest.fixture
def scenario(marabunta, tmp_path):  # noqa: F811
    def run(text):
        (path := tmp_path / "battle.json").write_bytes(text.encode() if isinstance(text, str) else text)
        return marabunta("scenario", path)

    return run


@pytest.mark.parametrize(
    ("text", "copies"),
    [
        (LINE, 1),
        (json.dumps(DUEL, indent=2), 1),
        (LINE.replace('"vessels": [', '"vessels": [\n'), 1),
        ("\ufeff" + json.dumps(DUEL, indent="\t").replace("\n", "\r\n"), 1),
        (f"\n{LINE}\r\n  \r\n{LINE}\r\n\r\n", 2),
        (f"{LINE}\r{LINE}", 2),
    ],
    ids=["one line", "indented", "a brace on line 2", "from Notepad", "JSON Lines", "old Mac"],
)
def test_a_file_as_people_save_it(scenario, text, copies):
    assert list(map(json.loads, scenario(text).out.splitlines())) == HEARD * copies


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("\n", "there is no scenario"),
        (LINE.encode("utf-16"), "save it as UTF-8"),
        (f"{LINE}\n\n{LINE[:-1]}", "line 3: Input data was truncated"),
        ('{\n"size": [9, 9],\n"ticks": 1,,\n}', "line 3: JSON is malformed"),
        (f"[{LINE}]", "Expected `object`, got `array`"),
        ("[" * 5000, "line 1: "),
        (LINE.replace("asteroids", "rocks"), "unknown field `rocks`"),
        (LINE.replace("[-2, 0]", "[20, 0]"), "$.vessels[1].at: an asteroid or another vessel"),
        (LINE.replace("[9, 9]", "[9]"), "$.asteroids[0]: a position has 2 components"),
        (LINE.replace('"B:1"', '"B:2"'), "$.commands[2].vessel: there is no vessel 'B:2'"),
        (LINE.replace("[0, 1]", "[0, 0]"), "$.commands[1].send.direction: a weapon can't be aimed along zero"),
        (LINE.replace('"energy": 100', '"energy": 101'), "$.vessels[0].energy: a vessel holds 100 at most"),
    ],
    ids=lambda value: str(value)[-25:],
)
def test_a_wrong_file_names_the_line_and_the_cause_before_any_event(scenario, text, fault):
    done = scenario(text)
    assert "battle.json" in done.error
    assert fault in done.error
    assert done.out == ""


def places(value):
    """Every (container, key) of a JSON value."""
    for key in range(len(value)) if isinstance(value, list) else value if isinstance(value, dict) else ():
        yield value, key
        yield from places(value[key])


odd_values = st.one_of(
    st.sampled_from(
        [0, -1, 1, 4, 0.5, 1e-320, 1000, 10_000, 1e15, 1e308, 10**30, "as-fired", "A:1", "B", [], {}, None]
    ),
    st.lists(st.integers(-30, 30), max_size=5),
    st.text(max_size=3),
)


def play_or_refuse(text):
    try:
        for placed in read_scenarios(text).values():
            list(islice(play(placed), 100))
    except InvalidMessage as fault:
        message = str(fault)
        assert "$" in message or message.startswith("line ")
        assert "fault in the server" not in message


@settings(max_examples=400)
@given(st.lists(st.tuples(st.integers(0, 999), odd_values), min_size=1, max_size=2))
def test_any_wrong_value_is_played_or_refused(changes):
    mutant = json.loads(LINE)
    for place, value in changes:
        found = list(places(mutant))
        container, key = found[place % len(found)]
        container[key] = json.loads(json.dumps(value))
    play_or_refuse(json.dumps(mutant))


@settings(max_examples=200)
@given(st.integers(0, len(LINE)), st.integers(0, 9), st.text('{}[]",:\n\\-0e é\0', max_size=4))
def test_any_damaged_text_is_played_or_refused(at, cut, patch):
    play_or_refuse(LINE[:at] + patch + LINE[at + cut :])
