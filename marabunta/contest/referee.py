"""The organiser's powers over live matches and the universe."""

from contextlib import suppress

from msgspec import Struct
from twisted.internet.defer import Deferred

from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.protocol.admin import Universe
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.store.documents import Documents

DOCUMENT = "universe"


class Override(Struct):
    chosen: Universe
    in_place_of: Universe
    """What the settings said. Once they say something else, they win."""


class Referee:
    def __init__(self, lobby: Lobby, documents: Documents) -> None:
        self._lobby, self._documents = lobby, documents
        self._configured = lobby.arena.universe

    def resume(self, overrides: list[Override]) -> None:
        for override in overrides:
            if override.in_place_of == self._configured:
                with suppress(InvalidMessage):  # It no longer suits the rules.
                    self._lobby.arena.set_universe(override.chosen)

    def set_universe(self, universe: Universe) -> Deferred[None]:
        self._lobby.arena.set_universe(universe)
        self._lobby.listing.changed()
        return self._documents.put(DOCUMENT, "arena", Override(universe, self._configured))

    def find(self, match: str) -> Match:
        found = self._lobby.registry.find(match)
        if found.record.kind == "bench":
            raise Refusal("wrong_state", f"that is where the teams of {found.record.label} wait, and not a game")
        return found

    def force_start(self, match: Match) -> None:
        """With those who are there. Bots fill a room, and an official match with one team or none is forfeited."""
        record = match.record
        if not record.waiting:
            raise Refusal("already_started", "the match has started")
        if record.paused:
            raise Refusal("wrong_state", "the match is paused; resume it first")
        if record.kind == "official" and len(record.seats) < 2 and record.still_awaited():
            match.cut_short("forfeit")
        elif record.kind in ("room", "quick") and record.seats:
            self._lobby.rooms.start_with_bots(match)
        elif len(record.seats) < 2:
            raise Refusal("not_ready", "a match needs two teams")
        else:
            match.start()

    def abort(self, match: Match) -> None:
        """It counts for nobody. A tournament plays the game again."""
        if match.record.waiting and not match.record.label:
            match.close()
        else:
            match.cut_short("aborted")
