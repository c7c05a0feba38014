import io
import stat
import struct
from zipfile import ZIP_BZIP2, ZipFile, ZipInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.contest.ladder.intake import entrant_of, from_files, from_upload
from marabunta.contest.ladder.settings import LadderSettings
from marabunta.protocol.values import Refusal
from marabunta.store.submissions import stored_files
from tests.ladder.league import zip_of

LIMITS = LadderSettings(unpacked_megabytes=1, files=10).submission_limits
BOT = {"bot.toml": b'run = ["node", "bot.mjs"]\n', "bot.mjs": b"// bot", "lib/zoé.mjs": b"// lib"}
CLEAN = from_files(BOT, LIMITS)


def refusal_of(content, name="bot.zip"):
    with pytest.raises(Refusal) as caught:
        from_upload(name, content, LIMITS)
    return caught.value.message


def test_a_zip_from_windows_gives_the_same_version():
    files = {"My bot\\" + path.replace("/", "\\"): data for path, data in BOT.items()}
    assert (
        from_upload("My bot.ZIP", zip_of({"My bot\\lib\\": b"", "My bot\\Thumbs.db": b"x", **files}), LIMITS) == CLEAN
    )


def test_a_zip_from_macos_gives_the_same_version():
    """It has shadow files, and writes decomposed accents in UTF-8 without saying so."""
    files = {f"bot/{path}".replace("é", "e??"): data for path, data in BOT.items()}
    content = zip_of({"bot/": b"", "__MACOSX/bot/._bot.mjs": b"x", "bot/.DS_Store": b"x", **files})
    assert from_upload("Archive.zip", content.replace(b"e??", "e\u0301".encode()), LIMITS) == CLEAN


@pytest.mark.parametrize("path", ["../x", "a/../../x", "/etc/x", "C:\\x", "..\\x", "__MACOSX/../../x"])
def test_a_path_outside_the_folder_is_refused(path):
    assert "outside the bot's folder" in refusal_of(zip_of({**BOT, path: b""}))


def test_a_link_is_refused():
    link = ZipInfo("keys")
    link.external_attr = stat.S_IFLNK << 16
    assert "'keys' is a link" in refusal_of(zip_of({**BOT, link: b"../keys.json"}))


def test_a_zip_that_unpacks_to_too_much_is_refused_even_if_it_understates_its_size():
    bomb = zip_of({"bot.py": bytes(5_000_000)})
    assert refusal_of(bomb) == "a bot's files come to at most 1 MB unpacked, and these to 5 MB"
    assert "damaged" in refusal_of(bomb.replace(struct.pack("<I", 5_000_000), struct.pack("<I", 5)))
    assert "Deflate" in refusal_of(zip_of(BOT, ZIP_BZIP2))
    assert "at most 10 files" in refusal_of(zip_of({str(number): b"" for number in range(11)}))


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({}, "there is no file in it"),
        ({"a.c": b"", "b.c": b""}, "the bot's folder needs a bot.toml"),
        ({"bot.toml": b"run = 'node bot.mjs'"}, "bot.toml: run: "),
        ({"bot.toml": b"kit = '/etc/passwd'"}, "bot.toml: kit: the folder has no file"),
        ({**BOT, "lib": b""}, "'lib' is both a file and a folder"),
        ({**BOT, "./bot.mjs": b"other"}, "'bot.mjs' is there twice"),
        ({"bot.exe": b""}, "bot.exe: a file by itself"),
    ],
)
def test_what_is_no_bot_is_refused_with_the_cause(files, cause):
    assert refusal_of(zip_of(files)).startswith(cause)


@pytest.mark.parametrize(
    ("name", "content", "run"),
    [
        ("mine.py", b"\xef\xbb\xbffrom marabunta.bots import Bot\r\n", None),
        ("mine.py", b"import json", ("python3", "./mine.py")),
        ("-my bot.MJS", b"", ("node", "./-my bot.MJS")),
        ("main.go", b"", ("./bot",)),
    ],
)
def test_a_file_by_itself_says_how_it_is_run(name, content, run):
    files = stored_files(from_upload(name, content, LIMITS))
    assert (files[name], entrant_of(files).manifest.run) == (content, run)


@given(st.lists(st.tuples(st.integers(0, len(CLEAN) - 1), st.integers(0, 255)), min_size=1, max_size=4))
def test_a_damaged_zip_is_refused_or_holds_only_inner_paths(changes):
    content = bytearray(CLEAN)
    for place, byte in changes:
        content[place] = byte
    try:
        names = ZipFile(io.BytesIO(from_upload("bot.zip", bytes(content), LIMITS))).namelist()
    except Refusal:
        return
    assert not [name for name in names if name.startswith("/") or ".." in name.split("/")]
