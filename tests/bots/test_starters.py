import gzip
import json

import pytest

from marabunta.bots.starters import LANGUAGES
from marabunta.match.modes import build_modes
from tests.cli.game_commands import marabunta  # noqa: F401

REAL_TIME = [name for name, mode in build_modes().items() if not mode.turn_based]


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_starter_beats_the_drifter_in_every_real_time_mode(marabunta, tmp_path, language):  # noqa: F811
    assert marabunta("new", tmp_path / "mine", "--language", language).error is None
    (config := tmp_path / "short.toml").write_text("[modes.duel]\nmax_rounds = 2\n[modes.duo]\nmax_rounds = 1")
    common = tmp_path / "mine", "drifter", "--games", 1, "--json", "--config", config, "--seconds", 40
    choices = [
        ["--replays", tmp_path],
        ["--size", "40x40x40"],
        *(["--mode", name] for name in REAL_TIME if name != "league"),
    ]
    for choice in choices:
        report = json.loads(marabunta("simulate", *common, *choice).out)
        assert (choice, report["wins"], report["faults"]) == (choice, [1, 0], [0, 0])
    replay = gzip.decompress((tmp_path / "game-0-0.jsonl.gz").read_bytes())
    assert (b'"mode":"league"' in replay, b'"type":"line"' in replay) == (True, True)


def test_new_overwrites_nothing(marabunta, tmp_path):  # noqa: F811
    (tmp_path / "bot.py").write_text("a week's work")
    assert "already has bot.py; nothing was written" in marabunta("new", tmp_path).error
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("bot.py", "a week's work")]
    assert "python, javascript, go" in marabunta("new", tmp_path / "x", "--language", "cobol").error
