"""How the classic protocol says what a match signals to a pilot."""

from marabunta.protocol import classic, events, signals
from marabunta.protocol.signals import Goodbye

_FAULTS = {"frozen": events.IemFrozen(), "low_energy": events.LowEnergy(), "too_far": events.MoveAborted()}


def in_classic_words(signal: signals.Signal) -> list[object]:
    """The messages to send. A `Goodbye` among them closes the connection."""
    match signal:
        case signals.Scanned():
            return [*signal.events()]
        case signals.Declined(penalised=False):
            return [_FAULTS.get(signal.code) or classic.InvalidMsg([f"$: {signal.message}"])]
        case signals.Boarded():
            return [classic.VesselStats(signal.stats, signal.hp)]
        case signals.BattleOn():
            return [classic.StartBattle()]
        case signals.BattleOver():
            return [classic.Won() if signal.won else classic.End(), Goodbye("End of game")]
        case signals.NoResult():
            return [Goodbye("End of game: result pending" if signal.pending else "End of game")]
        case signals.Replaced():
            return [Goodbye("Disconnected by another pilot")]
        case signals.Lost():
            return [*[classic.End()] * signal.last, Goodbye("Vessel destroyed")]
    return []
