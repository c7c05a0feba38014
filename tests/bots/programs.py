"""Small bots for tests, written to a folder."""

from textwrap import dedent, indent

import psutil

from marabunta.match.modes import build_modes

SHORT = build_modes()["league"].changed(round_seconds=1, countdown_seconds=0)
PROGRAM = """
import json, os, subprocess, sys, time
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "tick":
        tick = message["tick"]
        answer = {{"type": "tick.done", "tick": tick}}
{}
        print(json.dumps(answer))
"""


def alive(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def write(folder, **files):
    """`bot_py="…"` writes bot.py."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / ".".join(name.rsplit("_", 1))).write_text(dedent(text))
    return folder


def program(folder, at_each_tick="pass", toml=""):
    source = PROGRAM.format(indent(dedent(at_each_tick), " " * 8))
    return write(folder, bot_py=source, bot_toml=f'run = ["python", "-S", "bot.py"]\n{toml}')


def kit_bot(folder, body, head="", **files):
    source = f"from marabunta.bots import Bot\n{head}\nclass Mine(Bot):\n{indent(dedent(body).strip(), '    ')}\n"
    return write(folder, bot_py=source, **files)
