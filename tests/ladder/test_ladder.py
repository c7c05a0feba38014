"""The ladder through its routes, in virtual time."""

import base64
import io
import json
import shutil
import sqlite3
from collections import Counter
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

from pytest_twisted import ensureDeferred

from marabunta.store.backup import restore_backup
from marabunta.store.folder import StateFolder
from tests.ladder.league import League, zip_of
from tests.support.server import Server


async def active(league, team):
    return [one["version"] for one in (await league.do(team, "team"))["versions"] if one["active"]]


@ensureDeferred
async def test_the_ladder_needs_keys_and_takes_nothing_until_it_is_open(serve):
    server = await serve()
    assert (await server.http("POST", "/api/admin/ladder/open", {}, server.keys["admin"]))[1]["code"] == "no_keys"
    assert (await server.http("GET", "/api/ladder/team?team=Ann", key="any"))[1]["code"] == "no_keys"
    await server.api("POST", "/api/admin/keys/add", {"names": ["Ann"]})
    assert await League(server).refusal("Ann", "versions", b"", name="bot.js") == "ladder_closed"
    assert (await server.api("GET", "/api/ladder"))["rows"] == []


@ensureDeferred
async def test_a_version_is_active_only_once_it_has_passed_and_a_team_can_go_back(league_with):
    league = await league_with()
    await league.enter("Ann", "// 1")
    assert await league.enter("Ann", "// 2", fault="it exited with code 3") == 2
    assert await active(league, "Ann") == [1]
    assert await league.do("Ann", "versions/2/log") == {"log": "log of Ann"}
    assert await league.refusal("Ann", "activate", {"version": 2}) == "not_passed"
    await league.enter("Ann", "// 3")
    assert await active(league, "Ann") == [3]
    assert (await league.do("Ann", "activate", {"version": 1}))["active"]
    assert (await league.submit("Ann", "// 3"))["version"] == 3
    assert await active(league, "Ann") == [3]
    assert ZipFile(io.BytesIO(await league.do("Ann", "versions/2/code"))).read("bot.js") == b"// 2"


@ensureDeferred
async def test_a_slow_trial_never_replaces_a_later_choice(league_with):
    league = await league_with()
    for code in ("// 1", "// 2", "// 2"):
        await league.submit("Ann", code)
    first, second = await league.claim(5)
    await league.report(second, 0)
    await league.report(first, 0)
    assert await active(league, "Ann") == [2]
    trial = (await league.submit("Ann", "// 3"))["trial"]
    (third,) = [job for job in await league.claim(9) if job["id"] == trial]
    await league.do("Ann", "activate", {"version": 1})
    await league.report(third, 0)
    assert await active(league, "Ann") == [1]


@ensureDeferred
async def test_uploads_have_stated_limits(league_with):
    league = await league_with("upload_megabytes = 2\nversions_per_hour = 2\nversions = 3")
    large = zip_of({"bot.toml": 'run = ["x"]', "x": bytes(1_500_000)}, 0)
    assert (await league.ask("Ann", "versions", large, key="wrong"))[0] == 401
    assert (await league.ask("Ann", "versions", large + bytes(600_000)))[0] == 413
    await league.do("Ann", "versions", large)
    await league.enter("Ann")
    assert "try again in 60 min" in (await league.ask("Ann", "versions", b"", name="a.js"))[1]["message"]
    league.server.clock.advance(3601)
    await league.enter("Ann", "// 3")
    assert "at most 3 versions" in (await league.ask("Ann", "versions", b"", name="a.js"))[1]["message"]


@ensureDeferred
async def test_a_folder_may_come_as_json(league_with):
    league = await league_with()
    body = {"files": {"mine/bot.py": base64.b64encode(b"import json").decode()}}
    await league.do("Ann", "versions", body)
    assert ZipFile(io.BytesIO(await league.do("Ann", "versions/1/code"))).namelist() == ["bot.py", "bot.toml"]


@ensureDeferred
async def test_games_come_in_pairs_and_the_ladder_settles_prunes_and_wakes(league_with):
    league = await league_with("replays_per_team = 2")
    await league.submit("Ann")
    await league.submit("Ben")
    for trial in await league.claim(2):
        await league.report(trial, 0)
    played = await league.settle({"Ann": 1, "Ben": -1})
    seats = Counter(tuple(entry["team"] for entry in job["entries"]) for job in played)
    assert all(seats[first, second] == seats[second, first] for first, second in seats)
    assert len({job["seed"] for job in played}) == len(played)
    view = await league.server.api("GET", "/api/ladder")
    assert view["status"]["settled"]
    assert [view["rows"][place]["team"] for place in (0, -1)] == ["Ann", "Ben"]
    assert sum(row["played"] for row in view["rows"]) == 2 * len(played)

    own = await league.do("Ann", "team")
    assert (own["rank"], own["history"][-1]["rating"]) == (1, own["row"]["rating"])
    assert [game["replay"] for game in own["games"]][:2] == [True, True]
    assert await league.refusal("Ann", f"/api/matches/{own['games'][-1]['id']}/replay") == "no_replay"
    assert len(list((league.server.state_dir / "ladder" / "games").iterdir())) <= 6

    before = (await league.rows())["Ben"]["rating"]
    await league.enter("Ben", "// again")
    assert ((row := (await league.rows())["Ben"])["rating"], row["played"], row["version"]) == (before, 0, 2)
    assert "Ben" in [entry["team"] for entry in (await league.claim())[0]["entries"]]


@ensureDeferred
async def test_going_back_to_a_version_that_hardly_played_sheds_no_rating(league_with):
    league = await league_with()
    await league.enter("Ann", "// 1")
    await league.enter("Ann", "// 2")
    await league.settle({"Ann": -1})
    earned = (await league.rows())["Ann"]["rating"]
    assert (await league.do("Ann", "activate", {"version": 1}))["rating"] == earned < 1300


@ensureDeferred
async def test_replays_stay_under_their_size(league_with):
    league = await league_with("replay_megabytes = 0.005")
    await league.enter("Ann")
    for _ in range(15):
        await league.report((await league.claim())[0], 0)
        assert 0 < sum(file.stat().st_size for file in (league.server.state_dir / "ladder/games").iterdir()) <= 5000


@ensureDeferred
async def test_a_claim_lapses_unless_renewed_and_a_result_counts_once(league_with):
    league = await league_with()
    await league.enter("Ann")
    (job,) = await league.claim()
    league.server.clock.advance(15)
    await league.claim(0, holding=[job["id"]])
    league.server.clock.advance(15)
    (other,) = await league.claim(runner="two")
    assert other["id"] != job["id"]
    league.server.clock.advance(6)
    assert await league.claim(runner="two", holding=[other["id"]]) == [job]
    await league.report(job, 0, runner="two")
    await league.server.restart()
    await league.report(job, 1)
    row = (await league.rows())["Ann"]
    assert (row["played"], row["wins"]) == (1, 1)


@ensureDeferred
async def test_a_runners_failure_costs_no_bot_anything(league_with):
    league = await league_with()
    await league.submit("Ann")
    for _ in range(7):
        (trial,) = await league.claim()
        await league.fail(trial, "no room on the disk")
        assert await league.claim() == []
        league.server.clock.advance(70)
    assert "no room on the disk" in str(league.server.store.alerts.standing)
    await league.report(trial, 0)
    await league.claim(0)
    assert (await active(league, "Ann"), league.server.store.alerts.standing) == ([1], {})
    for _ in range(5):
        (job,) = await league.claim()
        await league.fail(job, "no room on the disk")
        league.server.clock.advance(70)
    assert job["id"] not in [other["id"] for other in await league.claim(4)]
    assert {row["played"] for row in (await league.rows()).values()} == {0}


@ensureDeferred
async def test_a_challenge_is_unrated_and_each_team_reads_only_its_own(league_with):
    league = await league_with()
    await league.enter("Ann", "// Ann's secret")
    assert await league.refusal("Ann", "challenge", {"opponent": "ben"}) == "no_version"
    await league.enter("Ben")
    await league.settle({})
    before, keys = await league.rows(), league.server.keys
    game = (await league.do("Ann", "challenge", {"opponent": "ben"}))["id"]
    await league.report((await league.claim())[0], 1, "Ann's secret is undefined")
    assert await league.rows() == before

    for team in ("Ann", "Ben"):
        assert await league.do(team, f"games/{game}/log") == {"log": f"log of {team}"}
        assert await league.do(team, f"/api/matches/{game}/notes") == f"notes of {team}".encode()
    assert "secret" in str(await league.do("Ann", "team"))
    assert "secret" not in str([await league.do("Ben", path) for path in ("team", "games", "/api/ladder")])
    for path in (
        "team",
        "games",
        "versions/1/code",
        "versions/1/log",
        f"games/{game}/log",
        f"/api/matches/{game}/notes",
    ):
        for key in (keys["Ben"], keys["spectator"], league.runner_key):
            assert await league.refusal("Ann", path, key=key) == "invalid_key"
            await league.do("Ann", path)  # This and the next also end the slowing down of wrong keys.
            await league.server.api("GET", "/api/admin/ladder")
        assert (await league.ask("Ann", path, key=keys["admin"]))[0] == 200
    solo = (await league.do("Ann", "challenge", {"opponent": "ace"}))["id"]
    await league.settle({})
    assert await league.refusal("Ben", f"games/{solo}/log") == "not_found"
    assert await league.refusal("Ben", "/api/runner/code", digest="0" * 64) == "invalid_key"
    assert await league.refusal("Ben", "/api/admin/ladder", key=league.runner_key) == "invalid_key"


@ensureDeferred
async def test_a_deadline_holds_across_a_restart_and_what_came_before_it_is_still_tried(league_with):
    league = await league_with()
    server = league.server
    await league.enter("Ann")
    await server.api("POST", "/api/admin/ladder/freeze", {"at": server.clock.seconds() + 60})
    await league.submit("Ann", "// just in time")
    await server.restart(downtime=61)
    assert await league.refusal("Ann", "versions", b"// late", name="bot.js") == "ladder_frozen"
    assert await league.refusal("Ann", "activate", {"version": 1}) == "ladder_frozen"
    finals = {"name": "Finals", "format": "knockout", "teams": ["Ann", "house:ace"], "submitted": True}
    assert await league.refusal("admin", "/api/admin/tournaments/create", finals) == "trial_pending"
    await league.settle({})
    assert await active(league, "Ann") == [2]
    await server.api("POST", "/api/admin/tournaments/create", finals)
    await server.api("POST", "/api/admin/ladder/open")
    await league.enter("Ann", "// after the finals were drawn")
    await server.api("POST", "/api/admin/tournaments/start", {"name": "Finals"})
    await server.advance(30)
    await server.until(lambda: "waiting for a runner" in str(server.store.alerts.standing))
    (job,) = await league.claim()
    code = await league.do("Ann", "/api/runner/code", key=league.runner_key, digest=job["entries"][0]["digest"])
    assert (job["live"], ZipFile(io.BytesIO(code)).read("bot.js")) == (True, b"// just in time")


@ensureDeferred
async def test_a_revoked_team_leaves_the_ladder(league_with):
    league = await league_with()
    await league.enter("Ann")
    await league.server.api("POST", "/api/admin/keys/revoke", {"names": ["Ann"]})
    assert (await league.claim(), "Ann" in await league.rows()) == ([], False)


@ensureDeferred
async def test_each_mode_has_its_own_ratings(league_with):
    league = await league_with()
    await league.enter("Ann")
    await league.settle({"Ann": 1})
    league.server.config.write_text('[ladder]\nmode = "duel"')
    await league.server.restart()
    assert ((await league.rows())["Ann"]["played"], (await league.claim())[0]["mode"]["name"]) == (0, "duel")


@ensureDeferred
async def test_the_export_and_a_backup_hold_the_code(league_with, tmp_path):
    league = await league_with()
    await league.open("=../Ann")
    await league.enter("=../Ann", "// odd")
    await league.enter("Ben", "// Ben's")
    await league.settle({"Ben": 1})
    with ZipFile(io.BytesIO(await league.server.api("GET", "/api/admin/ladder/export"))) as export:
        assert (export.read("001-Ben/bot.js"), export.read("002-_Ann/bot.js")) == (b"// Ben's", b"// odd")
        assert json.loads(export.read("ladder.json"))[0]["folder"] == "001-Ben"
        assert ",'=../Ann," in export.read("ladder.csv").decode()
    (tmp_path / "backup.zip").write_bytes(await league.server.api("GET", "/api/admin/backup"))
    restore_backup(tmp_path / "backup.zip", StateFolder(tmp_path / "other" / "state"))
    other = League(await Server(tmp_path / "other").start())
    try:
        assert await other.do("Ben", "versions/1/code") == await league.do("Ben", "versions/1/code")
        assert (await other.rows())["Ben"]["rating"] == (await league.rows())["Ben"]["rating"]
    finally:
        await other.server.stop()


@ensureDeferred
async def test_a_state_folder_of_the_first_release_keeps_all_and_gains_a_ladder(tmp_path, no_fsync):
    database = shutil.copytree(Path(__file__).parents[1] / "samples" / "v1", tmp_path / "state") / "marabunta.sqlite"
    with closing(sqlite3.connect(database)) as old:
        winners = {
            match: json.loads(result)["winner"] for match, result in old.execute("SELECT id, result FROM matches")
        }
    server = await Server(tmp_path).start()
    try:
        assert {one["id"]: one["winner"] for one in await server.api("GET", "/api/matches")} == winners != {}
        league, team = await League(server).open("Newcomers"), server.store.keys.teams[0]
        await league.enter(team)
        assert (await league.rows())[team]["version"] == 1
    finally:
        await server.stop()


@ensureDeferred
async def test_a_finalist_with_no_version_is_named_with_the_way_out(league_with):
    league = await league_with()
    await league.enter("Ann")
    server, orders = league.server, "/api/admin/tournaments"
    await server.api("POST", "/api/admin/ladder/freeze")
    await server.api("POST", f"{orders}/create", {"name": "heats", "format": "knockout", "teams": ["Ann", "Ben"]})
    await server.api("POST", f"{orders}/start", {"name": "heats"})
    await server.api("POST", f"{orders}/withdraw", {"name": "heats", "team": "Ann"})
    final = {"name": "final", "format": "knockout", "after": "heats", "submitted": True, "teams": ["Ann", "Ben"]}
    _, refusal, _ = await server.http("POST", f"{orders}/create", json.dumps(final).encode(), server.keys["admin"])
    assert refusal["code"] == "no_version"
    assert ("ladder: Ben;" in refusal["message"], "tournament withdraw heats TEAM" in refusal["message"]) == (
        True,
        True,
    )
