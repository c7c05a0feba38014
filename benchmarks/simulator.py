"""The simulator's speed on one core: `python -m benchmarks.simulator [--base PYTHON] [--luxai PYTHON]`.

`--base` is a Python with another release of Marabunta, and `--luxai` one with `luxai-s3`. Each takes its turn with this
release, several times, on the same core. A figure is the median, by the processor time of a run and its programs,
start-up of the programs included.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

MEASURE = """
import json, os, time
def measure(work):
    work(True)
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    done = work(False)
    print(json.dumps([done / (sum(os.times()[:4]) - cpu), done / (time.perf_counter() - wall)]))
"""
GAMES = """
from marabunta.bots.loading import entrant
from marabunta.bots.simulator import simulate
from marabunta.match.modes import build_modes
mode = build_modes()[{mode!r}]
mode = mode.changed(size={size!r} or mode.size)
def work(warming):
    report = simulate([entrant({bot!r})] * 2, 1 if warming else {games}, mode=mode)
    assert report.faults == [0, 0], report.tracebacks
    played = report.game_seconds - report.games * (mode.countdown_seconds + mode.intermission_seconds)
    return dict(games=report.games, seconds=report.game_seconds, ticks=played * 1000 / mode.rules.tick_ms)[{unit!r}]
measure(work)
"""
LUXAI = """
import asyncio
from luxai_runner.episode import Episode, EpisodeConfig
from luxai_s3.wrappers import LuxAIS3GymEnv
episode = Episode(EpisodeConfig(["lux.py"] * 2, lambda: LuxAIS3GymEnv(numpy_output=True), 0, {}, 0, False))
step, steps = episode.env.step, []
episode.env.step = lambda actions: steps.append(1) or step(actions)
def work(warming):
    steps.clear()
    for _ in range(1 if warming else 2):
        asyncio.run(episode.run())
    return len(steps)
measure(work)
"""
FILES = {
    "idle/bot.toml": 'run = ["python", "bot.py"]',
    "idle/bot.py": """
import json, sys
for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "tick":
        sys.stdout.write(json.dumps({"type": "tick.done", "tick": message["tick"], "commands": []}) + "\\n")
        sys.stdout.flush()
""",
    "lux.py": """
import json, sys
for line in sys.stdin:
    json.loads(line)
    sys.stdout.write(json.dumps({"action": [[0, 0, 0]] * 16}) + "\\n")
    sys.stdout.flush()
""",
}


def games(bot, count, unit, mode="arena", size=None):
    return GAMES.format(bot=bot, games=count, unit=unit, mode=mode, size=size)


def rates(python, script, folder):
    """For each second of processor time, and of the wall clock."""
    core = {max(os.sched_getaffinity(0))}
    done = subprocess.run(
        [python, "-c", MEASURE + script],
        cwd=folder,
        env=os.environ | {"PATH": f"{Path(python).parent}{os.pathsep}{os.environ['PATH']}"},
        stdout=subprocess.PIPE,
        check=True,
        preexec_fn=lambda: os.sched_setaffinity(0, core),
    )
    return json.loads(done.stdout.splitlines()[-1])


def run(base=None, luxai=None, turns=3, only="") -> Iterator[tuple[str, str]]:
    flat, deep = games("ace", 200, "seconds"), games("ace", 50, "seconds", size=(100, 100, 100))
    rows = [
        ("Two idle Python programs, league", "ticks/s", games("idle", 5, "ticks", "league"), luxai, LUXAI),
        ("ace v ace, 50×50", "× real time", flat, base, flat),
        ("ace v ace, 100×100×100", "× real time", deep, base, deep),
        ("queen v queen, league", "games/s", games("queen", 20, "games", "league"), None, ""),
    ]
    with TemporaryDirectory() as folder:
        Path(folder, "idle").mkdir()
        for name, text in FILES.items():
            Path(folder, name).write_text(text)
        for label, unit, script, peer, peers_script in (row for row in rows if only in row[0]):
            sides = [(sys.executable, script), *([(peer, peers_script)] if peer else [])]
            taken = [[rates(*side, folder) for side in sides] for _ in range(turns)]
            cpu, wall = (
                [median(turn[side][clock] for turn in taken) for side in range(len(sides))] for clock in (0, 1)
            )
            figure = f"{cpu[0]:,.1f} {unit} ({wall[0]:,.1f} by the wall)"
            if peer:
                figure += (
                    f"; the other, {cpu[1]:,.1f} ({wall[1]:,.1f}): {cpu[0] / cpu[1]:.2f}× ({wall[0] / wall[1]:.2f}×)"
                )
            yield label, figure


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base")
    parser.add_argument("--luxai")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--only", default="", help="Only the rows whose label has this in it.")
    for label, figure in run(**vars(parser.parse_args())):
        print(f"{label:<36} {figure}", flush=True)
