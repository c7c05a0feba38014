"""Games between bots, on the real engine in virtual time."""

from marabunta.bots.simulator.comparison import Comparison, compare
from marabunta.bots.simulator.series import Report, simulate

__all__ = ["Comparison", "Report", "compare", "simulate"]
