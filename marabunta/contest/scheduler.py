"""Knows where every team is due. It opens each tournament's games as their teams come free, and brings the teams in.

A team is due in one game at a time, and forfeits only for its own absence.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Literal, NamedTuple

from msgspec import Struct
from twisted.internet.interfaces import IDelayedCall

from marabunta.lobby.lobby import Lobby
from marabunta.lobby.registry import Place, is_teams_own
from marabunta.match.engine import Match
from marabunta.match.modes import Mode
from marabunta.protocol.snapshots import Result
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.store.alerts import Alerts

OPENED_AT_ONCE = 4
"""The rest of a large round waits for the reactor's next turn, so that no battle is held up."""
SCENERY_PER_GAME = 500
"""A map with this many more things to place counts as one more game."""
LOOK_AGAIN_SECONDS = 1
"""While a game waits: who is there, and who has gone to practise."""
HELD_AFTER_SECONDS = 10
"""Between two games, a bot that is relaunched is gone for a moment. That is no cause for an alert."""
GameState = Literal["queued", "waiting", "held", "running"]


class DueGame(NamedTuple):
    id: str
    teams: Sequence[str]
    """In seat order."""
    interrupted: bool = False
    """Both sides dropped out of the last try at this game."""


class Plan(Struct, kw_only=True):
    """What one tournament needs now."""

    mode: Mode
    bench_id: str
    no_show_seconds: float | None
    """None if nobody is to forfeit. Such a game gives way to any other that needs one of its teams."""
    due: Sequence[DueGame]
    still_in: Sequence[str]
    """The teams that may have another game."""
    undecided: Collection[str]
    """The ids of the games that still matter, due now or not."""
    turned_up: Collection[str] = ()
    """The teams that came to their latest game, or were there for their bye."""
    submitted: bool = False
    """Runners play for the teams, which are free meanwhile."""


def game_mode(mode: Mode) -> Mode:
    """A game is one round with no countdown, which is all that a classic bot can play. `best_of` makes series."""
    if mode.teams or not mode.allows_seats(2):
        raise Refusal("invalid_mode", f"a tournament pairs two teams, and {mode.name} can't be played by two")
    return mode.official().changed(max_rounds=1, score_limit=1, countdown_seconds=0, intermission_seconds=0)


class Scheduler:
    def __init__(self, lobby: Lobby, alerts: Alerts) -> None:
        self._lobby, self._registry, self._alerts, self._clock = lobby, lobby.registry, alerts, lobby.registry.clock
        self.on_result: Callable[[Result], object] = lambda result: None
        """Given each stored result of a tournament's game."""
        self._plans: dict[str, Plan] = {}
        self._due: dict[str, tuple[str, DueGame]] = {}
        """By id, with the tournament's name. The longest due first."""
        self._seen: dict[str, set[str]] = {}
        """By tournament, the teams that have been in its seats since they last forfeited."""
        self._deserted_since: dict[str, float] = {}
        """The games, waiting or running, that everyone has dropped out of."""
        self._alerted: set[str] = set()
        self._results: dict[str, Result] = {}
        self._next_look: IDelayedCall | None = None
        self._running = False
        lobby.on_official_change = self._note

    def start(self) -> None:
        """Once every tournament has given its plan. A restart has cut everyone off, so no-show times begin again."""
        self._running = True
        for game in self._waiting_games():
            game.keep_timer("forfeit", 0, wanted=False)
        for seat, place in self._registry.place_of.items():
            if place.record.label in self._plans and is_teams_own(seat):
                self._seen.setdefault(place.record.label, set()).add(seat.name)
        self._arrange()

    def stop(self) -> None:
        self._running = False
        if self._next_look:
            self._next_look.cancel()
            self._next_look = None

    def follow(self, name: str, plan: Plan) -> None:
        self._plans[name] = plan
        self._set_due(name, plan.due)
        if plan.submitted:
            self._lobby.reserved.submitted.add(name)
        self._lobby.names.add(_people(plan.still_in))
        self._arrange()

    def drop(self, name: str) -> None:
        """End its games, and free its teams."""
        self._plans.pop(name, None)
        self._seen.pop(name, None)
        self._set_due(name, [])
        self._arrange()
        self._lobby.reserved.submitted.discard(name)

    def game_state(self, game: str) -> GameState | None:
        if not (match := self._registry.matches.get(game)):
            return None if game not in self._due else "running" if self._has_ended(game) else "queued"
        return "running" if not match.record.waiting else "held" if self._is_held(game) else "waiting"

    def is_last(self, game: str) -> bool:
        """Whether its tournament has no other game due, and no other team left to play."""
        if game not in self._due:
            return False
        name, due = self._due[game]
        return len(self._plans[name].due) == 1 and set(self._plans[name].still_in) <= set(due.teams)

    def is_here(self, team: str) -> bool:
        seat = self._registry.seat_of.get(team)
        return team.startswith(HOUSE_PREFIX) or team in self._lobby.logins.online or bool(seat and seat.connected)

    def has_come(self, name: str, team: str) -> bool:
        """It is here, or has waited in a seat of that tournament."""
        return self.is_here(team) or team in self._seen.get(name, ())

    def submitted_games(self) -> list[Match]:
        games = [game.id for plan in self._plans.values() if plan.submitted for game in plan.due]
        return [match for game in games if (match := self._registry.matches.get(game))]

    def _set_due(self, name: str, games: Sequence[DueGame]) -> None:
        due = {game.id: (name, game) for game in games}
        self._due = {id_: one for id_, one in self._due.items() if one[0] != name or id_ in due} | due

    def _note(self, place: Place) -> None:
        record = place.record
        if record.label in self._plans and record.waiting:
            seen = self._seen.setdefault(record.label, set())
            seen.update(seat.name for seat in record.seats if seat.connected and is_teams_own(seat))
        was_deserted = place.id in self._deserted_since
        if (was_deserted and _is_attended(place)) if record.waiting else was_deserted != record.outage:
            self._look_again(0)
        if isinstance(place, Match) and record.result and place.over:
            if record.label and place.stored:
                self._results[record.id] = record.result
                if record.result.ending == "forfeit":
                    self._seen.get(record.label, set()).difference_update(record.still_awaited())
            self._look_again(0)

    def _look_again(self, delay: float) -> None:
        if not self._running:
            return
        if not self._next_look:
            self._next_look = self._clock.callLater(delay, self._look)
        elif self._next_look.getTime() > self._clock.seconds() + delay:
            self._next_look.cancel()
            self._next_look = self._clock.callLater(delay, self._look)

    def _look(self) -> None:
        self._next_look, self._running = None, False  # The plans that results bring are arranged together.
        try:
            while self._results:
                self.on_result(self._results.pop(next(iter(self._results))))
        finally:
            self._running = True
        self._arrange()

    def _arrange(self) -> None:
        """Make the lobby agree with the plans. Doing it twice changes nothing."""
        if not self._running:
            return
        with self._registry.one_change():
            self._set_out_benches()
            self._end_unwanted_games()
            self._open_games()
            for game in self._waiting_games():
                self._fetch_teams(game)
            self._clear_benches()
        self._keep_no_show_clocks()
        if self._results:
            self._look_again(0)
        elif self._waiting_games() or self._deserted_since:
            self._look_again(LOOK_AGAIN_SECONDS)

    def _set_out_benches(self) -> None:
        registry = self._registry
        teams_of = {plan.bench_id: _people(plan.still_in) for plan in self._plans.values() if not plan.submitted}
        for name, plan in self._plans.items():
            if teams_of.get(plan.bench_id) and plan.bench_id not in registry.benches:
                registry.add_bench(registry.new_record(plan.mode, "bench", 0, plan.bench_id, label=name))
        for bench in registry.benches.values():
            bench.reserve_for([*teams_of.get(bench.id, ())])

    def _clear_benches(self) -> None:
        for bench in list(self._registry.benches.values()):
            still_in = set(bench.record.reserved)
            for seat in [seat for seat in bench.record.seats if seat.name not in still_in]:
                self._lobby.seats.send_on(seat)
            if not still_in:
                bench.close()

    def _end_unwanted_games(self) -> None:
        for match in self._games():
            plan = self._plans.get(match.record.label or "")
            if match.id in self._due or not match.record.label:
                continue
            if match.record.waiting:
                self._lobby.seats.close(match)
            elif not plan or match.id not in plan.undecided:
                with suppress(Refusal):  # It has just ended by itself.
                    match.cut_short("aborted")

    def _open_games(self) -> None:
        registry, opened = self._registry, 0
        due_in = {team: match for match in self._games() for team in self._teams_bound_by(match)}
        for game_id, (name, game) in self._due.items():
            if game_id in registry.matches or self._has_ended(game_id):
                continue
            plan = self._plans[name]
            in_the_way = {due_in[team] for team in game.teams if team in due_in and not plan.submitted}
            if any(plan.no_show_seconds is None or not self._gives_way(match) for match in in_the_way):
                continue
            if opened >= OPENED_AT_ONCE:
                self._look_again(0)
                return
            for match in in_the_way:
                self._lobby.seats.close(match)
                due_in = {team: other for team, other in due_in.items() if other is not match}
            match = registry.open(plan.mode, "official", 2, id=game_id, label=name, reserved=list(game.teams))
            due_in |= dict.fromkeys(self._teams_bound_by(match), match)
            opened += 1 + sum(plan.mode.rules.scenery(plan.mode.size)) // SCENERY_PER_GAME

    def _teams_bound_by(self, match: Match) -> list[str]:
        """A match that was reserved by hand binds nobody until it starts: its teams' games come first."""
        record = match.record
        if record.label in self._lobby.reserved.submitted:
            return []
        if record.waiting:
            return _people(record.reserved) if record.label else []
        return _people([seat.name for seat in record.seats])

    def _gives_way(self, match: Match) -> bool:
        return match.record.waiting and self._plans[match.record.label or ""].no_show_seconds is None

    def _fetch_teams(self, game: Match) -> None:
        for team in game.record.still_awaited():
            with suppress(Refusal):
                if team.startswith(HOUSE_PREFIX):
                    self._lobby.house.seat(game, name=team)
                elif (seat := self._registry.seat_of.get(team)) and self._teams_bound_by(game):
                    self._lobby.seats.call_to(seat, game)

    def _keep_no_show_clocks(self) -> None:
        now, deserted_before, self._deserted_since = self._clock.seconds(), self._deserted_since, {}
        came = {name: self._seen.get(name, set()) | {*_people(plan.turned_up)} for name, plan in self._plans.items()}
        cut_off = {name for name, teams in came.items() if len(teams) > 1 and not any(map(self.is_here, teams))}
        for match in self._waiting_games():
            name, game = self._due[match.id]
            plan, people = self._plans[name], _people(game.teams)
            # Two teams that never came forfeit. Those that did come, and are all gone at once, have met an accident.
            dropped = game.interrupted or came[name].issuperset(game.teams)
            dropped = dropped or (name in cut_off and not came[name].isdisjoint(people))
            if deserted := dropped and not (_is_attended(match) or plan.submitted):
                since = now - HELD_AFTER_SECONDS if game.interrupted else now
                self._deserted_since[match.id] = deserted_before.get(match.id, since)
            excused = deserted or any(map(self._registry.official_game_of, people))
            match.keep_timer("forfeit", plan.no_show_seconds or 0, bool(plan.no_show_seconds) and not excused)
        for match in self._games():
            if match.record.outage and match.id in self._due and not self._plans[self._due[match.id][0]].submitted:
                self._deserted_since[match.id] = deserted_before.get(match.id, now)
        self._sound_alerts()

    def _sound_alerts(self) -> None:
        held: dict[str, list[str]] = {}
        for name, game in (self._due[game] for game in self._deserted_since if self._is_held(game)):
            held.setdefault(name, []).extend(_people(game.teams))
        for name in self._alerted - held.keys():
            self._alerts.clear(_holding(name))
        for name, teams in held.items():
            who = ", ".join(teams[:8]) + f" and {len(teams) - 8} more" * (len(teams) > 8)
            remedy = "it goes on when they are back; withdraw those that are not coming"
            self._alerts.sound(_holding(name), f"{who} dropped out, and nobody forfeits; {remedy}")
        self._alerted = set(held)

    def _is_held(self, game: str) -> bool:
        since = self._deserted_since.get(game)
        return since is not None and self._clock.seconds() >= since + HELD_AFTER_SECONDS - 1e-6

    def _has_ended(self, game: str) -> bool:
        """Its tournament has yet to hear of it."""
        return game in self._registry.unsettled or game in self._results

    def _games(self) -> list[Match]:
        """The official matches that are not over, those reserved by hand included."""
        host_of = self._registry.host_of
        return [match for match in self._registry.matches.values() if host_of(match).official]

    def _waiting_games(self) -> list[Match]:
        return [match for game in self._due if (match := self._registry.waiting.get(game))]


def _people(teams: Collection[str | None]) -> list[str]:
    """House bots can be in any number of games at once."""
    return [team for team in teams if team and not team.startswith(HOUSE_PREFIX)]


def _is_attended(place: Place) -> bool:
    return any(seat.connected and not seat.house for seat in place.record.seats)


def _holding(name: str) -> str:
    return f"Tournament {name} is on hold"
