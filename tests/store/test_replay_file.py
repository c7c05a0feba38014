"""A replay through crashes and restarts stays one gzip member, with the lines that its checkpoint counts."""

import gzip
import zlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.store import replay_file
from marabunta.store.replay_file import ReplayFile
from marabunta.store.replays import read_header, read_replay
from tests.store.test_formats import REPLAY

HEADER = b"header\n"


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(replay_file.os, "fsync", lambda descriptor: None)
        patch.setattr(replay_file, "PIECE_BYTES", 64)
        yield tmp_path_factory.mktemp("replays") / "replay.jsonl.gz"


def as_a_browser_reads_it(path):
    stream = zlib.decompressobj(31)
    text = stream.decompress(path.read_bytes())
    assert (stream.eof, stream.unused_data) == (True, b"")
    return text


def settled(replay, text, last=False):
    replay.append(text, last)
    while replay.copying:
        replay.append(b"", last)
    return replay.kept


@given(st.lists(st.tuples(st.integers(0, 90), st.sampled_from(["go on", "mark", "count", "ended"])), max_size=6))
def test_a_resumed_replay_has_what_was_kept_and_what_came_after(path, steps):
    replay, expected = ReplayFile(path, header=HEADER), HEADER
    settled(replay, HEADER)
    for step, (lines, then) in enumerate(steps):
        text = b"".join(b"line %d of step %d\n" % (line, step) for line in range(lines))
        mark, expected = settled(replay, text), expected + text
        if then != "go on":
            replay.append(b"undone by the crash\n", last=then == "ended")
            replay = ReplayFile(path, expected.count(b"\n") if then == "count" else mark, HEADER)
    settled(replay, b"end\n", last=True)
    assert as_a_browser_reads_it(path) == expected + b"end\n"


def test_resuming_from_a_mark_reads_nothing(path, monkeypatch):
    mark = settled(ReplayFile(path), HEADER)
    monkeypatch.delattr(replay_file, "unpacked")
    ReplayFile(path, mark).append(b"more\n", last=True)
    assert as_a_browser_reads_it(path) == HEADER + b"more\n"


def test_an_old_replay_is_copied_in_short_steps_and_is_whole_until_the_copy_is(path):
    path.write_bytes(old := gzip.compress(b"a line\n" * 1000))
    replay = ReplayFile(path, 900)
    replay.append(b"new\n")
    assert (replay.copying, replay.kept, path.read_bytes()) == (True, 900, old)
    settled(replay, b"", last=True)
    assert as_a_browser_reads_it(path) == b"a line\n" * 900 + b"new\n"


def test_a_replay_that_is_shorter_than_its_mark_keeps_what_it_has(path):
    replay = ReplayFile(path)
    short, mark = settled(replay, HEADER), settled(replay, b"lost\n")
    path.write_bytes(path.read_bytes()[: short.size])
    settled(ReplayFile(path, mark), b"more\n", last=True)
    assert as_a_browser_reads_it(path) == HEADER + b"more\n"


@given(st.integers(400, REPLAY.stat().st_size), st.sampled_from([1, 4096, 200_000]))
def test_a_tail_of_zeros_costs_no_good_line(path, length, zeros):
    path.write_bytes(REPLAY.read_bytes()[:length])
    good = list(read_replay(path))
    path.write_bytes(REPLAY.read_bytes()[:length] + bytes(zeros))
    assert list(read_replay(path)) == good


@pytest.mark.parametrize(
    "saved_as",
    [
        lambda text: text,
        lambda text: text.rstrip(),
        lambda text: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") + b"\r\n",
        lambda text: text + b'{"type":"note","player":"ada"}\n{"type":"spectate.fr',
    ],
    ids=["unzipped", "no last line end", "from Notepad", "with a note, and cut"],
)
def test_a_replay_opens_as_people_save_it(path, saved_as):
    path.write_bytes(saved_as(gzip.decompress(REPLAY.read_bytes())))
    assert (read_header(path), list(read_replay(path))) == (read_header(REPLAY), list(read_replay(REPLAY)))
