"""A player's side of the match protocol, with no I/O: logging in, quick match and play again."""

from collections.abc import Callable, Generator
from itertools import count
from typing import Any, Literal, Protocol

from msgspec.structs import replace

from marabunta.bots.bot import Bot
from marabunta.bots.match_driver import MatchDriver
from marabunta.match.modes import ARENA
from marabunta.protocol import notices, requests
from marabunta.protocol.codec import encode
from marabunta.protocol.lockstep import LONGEST_LOG, Tick, TickDone
from marabunta.protocol.snapshots import MatchState, MatchView, Result, RoomView
from marabunta.protocol.values import Fleet, InvalidMessage, Refusal
from marabunta.rules.numbers import Rules, from_table

Errand = Generator[requests.Request, notices.Ok, None]
"""Requests that are sent one at a time, each once the one before it is accepted."""
LONGEST_MESSAGE = 16 * 2**10
"""A server's default `message_bytes`."""
Send = Callable[[Any], None]
Lockstep = bool | Literal["by_ticks"]
KIT_LOCKSTEP: Lockstep = "by_ticks"


class Driver(Protocol):
    """Plays a match from what a player is told, as `MatchDriver` does for a kit bot."""

    def hear(self, message: object) -> None: ...

    def pass_time(self, seconds: float) -> None:
        """One that only answers ticks needs neither this nor `think`."""
        return

    def think(self) -> None:
        """Called ten times a second."""
        return

    def stand_down(self) -> None:
        """What it knows of the match may no longer be true."""
        return


class OwnDriver(Protocol):
    """A bot that is not simply a kit class: a program, say."""

    lockstep: Lockstep

    def fleet_for(self, rules: Rules) -> Fleet: ...

    def driver(self, send: Send) -> Driver: ...


Playable = type[Bot] | OwnDriver


def driver_for(bot: Playable, send: Send) -> Driver:
    return MatchDriver(bot, send) if isinstance(bot, type) else bot.driver(send)


def to_wire(request: object) -> bytes:
    """A server closes on a message that is too long, so a `tick.done` sheds its drawings, then its log."""
    while len(text := encode(request)) > LONGEST_MESSAGE and isinstance(request, TickDone):
        if request.draw:
            request = replace(request, draw=request.draw[: len(request.draw) * 3 // 4])
        elif request.log:
            request = replace(request, log=request.log[: len(request.log) // 2])
        else:
            raise InvalidMessage(f"$.commands: a tick's commands take {LONGEST_MESSAGE} bytes at most")
    return text


def last_words(tick: Tick, fault: BaseException) -> TickDone:
    """The answer of a bot that failed: no commands, and the cause for its notes."""
    cause = f"{type(fault).__name__}: {fault}".encode(errors="replace").decode()
    if len(cause) > LONGEST_LOG:  # The cause comes first, and the last log lines at the end.
        cause = f"{cause[:300]}…{cause[301 - LONGEST_LOG :]}"
    return TickDone(tick.tick, log=cause)


def is_playing(snapshot: notices.StateChanged) -> bool:
    return any(player.name == snapshot.you.name and player.status == "playing" for player in snapshot.match.players)


def lockstep_for(bot: Playable) -> Lockstep:
    return KIT_LOCKSTEP if isinstance(bot, type) else bot.lockstep


def rules_of(lobby: notices.LobbyChanged) -> dict[str, Rules]:
    return {mode.name: from_table(mode.rules) for mode in lobby.modes}


class Session:
    """Give it each message with `hear`. It sends through `send`, and a refused errand raises `Refusal` from `hear`."""

    def __init__(self, bot_class: Playable, send: Callable[[requests.Request], None]) -> None:
        self._bot_class, self._send = bot_class, send
        self.captain = driver_for(bot_class, send)
        """Call its `pass_time` and `think` ten times a second."""
        self.token: str | None = None
        self.match: MatchView | None = None
        """The current match, or the last."""
        self.seated = False
        self.on_free: Callable[[Result | None], None] = lambda result: None
        """Called when the player has no match to play: after a login without a seat, and when a match is over."""
        self._rules: dict[str, Rules] = {}
        self._rooms: list[RoomView] = []
        self.name = ""
        """As the server spells it."""
        self._refs = map("errand-{}".format, count())
        self._errand: tuple[str, Errand] | None = None
        self._result: Result | None = None
        """Of a match that ended, until `on_free` has been told."""

    def login(self, name: str, key: str | None = None, match: str | None = None, mode: str = ARENA) -> None:
        """With a runner's key, `match` is the game to play for that team, and `mode` is its mode."""
        self.captain.stand_down()
        self._run(self._login(name, key, match, mode))

    def quick_match(self, mode: str) -> None:
        """Enter the best open room of a mode, or the arena."""
        self._run(self._quick_match(mode))

    def play_again(self) -> None:
        """A started match of the same mode and size as the last, with house bots in the other seats."""
        if not self.match:
            raise Refusal("not_in_match", "there is no match to play again")
        self._run(self._play_again(self.match))

    def give_up(self) -> None:
        """Free the seat for good, without waiting for the answer."""
        if self.seated and self.match and self.match.state is not MatchState.MATCH_ENDED:
            self._send(requests.Leave() if self.match.state is MatchState.MATCH_STARTING else requests.Surrender())

    def hear(self, message: Any) -> None:
        self.captain.hear(message)
        match message:
            case notices.Ok() | notices.Refused() if self._errand and message.ref == self._errand[0]:
                errand, self._errand = self._errand[1], None
                if isinstance(message, notices.Refused):
                    raise Refusal(message.code, message.message)
                self._run(errand, message)
            case notices.LobbyChanged():
                self._rules = rules_of(message)
                self._rooms = message.rooms
            case notices.StateChanged():
                self.match = message.match
                if is_playing(message):
                    self.seated = True
                else:
                    self._free(None)
            case notices.MatchEnded() if self.match and message.result.id == self.match.id:
                self._free(message.result)
            case notices.ResultPending() | notices.RoomClosed() if self.match and message.match == self.match.id:
                self._free(None)

    def _free(self, result: Result | None) -> None:
        was_seated, self.seated = self.seated, False
        self.captain.stand_down()
        if was_seated:
            self._result = result
            if not self._errand:
                self._tell_free()

    def _tell_free(self) -> None:
        result, self._result = self._result, None
        self.on_free(result)

    def _run(self, errand: Errand, answer: Any = None) -> None:
        try:
            request = errand.send(answer)
        except StopIteration:
            if not self.seated:  # After a login without a seat, or a match that ended before the errand did.
                self._tell_free()
            return
        request.ref = ref = next(self._refs)
        self._errand = ref, errand
        self._send(request)

    def _fleet(self, mode: str) -> Any:
        return self._bot_class.fleet_for(self._rules[mode]) if mode in self._rules else None

    def _login(self, name: str, key: str | None, match: str | None, mode: str) -> Errand:
        self.name, self.seated = name, False
        yield requests.WatchLobby(once=True)
        login = requests.Login(name, key, self.token, bot=True, lockstep=lockstep_for(self._bot_class))
        if match:
            login.match, login.fleet = match, self._fleet(mode)
        answer = yield login
        self.token, self.name = answer.token, answer.name or name

    def _quick_match(self, mode: str) -> Errand:
        played = mode
        if mode == ARENA:  # It leads to the team's official match if there is one, whose mode may allow less.
            yield requests.WatchLobby(once=True)
            played = next((room.mode for room in self._rooms if self.name in room.awaited), mode)
        yield requests.QuickMatch(mode, self._fleet(played))

    def _play_again(self, last: MatchView) -> Errand:
        self.give_up()
        seats = len(last.players) if last.kind == "arena" else last.seats
        yield requests.CreateMatch(last.mode, seats, self._fleet(last.mode))
        for _ in range(seats - 1):
            yield requests.AddBot()
        yield requests.StartMatch()
