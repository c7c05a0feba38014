"""`marabunta keys import`, against the real daemon."""

import json
import subprocess

from tests.support.daemon import BIN, Daemon


def test_an_import_picks_a_column_asks_before_replacing_and_says_what_it_did(tmp_path):
    def run(text, *options, answer=""):
        (file := tmp_path / "teams.csv").write_text(text, "utf-8-sig")
        command = [BIN / "marabunta", "keys", "import", file, *options, "--state-dir", daemon.state_dir]
        done = subprocess.run(command, input=answer, capture_output=True, text=True, timeout=30)
        return done.returncode, done.stdout + done.stderr

    with Daemon(tmp_path) as daemon:
        sheet = "Squad;Email\r\nNettles;a@example.org\r\nHerons;b@example.org\r\n"
        status, said = run(sheet)
        assert (status, "The columns are 'Squad', 'Email'; pick one with --column" in said) == (1, True)
        assert "Added 2: Nettles, Herons\nChanged 0\nUnchanged 0" in run(sheet, "--column", "Squad")[1]

        before, keys = daemon.keys, json.dumps({"Herons": {"key": "other"}, "Wrens": {"key": "w"}})
        status, said = run(keys)
        assert (status, "replaces the key of Herons" in said, daemon.keys) == (1, True, before)
        assert "Added 1: Wrens\nChanged 1: Herons" in run(keys, answer="y\n")[1]
        assert daemon.keys == before | {"Herons": "other", "Wrens": "w"}
