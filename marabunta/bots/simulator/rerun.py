"""A match that was timed by ticks, played again: a bot in one seat, and the recorded commands in the others."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from zope.interface import implementer

from marabunta.bots.loading import Entrant
from marabunta.bots.simulator.game import Contender, PlayedGame, Side, Sitting, Terms
from marabunta.bots.simulator.series import prepare
from marabunta.interfaces import NOBODY, INotificationSink
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.match.record import WHOLE_FLEET, MatchRecord, Seat
from marabunta.protocol import feed, notices
from marabunta.protocol.lockstep import Order
from marabunta.protocol.names import name_key
from marabunta.protocol.requests import VesselCommand
from marabunta.protocol.snapshots import Ending, Result
from marabunta.protocol.values import InvalidMessage, Refusal, printable
from marabunta.rules.fleet import checked_fleet
from marabunta.rules.numbers import to_ms
from marabunta.store.replays import read_header, read_replay

Moment = tuple[int, int]
"""A round, and the tick that was answered."""
Given = list[tuple[str, int, feed.Commanded]]
"""Commands, each with its player and its vessel's number."""


class Rerun(Struct):
    match: str
    team: str
    diverged_at: int | None
    """The first tick at which the bot gave other commands."""
    diverged_in_round: int | None
    recorded: list[Any]
    """The commands at that tick, as in `tick.done`."""
    given: list[Any]
    winner: str | None
    ending: Ending
    recorded_winner: str | None
    failure: str | None
    restarted_at: int | None = None
    """The tick from which the server last went on after a restart, in that round and up to `diverged_at`."""


def rerun(entrant: Entrant, replay: Path, team: str | None, terms: Terms) -> tuple[Rerun, PlayedGame]:
    """`team` names a team or one player. It may be left out if the bot has that name."""
    mode, recording = _mode_of(replay), Recording()
    recording.read(replay, mode)
    if not (result := recording.result):
        raise Refusal("unfinished", f"{replay.name} ends before its match does, and only the end gives the seed")
    team, ours = _seats_of(team, entrant, result)
    prepare([entrant], mode)

    record = MatchRecord(f"rerun-{result.id}", mode, "exhibition", result.seed, len(result.players), opened_at=0)
    with Sitting(record, terms) as sitting:
        match, sides = sitting.match, [Side()]
        for player in result.players:
            if player.name in ours:
                sitting.enter(Contender(player.name, entrant), sides[0], player.fleet)
            else:
                seat = Seat(player.name, checked_fleet(player.fleet, mode.rules), bot=player.bot)
                match.join(seat, {WHOLE_FLEET: NOBODY})
                sides.append(Side())
                sides[-1].seats.append(seat)
            if mode.teams:
                match.assign(player.name, player.team)
        match.spectate(prompter := Prompter(match, recording, ours))
        game = sitting.play(sides)

    last = len(result.rounds), result.rounds[-1].ms // mode.rules.tick_ms if result.rounds else 0
    reached = len(game.result.rounds), game.result.rounds[-1].ms // mode.rules.tick_ms
    moments = sorted(one for one in recording.given.keys() | prompter.seen.given.keys() if one < min(last, reached))
    differences = ((one, recording.orders(one, ours), prompter.seen.orders(one, ours)) for one in moments)
    (round_number, tick), then, now = next((one for one in differences if one[1] != one[2]), ((None, None), [], []))
    if tick is None and sides[0].failure and reached < last:
        round_number, tick = reached[0], max(reached[1] - 1, 0)  # It surrendered there, and the next tick ended it.
    report = Rerun(
        match=result.id,
        team=team,
        diverged_at=tick,
        diverged_in_round=round_number,
        recorded=msgspec.to_builtins(then),
        given=msgspec.to_builtins(now),
        winner=game.result.winner,
        ending=game.result.ending,
        recorded_winner=result.winner,
        failure=sides[0].failure,
        restarted_at=max(
            (at for one, at in recording.restarts if one == round_number and at <= (tick or 0)), default=None
        ),
    )
    return report, game


class Recording:
    """What the players did in a match, from its feed."""

    def __init__(self) -> None:
        self.given: dict[Moment, Given] = defaultdict(list)
        self.surrenders: dict[str, Moment] = {}
        self.restarts: list[Moment] = []
        self.result: Result | None = None
        self.round_number = self._announced_round = 0
        self._owners: list[tuple[str, int]] = []

    def read(self, replay: Path, mode: Mode) -> None:
        tick, tick_ms, at_ms = 0, mode.rules.tick_ms, 0
        for message in read_replay(replay):
            begun = self.round_number
            self.follow(message)
            if isinstance(message, notices.SpectateWorld) and self.round_number != begun:
                tick, at_ms = 0, message.ms + to_ms(mode.countdown_seconds)
            elif isinstance(message, notices.SpectateWorld):  # Only a restart gives a round's world again.
                self.restarts.append((self.round_number, tick + max(message.ms - at_ms, 0) // tick_ms))
            elif isinstance(message, notices.SpectateFrame) and message.tick is not None:
                tick, at_ms = message.tick, message.ms
                for player, moment in self.surrenders.items():  # While the match waited, this tick was due already.
                    self.surrenders[player] = min(moment, (self.round_number, tick - 1))
            elif isinstance(message, notices.SpectateFrame):
                now = self.round_number, tick + max(message.ms - at_ms, 0) // tick_ms  # Quiet ticks leave no frame.
                for change in message.changes:
                    if isinstance(change, feed.Destroyed) and change.cause == "surrender":
                        self.surrenders.setdefault(self._owners[change.vessel][0], now)
            elif isinstance(message, notices.SpectateStateChanged):
                for player_view in message.match.players:
                    if player_view.status == "surrendered":  # Between rounds, with no vessel to lose.
                        self.surrenders.setdefault(player_view.name, (self.round_number + 1, 0))

    def follow(self, message: object) -> None:
        if type(message) is notices.SpectateFrame and message.tick:
            for change in message.changes:
                if type(change) is feed.Commanded:
                    self.given[self.round_number, message.tick - 1].append((*self._owners[change.vessel], change))
        elif type(message) is notices.SpectateStateChanged:
            self._announced_round = message.match.round_number
        elif type(message) is notices.SpectateWorld:
            self.round_number = self._announced_round
            self._owners = [(one.player, int(one.name.rpartition(":")[2])) for one in message.world.vessels]
        elif type(message) is notices.MatchEnded:
            self.result = message.result

    def orders(self, moment: Moment, players: list[str]) -> list[Order]:
        """The order among different vessels' commands makes no difference."""
        given = sorted((one for one in self.given.get(moment, ()) if one[0] in players), key=lambda one: one[:2])
        return [Order(number, change.command) for _, number, change in given]


@implementer(INotificationSink)
class Prompter:
    """Watches the new match, and after each tick gives the commands that the other players gave then."""

    def __init__(self, match: Match, recording: Recording, ours: list[str]) -> None:
        self._match, self._recording, self._ours = match, recording, ours
        self.seen = Recording()

    def notify(self, message: object) -> None:
        self.seen.follow(message)
        tick = message.tick if type(message) is notices.SpectateFrame else None
        if tick or type(message) is notices.RoundStarted:
            self._match.clock.callLater(0, self._prompt, (self.seen.round_number, tick or 0))

    def _prompt(self, moment: Moment) -> None:
        match = self._match
        for player, number, change in self._recording.given.get(moment, ()):
            if player not in self._ours:
                with suppress(Refusal, InvalidMessage):  # Once the games differ, its vessel may be gone.
                    match.request(match.record.seat(player), VesselCommand(number, change.command, change.free))
        for player, when in self._recording.surrenders.items():
            if when == moment and player not in self._ours and not match.record.result:
                match.surrender(match.record.seat(player))


def _mode_of(replay: Path) -> Mode:
    header = read_header(replay)
    if header.settings is None:
        raise Refusal("old_replay", f"{replay.name} is from a release that did not record enough to play it again")
    try:
        mode = msgspec.convert(header.settings, Mode)
    except msgspec.ValidationError as error:
        raise Refusal("old_replay", f"{replay.name} has settings that this release lacks: {error}") from None
    if not mode.by_ticks:
        raise Refusal("invalid_mode", f"only a match timed by ticks can be played again, and {mode.name} is not")
    return mode


def _seats_of(team: str | None, entrant: Entrant, result: Result) -> tuple[str, list[str]]:
    wanted = entrant.name if team is None else team
    for fold in (str, name_key):
        if found := [one for one in result.players if fold(wanted) in (fold(one.name), fold(one.team))]:
            return wanted, [one.name for one in found]
    players = ", ".join(one.name for one in result.players)
    raise Refusal("unknown_team", printable(f"say with --as whose seat the bot takes: {players}"))
