"""The classic protocol: a thin way into the same matches."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import msgspec

from marabunta.lobby.observer import Observer, universe_named
from marabunta.match.engine import Match
from marabunta.match.modes import ARENA
from marabunta.match.record import Seat
from marabunta.protocol import classic
from marabunta.protocol.admin import Universe
from marabunta.protocol.codec import describe
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules.numbers import as_table
from marabunta.sockets.closing import Dismissal, not_now

if TYPE_CHECKING:
    from marabunta.sockets.session import Session

TRY_AGAIN_LATER = 1013


class ClassicProtocol:
    def __init__(self, session: "Session") -> None:
        self._session, self._lobby, self._outbox = session, session.lobby, session.outbox
        self._match_of = session.lobby.whereabouts.match_of
        self.seat: Seat | None = None
        """Set once the connection pilots a vessel."""
        self._number = 0
        self._vessel_id = ""
        self._observing: tuple[Match, Observer] | None = None

    def command(self, command: Any) -> None:
        if not self.seat:
            raise not_now(command)
        if match := self._match_of.get(self.seat):
            try:
                match.command(self.seat, self._number, command)
            except Refusal as refusal:
                self._outbox.notify(classic.InvalidMsg([f"$: {refusal.message}"]))

    def _reply(self, answer: Callable[[], object]) -> None:
        if self.seat and (match := self._match_of.get(self.seat)):
            match.after_commands(self.seat, self._number, lambda: self._outbox.notify(answer()))
        else:
            self._outbox.notify(answer())

    def serve(self, message: classic.ClassicRequest) -> None:
        assists = self._session.sockets.assists
        match message:
            case classic.Ping():
                self._reply(lambda: classic.Pong(message.n))
            case classic.AskRules() if assists:
                self._tell_rules()
            case classic.AskStatus() if assists and self.seat:
                if match := self._match_of.get(self.seat):
                    seat = self.seat
                    self._reply(lambda: classic.Status(*match.status(seat, self._number)))
            case classic.Connect() if not (self._observing or self._session.match_protocol.player):
                self._connect(message.id)
            case _ if self.seat:
                raise not_now(message)
            case classic.Start() if not (self._observing or self._session.match_protocol.player):
                self._start(message)
            case classic.ConfigUniverse():
                self._set_universe(message)
            case classic.ReserveMatch():
                self._reserve(message)
            case classic.AskWorldReport():
                self._observe(message)
            case _:
                raise not_now(message)

    def stop_observing(self) -> None:
        if self._observing:
            (match, observer), self._observing = self._observing, None
            observer.stop()
            match.stop_spectating(observer)

    def end(self) -> None:
        if self.seat and (match := self._match_of.get(self.seat)):
            match.disconnect(self.seat, self._outbox)

    def _tell_rules(self) -> None:
        seat = self.seat or self._lobby.whereabouts.claims.get(self._session.name or "")
        match = self._match_of.get(seat) if seat else None
        mode = match.record.mode if match else self._lobby.modes[ARENA]
        self._outbox.notify(classic.RulesReply(mode.size).beside(as_table(mode.rules)))

    def _start(self, message: classic.Start) -> None:
        try:
            ids = self._lobby.dock.register(message.team, message.vessels, self._session.caller)
        except Refusal as refusal:
            if refusal.code in ("invalid_fleet", "full"):
                raise InvalidMessage(f"$.vessels: {refusal.message}") from None
            if refusal.code == "name_taken":
                raise Dismissal("Team name in use") from None
            raise _busy(refusal) from None
        self._outbox.notify(classic.NewVessels(ids))

    def _connect(self, vessel_id: str) -> None:
        if self.seat and vessel_id != self._vessel_id:
            raise Dismissal("Connected to another vessel")
        try:
            seat, number = self._lobby.dock.find(vessel_id)
            match = self._match_of[seat]
            match.board(seat, number, self._outbox)
        except Refusal as refusal:
            if refusal.code == "too_many_returns":
                raise _busy(refusal) from None
            raise Dismissal("Invalid connect", refusal.message) from None
        self.seat, self._number, self._vessel_id = seat, number, vessel_id

    def _set_universe(self, message: classic.ConfigUniverse) -> None:
        apocalypse = None if message.notify_start is None else message.notify_start * 60
        order = {"size": message.size, "apocalypseSeconds": apocalypse}
        try:
            universe = msgspec.convert(order, Universe, strict=False)  # Not strict, so that 50.0 is 50.
            universe.apocalypse_interval_seconds = message.notify_interval * 60
            self._session.sockets.referee.set_universe(universe)
        except msgspec.ValidationError as error:
            raise InvalidMessage(describe(error)) from None
        except Refusal as refusal:
            raise InvalidMessage(f"$.size: {refusal.message}") from None

    def _reserve(self, message: classic.ReserveMatch) -> None:
        try:
            self._outbox.notify(classic.MatchReserved(self._lobby.reserved.reserve(message.teams).id))
        except Refusal as refusal:
            raise _busy(refusal) from None

    def _observe(self, message: classic.AskWorldReport) -> None:
        self.stop_observing()
        try:
            match = universe_named(message.universe, self._lobby.registry, self._lobby.arena)
        except Refusal:
            raise Dismissal("Unknown universe") from None
        try:
            self._lobby.registry.check_room_to_watch(match)
        except Refusal as refusal:
            raise _busy(refusal) from None
        observer = Observer(match, self._outbox, message.dt)
        self._observing = match, observer
        match.spectate(observer)


def _busy(refusal: Refusal) -> Dismissal:
    return Dismissal(f"Server busy: {refusal.message}", code=TRY_AGAIN_LATER)
