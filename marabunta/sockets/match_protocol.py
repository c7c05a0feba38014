"""The match protocol: each request gets one answer, after the notifications that it caused."""

from typing import TYPE_CHECKING, Any

from marabunta.lobby.roster import Player
from marabunta.match.engine import Match
from marabunta.match.modes import mode_named
from marabunta.protocol import requests
from marabunta.protocol.notices import Ok, Refused
from marabunta.protocol.values import Refusal

if TYPE_CHECKING:
    from marabunta.sockets.session import Session


class MatchProtocol:
    def __init__(self, session: "Session") -> None:
        self._session, self._lobby, self._outbox = session, session.lobby, session.outbox
        self.player: Player | None = None
        self._watching: Match | None = None

    @property
    def match(self) -> Match | None:
        seat = self.player and self.player.seat
        return self._lobby.whereabouts.match_of.get(seat) if seat else None

    def serve(self, request: requests.Request) -> None:
        # A request waits for news that its sender is owed, so that it never acts on a state that they can't know.
        after_news_of = self._session.after_news_of
        if isinstance(request, requests.Spectate | requests.StopSpectating):
            after_news_of(self._watching, self._serve, request)
        else:
            after_news_of(self.match, self._serve, request)

    def stop_watching(self) -> None:
        self._lobby.listing.watchers.pop(self._outbox, None)
        self._stop_spectating()

    def end(self) -> None:
        if self.player:
            self._lobby.roster.logout(self.player)
            self.player = None

    def _serve(self, request: Any) -> None:
        before = self.match
        answer: Ok | Refused
        try:
            if type(request) is requests.VesselCommand:
                self._lobby.seat_requests.serve(self._logged_in(), request)
                return
            answer = self._carry_out(request)
            answer.ref = request.ref
        except Refusal as refusal:
            # Any bot's last commands cross the news of a death or an end. They must not hide a team's real trouble.
            routine = self.player and type(request) is requests.VesselCommand
            name = None if routine else self._session.name
            self._session.sockets.troubles.note(name, refusal.code, refusal.message)
            answer = Refused(refusal.code, refusal.message, request.ref)
        concerned = self._watching if isinstance(request, requests.Spectate) else self.match or before
        self._session.after_news_of(concerned, self._answer, answer)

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
            case requests.Spectate():
                self._spectate(lobby.registry.find(request.match))
            case requests.StopSpectating():
                self._stop_spectating()
            case requests.Exhibition():
                return Ok(match=lobby.rooms.exhibition(mode_named(lobby.modes, request.mode), self._session.address).id)
            case requests.CreateMatch():
                return Ok(match=lobby.reception.create(self._logged_in(), request).id)
            case requests.JoinMatch():
                return Ok(match=lobby.reception.join(self._logged_in(), request).id)
            case requests.QuickMatch():
                return Ok(match=lobby.reception.quick(self._logged_in(), request).id)
            case _:
                lobby.seat_requests.serve(self._logged_in(), request)
        return Ok()

    def _logged_in(self) -> Player:
        if not self.player:
            raise Refusal("not_logged_in", "log in first")
        return self.player

    def _login(self, request: requests.Login) -> Ok:
        player = self._lobby.roster.login(request, self._session.caller)
        if player is not self.player:
            self.end()
        self.player, self._session.name = player, player.name
        return Ok(token=player.token, match=self.match.id if self.match else None)

    def _spectate(self, match: Match) -> None:
        self._lobby.registry.check_room_to_watch(match)
        self._stop_spectating()
        match.spectate(self._outbox)
        self._watching = match

    def _stop_spectating(self) -> None:
        if self._watching:
            self._watching.stop_spectating(self._outbox)
            self._watching = None
