"""`marabunta simulate`"""

import sys
import time
from contextlib import redirect_stdout
from itertools import combinations
from json import dumps
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple

import typer

from marabunta.cli import games as shared
from marabunta.cli.errors import fail
from marabunta.cli.games import Config, Dask, Debug, Jobs, Latency, ModeName, Params, Seconds, Seed, Size, say, warn
from marabunta.cli.output import print_json, print_table
from marabunta.cli.remote import Json, StateDir
from marabunta.cli.replay import Server, replay_file

if TYPE_CHECKING:
    from marabunta.bots.loading import Entrant
    from marabunta.bots.simulator.game import Terms
    from marabunta.bots.simulator.series import Matchup, Report

LISTED_GAMES = 5
NUMBERED_GAMES = 20


def simulate(
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help="House bots, Python files or folders.")],
    games: Annotated[int, typer.Option(min=1, max=10**7, help="With --table, for each pair.")] = 100,
    seed: Seed = 0,
    jobs: Jobs = None,
    size: Size = None,
    mode: ModeName = None,
    seconds: Seconds = None,
    config: Config = None,
    replays: Annotated[Path | None, typer.Option(file_okay=False, help="Keep each game's replay here.")] = None,
    dask: Dask = None,
    params: Params = None,
    latency_ms: Latency = None,
    table: Annotated[bool, typer.Option("--table", help="Play all against all, two at a time.")] = False,
    game: Annotated[int | None, typer.Option(min=0, help="Play only this game of the batch, and show its log.")] = None,
    rerun: Annotated[
        str | None, typer.Option(metavar="REPLAY", help="Play a finished match again: a file, an id or a URL.")
    ] = None,
    team: Annotated[str | None, typer.Option("--as", help="With --rerun: whose seat the bot takes.")] = None,
    debug: Debug = False,
    break_at: Annotated[int | None, typer.Option(min=0, metavar="TICK", help="--debug, stopping at this tick.")] = None,
    url: Server = None,
    state_dir: StateDir = None,
    json: Json = False,
) -> None:
    """Play many games between bots, on the real rules in virtual time."""
    from marabunta.bots.programs.program import Debugging
    from marabunta.bots.simulator.game import Terms
    from marabunta.bots.simulator.series import Matchup, check_seats, latencies_for, prepare
    from marabunta.cli.workers import job_count, stoppable

    single = game is not None or rerun is not None
    debugging = Debugging(break_at) if debug or break_at is not None else None
    if (game is not None) + (rerun is not None) + table > 1:
        fail("--game, --rerun and --table don't go together")
    if debugging and not single:
        fail("--debug and --break-at are for one game: add --game N or --rerun REPLAY")
    if team is not None and rerun is None:
        fail("--as goes with --rerun")
    if rerun is not None and (len(bots) > 1 or mode or size or seconds or config or latency_ms):
        fail("--rerun takes one bot, and the replay gives its rivals, its mode and its settings")
    entrants = shared.entrants_of(bots, params)
    if replays:
        _prepare_folder(replays)
    terms = Terms(on_log=(lambda name, line: warn(f"{name}: {line}")) if single else None, debugging=debugging)
    with stoppable():
        if rerun is not None:
            with replay_file(rerun, url, state_dir) as file:
                _rerun(entrants[0], file, team, terms, replays, json)
            return
        played = shared.mode_of(entrants, mode, config, size, seconds)
        latencies = latencies_for(entrants, shared.latencies_of(latency_ms))
        matchup = Matchup(entrants, played, seed, replays, latencies, terms)
        check_seats(played, min(len(entrants), 2) if table else len(entrants))
        with redirect_stdout(sys.stderr):
            for remark in prepare(entrants, played):
                warn(remark)
        options = {"--mode": mode, "--config": config, "--size": size, "--seconds": seconds, "--seed": seed}
        again = Again(bots, params or [], latencies, options)
        if game is not None:
            _one_game(matchup, game, json)
        elif table:
            _all_against_all(matchup, games, min(job_count(jobs), games), dask, again, json)
        else:
            _batch(matchup, games, min(job_count(jobs), games), dask, again, json)


class Again(NamedTuple):
    """How to ask for one game of the batch."""

    bots: list[str]
    params: list[str]
    latencies: list[float]
    options: dict[str, Any]

    def command(self, game: int) -> str:
        words = ["simulate", *self.bots]
        words += [word for param in self.params for word in ("--param", param)]
        latencies = ",".join(f"{ms:.15g}" for ms in self.latencies) if any(self.latencies) else None
        for option, value in (self.options | {"--latency-ms": latencies, "--game": game}).items():
            words += [] if value is None else [option, str(value)]
        return shared.command_line(*words)

    def between(self, one: int, other: int) -> "Again":
        params = []
        for param in self.params:
            number, setting = shared.split_param(param, len(self.bots))
            params += [f"{place}:{setting}" for place, side in enumerate((one, other), 1) if side == number]
        pair = [self.bots[one], self.bots[other]]
        return Again(pair, params, [self.latencies[one], self.latencies[other]], self.options)


def _batch(matchup: "Matchup", games: int, jobs: int, dask: str | None, again: Again, json: bool) -> None:
    from marabunta.bots.simulator.series import play_series
    from marabunta.cli.workers import workers

    with workers(jobs, dask) as executor, shared.playing(games) as advance:
        report = play_series(matchup, range(games), executor, advance)
    _warn_of_failures(report, again)
    if json:
        print_json(shared.figures(report))
        return
    rows = [
        [name, wins, f"{wins / games:.1%}", f"{low:.1%} to {high:.1%}"]
        for name, wins, (low, high) in zip(report.bots, report.wins, report.intervals, strict=True)
    ]
    print_table(["Bot", "Wins", "Rate", "95% interval"], rows)
    speed = report.game_seconds / max(report.wall_seconds, 0.001)
    print(f"{games} games, {report.draws} drawn, {report.timeouts} at the time limit; {speed:,.0f}× real time")
    if lost := report.lost[0]:
        print(f"{report.bots[0]} lost {_numbered(lost)}. To play one again:")
        print(*(f"  {again.command(number)}" for number in lost[:LISTED_GAMES]), sep="\n")


def _all_against_all(matchup: "Matchup", games: int, jobs: int, dask: str | None, again: Again, json: bool) -> None:
    from marabunta.bots.simulator.series import names_of, play_series
    from marabunta.cli.workers import workers

    names = names_of(matchup.entrants)
    pairs, sides = list(combinations(range(len(names)), 2)), range(len(names))
    wins, draws = ([[0] * len(names) for _ in names] for _ in range(2))
    faults = [0] * len(names)
    with workers(jobs, dask) as executor, shared.playing(games * len(pairs)) as advance:
        for one, other in pairs:
            folder = matchup.replays and matchup.replays / f"{names[one]}-{names[other]}"
            if folder:
                _prepare_folder(folder)
            theirs = again.between(one, other)
            entrants = [matchup.entrants[one], matchup.entrants[other]]
            pairing = matchup._replace(entrants=entrants, latencies_ms=theirs.latencies, replays=folder)
            report = play_series(pairing, range(games), executor, advance)
            _warn_of_failures(report, theirs)
            wins[one][other], wins[other][one] = report.wins
            draws[one][other] = draws[other][one] = report.draws
            faults[one], faults[other] = faults[one] + report.faults[0], faults[other] + report.faults[1]
    scores = [round((sum(wins[side]) + sum(draws[side]) / 2) / games / (len(names) - 1), 4) for side in sides]
    if json:
        print_json({"bots": names, "games": games, "wins": wins, "draws": draws, "faults": faults, "scores": scores})
        return

    def share(one: int, other: int) -> str:
        return "" if one == other else f"{(wins[one][other] + draws[one][other] / 2) / games:.1%}"

    order = sorted(sides, key=lambda side: -scores[side])
    rows = [[names[one], f"{scores[one]:.1%}", *(share(one, other) for other in order)] for one in order]
    print_table(["Bot", "Overall", *(names[side] for side in order)], rows)
    print(f"Each row's share of the points, in {games} games a pair. A draw is half a point")


def _one_game(matchup: "Matchup", number: int, json: bool) -> None:
    from marabunta.bots.simulator.series import outcome_of, play_game, report_on

    with redirect_stdout(sys.stderr):
        began, game = time.perf_counter(), play_game(matchup, number)
    outcome = outcome_of(matchup, number, game)
    report = report_on(matchup, {number: outcome}, time.perf_counter() - began)
    for side, details in outcome.faults.items():
        warn(f"{report.bots[side]} failed in game {number}:\n{details}")
    if json:
        print_json(shared.figures(report))
        return
    winner = "nobody" if outcome.winner is None else report.bots[outcome.winner]
    say(f"Game {number}: {winner} wins ({game.result.ending}) after {game.seconds:.1f} s")
    _say_where(matchup.replays, game.result.id)


def _rerun(entrant: "Entrant", file: Path, team: str | None, terms: "Terms", replays: Path | None, json: bool) -> None:
    from marabunta.bots.simulator.rerun import rerun
    from marabunta.bots.simulator.series import keep_replay

    with redirect_stdout(sys.stderr):
        report, game = rerun(entrant, file, team, terms)
    if replays:
        keep_replay(game, replays)
    if failure := game.sides[0].details:
        warn(f"{entrant.name} failed:\n{failure}")
    if json:
        print_json(shared.figures(report))
        return
    if report.diverged_at is None:
        say(f"As {report.team}, {entrant.name} gave the recorded commands at every tick.")
    else:
        moment = f"tick {report.diverged_at} of round {report.diverged_in_round}"
        say(f"As {report.team}, {entrant.name} first gave other commands at {moment}.")
        say(f"  recorded: {dumps(report.recorded)}\n  now: {dumps(report.given)}")
        if report.restarted_at is not None:
            print(
                f"The server restarted at tick {report.restarted_at}, which may be the cause: the bot that played was"
                " started afresh there, or heard some ticks twice."
            )
        print("From there on, the rivals' recorded commands no longer answer what it does.")
    winners = f"{report.winner or 'Nobody'} wins ({report.ending}); in the replay, {report.recorded_winner or 'nobody'}"
    say(f"{winners} won.")
    _say_where(replays, game.result.id)


def _say_where(replays: Path | None, match: str) -> None:
    if replays:
        print(f"Its replay, with the bots' notes, is {replays / match}.jsonl.gz")
    else:
        print("Add --replays FOLDER to keep its replay, with the bots' notes, or --break-at TICK to debug it.")


def _warn_of_failures(report: "Report", again: Again) -> None:
    for name, crashed, details in zip(report.bots, report.crashed, report.tracebacks, strict=True):
        if crashed:
            warn(f"{name} failed in {_numbered(crashed)}, and lost them. In game {crashed[0]}:\n{details}")
            warn("\n".join(["To play one again:", *(f"  {again.command(n)}" for n in crashed[:LISTED_GAMES])]))


def _numbered(games: list[int]) -> str:
    shown = ", ".join(map(str, games[:NUMBERED_GAMES])) + ("…" if len(games) > NUMBERED_GAMES else "")
    return f"{len(games)} game{'s' * (len(games) > 1)} ({shown})"


def _prepare_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError as error:
        fail(f"can't write replays in {folder}: {error.strerror}")
