"""The match protocol: each request gets one answer, after the notifications that it caused."""

from typing import Any

from marabunta.lobby.logins import Player
from marabunta.lobby.registry import Place
from marabunta.match.modes import mode_named
from marabunta.protocol import requests
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.notices import Ok, Refused
from marabunta.protocol.values import Refusal
from marabunta.sockets.shared import Peer

WITHOUT_OK = (requests.VesselCommand, TickDone)
ABOUT_WATCHING = (requests.Spectate, requests.StopSpectating)


class MatchProtocol:
    def __init__(self, peer: Peer) -> None:
        self._peer, self._lobby, self._outbox = peer, peer.shared.lobby, peer.outbox
        self.player: Player | None = None
        self._watching: Place | None = None

    def is_play(self, message: object, is_short: bool) -> bool:
        """A move in the game, or the answer that a lockstep bot owes, which may be long."""
        if not (seat := self.player and self.player.seat):
            return False
        if type(message) is TickDone:
            return bool(seat.unanswered and seat.unanswered.tick == message.tick)
        return is_short and isinstance(message, requests.PlayRequest)

    def serve(self, request: requests.Request) -> None:
        # A request waits for news that its sender is owed, so that it never acts on a state that they can't know.
        watching = isinstance(request, ABOUT_WATCHING)
        self._peer.after_news_of(self._watching if watching else self._place, self._serve, request)

    def stop_watching(self) -> None:
        self._lobby.listing.watchers.pop(self._outbox, None)
        self._stop_spectating()

    def end(self) -> None:
        if self.player:
            self._lobby.logins.logout(self.player)
            self.player = None

    @property
    def _place(self) -> Place | None:
        seat = self.player and self.player.seat
        return self._lobby.registry.place_of.get(seat) if seat else None

    def _serve(self, request: Any) -> None:
        before = self._place
        answer: Ok | Refused
        try:
            if isinstance(request, WITHOUT_OK):
                self._lobby.seat_requests.serve(self._logged_in(), request)
                return
            answer = self._carry_out(request)
            answer.ref = request.ref
        except Refusal as refusal:
            # Any bot's last commands cross the news of a death or an end. They must not hide a team's real trouble.
            routine = self.player and isinstance(request, WITHOUT_OK)
            self._peer.shared.troubles.note(None if routine else self._peer.name, refusal.code, refusal.message)
            answer = Refused(refusal.code, refusal.message, request.ref)
        concerned = self._watching if isinstance(request, requests.Spectate) else self._place or before
        self._peer.after_news_of(concerned, self._answer, answer)

    def _answer(self, answer: Ok | Refused) -> None:
        if type(answer) is Ok:
            self._lobby.listing.catch_up(self._outbox)
        self._outbox.notify(answer)

    def _carry_out(self, request: Any) -> Ok:
        lobby = self._lobby
        match request:
            case requests.Login():
                return self._login(request)
            case requests.WatchLobby(once=True):
                self._outbox.notify(lobby.listing.current)
            case requests.WatchLobby():
                lobby.listing.watchers[self._outbox] = None
            case requests.PeekMatch():
                return Ok(match=request.match, mode=lobby.registry.find(request.match).record.mode.name)
            case requests.Spectate():
                self._spectate(lobby.registry.find(request.match))
            case requests.StopSpectating():
                self._stop_spectating()
            case requests.Exhibition():
                mode = mode_named(lobby.modes, request.mode)
                return Ok(match=lobby.exhibitions.find_or_start(mode, self._peer.address).id)
            case _ if isinstance(request, requests.JoinRequest):
                return Ok(match=lobby.joining.serve(self._logged_in(), request).id)
            case _:
                lobby.seat_requests.serve(self._logged_in(), request)
        return Ok()

    def _logged_in(self) -> Player:
        if not self.player:
            raise Refusal("not_logged_in", "log in first")
        return self.player

    def _login(self, request: requests.Login) -> Ok:
        login = self._lobby.joining.seat_runner if request.match else self._lobby.logins.login
        player = login(request, self._peer.caller)
        if self.player and player is not self.player and (not player.seat or player.seat is not self.player.seat):
            self.end()
        self.player, self._peer.name = player, player.name
        return Ok(token=player.token or None, match=self._place.id if self._place else None, name=player.name)

    def _spectate(self, place: Place) -> None:
        self._lobby.registry.check_room_to_watch(place)
        self._stop_spectating()
        place.spectate(self._outbox)
        self._watching = place

    def _stop_spectating(self) -> None:
        if self._watching:
            self._watching.stop_spectating(self._outbox)
            self._watching = None
