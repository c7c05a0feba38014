"""Notes: what a bot received, logged and drew at each tick. Only its team and the organiser may read them."""

from marabunta.protocol.lockstep import Drawing, Tick
from marabunta.protocol.values import Cell, Message


class Note(Message, tag="note", omit_defaults=True):
    """A restart takes a match back a little: of two notes for one player, round and tick, the later holds."""

    player: str
    team: str
    round_number: int
    tick: int
    ms: int
    """Match time, as in `spectate.frame`."""
    centre: Cell
    """The team's spawn centre. Positions in `received` and `draw` are offsets from it."""
    received: Tick | None = None
    log: str = ""
    draw: list[Drawing] = []
