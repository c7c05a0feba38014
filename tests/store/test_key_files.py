import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from marabunta.protocol.values import RUNNER, Refusal
from marabunta.store.files import StoreError
from marabunta.store.folder import StateFolder
from marabunta.store.key_files import parse_keys
from marabunta.store.keys import KeyRing
from marabunta.store.sheets import read_teams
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
    assert read_teams(text, tmp_path) == ["a b", 'é, "co"']


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "names no team"),
        ("ada\nb<b>", "line 2"),
        ("ada\nadmin", "line 2: 'admin': the name 'admin' is reserved"),
        ("ada\nAdmin", "'admin' is reserved"),
        ('Team,Members\nada,"Al\nbob,Bo', "line 2: a quote is not closed"),
        ("ada\nADA", "'ADA' looks like 'ada'"),
        ("ada\nhouse/hunter", "house bots"),
        ("ada\n\u200b", "can't be blank"),
        ("ada,north\nbob,south", "The columns are '1: ada', '2: north'; pick one with --column"),
        ("Team,Table\nada,1\n,2", "line 3: the team's name is blank"),
        ('ada\n"bob\nby"', "line 2: the quote is not closed"),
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


def test_an_import_replaces_a_key_only_when_told_to_and_can_be_previewed(folder):
    keys, text = ring(folder), '{"ada": {"key": "new"}, "bob": {"key": "b"}, "cy": {"key": "c"}}'
    now(keys.import_text('{"ada": {"key": "old"}, "bob": {"key": "b"}}'))
    preview = now(keys.preview_import(text))
    assert (preview.added, preview.changed, preview.unchanged) == (["cy"], ["ada"], ["bob"])
    with pytest.raises(Refusal, match="replace the key of ada"):
        now(keys.import_text(text))
    assert (keys.keys["ada"], keys.teams) == ("old", ["ada", "bob"])
    assert now(keys.import_text(text, replace=True)) == {"ada": "new", "bob": "b", "cy": "c"}


def test_a_name_is_stored_as_it_is_typed_and_opens_however_it_is_spelt(folder):
    keys = ring(folder)
    added = now(keys.import_text("Zoe\u0301 Crew\nZed  Two"))
    assert list(added) == ["Zoé Crew", "Zed Two"]
    assert now(keys.add([" Zed   Two\u200b"])) == {"Zed Two": added["Zed Two"]}
    assert {keys.opened(name, added["Zoé Crew"]) for name in ("Zoe\u0301 Crew", "ZOÉ  crew")} == {"Zoé Crew"}
    assert keys.opened("Zoe Crew", added["Zoé Crew"]) is None
    assert list(now(keys.rotate(["zed two"]))) == ["Zed Two"]


def test_twins_that_were_stored_stay_two_teams(folder):
    stored = {"Zoe\u0301": "1", "Zoé": "2", "Admin": "3", "house/ace": "4"}
    folder.keys.write_text(json.dumps({name: {"key": key} for name, key in stored.items()}))
    keys = ring(folder)
    assert [keys.opened("Zoé", key) for key in "123"] == ["Zoe\u0301", "Zoé", None]
    assert [keys.opened("Admin", "3"), keys.opened("admin", "3"), keys.opened("house/ace", "4")] == [
        "Admin",
        None,
        "house/ace",
    ]
    assert now(keys.add(list(stored))) == stored
    now(keys.revoke(["Zoé"]))
    assert keys.teams == ["Zoe\u0301", "Admin", "house/ace"]


def test_the_runners_key_is_made_once_and_opens_nothing_else(folder):
    keys = ring(folder)
    assert not keys.opens(RUNNER, None)
    key = now(keys.runner_key())
    assert (now(keys.runner_key()), keys.needed, keys.teams) == (key, False, [])
    assert [keys.opens(RUNNER, key), keys.opens(RUNNER, ""), keys.opens("admin", key)] == [True, False, False]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ('Timestamp,Team,Members,Email\n1,Nettles,"Al, Bo\nCy",a@b\n2,Herons,Di,d@e\n3,Nettles,Ed,e@f', None),
        ("Team name\nNettles\nHerons", None),
        ("Teams\n\nTeam name\nNettles\nHerons", None),
        ("Sign-ups, spring;;\r\n;;\r\nHorodateur;Nom de l’équipe *;Nom\r\n1;Nettles;A, B\r\n2;Herons", None),
        ("N°\tÉQUIPE\n1\tNettles\n2\tHerons\n\t\n", None),
        ("Name, Email\nNettles, a@b\nHerons, c@d", None),
        ("Nettles,North\nHerons", None),
        ("Nettles;\nHerons;", None),
        ("Squad,Town\nNettles,Ay\nHerons,Bee", "squad"),
        ("Team,Alias\na,Nettles\nb,Herons", "2"),
        ("a,Nettles\nb,Herons", "2: Nettles"),
    ],
)
def test_a_sheet_gives_its_teams(text, column):
    assert read_teams(text, "sheet", column) == ["Nettles", "Herons"]


def test_a_preview_offers_the_columns_when_none_is_plainly_the_teams(folder):
    text = "Nom;Prénom;Courriel\nAy;Al;a@b"
    assert now(ring(folder).preview_import(text)).columns == ["Nom", "Prénom", "Courriel"]
    assert now(ring(folder).preview_import(text, "Prénom")).added == ["Al"]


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
