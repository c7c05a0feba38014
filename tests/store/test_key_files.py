import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.protocol.values import Refusal
from marabunta.store.files import StoreError
from marabunta.store.folder import StateFolder
from marabunta.store.key_files import parse_keys, parse_names
from marabunta.store.keys import KeyRing
from tests.support.rig import InlineDisk, now


@pytest.fixture
def folder(tmp_path, no_fsync):
    return StateFolder(tmp_path)


def ring(folder, need_keys=None):
    return KeyRing(folder, InlineDisk(), need_keys)


def test_the_first_start_makes_private_keys_and_leaves_the_server_open(folder):
    keys = ring(folder)
    assert (list(keys.keys), folder.keys.stat().st_mode & 0o777) == (["admin", "spectator"], 0o600)
    assert [keys.opens(name, None) for name in ("ada", "spectator", "admin")] == [True, True, False]
    assert ring(folder).keys == keys.keys


def test_revoking_the_last_key_never_opens_the_server(folder):
    keys = ring(folder)
    key = now(keys.add(["ada"]))["ada"]
    assert [keys.opens("ada", one) for one in (key, None, "", keys.keys["admin"])] == [True, False, False, False]
    now(keys.revoke(["ada"]))
    assert not any(one.opens("ada", given) for one in (keys, ring(folder)) for given in (key, None))
    assert ring(folder, need_keys=False).opens("ada", None)


def test_a_change_keeps_what_was_typed_into_the_file(folder):
    keys = ring(folder)
    folder.keys.write_text('{"by hand": {"key": "k", "table": 12}}')
    admin = keys.keys["admin"]
    now(keys.add(["ada"]))
    assert (keys.keys["by hand"], keys.keys["admin"]) == ("k", admin)
    assert json.loads(folder.keys.read_text())["by hand"] == {"key": "k", "table": 12}


def test_a_broken_file_is_neither_used_nor_overwritten(folder):
    keys = ring(folder)
    before = now(keys.add(["ada"]))
    folder.keys.write_text("{oops")
    with pytest.raises(StoreError, match=r"keys\.json: JSON is malformed"):
        now(keys.add(["bob"]))
    assert (keys.opens("ada", before["ada"]), folder.keys.read_text()) == (True, "{oops")


def test_keys_that_the_disk_refuses_change_nothing(folder):
    keys = ring(folder)
    (folder.root / ".keys.json.draft").symlink_to("missing/folder")
    with pytest.raises(StoreError):
        now(keys.add(["ada"]))
    assert [(list(one.keys), one.needed) for one in (keys, ring(folder))] == [(["admin", "spectator"], False)] * 2


def test_an_import_keeps_this_servers_own_keys(folder):
    keys = ring(folder)
    before = keys.keys | now(keys.add(["ada"]))
    now(keys.import_text('\ufeff{"bob": {"key": "b"}, "admin": {"key": "theirs"}}'))
    assert list(now(keys.import_text("ada\r\ncy\r\n"))) == ["ada", "cy"]
    assert keys.keys == before | {"bob": "b", "cy": keys.keys["cy"]}


@pytest.mark.parametrize(
    "text",
    [
        'a b\né, "co"',
        'a b\r\né, "co"\r\n',
        '\n a b\t\n\n\u00a0é, "co" \n\n',
        'a b\ré, "co"',
        'sep=,\n""\na\u00a0b\né, "co"',
        '```\na b\né, "co"\n```',
        '"a b"\n"é, ""co"""\n',
    ],
)
def test_a_list_reads_the_same_however_it_was_saved(text, tmp_path):
    assert parse_names(text, tmp_path) == ["a b", 'é, "co"']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no team"),
        ("ada\nbob\tbob@example.org", "line 2"),
        ("ada\nadmin", "line 2: 'admin': the name 'admin' is reserved"),
        ("team,table\nada,1\nbob,2", "looks like a table"),
        ('ada\n"bob\nby"', "line 2: the quote is not closed"),
        ("ada;\nbob;", "looks like a table"),
        ('{"ada": "key"}', "'ada' must be"),
        ('{"ada": {"key": ""}}', "'ada' must be"),
        ('{"ada": {"key": "1"}, "ada": {"key": "2"}}', "'ada' appears twice"),
        ('{"ada": {"key": "1"},}', "malformed"),
        ('["ada"]', "Expected `object`"),
    ],
)
def test_a_bad_import_names_its_cause_and_changes_nothing(folder, text, cause):
    keys = ring(folder)
    with pytest.raises(Refusal, match=cause):
        now(keys.import_text(text))
    assert (list(keys.keys), keys.needed) == (["admin", "spectator"], False)


def test_a_list_may_begin_with_a_name_in_brackets(folder):
    assert list(now(ring(folder).import_text("[GER] Adler\nbob"))) == ["[GER] Adler", "bob"]


@given(
    st.recursive(st.none() | st.floats() | st.text(), lambda inner: st.dictionaries(st.just("key") | st.text(), inner))
)
def test_any_json_gives_keys_or_a_cause(value):
    try:
        keys = parse_keys(json.dumps(value), "file")
    except StoreError as fault:
        keys = str(fault)
    assert keys.startswith("file: ") if isinstance(keys, str) else keys == {name: value[name]["key"] for name in value}
