"""Runs `marabunta` in this process."""

import sys
from types import SimpleNamespace

import pytest

from marabunta.cli.main import main


@pytest.fixture
def marabunta(monkeypatch, capfd):
    """`error` is the one line that a failed command ends with."""

    def run(*args):
        monkeypatch.setattr(sys, "argv", ["marabunta", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capfd.readouterr()
        code = stop.value.code
        return SimpleNamespace(out=out, err=err, error=code if isinstance(code, str) else err if code else None)

    return run
