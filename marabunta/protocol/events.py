"""What a vessel hears. These have exactly the classic protocol's fields: strict decoders break on extras."""

from collections.abc import Sequence
from typing import Literal

from marabunta.protocol.values import Cell, Message

Kind = Literal["vessel", "asteroid", "mine", "torpedo", "resource"]


class Damage(Message, tag="damage"):
    hp: int


class ActiveScan(Message, tag="active_scan"):
    what: Kind
    position: Sequence[int]


class PassiveScan(Message, tag="passive_scan", omit_defaults=True):
    """An explosion has a `position`; a move has a `vessel` and a `movement`."""

    what: Literal["explosion", "move"]
    position: Cell | None = None
    vessel: str | None = None
    movement: Cell | None = None


class BroadcastHeard(Message, tag="broadcast", omit_defaults=True):
    message: str
    position: Cell
    emitter: str | None = None


class Apocalypse(Message, tag="apocalypse"):
    vessel: str
    position: Cell


class LowEnergy(Message, tag="low_energy"):
    pass


class MoveAborted(Message, tag="move_aborded"):  # The contest spelt it so, and bots match on it.
    pass


class IemDamage(Message, tag="iem_damage"):
    pass


class IemFrozen(Message, tag="iem_frozen"):
    pass


class ResourceFullCharge(Message, tag="resource_fullcharge"):
    pass


class ResourceDepleted(Message, tag="resource_depleted"):
    pass


Event = (
    Damage
    | ActiveScan
    | PassiveScan
    | BroadcastHeard
    | Apocalypse
    | LowEnergy
    | MoveAborted
    | IemDamage
    | IemFrozen
    | ResourceFullCharge
    | ResourceDepleted
)
