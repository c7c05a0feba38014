"""A bot's view of a hand-placed duel on the real engine. The test calls its vessels' methods as `on_tick` would."""

from marabunta.bots import Bot
from marabunta.bots.match_driver import MatchDriver
from marabunta.protocol import feed
from marabunta.protocol.notices import SpectateFrame
from tests.match.playfield import AS_IN_THE_ARENA, Playfield

SCOUT = (3, 1, 0, 1)


class Listener(Bot):
    """It does nothing by itself."""

    def on_start(self):
        Bridge.bot, self.heard = self, []

    def on_event(self, vessel, event):
        self.heard.append(event)


class Bridge(Playfield):
    """Cells are in ada's coordinates. Her vessels are `one` at (0, 0) and `two` at (0, 8)."""

    def __init__(self, enemies=((10, 0), (30, 30)), asteroids=()):
        super().__init__("duel", fleet=[SCOUT] * 2, begun=False, round_seconds=0, **AS_IN_THE_ARENA)
        world = self.play.battle.world
        self.record.centres["ada"] = (0, 0)
        for player, cells in (("ada", [(0, 0), (0, 8)]), ("bob", enemies)):
            for number, cell in enumerate(cells, 1):
                self.place(player, number, cell)
        world.state.asteroids += asteroids
        self.match._lifecycle._set_up_play()  # Asteroids are indexed once.
        self.captain = MatchDriver(Listener, self._send)
        self.wait(3)
        self._listen()
        self.bot = Bridge.bot
        self.one, self.two = self.bot.vessels
        self.chart = self.bot.chart

    def tick(self, ticks=1):
        for _ in range(ticks):
            self._listen()
            self.wait(0.1)
            self.captain.pass_time(0.1)
            self._listen()

    def scan(self):
        assert self.one.scan()
        self._listen()

    @property
    def penalties(self):
        self.tick()
        changes = [change for frame in self.spectator.of(SpectateFrame) for change in frame.changes]
        return [change.fault for change in changes if isinstance(change, feed.Commanded) and change.fault]

    def _send(self, request):
        self.match.request(self.record.seat("ada"), request)

    def _listen(self):
        heard = self.ears["ada"].heard
        while heard:
            self.captain.hear(heard.pop(0))
