"""How vessels learn about each other: radar, broadcasts and the apocalypse."""

from marabunta.protocol.commands import Broadcast, ScanRadar
from marabunta.protocol.events import Apocalypse, BroadcastHeard
from marabunta.protocol.signals import Scanned
from marabunta.rules.battlefield import Battlefield
from marabunta.world.things import Vessel


def scan(field: Battlefield, vessel: Vessel, command: ScanRadar) -> None:
    remembers = getattr(field.pilots[vessel.id], "remembers_asteroids", False)
    field.tell(vessel, Scanned(field.world.sightings(vessel, field.rules.mine_radar_share, remembers)))


def broadcast(field: Battlefield, vessel: Vessel, command: Broadcast) -> None:
    world, torus = field.world, field.world.torus
    reach = max(torus.size) * field.rules.broadcast_reach
    emitter = None if command.anonymous else vessel.name
    chance = world.chance()
    for other in world.living:
        if other is not vessel and chance.random() < 1 - torus.distance(other.at, vessel.at) / reach:
            field.tell(other, BroadcastHeard(command.message, torus.offset(other.at, vessel.at), emitter))


def reveal_all_to(field: Battlefield, vessel: Vessel) -> None:
    offset = field.world.torus.offset
    for other in field.world.living:
        if other is not vessel:
            field.tell(vessel, Apocalypse(other.name, offset(vessel.at, other.at)))
