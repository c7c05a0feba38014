"""Play in real time: commands take effect on arrival, and the world ticks."""

from typing import TYPE_CHECKING

from marabunta.match.play import Play
from marabunta.match.record import Seat
from marabunta.protocol.commands import Command
from marabunta.protocol.requests import Deploy, EndTurn, Reinforce
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Refusal
from marabunta.rules.numbers import to_ms
from marabunta.rules.senses import reveal_all_to
from marabunta.world.things import Mine, Vessel

if TYPE_CHECKING:
    from marabunta.match.engine import Match

REVEALS_PER_TICK = 4000
"""The apocalypse tells each vessel about every other. A crowd hears it over several ticks, so that no tick is long."""


class RealTime(Play):
    def __init__(self, match: "Match") -> None:
        super().__init__(match)
        state = self.world.state
        self.timeline.handlers.update(
            arm=lambda mine: self.battle.arm(state.mines[mine]),
            thaw=lambda vessel: self.battle.thaw(state.vessels[vessel]),
            apocalypse=self._apocalypse,
        )
        if self.record.state is MatchState.ROUND_ONGOING:  # It comes from a checkpoint.
            self.timeline.start_ticks(self.mode.rules.tick_ms, self._tick)

    def begin(self) -> None:
        self.timeline.start_ticks(self.mode.rules.tick_ms, self._tick)
        if self.mode.apocalypse_seconds is not None:
            self.timeline.set("apocalypse", to_ms(self.mode.apocalypse_seconds))

    def announce(self, resumed: bool) -> None:
        self.match.herald.battle_is_on()

    def seat_changed(self, seat: Seat) -> None:
        """Vessels fly on without their pilots, and the next tick sees who is left."""

    def command(self, vessel: Vessel, command: Command) -> None:
        self.battle.command(vessel, command)

    def turn_request(self, player: str, request: Deploy | Reinforce | EndTurn) -> None:
        raise Refusal("wrong_state", f"{self.mode.name} is not played by turns")

    def mine_laid(self, mine: Mine, seconds: float) -> None:
        self.timeline.set("arm", to_ms(seconds), mine.id)

    def mine_gone(self, mine: Mine) -> None:
        self.timeline.cancel("arm", mine.id)

    def freeze(self, vessel: Vessel) -> bool:
        self.timeline.set("thaw", to_ms(self.mode.rules.freeze_seconds), vessel.id)
        return True

    def _tick(self) -> None:
        self.battle.tick()
        self.match.herald.frame(even_if_empty=True)
        self.end_if_decided()

    def _apocalypse(self, first: int) -> None:
        vessels, tick_ms = self.world.state.vessels, self.mode.rules.tick_ms
        share = max(REVEALS_PER_TICK // len(vessels), 1)
        for vessel in vessels[first : first + share]:
            if vessel.hp:
                reveal_all_to(self.battle, vessel)
        if first + share < len(vessels):
            self.timeline.set("apocalypse", tick_ms, first + share)
        else:
            interval = to_ms(self.mode.apocalypse_interval_seconds) - first // share * tick_ms
            self.timeline.set("apocalypse", max(interval, tick_ms))
