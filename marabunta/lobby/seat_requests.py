"""What a player asks of the match that they sit in."""

from marabunta.lobby.house import House, bot_behind
from marabunta.lobby.logins import Player
from marabunta.lobby.registry import Place, Registry
from marabunta.lobby.seat_changes import Seats
from marabunta.match.engine import Match
from marabunta.match.record import Seat
from marabunta.match.states import check_accepted
from marabunta.protocol import requests
from marabunta.protocol.lockstep import TickDone
from marabunta.protocol.requests import PlayRequest, SeatRequest
from marabunta.protocol.values import Refusal
from marabunta.rules.fleet import checked_fleet

_PLAY = PlayRequest | TickDone
_QUITTING = requests.Leave | requests.Surrender


class SeatRequests:
    def __init__(self, registry: Registry, seats: Seats, house: House) -> None:
        self._registry, self._place_of, self._seats, self._house = registry, registry.place_of, seats, house

    def serve(self, player: Player, request: SeatRequest | TickDone) -> None:
        seat = player.seat
        if not seat or not (place := self._place_of.get(seat)):
            self._serve_without_a_seat(player, request)
        elif isinstance(request, _PLAY) and isinstance(place, Match):
            place.request(seat, request)
        elif not isinstance(request, TickDone):
            with self._registry.one_change():
                if isinstance(place, Match):
                    place.together(self._serve, place, seat, request)
                else:
                    self._serve(place, seat, request)
                if isinstance(request, requests.Leave):
                    player.seat = None
                    self._registry.note_change(place)  # To the match, it is no news that a surrendered player has gone.

    def _serve_without_a_seat(self, player: Player, request: SeatRequest | TickDone) -> None:
        """The team's classic fleet may be in the player's way."""
        fleet = None if player.login.match else self._registry.seat_of.get(player.name)
        if fleet and fleet.classic and isinstance(request, _QUITTING):
            if self._registry.official_game_of(player.name):
                raise Refusal("not_in_match", "your team's classic pilots have the seat, in an official game")
            self._seats.vacate(fleet)
        elif not isinstance(request, TickDone):  # An answer may cross the news of the end.
            if player.seat:
                raise Refusal("wrong_state", "your match is over")
            raise Refusal("not_in_match", "you have no seat in a match")

    def _serve(self, place: Place, seat: Seat, request: SeatRequest) -> None:
        check_accepted(place.record.state, type(request))
        match request:
            case requests.SetFleet():
                place.set_fleet(seat, checked_fleet(request.fleet, place.record.mode.rules))
            case requests.Leave():
                place.leave(seat)
            case requests.Surrender() if isinstance(place, Match):
                if seat.status == "surrendered":
                    raise Refusal("not_in_match", "you have surrendered")
                place.surrender(seat)
            case _ if isinstance(place, Match) and seat.name == place.record.creator:
                self._serve_creator(place, seat, request)
            case _:
                raise Refusal("not_creator", "only the room's creator may do that")
        if isinstance(place, Match) and seat.name == place.record.creator:
            place.keep_timer("creator", 0, wanted=False)  # The room's host sets it afresh.

    def _serve_creator(self, match: Match, creator: Seat, request: SeatRequest) -> None:
        match request:
            case requests.Assign():
                match.assign(request.player, request.team)
            case requests.AddBot():
                self._house.check_room_for_a_bot(match)
                self._house.check_address(creator.address)
                self._house.seat(match, request.bot)
            case requests.FillRoom():
                self._house.check_address(creator.address)
                self._house.fill(match, request.bot and bot_behind(request.bot))
            case requests.RemovePlayer():
                self._remove(match, match.record.seat(request.player), creator)
            case requests.StartMatch():
                match.check_ready()
                self._registry.overload.check()
                match.start()

    def _remove(self, match: Match, seat: Seat, creator: Seat) -> None:
        if seat is creator:
            raise Refusal("unknown_player", "to remove yourself, leave")
        if seat.house:
            match.leave(seat)
        else:
            self._registry.host_of(match).bar(match.record, seat.name)
            self._seats.vacate(seat, "removed")
