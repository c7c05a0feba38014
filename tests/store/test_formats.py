"""tests/samples/v1 is a state folder in version 1 of each format, stopped in a final. It never changes."""

import gzip
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.protocol import notices
from marabunta.store import replays
from marabunta.store.backup import backup_pieces, restore_backup
from marabunta.store.database import MIGRATIONS, migrate
from marabunta.store.files import NewerFormat, StoreError
from marabunta.store.folder import StateFolder, notes_of
from marabunta.store.key_files import read_keys
from marabunta.store.keys import KeyRing
from marabunta.store.replays import read_replay
from tests.contest.hall import Hall
from tests.support.rig import InlineDisk, now

SAMPLE = StateFolder(Path(__file__).parents[1] / "samples" / "v1")
(REPLAY,) = [
    path for path in SAMPLE.official_replays.iterdir() if not SAMPLE.checkpoint(path.name.partition(".")[0]).exists()
]


@pytest.fixture
def folder(tmp_path, no_fsync):
    return StateFolder(shutil.copytree(SAMPLE.root, tmp_path / "state"))


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("fuzz") / "replay.jsonl.gz"


def query(path, statement):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(statement).fetchall()


def check_the_sample_plays_on(folder):
    assert KeyRing(folder, InlineDisk(), None).keys["ada"] == "sample-ada"
    hall = Hall(folder.root.parent)
    assert (hall.alerts.standing, hall.lobby.arena.universe.size) == ({}, (20, 20))
    assert [record.reason for record in now(hall.results.corrections())] == ["a sample correction"]
    assert len(hall.games["ada", "bob"].record.world.mines) == 1
    assert hall.play_out().champion == "ada"
    assert [(row.team, row.wins) for row in now(hall.results.standings(None))] == [("ada", 1), ("bob", 1), ("cy", 0)]
    for game in hall.stored():
        assert list(read_replay(folder.replay(game.id, "official")))[-1].result.id == game.id


def test_the_samples_open(folder):
    check_the_sample_plays_on(folder)


def test_a_backup_restores_to_the_same_contest(folder, tmp_path):
    (submission := folder.root / "ladder" / "code" / "a.zip").parent.mkdir(parents=True)
    (notes := notes_of(folder.official_replays / REPLAY.name) / "ada").parent.mkdir()
    for path in (submission, notes):
        path.write_bytes(path.name.encode() * 500_000)
    (file := tmp_path / "backup.zip").write_bytes(b"".join(backup_pieces(folder)))
    restore_backup(file, restored := StateFolder(tmp_path / "elsewhere" / "state"))
    assert (restored.root.stat().st_mode & 0o777, restored.keys_needed.exists()) == (0o700, True)
    for path in (submission, notes):
        assert (restored.root / path.relative_to(folder.root)).read_bytes() == path.read_bytes()
    check_the_sample_plays_on(restored)

    with pytest.raises(StoreError, match="new or empty folder"):
        restore_backup(file, folder)
    whole = file.read_bytes()
    for damaged in (whole[:-100], whole[:60] + bytes(40) + whole[100:]):
        file.write_bytes(damaged)
        with pytest.raises(StoreError, match="not a whole Marabunta backup"):
            restore_backup(file, StateFolder(tmp_path / "new"))
    assert not (tmp_path / "new").exists()


def test_a_newer_database_is_refused_untouched(folder):
    query(folder.database, f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    before = folder.database.read_bytes()
    with pytest.raises(NewerFormat, match="upgrade to open it"):
        migrate(folder.database)
    assert folder.database.read_bytes() == before


def test_newer_keys_are_refused_untouched(folder):
    folder.keys.write_text(newer := '{"admin": {"key": "k", "format": 2}}')
    with pytest.raises(NewerFormat):
        KeyRing(folder, InlineDisk(), None)
    assert folder.keys.read_text() == newer


def test_the_originals_keys_have_no_version(folder):
    folder.keys.write_text('{"ada": {"key": "k"}}')
    assert read_keys(folder.keys) == {"ada": "k"}


def test_a_damaged_database_is_refused_untouched(folder):
    folder.database.write_bytes(damaged := b"x" * 100 + folder.database.read_bytes()[100:])
    with pytest.raises(StoreError, match=r"marabunta\.sqlite: file is not a database"):
        migrate(folder.database)
    assert folder.database.read_bytes() == damaged


def test_a_migration_backs_up_first_and_is_all_or_nothing(folder, tmp_path):
    migrate(folder.database)
    version, script = len(MIGRATIONS), tmp_path / "next.sql"
    script.write_text("DELETE FROM matches; NONSENSE;")
    with pytest.raises(StoreError, match="NONSENSE"):
        migrate(folder.database, [*MIGRATIONS, script])
    state = "SELECT user_version, (SELECT count(*) FROM matches) FROM pragma_user_version"
    assert query(folder.database, state) == [(version, 1)]
    script.write_text("DELETE FROM matches;")
    migrate(folder.database, [*MIGRATIONS, script])
    assert query(folder.database, state) == [(version + 1, 0)]
    assert query(f"{folder.database}.v{version}.backup", state) == [(version, 1)]


def test_a_state_folder_has_one_writer_which_sweeps_up_after_a_crash(folder):
    (draft := folder.checkpoints / ".m.json.draft").touch()
    folder.claim()
    with pytest.raises(StoreError, match="in use by another Marabunta"):
        StateFolder(folder.root).claim()
    folder.release()
    assert not draft.exists()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "not a Marabunta replay"),
        (b"plain text", "not a Marabunta replay"),
        (gzip.compress(b'{"type": "replay", "version": 9}\n'), "version 9 is newer"),
        (gzip.compress(b'{"type": "replay", "version": 1}\n{"type": "?"}\n'), "damaged at line 2"),
        (gzip.compress(b'{"type": "replay", "version": 1}\n' + b"[" * 2000), "longer than 1000 bytes"),
    ],
    ids=["empty", "text", "newer", "damaged", "endless"],
)
def test_a_bad_replay_names_its_cause(scratch, monkeypatch, content, cause):
    monkeypatch.setattr(replays, "LONGEST_LINE", 1000)
    scratch.write_bytes(content)
    with pytest.raises(StoreError, match=cause):
        list(read_replay(scratch))


@given(st.integers(400, REPLAY.stat().st_size))
def test_a_replay_that_was_cut_short_opens_up_to_the_cut(scratch, length):
    scratch.write_bytes(REPLAY.read_bytes()[:length])
    feed = list(read_replay(scratch))
    assert feed == list(read_replay(REPLAY))[: len(feed)]


JUNK = st.binary(max_size=8) | st.sampled_from([b"null", b"1e999", b"9" * 5000, b"[" * 5000, b'"\\ud800"', b"\n"])


@given(
    compressed=st.booleans(),
    edits=st.lists(st.tuples(st.floats(0, 1), st.integers(0, 20), JUNK), min_size=1, max_size=4),
)
def test_a_mangled_replay_gives_its_feed_or_a_cause(scratch, compressed, edits):
    content = bytearray(REPLAY.read_bytes() if compressed else gzip.decompress(REPLAY.read_bytes()))
    for share, length, junk in edits:
        start = int(share * len(content))
        content[start : start + length] = junk
    scratch.write_bytes(content if compressed else gzip.compress(content))
    try:
        outcome = list(read_replay(scratch))
    except StoreError as fault:
        outcome = str(fault)
    if isinstance(outcome, str):
        assert outcome.startswith(f"{scratch}: ")
    else:
        assert all(isinstance(message, notices.FeedMessage) for message in outcome)
