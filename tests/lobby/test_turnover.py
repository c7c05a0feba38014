"""However matches end, nothing of them is left."""

import gc
from collections import Counter
from contextlib import suppress
from random import Random
from weakref import WeakSet

import pytest

from marabunta.match import engine
from marabunta.protocol import requests
from marabunta.protocol.api import NewTournament
from marabunta.protocol.commands import Autodestruction
from marabunta.protocol.values import Refusal
from tests.support.rig import Rig, now

QUICK = "[rules]\nmax_asteroids = 0\nmax_resources = 0\nzone_radius = 1\ntick_ms = 500\n" + "".join(
    f"[modes.{mode}]\nround_seconds = 4\nabandon_seconds = 2\ncountdown_seconds = 0.5\nintermission_seconds = 0.5\n"
    "wait_seconds = 1\nscore_limit = 1\nmax_rounds = 1\nfleet_vessels = 1\nresume_seconds = 1\n"
    for mode in ("arena", "duel", "duo", "blitz", "tactics", "league")
)
BOOM = requests.VesselCommand(1, Autodestruction())


def assert_nothing_is_left(rig):
    lobby = rig.lobby
    assert [(room.kind, room.players) for room in lobby.listing.rooms.values() if room.kind != "arena"] == [
        ("quick", [])
    ] * 5
    assert len(rig.matches) == 6
    assert rig.clock.getDelayedCalls() == []
    assert lobby.registry.seat_of == lobby.registry.place_of == lobby.logins.online == lobby.house.at_work == {}
    assert lobby.registry.match_quota.total == lobby.registry.fleet_quota.total == 0
    assert list(rig.folder.checkpoints.iterdir()) == []


def test_a_thousand_matches_ended_in_every_way(tmp_path, no_fsync, monkeypatch):
    monkeypatch.setattr(engine.log, "observer", lambda event: None)  # A kept traceback would keep its match.
    rig, seen = Rig(tmp_path, QUICK), WeakSet()
    lobby, serve = rig.lobby, rig.lobby.seat_requests.serve

    def broken(match):
        with pytest.raises(Refusal):
            match.together(lambda: 1 / 0)

    ways = [
        lambda match: serve(ada, BOOM),
        lambda match: serve(ada, requests.Surrender()),
        lambda match: serve(ada, requests.Leave()),
        lambda match: [lobby.logins.logout(player) for player in (ada, bob)],
        lambda match: match.together(rig.referee.abort, match),
        broken,
        None,
    ]
    for number in range(1000):
        ada, bob = rig.login(f"ada{number}"), rig.login(f"bob{number}")
        if number % 100:
            match = lobby.joining.serve(ada, requests.CreateMatch(("duel", "blitz", "arena")[number % 3], 2))
            lobby.joining.serve(bob, requests.JoinMatch(match.id))
            if end := ways[number % len(ways)]:
                serve(ada, requests.StartMatch())
                rig.clock.advance(0.5)
                end(match)
        else:
            match = lobby.reserved.reserve([ada.name, bob.name])
            lobby.joining.serve(ada, requests.QuickMatch("arena"))
            match.together(rig.referee.force_start, match)
        seen.add(match)
        rig.clock.advance(5)
        for player in (ada, bob):
            lobby.logins.logout(player)
    rig.clock.advance(10)

    endings = Counter(result.ending for result in now(rig.results.recent(1000, None, None, None)))
    assert set(endings) == {"elimination", "surrender", "time", "abandoned", "aborted", "failed", "forfeit"}
    assert endings.total() == sum(number % 100 == 0 or number % len(ways) < len(ways) - 1 for number in range(1000))
    assert_nothing_is_left(rig)
    del match
    gc.collect()
    assert len(seen) == 0


class Crowd:
    """Five names that do anything, through either protocol, while the server crashes now and then."""

    def __init__(self, folder, seed):
        self.random, self.rig = Random(seed), Rig(folder, QUICK)
        self._folder, self.players, self._tokens, self._started = folder, {}, {}, [""]

    def step(self):
        random, lobby = self.random, self.rig.lobby
        name, mode = random.choice("abcde"), random.choice(list(lobby.modes))
        match, player = random.choice(list(self.rig.matches.values())), self.players.get(name)
        actions = [
            lambda: self.rig.clock.advance(random.choice([0.1, 0.5, 1.5])),
            lambda: self._login(name),
            lambda: self._register(name),
            lambda: self._board(name),
        ] * 3
        if player:
            asked = [requests.Leave(), requests.Surrender(), requests.StartMatch(), requests.AddBot("drifter"), BOOM]
            asked += [requests.FillRoom("drifter"), requests.RemovePlayer(random.choice("abcde"))]
            actions += [
                lambda: lobby.logins.logout(self.players.pop(name)),
                lambda: lobby.joining.serve(player, requests.CreateMatch(mode, private=random.random() < 0.3)),
                lambda: lobby.joining.serve(player, requests.Rematch(random.choice(self._started[-3:]))),
                lambda: lobby.joining.serve(player, requests.QuickMatch(mode)),
                lambda: lobby.joining.serve(player, requests.JoinMatch(match.id)),
                *[lambda: lobby.seat_requests.serve(player, random.choice(asked))] * 2,
            ] * 3
        actions += [
            lambda: match.together(random.choice([self.rig.referee.abort, self.rig.referee.force_start]), match),
            lambda: [match.set_paused(paused) for paused in (True, False)],
            lambda: random.random() < 0.3 and self.crash(),
            lambda: lobby.reserved.reserve([name, None]),
            self._change_a_tournament,
        ]
        with suppress(Refusal):
            random.choice(actions)()
        if not match.record.waiting:
            self._started.append(match.id)

    def _change_a_tournament(self):
        random, tournaments = self.random, self.rig.tournaments
        name, order = random.choice(["cup", "plate"]), random.choice(["start", "pause", "delete"])
        if name not in tournaments.names():
            mode, teams = random.choice(["arena", "duel", "tactics"]), random.sample("abcde", 3)
            now(tournaments.create(NewTournament(name, "swiss", teams, mode, no_show_seconds=3)))
            order = "start"
        now(getattr(tournaments, order)(name))

    def go_home(self):
        self.crash()
        for name in self.rig.tournaments.names():
            with suppress(Refusal):
                now(self.rig.tournaments.pause(name))
            now(self.rig.tournaments.delete(name))
        for match in list(self.rig.lobby.registry.waiting.values()):
            if match.record.reserved:
                match.close()
        self.rig.clock.advance(30)

    def crash(self):
        self.rig, self.players = Rig(self._folder, QUICK, self.rig.clock.seconds() + 1), {}

    def _login(self, name):
        self.players[name] = player = self.rig.login(name, token=self._tokens.get(name))
        self._tokens[name] = player.token

    def _register(self, name):
        self.rig.register(name, has_key=self.random.random() < 0.5)

    def _board(self, name):
        if (seat := self.rig.seat_of(name)) and seat.classic:
            self.rig.board(seat)


@pytest.mark.parametrize("seed", range(8))
def test_a_name_never_plays_in_two_seats_whatever_happens(tmp_path, no_fsync, seed):
    crowd = Crowd(tmp_path, seed)
    for _ in range(500):
        crowd.step()
        lobby = crowd.rig.lobby
        places = [*crowd.rig.matches.values(), *lobby.registry.benches.values()]
        seats = [seat for place in places for seat in place.record.seats if not seat.house]
        assert set(seats) == set(lobby.registry.place_of)
        for seat in seats:
            if seat.status == "playing" and not lobby.registry.place_of[seat].is_spent(seat):
                assert lobby.registry.seat_of[seat.name] is seat
    crowd.go_home()
    assert "failed" not in {result.ending for result in now(crowd.rig.results.recent(1000, None, None, None))}
    assert crowd.rig.alerts.standing == {}
    assert_nothing_is_left(crowd.rig)
