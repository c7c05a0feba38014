"""How a seated player's orders reach the battle, whichever protocol brought them. Call through `Match.run`."""

from marabunta.interfaces import INotificationSink
from marabunta.match.engine import Match
from marabunta.match.play import Play
from marabunta.match.record import Seat
from marabunta.match.states import check_accepted
from marabunta.match.views import shown_energy
from marabunta.protocol.classic import Status, VesselStats
from marabunta.protocol.commands import Command
from marabunta.protocol.events import Damage
from marabunta.protocol.requests import PlayRequest, VesselCommand
from marabunta.protocol.signals import Lost
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Refusal
from marabunta.rules.battle import prepare

ONGOING = MatchState.ROUND_ONGOING  # Looking a member up on its enum would cost each command a call.


def play(match: Match, seat: Seat, request: PlayRequest) -> None:
    """A request of the match protocol, from a connection or a house bot."""
    mode = match.record.mode
    if type(request) is not VesselCommand:
        _ongoing(match, type(request)).turn_request(seat.name, request)  # type: ignore[arg-type]
        return
    prepare(request.command, len(mode.size), mode.rules, "$.command")
    driver = _ongoing(match, VesselCommand)
    vessel = driver.vessel(seat.name, request.vessel)
    match.audience.batches[vessel.id].last_ref = request.ref
    driver.command(vessel, request.command)


def board(match: Match, seat: Seat, number: int, pilot: INotificationSink) -> None:
    """A classic `connect`."""
    if not match.seating.hp(seat, number) or seat not in match.record.seats or match.record.result:
        raise Refusal("destroyed", f"vessel {number} is gone")
    pilot.notify(VesselStats(seat.fleet[number - 1], match.seating.hp(seat, number)))
    match.seating.link(seat, number, pilot)
    # While play is held, the pilot is told when it goes on.
    if match.record.state is ONGOING and not match.paused:
        match.herald.battle_is_on()


def pilot_command(match: Match, seat: Seat, number: int, command: Command) -> None:
    """A classic command. Before the battle it earns a penalty; during a pause or after the end, nothing."""
    record = match.record
    prepare(command, len(record.mode.size), record.mode.rules)
    if not match.play:
        _penalise_in_dock(match, seat, number)
    elif (vessel := match.play.fleets[seat.name][number - 1]).hp and not match.paused:
        if record.state is ONGOING:
            match.play.command(vessel, command)
        elif record.state is MatchState.ROUND_STARTING:
            match.play.battle.damage(vessel, record.mode.rules.penalty_damage, "penalty")


def status(match: Match, seat: Seat, number: int) -> Status:
    if not match.play:
        return Status(match.seating.hp(seat, number), match.record.mode.rules.start_energy, frozen=False)
    vessel = match.play.fleets[seat.name][number - 1]
    return Status(vessel.hp, shown_energy(vessel), vessel.frozen)


def _ongoing(match: Match, request: type) -> Play:
    check_accepted(match.record.state, request)
    if match.paused:
        raise Refusal("paused", "the match is paused")
    assert match.play
    return match.play


def _penalise_in_dock(match: Match, seat: Seat, number: int) -> None:
    pilot = match.audience.links.get((seat.name, number))
    if not (pilot and match.record.waiting):
        return
    seat.wounds[number] = seat.wounds.get(number, 0) + match.record.mode.rules.penalty_damage
    hp = match.seating.hp(seat, number)
    pilot.notify(Damage(hp))
    if not hp:
        last = not any(match.seating.hp(seat, other) for other in range(1, len(seat.fleet) + 1))
        pilot.notify(Lost(last))
        if last:
            match.seating.unseat(seat)
