"""The classic protocol: a thin way into the same matches. Its vessel ids are made and read here, and nowhere else."""

from collections.abc import Callable
from typing import Any

import msgspec

from marabunta.lobby.logins import new_token
from marabunta.match.modes import ARENA
from marabunta.match.record import Seat
from marabunta.protocol import classic
from marabunta.protocol.admin import Universe
from marabunta.protocol.codec import describe
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.rules.numbers import as_table
from marabunta.sockets.closing import Dismissal, not_now
from marabunta.sockets.observer import Observer, universe_named
from marabunta.sockets.shared import Peer
from marabunta.store.keys import same_secret

TRY_AGAIN_LATER = 1013


def vessel_ids(seat: Seat) -> list[str]:
    return [f"{seat.name}:{number}:{token}" for number, token in enumerate(seat.pilot_tokens, 1)]


def team_of(vessel_id: str) -> str:
    return vessel_id.partition(":")[0][:40] or ":"


class ClassicProtocol:
    def __init__(self, peer: Peer) -> None:
        self._peer, self._lobby, self._outbox = peer, peer.shared.lobby, peer.outbox
        self._place_of = self._lobby.registry.place_of
        self.seat: Seat | None = None
        """Set once the connection pilots a vessel."""
        self._number = 0
        self._observer: Observer | None = None

    def command(self, command: Any) -> None:
        if not self.seat:
            raise not_now(command)
        if place := self._place_of.get(self.seat):
            try:
                place.command(self.seat, self._number, command)
            except Refusal as refusal:
                self._outbox.notify(classic.InvalidMsg([f"$: {refusal.message}"]))

    def serve(self, message: classic.ClassicRequest, logged_in: bool) -> None:
        assists, seat, may_fly = self._peer.shared.assists, self.seat, not (self._observer or logged_in)
        match message:
            case classic.Ping():
                self._reply(lambda: classic.Pong(message.n))
            case classic.AskRules() if assists:
                rules = self._rules()
                self._reply(lambda: rules)
            case classic.AskStatus() if assists and seat:
                if place := self._place_of.get(seat):
                    self._reply(lambda: classic.Status(*place.status(seat, self._number)))
            case classic.Connect() if may_fly:
                self._connect(message.id)
            case _ if seat:
                raise not_now(message)
            case classic.Start() if may_fly:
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
        if self._observer:
            self._observer.leave()
            self._observer = None

    def end(self) -> None:
        if self.seat and (place := self._place_of.get(self.seat)):
            place.disconnect(self.seat, self._outbox)

    def _reply(self, answer: Callable[[], object]) -> None:
        """After what the pilot's earlier commands bring, which may wait for a tick."""
        if self.seat and (place := self._place_of.get(self.seat)):
            place.after_commands(self.seat, self._number, lambda: self._outbox.notify(answer()))
        else:
            self._outbox.notify(answer())

    def _rules(self) -> dict[str, Any]:
        seat = self.seat or self._lobby.registry.seat_of.get(self._peer.team or "")
        place = self._place_of.get(seat) if seat else None
        mode = place.record.mode if place else self._lobby.modes[ARENA]
        return classic.RulesReply(mode.size).beside(as_table(mode.rules))

    def _start(self, message: classic.Start) -> None:
        try:
            seat = self._lobby.joining.register(message.team, message.vessels, self._peer.caller, new_token)
        except Refusal as refusal:
            if refusal.code in ("invalid_fleet", "full"):
                raise InvalidMessage(f"$.vessels: {refusal.message}") from None
            if refusal.code == "name_taken":
                raise Dismissal("Team name in use", refusal.message) from None
            raise _busy(refusal) from None
        self._outbox.notify(classic.NewVessels(vessel_ids(seat)))

    def _connect(self, vessel_id: str) -> None:
        if self.seat and vessel_id != vessel_ids(self.seat)[self._number - 1]:
            raise Dismissal("Connected to another vessel")
        seat = self._lobby.registry.seat_of.get(team_of(vessel_id))
        ids = enumerate(vessel_ids(seat) if seat else [], 1)
        number = next((number for number, known in ids if same_secret(vessel_id, known)), None)
        if not (seat and number):
            raise Dismissal("Invalid connect", "no vessel has that id")
        try:
            self._lobby.joining.board(seat, number, self._peer.caller)
        except Refusal as refusal:
            if refusal.code == "too_many_returns":
                raise _busy(refusal) from None
            raise Dismissal("Invalid connect", refusal.message) from None
        self.seat, self._number, self._peer.name = seat, number, seat.name

    def _set_universe(self, message: classic.ConfigUniverse) -> None:
        apocalypse = None if message.notify_start is None else message.notify_start * 60
        order = {"size": message.size, "apocalypseSeconds": apocalypse}
        try:
            universe = msgspec.convert(order, Universe, strict=False)  # Not strict, so that 50.0 is 50.
            universe.apocalypse_interval_seconds = message.notify_interval * 60
            self._peer.shared.referee.set_universe(universe)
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
            place = universe_named(message.universe, self._lobby)
        except Refusal:
            raise Dismissal("Unknown universe") from None
        try:
            self._lobby.registry.check_room_to_watch(place)
        except Refusal as refusal:
            raise _busy(refusal) from None
        self._observer = Observer(place, self._peer, message.dt)


def _busy(refusal: Refusal) -> Dismissal:
    return Dismissal(f"Server busy: {refusal.message}", code=TRY_AGAIN_LATER)
