"""The organiser's commands, against the real daemon."""

import csv
import json
import shlex
import signal
import sys
from datetime import datetime, timedelta
from io import StringIO

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from websockets.sync.client import connect

from marabunta.cli.main import main
from marabunta.cli.matches import _print_effects, _room
from marabunta.cli.tournament import _warn_of_ladder_seeds
from marabunta.protocol.api import Effects
from marabunta.protocol.codec import encode
from tests.support.daemon import Daemon, until

ODD = '=1+1 "é" & co'


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with Daemon(tmp_path_factory.mktemp("daemon")) as running:
        yield running


@pytest.fixture
def run(daemon, capsys, monkeypatch, tmp_path):
    """`run("keys list")` gives what it printed, decoded after --json. With `fails=True`, it gives the error."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MARABUNTA_STATE_DIR", str(daemon.state_dir))
    for variable in ("MARABUNTA_URL", "MARABUNTA_ADMIN_KEY"):
        monkeypatch.delenv(variable, raising=False)

    def command(line, fails=False):
        monkeypatch.setattr(sys, "argv", ["marabunta", *shlex.split(line)])
        with pytest.raises(SystemExit) as ending:
            main()
        out, command.errors = capsys.readouterr()
        assert bool(ending.value.code) == fails, (ending.value.code, command.errors)
        if fails:
            return f"{ending.value.code} {command.errors}"
        return json.loads(out) if "--json" in line else out

    return command


def test_keys(run, daemon, tmp_path):
    added = run(f"keys add k1 '[red]' '{ODD}' --json")
    assert added == {name: daemon.keys[name] for name in ("k1", "[red]", ODD)}
    assert ["[red]", added["[red]"]] in [line.split() for line in run("keys list").splitlines()]
    assert run("keys rotate k1 --json")["k1"] == daemon.keys["k1"] != added["k1"]
    run("keys revoke k1")
    (tmp_path / "teams.txt").write_text("k2\r\n\r\nk3\r\n", encoding="utf-8-sig")
    assert list(run("keys import teams.txt --json")) == ["k2", "k3"]
    assert {"k1", "k2"} & set(daemon.keys) == {"k2"}
    links = run("keys link --address http://hall:8080/ --json")
    assert links["console"] == f"http://hall:8080/admin#key={daemon.keys['admin']}"
    assert run("keys link --address hall:8080 --json") == links
    assert links["projector"].endswith(daemon.keys["spectator"])


def test_a_contest_from_the_draw_to_the_prize_and_back_from_a_backup(run, daemon, tmp_path):
    def latest_game():
        return run("tournament show cup --json")["rounds"][0][0]["games"][-1]["match"]

    def replayed_after(game):
        return until(lambda: (latest := latest_game()) != game and latest)

    run(f"keys add '{ODD}'")
    run("tournament create cup --format swiss --team typo --team house:drifter")
    assert "no key yet, and can't connect: typo" in run.errors
    run("tournament delete cup")
    run(f"tournament create cup --format knockout --team '{ODD}' --team house:drifter")
    run("tournament start cup")
    assert "paused" in run("tournament pause cup")
    run("tournament start cup")
    first = latest_game()
    assert "is paused" in run(f"matches pause {first}")
    assert any(first in line and "paused" in line and ODD in line for line in run("matches").splitlines())
    run(f"matches resume {first}")
    assert "nobody (aborted)" in run(f"matches abort {first}")
    second = replayed_after(first)
    assert "house:drifter (forfeit)" in run(f"matches start {second}")
    run(f"matches rematch {second} --reason 'a cable was loose'")
    third = replayed_after(second)
    run(f"matches start {third}")
    run(f"matches correct {third} --winner '{ODD}' --reason 'the bot is disqualified'")

    assert run("tournament show cup").endswith(f"Champion: {ODD}\n")
    assert ODD in run("tournament show")
    run("tournament create next --format knockout --after cup --team house:ace")
    run("tournament delete next")
    assert "a cable was loose" in run("matches corrections")
    assert "ruling (corrected)" in run("matches results --limit 1")
    table = run("standings --json")
    assert table[0] == {"team": ODD, "played": 1, "wins": 1, "draws": 0, "losses": 0}
    assert "Rating" in run("standings --mode arena")
    assert [row[0] for row in csv.reader(run("standings cup --csv").splitlines())] == [
        "\ufeffteam",
        f"'{ODD}",
        "house:drifter",
    ]

    (tmp_path / "more.txt").write_text("listed")
    finals = run("tournament create finals --format swiss --team late --teams more.txt --after cup --top 1 --json")
    assert finals["teams"] == [ODD, "listed", "late"]

    run("matches universe 30x40 --apocalypse 60")
    run("backup saved.zip")
    assert "--replace to write over it" in run("backup saved.zip", fails=True)
    run("backup saved.zip --replace")
    assert (tmp_path / "saved.zip").stat().st_mode & 0o777 == 0o600
    run("backup saved.zip --restore --state-dir spare/state")
    with Daemon(tmp_path / "spare") as spare:
        assert spare.keys == daemon.keys
        assert run("standings --json --state-dir spare/state") == table
        assert run("matches --state-dir spare/state --json")["universe"]["size"] == [30, 40]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("keys list --state-dir nowhere", "no daemon is running on nowhere"),
        ("matches --state-dir nowhere abort x", "put the options after 'abort'"),
        ("keys list --url hall:8080", "give an address such as"),
        ("keys add 'a:b'", "a name has no ':'"),
        ("keys rotate nobody", "'nobody' has no key"),
        ("keys revoke admin", "rotated, but not revoked"),
        ("keys import missing.txt", "missing.txt: No such file"),
        ("keys import latin.txt", "save it as UTF-8"),
        ("tournament create x --format swiss --team a", "2 to 256 teams"),
        ("tournament create x --format swiss --top 8", "--top needs --after"),
        ("tournament start nothing", "no tournament named 'nothing'"),
        ("matches correct x --reason why", "either --winner TEAM or --draw"),
        ("matches correct x --draw --reason why", "no finished match"),
        ("standings --mode chess", "no mode named chess"),
        ("standings --json --csv", "not both"),
        ("backup latin.txt", "is not a backup, so it is left alone"),
        ("backup .", "is not a backup"),
        ("backup missing/b.zip", "No such file"),
        ("backup latin.txt --restore --state-dir new", "not a whole Marabunta backup"),
        ("config check wrong.toml", "wrong.toml: server.lisen: there is no such setting"),
    ],
)
def test_a_mistake_is_explained(run, tmp_path, line, cause):
    (tmp_path / "latin.txt").write_text("é", encoding="latin-1")
    (tmp_path / "wrong.toml").write_text("[server]\nlisen = 1")
    assert cause in run(line, fails=True)


def test_config_check_shows_what_would_apply(run, tmp_path):
    (tmp_path / "ok.toml").write_text('[modes.final]\nlike = "duel"\nround_seconds = 9')
    assert "ok.toml is valid" in run("config check ok.toml")
    assert run("config check ok.toml --json")["modes"]["final"]["round_seconds"] == 9


def test_a_url_takes_its_key_from_the_environment_and_never_from_the_folder(run, daemon, monkeypatch):
    line = f"keys list --json --url {daemon.url}/"
    assert "$MARABUNTA_ADMIN_KEY" in run(line, fails=True)
    monkeypatch.setenv("MARABUNTA_ADMIN_KEY", "wrong ☃")
    assert "needs the admin key" in run(line, fails=True)
    monkeypatch.setenv("MARABUNTA_ADMIN_KEY", f"{daemon.keys['admin']}\n")
    assert run(line) == daemon.keys
    assert "is not a Marabunta daemon's" in run(f"standings --url {daemon.url}/metrics?", fails=True)


def test_sighup_takes_a_changed_file_and_keeps_the_old_keys_over_a_broken_one(run, daemon):
    file, before = daemon.state_dir / "keys.json", daemon.keys
    text = file.read_text()
    file.write_text(text[:-5])
    daemon.process.send_signal(signal.SIGHUP)
    until(lambda: "The keys were not reloaded" in daemon.log)
    assert "keys.json: " in run("keys list", fails=True)
    file.write_text(text)
    assert run("keys list --json") == before
    assert "ALERT: The keys were not reloaded" in run("matches")
    file.write_text(text.replace("{", '{"late": {"key": "k"},', 1))
    daemon.process.send_signal(signal.SIGHUP)
    until(lambda: "Reloaded the keys" in daemon.log)
    assert run("keys list --json") == before | {"late": "k"}


def test_a_daemon_that_listens_on_tls_only(run, tmp_path, monkeypatch):
    key, name = ec.generate_private_key(ec.SECP256R1()), x509.Name.from_rfc4514_string("CN=localhost")
    start, end = datetime.now() - timedelta(2), datetime.now() + timedelta(2)
    certificate = x509.CertificateBuilder(name, name, key.public_key(), 1, start, end).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    (tmp_path / "certificate.pem").write_bytes(certificate.public_bytes(pem))
    (tmp_path / "key.pem").write_bytes(
        key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    )
    with Daemon(tmp_path, listen="ssl:{port}:interface=127.0.0.1:privateKey=key.pem:certKey=certificate.pem") as secure:
        assert run("keys list --json --state-dir state") == secure.keys
        line = f"standings --json --url https://localhost:{secure.port}"
        assert "$SSL_CERT_FILE" in run(line, fails=True)
        monkeypatch.setenv("SSL_CERT_FILE", "certificate.pem")
        assert run(line) == []
    assert "no daemon is running" in run("standings --state-dir state", fails=True)


def test_a_day_with_a_late_team_a_hold_a_dispute_and_a_rehearsal_to_delete(run, tmp_path):
    def award(winner):
        """The first game that is open. Gives its id."""
        rounds = run("tournament show day --json")["rounds"]
        game = next(one for pairings in rounds for one in pairings if not one["decided"])["games"][-1]["match"]
        run(f"matches abort {game}")
        until(lambda: f"{game} (aborted" in run("tournament show day"))
        run(f"matches correct {game} --winner {winner} --reason 'by lot'")
        return game

    (tmp_path / "sheet.csv").write_text("Horodateur;Nom;Mail\n1;Ash;x\n2;Bay;y\n3;Cob;z\n4;Gone;w\n")
    run("tournament create day --format knockout --teams sheet.csv --column Nom --break-seconds 600")
    run("tournament withdraw day gone")
    run("tournament start day")
    assert "Dew is in day" in run("tournament enter day Dew")
    assert "day is running" in run("tournament create next --format swiss --after day", fails=True)
    semi = award("Ash")
    award("Bay")
    assert "The next round starts at" in run("tournament show day")
    run("tournament hold day")
    assert "waits for `tournament go`" in run("tournament show day --round -1")
    assert "goes on: final" in run("tournament go day")
    final = award("Ash")

    correction = f"matches correct {semi} --winner Dew --reason 'Ash cheated'"
    assert f"{final}  final" in run(f"{correction} --preview")
    assert "add --yes" in run(correction, fails=True)
    assert "changes from Ash to nobody yet" in run(f"{correction} --yes")
    results = run("matches results --tournament day")
    assert all(words in results for words in ("day, semi-final", "displaced by a ruling", "ruling: Ash cheated"))
    run("tournament withdraw day Dew")
    assert "Bay by withdrawal" in run("tournament show day")
    run(f"matches pin {semi}")
    run("matches unpin")
    assert "leave histories and ratings: 2" in run("tournament delete day")
    assert "Bay" not in run("standings")


def test_a_final_plays_the_mode_of_its_heats(run):
    run("keys add absent")
    run("tournament create duels --format knockout --mode duel --team absent --team house:drifter")
    game = run("tournament start duels --json")["rounds"][0][0]["games"][0]["match"]
    run(f"matches start {game}")
    order = "--format knockout --after duels --team house:ace --json"
    assert run(f"tournament create same {order}")["mode"] == "duel"
    assert run(f"tournament create other {order} --mode arena")["mode"] == "arena"
    for name in ("same", "other", "duels"):
        run(f"tournament delete {name}")


def test_a_change_of_key_that_aborts_an_official_game_asks_first_and_says_so(run, daemon, monkeypatch):
    key = run("keys add leaky --json")["leaky"]
    run("tournament create leak --format knockout --mode tactics --team leaky --team house:drifter")
    game = run("tournament start leak --json")["rounds"][0][0]["games"][0]["match"]
    with connect(daemon.ws_url, max_queue=None) as bot:
        bot.send(json.dumps({"type": "login", "name": "leaky", "key": key, "bot": True}))
        bot.send(json.dumps({"type": "match.quick", "mode": "tactics"}))
        until(lambda: run("matches --json")["officialGames"] == {"leaky": game})
        monkeypatch.setattr(sys, "stdin", terminal := StringIO("n\nn\n"))
        terminal.isatty = lambda: True
        for verb in ("rotate", "revoke"):
            assert f"aborts the official game of leaky ({game})" in run(f"keys {verb} LEAKY", fails=True)
        assert daemon.keys["leaky"] == key
        run("keys rotate leaky --yes")
        assert game in run.errors
    run("tournament pause leak")
    run("tournament delete leak --yes")


def test_a_game_that_both_sides_have_left_is_not_listed_as_running(run, daemon):
    keys = run("keys add cut off --json")
    run("tournament create away --format knockout --mode tactics --team cut --team off")
    run("tournament start away")
    with connect(daemon.ws_url, max_queue=None) as cut, connect(daemon.ws_url, max_queue=None) as off:
        for bot, team in ((cut, "cut"), (off, "off")):
            bot.send(json.dumps({"type": "login", "name": team, "key": keys[team], "bot": True}))
            bot.send(json.dumps({"type": "match.quick", "mode": "tactics"}))
        until(lambda: "ROUND_ONGOING" in str(run("matches --json")["matches"]))
    until(lambda: "both sides away" in run("matches"))
    run("tournament pause away")
    run("tournament delete away --yes")


def test_a_ruling_tells_what_becomes_of_later_swiss_rounds(capsys):
    _print_effects(json.loads(encode(Effects(tournament="heats", kept_rounds=[2, 3], redrawn_round=4))))
    said = capsys.readouterr().out
    assert ("rounds 2, 3 stand" in said, "Round 4 has not started, and is drawn again" in said) == (True, True)
    assert "only pairings that change are listed" in said


def test_a_bench_is_listed_by_its_number_of_teams():
    bench = {"id": "b", "mode": "league", "kind": "bench", "label": "cup", "state": "MATCH_STARTING", "awaited": ["c"]}
    assert _room(bench | {"paused": False, "outage": False, "players": ["a", "b"]})[-2:] == ["2 teams", ""]


def test_the_ladder_speaks_plainly_and_names_no_other_team(run, daemon):
    key = run("keys add Żubr --json")["Żubr"]
    run("ladder open")
    table = run("standings --ladder").split()
    assert ("yes" in table, "True" in table, "False" in table) == (True, False, False)
    said = run(f"submit --list --team Zubr --key={key} --url {daemon.url}", fails=True)
    assert ("the name with its accents" in said, "Żubr" in said) == (True, False)


def test_seeds_from_the_ladder_warn_of_unsettled_ratings_and_of_teams_left_out(capsys):
    view = {"standings": [{"team": "Ants"}, {"team": "Bees"}]}
    _warn_of_ladder_seeds({"status": {"settled": True}, "missing": ["Bees"]}, view)
    assert not capsys.readouterr().err
    _warn_of_ladder_seeds({"status": {"settled": False}, "unsettled": 0, "missing": ["Bees", "Moths"]}, view)
    warnings = capsys.readouterr().err
    assert "have not settled" in warnings
    assert "left out: Moths\n" in warnings
