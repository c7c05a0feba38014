"""Standings, history and corrections over many results, and tournaments of many teams."""

import threading
import time
from collections import Counter
from contextlib import closing
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from marabunta.contest.pace import open_round
from marabunta.contest.plans import plan_of
from marabunta.contest.progress import Progress
from marabunta.contest.ratings import rate
from marabunta.contest.series import Game
from marabunta.contest.tournament import Tournament
from marabunta.contest.views import Views
from marabunta.match.modes import build_modes
from marabunta.protocol.codec import encode
from marabunta.store.folder import StateFolder
from marabunta.store.results import Results
from tests.store.made_up import result
from tests.support.daemon import Daemon
from tests.support.rig import InlineDatabase

TEAMS = [f"team{number}" for number in range(256)]
READS = {
    "standings": "/api/standings",
    "one mode's ratings": "/api/standings?mode=arena",
    "a team's history": "/api/team?name=team0",
    "the match list": "/api/matches",
    "the most matches at once": "/api/matches?limit=1000",
    "a filter that finds nothing": "/api/matches?mode=arena&kind=official",
    "a team's matches, from the middle": "/api/matches?team=team0&mode=arena&before=m5000",
}


def run() -> list[tuple[str, str]]:
    figures = []
    with TemporaryDirectory() as folder:
        daemon, stored = Daemon(folder), 0
        for count in (10_000, 100_000):
            _store_results(daemon.state_dir, range(stored, stored := count))
            with daemon:
                figures += [(f"{count:,} results: {label}", figure) for label, figure in _history(daemon, count)]
    for format_ in ("round-robin", "swiss", "knockout"):
        figures += [(f"{format_} of {teams}, at its slowest", _tournament(format_, teams)) for teams in (40, 256)]
    return figures


def _store_results(state_dir, numbers):
    folder, random = StateFolder(state_dir), Random(numbers[0])
    state_dir.mkdir(exist_ok=True)
    database = InlineDatabase(folder.database)
    results = Results(database, rate)
    with closing(database.connection) as connection, connection:
        for number in numbers:
            game = result(f"m{number}", *random.sample(TEAMS[:100], 2))
            results.insert(connection, replace(game, ended_at=number * 5.0))


def _history(daemon, count):
    for label, path in READS.items():
        yield label, _ms(median(_timed(daemon.api, "GET", _unseen(path, number)) for number in range(9)))
    ruling = {"winner": None, "reason": "benchmark"}
    yield "correcting the last", _ms(_timed(daemon.api, "POST", f"/api/admin/matches/m{count - 1}/correct", ruling))

    start, pauses, waits = time.perf_counter(), [], []
    correcting = threading.Thread(target=daemon.api, args=("POST", "/api/admin/matches/m0/correct", ruling))
    correcting.start()
    while correcting.is_alive():
        pauses.append(_timed(daemon.api, "GET", "/healthz"))
        waits.append(_timed(daemon.api, "GET", "/api/matches/m1"))
        correcting.join(0.05)
    yield "correcting the first", f"{time.perf_counter() - start:.1f} s"
    yield "meanwhile, the slowest answer", f"{_ms(max(pauses))}; from the database, {_ms(max(waits))}"


def _tournament(format_, teams):
    """The longest that each step holds the reactor, in CPU time."""
    random, slowest = Random(teams), Counter()
    progress = Progress(Tournament("cup", format_, "arena", 1, 120, TEAMS[:teams], "salt", "running"))
    views, mode = Views(progress, lambda game: None), build_modes()["arena"]

    def step(label, action, *args):
        start = time.thread_time()
        action(*args)
        slowest[label] = max(slowest[label], time.thread_time() - start)

    def advance():
        progress.advance()
        open_round(progress, 0)
        plan_of(progress, mode)
        views.changed()

    def rule(game):
        progress.copy().amend(replace(game, winner=None), rematch=False)

    while progress.tournament.state != "finished":
        step("draw", lambda: (advance(), encode(progress.tournament)))
        step("a page", lambda: encode(views.view(first=-1, encoded=True)))
        for _, series in list(progress.unplayed()):
            progress.record(Game(series.next_game, "time", random.choice(series.teams), series.teams))
    step("whole view", lambda: encode(views.view(encoded=True)))
    step("ruling", rule, next(iter(progress.games.values())))
    return ", ".join(f"{label} {_ms(seconds)}" for label, seconds in slowest.items())


def _unseen(path, number):
    """So that the answer is made, and not one that was kept."""
    return f"{path}{'&' if '?' in path else '?'}try={number}"


def _timed(action, *args):
    start = time.perf_counter()
    action(*args)
    return time.perf_counter() - start


def _ms(seconds):
    return f"{seconds * 1000:.1f} ms"
