"""Saving matches, and what a failing disk or a crash does to them."""

import errno
import gzip
import json
import os
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from twisted.logger import capturedLogs, formatEvent

from marabunta.protocol import notices, requests
from marabunta.protocol.commands import Broadcast
from marabunta.store import checkpoint_format, replays
from marabunta.store.files import NewerFormat
from marabunta.store.pruning import Pruner
from marabunta.store.replays import read_replay
from marabunta.store.reserve import Reserve
from marabunta.store.saver import CHECKPOINT_ALERT, REPLAY_ALERT
from tests.contest.hall import Hall
from tests.support.rig import now


@pytest.fixture
def hall(tmp_path, no_fsync):
    """With a and b in a running game."""
    hall = Hall(tmp_path)
    hall.begin("knockout", ["a", "b"])
    hall.come("a", "b")
    hall.match = hall.games["a", "b"]
    hall.replay = hall.folder.replay(hall.match.id, "official")
    return hall


def restarted(hall):
    after = Hall(hall.folder.root.parent, start_time=hall.clock.seconds() + 1)
    after.come("a", "b")
    return after


def say(hall, words):
    hall.lobby.seat_requests.serve(hall.players["a"], requests.VesselCommand(1, Broadcast(words)))


def said(replay):
    frames = [message for message in read_replay(replay) if isinstance(message, notices.SpectateFrame)]
    return [change.command.message for frame in frames for change in frame.changes if hasattr(change, "command")]


@contextmanager
def full_disk():
    def refuse(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, "fsync", refuse)
        patch.setattr(os, "fdatasync", refuse)
        yield


@contextmanager
def locked(hall):
    with closing(sqlite3.connect(hall.folder.database)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def full(hall):
    connection = hall.database.connection
    connection.execute("CREATE TABLE filler (bytes)")
    connection.execute(
        "CREATE TRIGGER fill AFTER INSERT ON matches BEGIN INSERT INTO filler VALUES (zeroblob(99999)); END"
    )
    connection.execute("PRAGMA max_page_count = 1")
    yield
    connection.execute("PRAGMA max_page_count = 99999")


def test_a_result_and_its_replay_are_stored_before_anyone_hears_of_it(hall):
    seen = []

    def look(message):
        if isinstance(message, notices.MatchEnded):
            with closing(sqlite3.connect(hall.folder.database)) as other:
                seen.append((other.execute("SELECT id FROM matches").fetchall(), list(read_replay(hall.replay))[-1]))

    hall.players["a"].sink.notify = look
    hall.lose("b")
    assert seen == [([(hall.match.id,)], notices.MatchEnded(hall.match.record.result))]
    assert not hall.folder.checkpoint(hall.match.id).exists()


@pytest.mark.parametrize(("fault", "cause"), [(locked, "database is locked"), (full, "database or disk is full")])
def test_a_refused_result_is_pending_and_is_announced_only_once_stored(hall, fault, cause):
    ear = hall.players["a"].sink
    with fault(hall):
        hall.lose("b")
        hall.clock.advance(30)
        assert (len(ear.of(notices.ResultPending)), ear.of(notices.MatchEnded)) == (1, [])
        assert cause in "".join(hall.alerts.standing.values())
        assert (hall.games, hall.seat_of("a"), hall.stored()) == ({}, None, [])
    hall.clock.advance(1)
    assert (len(ear.of(notices.MatchEnded)), hall.view.champion, hall.alerts.standing) == (1, "a", {})


@pytest.mark.parametrize("crash", [False, True])
def test_a_pending_result_outlives_the_process(hall, crash):
    with locked(hall):
        hall.lose("b")
        if not crash:
            hall.stop()
    after = restarted(hall)
    assert (now(after.results.get(hall.match.id)), after.view.champion) == (hall.match.record.result, "a")
    assert list(read_replay(hall.replay))[-1] == notices.MatchEnded(hall.match.record.result)


def test_a_checkpoint_that_outlived_its_result_is_not_played_again(hall):
    checkpoint = hall.folder.checkpoint(hall.match.id)
    content = checkpoint.read_bytes()
    hall.lose("b")
    checkpoint.write_bytes(content)
    assert (restarted(hall).games, checkpoint.exists()) == ({}, False)


def test_play_goes_on_over_a_full_disk_and_the_replay_loses_nothing(hall):
    checkpoint = hall.folder.checkpoint(hall.match.id)
    before = checkpoint.read_bytes()
    with full_disk():
        say(hall, "during")
        hall.clock.advance(10)
        assert "No space left" in hall.alerts.standing[CHECKPOINT_ALERT]
        assert checkpoint.read_bytes() == before
        say(hall, "last")
        hall.lose("b")
    hall.clock.advance(1)
    assert said(hall.replay) == ["during", "last"]
    assert not checkpoint.exists()
    assert hall.alerts.standing == {}


def test_a_tournament_that_the_database_refused_is_stored_later(hall):
    with locked(hall):
        hall.begin("swiss", ["c", "d"], name="second")
        assert len(hall.alerts.standing) == 1
    hall.clock.advance(1)
    assert (hall.alerts.standing, restarted(hall).tournaments.view("second").state) == ({}, "running")


def test_after_a_crash_the_replay_is_cut_back_to_its_checkpoint(hall):
    checkpoint = hall.folder.checkpoint(hall.match.id)
    say(hall, "kept")
    hall.clock.advance(5)
    earlier = checkpoint.read_bytes()
    say(hall, "undone")
    hall.clock.advance(5)
    assert said(hall.replay) == ["kept", "undone"]
    checkpoint.write_bytes(earlier)  # The crash came between the replay's write and the checkpoint's.

    after = restarted(hall)
    say(after, "resumed")
    after.lose("b")
    feed = list(read_replay(hall.replay))
    times = [message.ms for message in feed if hasattr(message, "ms")]
    assert (said(hall.replay), times) == (["kept", "resumed"], sorted(times))
    assert feed.count(notices.MatchResumed(hall.match.id)) == 1


def test_a_replay_that_was_lost_begins_again_where_play_resumes(hall):
    hall.stop()
    hall.replay.unlink()
    after = restarted(hall)
    say(after, "resumed")
    after.lose("b")
    assert said(hall.replay) == ["resumed"]


@pytest.mark.parametrize("content", [b"", b'{"version": 1, "replay_lines": 0, "ma', b"[]", b"\xff", None])
def test_an_unreadable_checkpoint_is_set_aside_and_the_rest_start(hall, content):
    bad = hall.folder.checkpoint("bad")
    shutil.copy(hall.folder.checkpoint(hall.match.id), bad)
    if content is not None:
        bad.write_bytes(content)
    after = restarted(hall)
    assert list(after.alerts.standing) == ["Match bad can't be resumed, and its checkpoint is set aside"]
    assert (bad.exists(), bad.with_suffix(".unreadable").exists()) == (False, True)
    assert not after.games["a", "b"].record.waiting


def test_a_newer_checkpoint_stops_the_start_and_is_untouched(hall):
    (newer := hall.folder.checkpoint("newer")).write_text('{"version": 3}')
    with pytest.raises(NewerFormat, match="version 3 is newer"):
        restarted(hall)
    assert newer.read_text() == '{"version": 3}'


def test_the_oldest_finished_replays_are_pruned_past_the_size(tmp_path):
    paths = [tmp_path / f"{name}.jsonl.gz" for name in ("live", "z", "y", "x")]
    for age, path in enumerate(paths):
        path.write_bytes(bytes(100))
        os.utime(path, (age, age))
    Pruner(250).survey(tmp_path, {paths[0]})
    assert [path.exists() for path in paths] == [True, False, True, True]


def test_a_deleted_replay_costs_only_the_replay(hall):
    hall.clock.advance(5)
    shutil.rmtree(hall.folder.root / "replays")
    say(hall, "unrecorded")
    hall.clock.advance(30)
    hall.stop()
    saved = json.loads(hall.folder.checkpoint(hall.match.id).read_bytes())
    assert (saved["match"]["schedule"]["now"] >= 35_000, hall.alerts.standing) == (True, {})
    after = restarted(hall)
    say(after, "resumed")
    after.lose("b")
    assert said(hall.replay) == ["resumed"]


def test_a_replay_that_cant_be_written_stops_no_checkpoint_and_its_alert_outlasts_other_saves(hall):
    hall.begin("knockout", ["c", "d"], name="second")
    hall.come("c", "d")
    checkpoint, away = hall.folder.checkpoint(hall.match.id), hall.replay.rename(hall.replay.with_name("away"))
    hall.replay.mkdir()
    say(hall, "late")
    hall.clock.advance(5)
    for _ in range(3):
        before = checkpoint.read_bytes()
        hall.clock.advance(4)
        now(hall.game._store.saver.checkpoint(hall.games["c", "d"]))
        assert (checkpoint.read_bytes() != before, list(hall.alerts.standing)) == (True, [REPLAY_ALERT])
    hall.replay.rmdir()
    away.rename(hall.replay)
    hall.clock.advance(4)
    assert (hall.alerts.standing, said(hall.replay)) == ({}, ["late"])


@contextmanager
def no_new_blocks(hall):
    def refuse(path, content):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    with locked(hall), pytest.MonkeyPatch.context() as patch:
        patch.setattr(checkpoint_format, "replace_file", refuse)
        yield


@pytest.mark.parametrize("crash", [False, True])
def test_a_result_outlives_the_process_on_a_full_disk(hall, crash):
    now(hall.game._store.saver.check())
    with no_new_blocks(hall):
        hall.lose("a")
        if not crash:
            hall.stop()
    after = restarted(hall)
    assert (now(after.results.get(hall.match.id)).winner, after.view.champion) == ("b", "b")
    assert hall.match.id not in Reserve(hall.folder.reserve).load()


def test_what_no_reserve_could_take_is_named_in_the_log(hall):
    with no_new_blocks(hall), capturedLogs() as events:
        hall.lose("a")
        hall.begin("swiss", ["c", "d"], name="second")
        hall.stop()
        now(hall.game._store.documents.close())
    lines = [formatEvent(event).partition(":")[0] for event in events]
    assert f"The result of match {hall.match.id} (a, b), won by b, is lost" in lines
    assert "The last change to tournament second is lost" in lines


def test_a_full_replay_takes_only_the_end_of_its_match(tmp_path, no_fsync, monkeypatch):
    monkeypatch.setattr(replays, "LONGEST_REPLAY", 5000)
    hall = Hall(tmp_path, "broadcast_cost = 0")
    hall.begin("knockout", ["a", "b"])
    hall.come("a", "b")
    for _life in range(3):
        for _ in range(20):
            say(hall, "chatter" * 18)
            hall.clock.advance(3)
        hall.stop()
        hall = restarted(hall)
    replay = hall.folder.replay(hall.lose("b"), "official")
    *_, state, end = read_replay(replay)
    assert (state.match.state, end.result.winner) == ("MATCH_ENDED", "a")
    assert 5000 < len(gzip.decompress(replay.read_bytes())) < 10_000


def test_the_alert_for_a_checkpoint_that_is_set_aside_goes_with_its_file(hall):
    hall.folder.checkpoint("bad").write_text("{")
    after = restarted(hall)
    now(after.game._store.saver.check())
    assert len(after.alerts.standing) == 1
    (hall.folder.checkpoints / "bad.unreadable").unlink()
    now(after.game._store.saver.check())
    assert after.alerts.standing == {}


def test_pending_results_cost_one_try_a_second_in_all_and_are_all_stored_at_the_next(hall, monkeypatch):
    hall.begin("knockout", teams := list("cdefghij"), name="second")
    hall.come(*teams)
    hall.clock.advance(1)
    games, tries, add = list(hall.games), [], hall.results.add
    with locked(hall):
        for loser, _ in games:
            hall.lose(loser)
        monkeypatch.setattr(hall.results, "add", lambda result: tries.append(result) or add(result))
        hall.clock.advance(10)
        assert (len(games), len(tries)) == (5, 10)
    hall.clock.advance(1)
    assert (len(hall.stored()), hall.alerts.standing) == (5, {})
