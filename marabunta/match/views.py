"""What each viewer may see. Nothing about a match reaches anyone except through this module or a vessel's events.

Anyone: `match_view` and `room_view`, with no position, fleet, energy, seed or token in them.
A player: also `own_view`, about their own fleet, in offsets from their team's spawn centre.
A spectator: also `world_view`, which is everything.
"""

from marabunta.match.modes import Mode
from marabunta.match.record import MatchRecord, Seat
from marabunta.match.scoring import total_tally
from marabunta.match.setup import starting_hp
from marabunta.match.timeline import Timeline
from marabunta.protocol import feed
from marabunta.protocol.classic import WorldReport
from marabunta.protocol.snapshots import (
    MatchState,
    MatchView,
    ModeView,
    OwnVessel,
    Pause,
    PlayerView,
    RoomView,
    TeamView,
    TurnView,
    You,
    Zone,
)
from marabunta.rules.fleet import default_fleet, new_vessel
from marabunta.rules.numbers import Rules, as_table, to_ms
from marabunta.world.things import Vessel, WorldState
from marabunta.world.torus import Torus, way_after

HEADING_LENGTH = 12


def match_view(record: MatchRecord, timeline: Timeline) -> MatchView:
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
        left_ms=timeline.left("start" if record.waiting else "phase"),
        paused=_pause(timeline),
        teams=_teams(record),
        players=player_views(record),
        turn=turn_view(record, timeline),
    )


def room_view(record: MatchRecord, timeline: Timeline) -> RoomView:
    return RoomView(
        id=record.id,
        mode=record.mode.name,
        kind=record.kind,
        label=record.label,
        state=record.state,
        creator=record.creator,
        seats=record.capacity,
        paused=_pause(timeline),
        players=[seat.name for seat in record.seats],
        awaited=record.still_awaited(),
        teams=_teams(record),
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
            hp=sum([vessel.hp for vessel in fleets[seat.name]] or _docked_hp(record, seat)),
            stats=total_tally(seat, fleets[seat.name]),
        )
        for seat in record.seats
    ]


def turn_view(record: MatchRecord, timeline: Timeline) -> TurnView | None:
    turns = record.turns
    if not turns or record.state is not MatchState.ROUND_ONGOING:
        return None
    # Whether the wait is for an idle player or for an absent one, clients show the same countdown.
    idle_left = timeline.left("takeover") or timeline.left("idle")
    clocks = {name: clock.left(timeline.now) for name, clock in turns.clocks.items()}
    idle_left = to_ms(record.mode.idle_seconds) if idle_left is None else idle_left
    return TurnView(turns.number, turns.player, turns.phase, turns.supplies, idle_left, clocks)


def own_view(record: MatchRecord, seat: Seat) -> You:
    torus, rules = Torus(record.mode.size), record.mode.rules
    centre = record.centres.get(seat.team, torus.origin)
    acted = record.turns.acted if record.turns else set()
    fleet = [v for v in record.world.vessels if v.player == seat.name] if record.world else _docked(record, seat)
    vessels = [
        OwnVessel(
            number=vessel.number,
            name=vessel.name,
            stats=vessel.stats,
            hp=vessel.hp,
            energy=shown_energy(vessel),
            position=torus.offset(centre, vessel.at),
            heading=_whole_heading(vessel.heading),
            frozen=vessel.frozen,
            acted=vessel.id in acted,
        )
        for vessel in fleet
    ]
    zone = Zone(torus.origin, rules.zone_radius) if record.mode.turn_based else None
    return You(seat.name, vessels, zone, as_table(rules))


def shown_energy(vessel: Vessel) -> float:
    """Rounded down, so that a player can afford all that the figure suggests."""
    return int(vessel.energy * 100 + 1e-7) / 100


def world_view(world: WorldState, rules: Rules) -> feed.WorldView:
    vessels = [
        feed.VesselView(
            v.name, v.player, v.team, v.stats, v.at, v.heading, v.hp, v.max_hp, shown_energy(v), v.radar, v.frozen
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
    )


def _docked(record: MatchRecord, seat: Seat) -> list[Vessel]:
    """A fleet as it waits for the first round."""
    origin, rules = (0,) * len(record.mode.size), record.mode.rules
    vessels = [new_vessel(-1, seat.name, seat.team, n, stats, origin, rules) for n, stats in enumerate(seat.fleet, 1)]
    for vessel, hp in zip(vessels, _docked_hp(record, seat), strict=True):
        vessel.hp = hp
    return vessels


def _docked_hp(record: MatchRecord, seat: Seat) -> list[int]:
    return [starting_hp(seat, number, record.mode.rules) for number in range(1, len(seat.fleet) + 1)]


def _whole_heading(direction: tuple[float, ...]) -> tuple[int, ...]:
    whole = tuple(map(int, direction))
    return whole if whole == direction else way_after(HEADING_LENGTH, direction)


def _teams(record: MatchRecord) -> list[TeamView]:
    return [TeamView(team, record.scores.get(team, 0)) for team in record.teams]


def _pause(timeline: Timeline) -> Pause | None:
    if "organiser" in timeline.holds:
        return "organiser"
    return "restart" if "restart" in timeline.holds else None
