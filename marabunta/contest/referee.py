"""The organiser's powers over live matches and the universe."""

from contextlib import suppress

from msgspec import Struct
from twisted.internet.defer import Deferred

from marabunta.contest.scheduler import Scheduler
from marabunta.lobby.lobby import Lobby
from marabunta.match.engine import Match
from marabunta.protocol.admin import StartPreview, Universe
from marabunta.protocol.values import InvalidMessage, Refusal
from marabunta.store.documents import Documents

DOCUMENT = "universe"


class Override(Struct):
    chosen: Universe
    in_place_of: Universe
    """What the settings said. Once they say something else, they win."""


class Referee:
    def __init__(self, lobby: Lobby, documents: Documents, scheduler: Scheduler) -> None:
        self._lobby, self._documents, self._scheduler = lobby, documents, scheduler
        self._configured = lobby.arena.universe

    def resume(self, overrides: list[Override]) -> None:
        for override in overrides:
            if override.in_place_of == self._configured:
                with suppress(InvalidMessage):  # It no longer suits the rules.
                    self._lobby.arena.set_universe(override.chosen)

    def set_universe(self, universe: Universe) -> Deferred[None]:
        self._lobby.arena.set_universe(universe)
        self._lobby.listing.modes_changed()
        return self._documents.put(DOCUMENT, "arena", Override(universe, self._configured))

    def find(self, match: str) -> Match:
        found = self._lobby.registry.find(match)
        if not isinstance(found, Match):
            raise Refusal("wrong_state", f"that is where the teams of {found.record.label} wait, and not a game")
        return found

    def preview_start(self, match: Match) -> StartPreview:
        """What `force_start` would lead to, or its refusal."""
        record, host = match.record, self._lobby.registry.host_of(match)
        if not record.waiting:
            raise Refusal("already_started", "the match has started")
        if record.paused:
            raise Refusal("wrong_state", "the match is paused; resume it first")
        outcome, present = host.if_started_now(match), [seat.name for seat in host.present(record)]
        absent = [team for team in record.reserved if team and team not in present]
        winner = present[0] if present and outcome == "forfeit" else None
        last = self._scheduler.is_last(match.id)
        sentences = {
            "play": f"The match starts{' without ' * bool(absent)}{', '.join(absent)}.",
            "bots": "House bots take the free seats, and the match starts.",
            "forfeit": f"{' and '.join(absent)} will forfeit, and {winner or 'nobody'} wins.",
        }
        message = sentences[outcome] + f" It is the last game due in {record.label}." * last
        return StartPreview(outcome, present, absent, winner, record.label, last, message)

    def force_start(self, match: Match) -> None:
        """With those who are there. Bots fill a room, and an official match with one team or none is forfeited."""
        self.preview_start(match)
        self._lobby.registry.host_of(match).start_now(match)

    def abort(self, match: Match) -> None:
        """It counts for nobody. A tournament plays the game again."""
        if match.record.waiting and not match.record.label:
            match.close()
        else:
            match.cut_short("aborted")
