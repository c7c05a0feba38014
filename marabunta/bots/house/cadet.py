"""`cadet` is a first opponent for a person, who flies one vessel at a time and has the controls to learn."""

from marabunta.bots.house.hunter import Hunter
from marabunta.bots.vessel import Vessel

TRUCE_SECONDS = 20
"""With no beacons to fight for, it holds its fire this long, unless it is hit."""


class Cadet(Hunter):
    hesitation = 1.9
    pace = 4.5
    reload_seconds = 3
    stride = 4
    """The longest move of the vessels that keep out of the fight."""

    def on_start(self) -> None:
        super().on_start()
        self._fleet_size = len(self.vessels)

    def roam(self, vessel: Vessel) -> None:
        if vessel is self.vessels[0] and self._at_war():
            super().roam(vessel)
        elif self.now >= self.ready_at[vessel]:
            self._potter(vessel)

    def _at_war(self) -> bool:
        unharmed = len(self.vessels) == self._fleet_size and all(one.hp == one.max_hp for one in self.vessels)
        return self.now >= TRUCE_SECONDS or not unharmed

    def _potter(self, vessel: Vessel) -> None:
        if vessel.since_scan > self.pace:
            vessel.scan()
            return
        way = tuple(self.random.randint(-self.stride, self.stride) for _ in vessel.position)
        if vessel.path_is_clear(way):
            vessel.move(way)
        self.rest(vessel, self.pace)
