"""Makes a tournament from the organiser's order: who is entered, in what order, and with which bots."""

import secrets
import shlex
from collections.abc import Callable, Sequence
from typing import Protocol

from msgspec import Struct

from marabunta.contest.formats import FORMATS
from marabunta.contest.progress import Progress
from marabunta.contest.scheduler import game_mode
from marabunta.contest.tournament import Tournament
from marabunta.lobby.house import bot_behind
from marabunta.lobby.lobby import Lobby
from marabunta.match.modes import ARENA, Mode, mode_named
from marabunta.protocol.api import NewTournament
from marabunta.protocol.names import Spellings, name_key, new_name_fault, tidy_name
from marabunta.protocol.values import HOUSE_PREFIX, Refusal, name_fault

MOST_TEAMS = 256


class Seeder(Protocol):
    """What tournaments need of the ladder."""

    @property
    def mode(self) -> Mode: ...

    async def seeding(self) -> list[str]: ...

    async def entries(self, teams: list[str]) -> dict[str, int]: ...

    async def rows(self) -> Sequence[Struct]: ...


class Entries:
    def __init__(self, lobby: Lobby, find: Callable[[str], Progress], no_show_seconds: float) -> None:
        self._lobby, self._find, self._no_show_seconds = lobby, find, no_show_seconds
        self.ladder: Seeder | None = None

    async def new_tournament(self, order: NewTournament) -> Tournament:
        if fault := name_fault(order.name) or (None if name_key(order.name) else "a name can't be blank"):
            raise Refusal("invalid_name", f"the tournament's name: {fault}")
        if order.third_place and not FORMATS[order.format].bracket:
            raise Refusal("invalid_request", "only a knockout has a game for third place")
        name = order.mode or self._usual_mode(order)
        mode = game_mode(mode_named(self._lobby.modes, name))
        if order.submitted and mode.turn_based:
            raise Refusal("invalid_mode", f"submitted bots play in real time, and {name} is played by turns")
        teams = self._with_listed(await self._qualified(order), order)
        return Tournament(
            order.name,
            order.format,
            name,
            order.best_of,
            order.no_show_seconds or self._no_show_seconds,
            teams,
            secrets.token_hex(8),
            third_place=order.third_place,
            submitted=order.submitted,
            versions=await self.versions(teams, order.after) if order.submitted else {},
            break_seconds=order.break_seconds,
            hold=order.hold,
        )

    def team(self, typed: str, entered: Spellings) -> str:
        """The team that the organiser means, spelt as it logs in."""
        if known := self._lobby.known_name(typed) or entered.find(typed):
            return known
        if (key := name_key(typed)).startswith(HOUSE_PREFIX):
            bot_behind(key)
            return key
        if fault := new_name_fault(tidy_name(typed)):
            raise Refusal("invalid_name", f"{typed[:50]!r}: {fault}")
        return tidy_name(typed)

    async def versions(self, teams: list[str], after: str | None = None) -> dict[str, int]:
        try:
            return await self.the_ladder().entries(teams)
        except Refusal as refusal:
            if refusal.code != "no_version":
                raise
            way_out = "leave each out, or have the teams run their own bots"
            if after:
                command = f"`marabunta tournament withdraw {shlex.quote(after)} TEAM`, or Manage in the console"
                way_out = f"withdraw each from {after} ({command}): it keeps its place there, and is passed over here"
            raise Refusal(refusal.code, f"{refusal.message}; {way_out}") from None

    def _with_listed(self, seeds: list[str], order: NewTournament) -> list[str]:
        """A listed team that the table has seeded keeps that place."""
        if len(order.teams) > MOST_TEAMS:  # Before any work on their names.
            check_count(len(order.teams))
        entered = Spellings(seeds)
        listed: dict[str, None] = {}
        for typed in order.teams:
            if (team := self.team(typed, entered)) in listed:
                hint = f"; call the second {team}-2" if team.startswith(HOUSE_PREFIX) else ""
                raise Refusal("invalid_request", f"{team} is entered twice{hint}")
            if order.top and team in seeds:  # Most likely the list is of everyone, and would undo the cut in silence.
                way_out = "list only the extra teams, or take the whole table"
                cause = f"the listed teams are added to the top {order.top}, and {team} is in both"
                raise Refusal("invalid_request", f"{cause}; {way_out}")
            listed[team] = None
            entered.add([team])
        teams = list(dict.fromkeys([*seeds, *listed]))
        check_count(len(teams))
        return teams

    def _usual_mode(self, order: NewTournament) -> str:
        """The one that its bots were written for."""
        earlier = None if order.after is None else self._find(order.after).tournament
        if earlier and (earlier.submitted or not order.submitted):
            return earlier.mode
        return self.the_ladder().mode.name if order.submitted or order.from_ladder else ARENA

    async def _qualified(self, order: NewTournament) -> list[str]:
        if order.after is not None and order.from_ladder:
            raise Refusal("invalid_request", "seed from a tournament or from the ladder, not both")
        if order.after is not None:
            earlier = self._find(order.after)
            if (state := earlier.tournament.state) != "finished":
                state_now = "has not started" if state == "created" else f"is {state}"
                raise Refusal("wrong_state", f"{order.after} {state_now}; its table gives seeds once it has finished")
            return [row.team for row in earlier.table.standings() if row.status == "present"][: order.top]
        if order.from_ladder or (order.submitted and not order.teams):
            if not (seeds := await self.the_ladder().seeding()):
                raise Refusal("wrong_state", "no team has an active version on the ladder")
            return seeds[: order.top]
        if order.top:
            raise Refusal("invalid_request", "`top` needs a tournament or the ladder to take the teams from")
        return []

    def the_ladder(self) -> Seeder:
        if not self.ladder:
            raise Refusal("wrong_state", "this server has no ladder")
        return self.ladder


def check_count(teams: int) -> None:
    if not 2 <= teams <= MOST_TEAMS:
        raise Refusal("invalid_request", f"a tournament has 2 to {MOST_TEAMS} teams, and this one would have {teams}")
