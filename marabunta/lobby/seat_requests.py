"""What a player asks of the match that they sit in."""

from marabunta.lobby.house import House
from marabunta.lobby.limits import Limits
from marabunta.lobby.registry import Registry
from marabunta.lobby.roster import Player
from marabunta.match.engine import Match
from marabunta.match.record import Seat
from marabunta.match.states import check_accepted
from marabunta.protocol import requests
from marabunta.protocol.requests import PlayRequest, SeatRequest
from marabunta.protocol.values import Refusal
from marabunta.rules.fleet import checked_fleet

CREATORS_OWN = (requests.Assign, requests.AddBot, requests.StartMatch)


class SeatRequests:
    def __init__(self, registry: Registry, house: House, limits: Limits) -> None:
        self._where, self._overload, self._house, self._limits = registry.whereabouts, registry.overload, house, limits

    def serve(self, player: Player, request: SeatRequest) -> None:
        seat = player.seat
        if not seat:
            raise Refusal("not_in_match", "you have no seat in a match")
        if not (match := self._where.match_of.get(seat)):
            raise Refusal("wrong_state", "your match is over")
        if isinstance(request, PlayRequest):
            match.request(seat, request)
        else:
            match.together(self._serve, match, seat, request)
            if isinstance(request, requests.Leave):
                player.seat = None

    def _serve(self, match: Match, seat: Seat, request: SeatRequest) -> None:
        record = match.record
        check_accepted(record.state, type(request))
        is_creator = seat.name == record.creator
        if isinstance(request, CREATORS_OWN) and not is_creator:
            raise Refusal("not_creator", "only the room's creator may do that")
        match request:
            case requests.SetFleet():
                match.set_fleet(seat, checked_fleet(request.fleet, record.mode.rules))
            case requests.Assign():
                match.assign(request.player, request.team)
            case requests.AddBot():
                if sum(bool(other.house) for other in record.seats) >= self._limits.house_bots:
                    raise Refusal("too_many_bots", f"a room has at most {self._limits.house_bots} house bots")
                self._house.seat(match, request.bot)
            case requests.StartMatch():
                match.check_ready()
                self._overload.check()
                match.start()
            case requests.Leave():
                match.leave(seat)
            case requests.Surrender():
                if seat.status == "surrendered":
                    raise Refusal("not_in_match", "you have surrendered")
                match.surrender(seat)
        if is_creator:
            match.keep_timer("creator", 0, wanted=False)  # The room's host sets it afresh.
