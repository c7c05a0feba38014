"""How the computer spends supplies. The bots' kit does the same, unless a bot knows better."""

from collections.abc import Sequence
from typing import Protocol

from marabunta.rules.interfaces import SupplyKind
from marabunta.rules.numbers import Rules


class Stocked(Protocol):
    number: int
    hp: int
    max_hp: int
    energy: float


def spread(vessels: Sequence[Stocked], supplies: int, rules: Rules) -> list[tuple[int, SupplyKind, int]]:
    """Energy for the emptiest vessel, one supply at a time, then hull for the most damaged once all are full.

    Gives (vessel number, kind, amount) for each placement.
    """
    energy = {vessel.number: vessel.energy for vessel in vessels}
    missing = {vessel.number: vessel.max_hp - vessel.hp for vessel in vessels}
    placed: dict[tuple[int, SupplyKind], int] = {}
    for _ in range(supplies):
        emptiest, weakest = min(energy, key=energy.__getitem__), max(missing, key=missing.__getitem__)
        target: tuple[int, SupplyKind]
        if energy[emptiest] + rules.supply_energy > rules.max_energy and missing[weakest] > 0:
            missing[weakest] -= rules.supply_hull
            target = weakest, "hull"
        else:
            energy[emptiest] += rules.supply_energy
            target = emptiest, "energy"
        placed[target] = placed.get(target, 0) + 1
    return [(number, kind, amount) for (number, kind), amount in placed.items()]
