"""The kit: write a bot once, and run it over the network, as a house bot or in the simulator."""

from marabunta.bots.bot import Bot
from marabunta.bots.chart import Beacon, Chart, Contact
from marabunta.bots.session import Session
from marabunta.bots.vessel import Vessel

__all__ = ["Beacon", "Bot", "Chart", "Contact", "Session", "Vessel"]
