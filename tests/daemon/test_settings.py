import re
from pathlib import Path

import pytest

from marabunta.daemon.settings import Settings, load_settings
from marabunta.store.files import StoreError

SHIPPED = Path(__file__).parents[2] / "etc" / "marabunta.toml"


def loaded(tmp_path, content):
    path = tmp_path / "settings.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return load_settings(path)


def test_the_defaults_stay_on_this_machine_and_the_lan_set_up_needs_keys():
    assert load_settings(None).endpoints == ["tcp:8080:interface=127.0.0.1"]
    lan = load_settings(SHIPPED)
    assert (lan.endpoints, lan.server.need_keys) == (["tcp:8080"], True)


def test_the_commented_lines_of_the_lan_set_up_are_the_defaults(tmp_path):
    full = loaded(tmp_path, re.sub(r"(?m)^# (?=\w+ = |\[)", "", SHIPPED.read_text()))
    modes, defaults = full.built_modes(), Settings()
    assert modes.pop("cube").rules.laser_cost == 25
    assert full.server.state_dir == str(tmp_path / "state")
    full.server.state_dir = None
    assert (full.server, full.limits, modes) == (load_settings(SHIPPED).server, defaults.limits, defaults.built_modes())


def test_a_file_saved_on_windows(tmp_path):
    assert loaded(tmp_path, b"\xef\xbb\xbf[rules]\r\n\r\nlaser_cost = 7\r\n").rules.laser_cost == 7


@pytest.mark.parametrize(
    ("content", "fault"),
    [
        ("[sever]", "sever: there is no such setting"),
        ("[server]\nport = 1", "server.port: there is no such setting"),
        ("[server]\nneed_keys = 'yes'", "server.need_keys: Expected `bool | null`, got `str`"),
        ("[server]\ncouncil_minute = true", "server.council_minute: must be a minute"),
        ("[limits]\nconnections = 0", "limits.connections: Expected `int` >= 1"),
        ("[rules]\nlaser_cost = nan", "rules.laser_cost: Expected `float` >= 0"),
        ("[rules]\nhit_points = [1]", "rules.hit_points: Expected `array` of length >= 10"),
        ("[modes.duo]\nseets = 4", "modes.duo.seets: there is no such setting"),
        ("[modes.duo]\nsize = [50]", "modes.duo.size: Expected `array` of length >= 2"),
        ("[modes.new]\nseats = 4", "modes.new.like: must name another mode"),
        ("[server\n", "Expected ']' at the end of a table declaration (at line 1, column 8)"),
        ("a = " + "[" * 5000, "nested too deeply"),
        ("a = " + "9" * 5000, "Exceeds the limit"),
        ("[server]".encode("utf-16"), "this is not UTF-8 text"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_wrong_setting_names_the_file_the_key_and_the_reason(tmp_path, content, fault):
    with pytest.raises(StoreError, match=re.escape(f"{tmp_path}/settings.toml: {fault}")):
        loaded(tmp_path, content)
