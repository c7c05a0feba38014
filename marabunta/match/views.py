"""What each viewer may see. Nothing about a match reaches anyone except through this module or a vessel's events.

Anyone: `match_view` and `room_view`, with no position, fleet, energy, seed or token in them.
A player: also `own_view`, about their own fleet, in offsets from their team's spawn centre.
A spectator: also `world_view`, which is everything.
"""

from hashlib import sha256
from typing import NamedTuple

from marabunta.match.modes import Mode
from marabunta.match.objectives import OBJECTIVES
from marabunta.match.record import MatchRecord, Seat
from marabunta.match.results import total_tally
from marabunta.match.setup import starting_hp
from marabunta.protocol import feed
from marabunta.protocol.classic import WorldReport
from marabunta.protocol.snapshots import (
    Ally,
    BeaconView,
    MatchState,
    MatchView,
    ModeView,
    OwnVessel,
    Pause,
    PlayerView,
    RoomView,
    TeamView,
    Timing,
    TurnView,
    You,
    Zone,
)
from marabunta.protocol.values import Cell
from marabunta.rules.commands import command_views
from marabunta.rules.fleet import default_fleet, new_vessel
from marabunta.rules.numbers import HULL, Rules, as_table, to_ms
from marabunta.world.things import Vessel, WorldState
from marabunta.world.torus import Torus, way_after

HEADING_LENGTH = 12


class Timers(NamedTuple):
    """What a view shows of a match's time, in milliseconds."""

    now: int = 0
    left: int | None = None
    idle_left: int | None = None
    takeover_left: int | None = None
    paused: Pause | None = None


def match_view(record: MatchRecord, timers: Timers) -> MatchView:
    return MatchView(
        id=record.id,
        mode=record.mode.name,
        kind=record.kind,
        label=record.label,
        state=record.state,
        creator=record.creator,
        seats=record.capacity,
        size=record.mode.size,
        round_number=record.round_number,
        max_rounds=record.mode.max_rounds,
        score_limit=record.mode.score_limit,
        left_ms=timers.left,
        paused=timers.paused,
        teams=_teams(record),
        players=player_views(record),
        turn=turn_view(record, timers),
        timing=_timing(record.mode),
        points=dict(record.points),
        target_points=_target(record.mode),
        private=record.private,
        awaited=_awaited(record),
    )


def room_view(record: MatchRecord, timers: Timers) -> RoomView:
    return RoomView(
        id=record.id,
        mode=record.mode.name,
        kind=record.kind,
        label=record.label,
        state=record.state,
        creator=record.creator,
        seats=record.capacity,
        paused=timers.paused,
        players=[seat.name for seat in record.seats],
        awaited=_awaited(record),
        teams=_teams(record),
        private=record.private,
        out=[seat.name for seat in record.seats if not _may_come_back(record, seat, timers.now)],
        outage=record.outage and record.state is MatchState.ROUND_ONGOING,
    )


def player_views(record: MatchRecord) -> list[PlayerView]:
    fleets = record.fleets()
    return [
        PlayerView(
            name=seat.name,
            team=seat.team,
            bot=seat.bot,
            connected=seat.connected,
            status=seat.status,
            hp=sum([vessel.hp for vessel in fleets[seat.name]] or _waiting_hp(record, seat)),
            stats=total_tally(seat, fleets[seat.name]),
            max_hp=sum([record.mode.rules.hit_points[stats[HULL]] for stats in seat.fleet]),
            round_damage=sum([vessel.tally.damage_dealt for vessel in fleets[seat.name]]),
        )
        for seat in record.seats
    ]


def turn_view(record: MatchRecord, timers: Timers) -> TurnView | None:
    turns = record.turns
    if not turns or record.state is not MatchState.ROUND_ONGOING:
        return None
    # Whether the wait is for an idle player or for an absent one, clients show the same countdown.
    idle_left = timers.takeover_left or timers.idle_left
    clocks = {name: clock.left(timers.now) for name, clock in turns.clocks.items()}
    idle_left = to_ms(record.mode.idle_seconds) if idle_left is None else idle_left
    return TurnView(
        turns.number, turns.player, turns.phase, turns.supplies, idle_left, clocks, bool(timers.takeover_left)
    )


def own_view(record: MatchRecord, seat: Seat) -> You:
    torus, rules = Torus(record.mode.size), record.mode.rules
    centre = record.centres.get(seat.team, torus.origin)
    acted = record.turns.acted if record.turns else set()
    fleet = [v for v in record.world.vessels if v.player == seat.name] if record.world else _waiting_fleet(record, seat)
    vessels = [
        OwnVessel(
            number=vessel.number,
            name=vessel.name,
            stats=vessel.stats,
            hp=vessel.hp,
            energy=vessel.shown_energy,
            position=torus.offset(centre, vessel.at),
            heading=_whole_heading(vessel.heading),
            frozen=vessel.frozen,
            acted=vessel.id in acted,
            max_hp=vessel.max_hp,
            cooldowns=vessel.cooldowns(record.world.ticks) if record.world else {},
        )
        for vessel in fleet
    ]
    zone = Zone(torus.origin, rules.zone_radius) if record.mode.turn_based else None
    you = You(seat.name, vessels, zone, as_table(rules), command_views(rules))
    if world := record.world:
        ours = {vessel.id for vessel in fleet}
        you.beacons = beacon_views(world, rules, [torus.offset(centre, beacon.at) for beacon in world.beacons])
        you.mines = [torus.offset(centre, mine.at) for mine in world.mines.values() if mine.owner in ours]
        you.allies = ally_views(record, seat, torus)
        # By seat and not by name, so that a game can be played again under other names.
        secret = f"{record.seed}/{record.round_number}/{record.seats.index(seat)}"
        you.seed = int.from_bytes(sha256(secret.encode()).digest()[:6])
    return you


def ally_views(record: MatchRecord, seat: Seat, torus: Torus) -> list[Ally]:
    return [
        Ally(vessel.name, torus.offset(record.centres[seat.team], vessel.at))
        for vessel in (record.world.vessels if record.world and record.mode.teams else ())
        if vessel.hp and vessel.team == seat.team and vessel.player != seat.name
    ]


def beacon_views(world: WorldState, rules: Rules, places: list[Cell]) -> list[BeaconView]:
    beacons = zip(places, world.beacons, strict=True)
    return [BeaconView(at, rules.beacon_radius, beacon.holder, beacon.contested) for at, beacon in beacons]


def world_view(world: WorldState, rules: Rules) -> feed.WorldView:
    vessels = [
        feed.VesselView(
            v.name, v.player, v.team, v.stats, v.at, v.heading, v.hp, v.max_hp, v.shown_energy, v.radar, v.frozen
        )
        for v in world.vessels
    ]
    return feed.WorldView(
        size=world.size,
        rules=as_table(rules),
        asteroids=world.asteroids,
        vessels=vessels,
        mines=[feed.MineView(mine.id, mine.owner, mine.at, mine.armed) for mine in world.mines.values()],
        torpedoes=[feed.TorpedoView(one.id, one.owner, one.at, one.direction) for one in world.torpedoes.values()],
        resources=[feed.ResourceView(one.id, one.at, one.wreck) for one in world.resources.values()],
        beacons=beacon_views(world, rules, [beacon.at for beacon in world.beacons]),
    )


def world_report(world: WorldState) -> WorldReport:
    """The same, for a classic observer."""
    return WorldReport(
        size=world.size,
        asteroids=world.asteroids,
        vessels=[(vessel.name, vessel.at) for vessel in world.vessels if vessel.hp],
        torpedos=[(world.vessels[torpedo.owner].name, torpedo.at) for torpedo in world.torpedoes.values()],
        mines=[(world.vessels[mine.owner].name, mine.at) for mine in world.mines.values()],
        resources=[resource.at for resource in world.resources.values()],
    )


def mode_view(mode: Mode) -> ModeView:
    return ModeView(
        name=mode.name,
        size=mode.size,
        seats=mode.seats,
        min_seats=mode.min_seats,
        max_seats=mode.max_seats,
        teams=list(mode.teams),
        score_limit=mode.score_limit,
        max_rounds=mode.max_rounds,
        round_seconds=mode.round_seconds or None,
        turn_based=mode.turn_based,
        fleet=default_fleet(mode.rules),
        rules=as_table(mode.rules),
        timing=_timing(mode),
        target_points=_target(mode),
        commands=command_views(mode.rules),
    )


def _waiting_fleet(record: MatchRecord, seat: Seat) -> list[Vessel]:
    """A fleet as it waits for the first round."""
    origin, rules = (0,) * len(record.mode.size), record.mode.rules
    vessels = [new_vessel(-1, seat.name, seat.team, n, stats, origin, rules) for n, stats in enumerate(seat.fleet, 1)]
    for vessel, hp in zip(vessels, _waiting_hp(record, seat), strict=True):
        vessel.hp = hp
    return vessels


def _waiting_hp(record: MatchRecord, seat: Seat) -> list[int]:
    return [starting_hp(seat, number, record.mode.rules) for number in range(1, len(seat.fleet) + 1)]


def _whole_heading(direction: tuple[float, ...]) -> tuple[int, ...]:
    whole = tuple(map(int, direction))
    return whole if whole == direction else way_after(HEADING_LENGTH, direction)


def _teams(record: MatchRecord) -> list[TeamView]:
    return [TeamView(team, record.scores.get(team, 0)) for team in record.teams]


def _timing(mode: Mode) -> Timing:
    return "tick" if mode.by_ticks else "arrival"


def _target(mode: Mode) -> int | None:
    return mode.target_points if OBJECTIVES[mode.objective].counts_points else None


def _awaited(record: MatchRecord) -> list[str]:
    return record.still_awaited() + [name for name in record.invited if record.waiting and not record.find_seat(name)]


def _may_come_back(record: MatchRecord, seat: Seat, now: int) -> bool:
    has_time = not record.turns or record.turns.clocks[seat.name].left(now) > 0
    return seat.status != "surrendered" and has_time
