"""A bot's notes in a replay: from the simulator's file, and from the server behind a key."""

import gzip
import json
import subprocess

import pytest
from playwright.sync_api import expect

from tests.browser.replays import stop_at
from tests.support.daemon import BIN

BOT = """
import json, sys
for line in sys.stdin:
    tick = json.loads(line)
    if tick["type"] == "tick":
        number, here = tick["tick"], tick["vessels"][0]["position"]
        draw = [{"type": "label", "at": here, "text": f"<b>me at {number}"}, {"type": "line", "at": here, "to": [0, 0]}]
        commands = [{"vessel": 1, "command": {"type": "scan_radar"}}] * (number == 4)
        answer = {"type": "tick.done", "tick": number, "commands": commands, "log": f"thought {number}", "draw": draw}
        print(json.dumps(answer), flush=True)
"""


@pytest.fixture
def simulated(tmp_path):
    (tmp_path / "thinker").mkdir()
    (tmp_path / "thinker/bot.py").write_text(BOT)
    (tmp_path / "thinker/bot.toml").write_text('run = ["python3", "bot.py"]')
    (tmp_path / "short.toml").write_text("[modes.league]\nround_seconds = 2\ncountdown_seconds = 1")
    options = ["--mode", "league", "--games", "1", "--config", "short.toml", "--replays", "out"]
    subprocess.run(
        [BIN / "marabunta", "simulate", "thinker", "cadet", *options], cwd=tmp_path, check=True, capture_output=True
    )
    (replay,) = (tmp_path / "out").glob("*.gz")
    return replay


def test_a_simulated_bot_s_log_drawings_and_senses_show_at_their_tick(visit, simulated):
    notes = [
        line for line in map(json.loads, gzip.decompress(simulated.read_bytes()).splitlines()) if line["type"] == "note"
    ]
    fan = visit("/#replays", viewport={"width": 1366, "height": 657})
    fan.field("Replay file").set_input_files(simulated)
    stop_at(fan, 1450)
    expect(fan.field("Log").locator("span").first).to_have_text("thought 4")
    expect(fan.page.locator(".transport output")).to_contain_text("tick 4")
    fan.button("Step forward").click()
    expect(fan.field("Log").locator("span").first).to_have_text("thought 5")
    names = fan.lettering()
    assert [text for text in names if "me at" in text] == ["<b>me at 5"]
    (own,) = (place for text, place in names.items() if text == "thinker #1")
    assert names["<b>me at 5"]["x"] == pytest.approx(own["x"], abs=1)

    scanned = notes[5]["received"]["vessels"][0]
    expect(fan.field("Received").locator("li").first.locator("code")).to_have_count(len(scanned["events"]))
    fan.page.get_by_text("The whole message").click()
    assert json.loads(fan.until(fan.page.locator(".notes pre").inner_text)) == notes[5]["received"]


def test_a_server_s_notes_need_the_team_s_key_which_signing_out_forgets(visit, keyed_daemon, puppet):
    keys = keyed_daemon.keys
    ann, ben = puppet("Ann", lockstep=True), puppet("Ben")
    match = ann.request("match.create", mode="league")["match"]
    ben.request("match.join", match=match)
    ann.request("match.start")
    for tick in range(3):
        ann.wait_for(lambda message: message["type"] == "tick")
        ann.send("tick.done", tick=tick, log=f"secret {tick}")
    ann.wait_for(lambda message: message["type"] == "tick")
    ben.request("match.surrender")
    ann.send("tick.done", tick=3)
    ann.wait_for(lambda message: message["type"] == "match.ended")

    fan = visit(f"/#replay={match}&key={keys['spectator']}")
    fan.field("Position").press("End")
    fan.button("Show a bot’s notes").click()
    fan.field("Team’s or admin’s key").fill(keys["Ben"])
    fan.confirm("Show")
    fan.sees("That key is not the right one")
    fan.field("Team’s or admin’s key").fill(keys["Ann"])
    fan.confirm("Show")
    expect(fan.field("Log").locator("span")).to_have_text(["secret 2", "secret 1", "secret 0"])

    fan.page.goto("/#")
    fan.button("Sign out").click()
    expect(fan.button("Sign out")).to_be_hidden()
    fan.button("Watch bots fight").click()
    fan.sees("Live positions are secret here")
