"""What a power cut leaves: of a file only what was synced, and of a folder only the names that were."""

import os
import stat
from random import Random

import pytest

from marabunta.store.files import replace_file
from marabunta.store.replay_file import ReplayFile
from marabunta.store.reserve import BLOCK, BLOCKS, Reserve


class Platter:
    def __init__(self, folder, monkeypatch):
        self._folder, self._contents, self._names = folder, {}, {}
        self.states = []
        """What a power cut could have left, at each rename."""
        rename = os.replace
        monkeypatch.setattr(os, "fsync", self._sync)
        monkeypatch.setattr(os, "replace", lambda *paths: rename(*paths) or self.states.append(self._read(self._now())))

    def after_a_power_cut(self):
        return self._read(self._names)

    def _now(self):
        return {path.name: path.stat().st_ino for path in self._folder.iterdir()}

    def _read(self, names):
        return {name: self._contents.get(inode, b"") for name, inode in names.items()}

    def _sync(self, descriptor):
        status = os.fstat(descriptor)
        if stat.S_ISDIR(status.st_mode):
            self._names = self._now()
        else:
            (name,) = (name for name, inode in self._now().items() if inode == status.st_ino)
            self._contents[status.st_ino] = (self._folder / name).read_bytes()


@pytest.fixture
def platter(tmp_path, monkeypatch):
    return Platter(tmp_path, monkeypatch)


def test_a_replaced_file_is_old_or_new_at_every_moment_and_new_once_that_returns(tmp_path, platter):
    for content in (b"old", b"new"):
        replace_file(tmp_path / "file", content)
        assert platter.after_a_power_cut() == {"file": content}
    assert platter.states == [{"file": b"old"}, {"file": b"new"}]


def test_what_was_appended_to_a_replay_survives(tmp_path, platter):
    replay = ReplayFile(tmp_path / "replay")
    for text in (b"first\n", b"second\n"):
        replay.append(text)
        assert platter.after_a_power_cut() == {"replay": replay.path.read_bytes()}


def test_the_reserve_keeps_the_latest_of_each_entry_and_never_grows(tmp_path, platter):
    reserve, expected, random = Reserve(path := tmp_path / "reserve"), {}, Random(1)
    reserve.fill()
    for step in range(60):
        name = random.choice("abcde")
        if random.random() < 0.2:
            reserve.forget(name)
            expected.pop(name, None)
        else:
            expected[name] = random.randbytes(random.randrange(5 * BLOCK))
            assert reserve.put(name, expected[name], urgent=False)
        if step % 10 == 0:
            reserve = Reserve(path)
            assert reserve.load() == expected
    assert Reserve(path).load() == expected
    assert platter._contents[path.stat().st_ino] == path.read_bytes()
    assert path.stat().st_size == BLOCK * BLOCKS


def test_running_matches_leave_half_of_the_reserve_to_results(tmp_path, no_fsync):
    reserve, content = Reserve(tmp_path / "reserve"), Random(1).randbytes(BLOCK * BLOCKS // 5)
    reserve.fill()
    assert [reserve.put(name, content, urgent=False) for name in "abc"] == [True, True, False]
    assert [reserve.put(name, content, urgent=True) for name in "def"] == [True, True, False]
