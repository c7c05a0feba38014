"""The seam between the rules and a match."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Literal, Protocol

from msgspec import Struct
from zope.interface import Attribute, Interface

from marabunta.interfaces import INotificationSink
from marabunta.protocol.commands import Command, Move
from marabunta.protocol.feed import Change, Fault
from marabunta.protocol.requests import Ref
from marabunta.protocol.values import Cell
from marabunta.world.things import Mine, Vessel

SupplyKind = Literal["energy", "hull"]
Work = Iterator[None]
"""Done as it is iterated. It yields only inside a long chain of mines, so that other battles need not wait for that."""


class Queued(Struct, gc=False):
    """A command that waits for its tick."""

    command: Command
    ref: Ref = None
    careful: bool = False


class Fuses(Protocol):
    """What happens later depends on how time passes: by the clock, or by turns."""

    def mine_laid(self, mine: Mine, seconds: float) -> None: ...

    def mine_gone(self, mine: Mine) -> None: ...

    def freeze(self, vessel: Vessel) -> bool:
        """Plan the vessel's thaw, or answer False if it is immune."""


class IRules(Interface):
    """What commands and ticks do to a world. A match knows no more of the rules than this."""

    pilots: list[INotificationSink] = Attribute("Who hears each vessel's events, by its id. The match sets them.")
    changes: list[Change] = Attribute("What happened, for spectators. The match empties it.")
    beaten: list[Vessel] = Attribute("The last vessel of each team that has just fallen. The match tells its pilot.")
    hulls_changed: bool = Attribute("Whether any hit points changed. The match resets it.")
    teams_left: Collection[str] = Attribute("The teams that have a vessel.")

    def command(vessel: Vessel, command: Command, careful: bool) -> bool:
        """Apply a command now, and say whether it was carried out. One that is refused at no cost raises `Refusal`."""

    def aftermath() -> Work | None:
        """What is left to do of the last command, if anything."""

    def tick() -> Work:
        """Play one tick, where commands take effect on arrival."""

    def tick_with(orders: Mapping[int, Sequence[Queued]]) -> Work:
        """Play one tick with each vessel's commands, so that neither their arrival nor the seats matter."""

    def arm(mine: Mine) -> None:
        """When, is for the match to say: by the clock, or by turns."""

    def thaw(vessel: Vessel) -> None:
        """Likewise."""

    def reveal_all_to(vessel: Vessel) -> None:
        """The apocalypse."""

    def penalise(vessel: Vessel) -> None:
        """For a command before the battle."""

    def surrender(vessel: Vessel) -> None:
        """It goes, and leaves no wreck."""

    def deploy(vessel: Vessel, centre: Cell, offset: Cell, placed: Collection[int]) -> None:
        """By turns: put a vessel in its zone. The vessels that are `placed` don't make room. May raise `Refusal`."""

    def supply(vessel: Vessel, kind: SupplyKind, amount: int) -> None:
        """By turns."""

    def operate(vessel: Vessel, command: Command, careful: bool) -> bool:
        """By turns: as `command`, and all that follows from it happens at once."""

    def move_fault(vessel: Vessel, move: Move) -> Fault | None:
        """Why a move would not be made."""

    def end_turn(player: str) -> None:
        """By turns: the player's ordered moves, mines and harvest."""
