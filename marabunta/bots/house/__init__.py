"""The house bots. They use only the kit, so each is an example too."""

from marabunta.bots.bot import Bot
from marabunta.bots.house.ace import Ace
from marabunta.bots.house.cadet import Cadet
from marabunta.bots.house.drifter import Drifter
from marabunta.bots.house.hunter import Hunter
from marabunta.bots.house.queen import Queen
from marabunta.bots.house.sapper import Sapper

HOUSE_BOTS: dict[str, type[Bot]] = {
    "drifter": Drifter,
    "cadet": Cadet,
    "hunter": Hunter,
    "sapper": Sapper,
    "ace": Ace,
    "queen": Queen,
}
