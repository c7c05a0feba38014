"""House bots in seats."""

import re
from itertools import count

from twisted.logger import Logger
from twisted.python.failure import Failure

from marabunta.bots.house import HOUSE_BOTS
from marabunta.bots.seated import SeatedBot
from marabunta.lobby.registry import Registry
from marabunta.match.engine import Match
from marabunta.match.record import WHOLE_FLEET, Seat
from marabunta.protocol.values import HOUSE_PREFIX, Refusal

DEFAULT_BOT, GENTLE_BOT = "hunter", "cadet"
log = Logger()


def bot_behind(name: str) -> str:
    """`hunter`, for `hunter`, `house:hunter` or `house:hunter-2`."""
    bot = re.sub(r"-[0-9]{1,3}\Z", "", name.removeprefix(HOUSE_PREFIX))
    if bot not in HOUSE_BOTS:
        raise Refusal("unknown_bot", f"the house bots are {', '.join(HOUSE_BOTS)}")
    return bot


class House:
    def __init__(self, registry: Registry) -> None:
        self.at_work: dict[Match, list[SeatedBot]] = {}
        registry.listeners.append(self._dismiss_if_over)

    def seat(self, match: Match, bot: str | None = None, name: str | None = None) -> None:
        bot = bot_behind(bot or name or DEFAULT_BOT)
        names = (f"{HOUSE_PREFIX}{bot}" + (f"-{number}" if number > 1 else "") for number in count(1))
        name = name or next(name for name in names if not match.record.find_seat(name))
        seat = Seat(name, list(HOUSE_BOTS[bot].fleet_for(match.record.mode.rules)), house=bot, bot=True)
        match.check_room_for(seat.fleet)
        match.join(seat, {WHOLE_FLEET: self._hire(match, seat, bot)})

    def seat_uninvited(self, match: Match) -> None:
        """For players who asked for no bot in particular. A person gets one that leaves them time to learn."""
        self.seat(match, DEFAULT_BOT if all(seat.bot for seat in match.record.seats) else GENTLE_BOT)

    def reseat(self, match: Match) -> None:
        """Wake the bots of a resumed match."""
        for seat in match.record.seats:
            if seat.house and seat.status == "playing" and not match.record.result:
                match.connect(seat, self._hire(match, seat, seat.house))

    def dismiss(self, match: Match) -> None:
        for bot in self.at_work.pop(match, ()):
            bot.stop()

    def _hire(self, match: Match, seat: Seat, bot: str) -> SeatedBot:
        def report(fault: Exception) -> None:
            log.failure("{name} failed in match {id}, and surrenders", Failure(fault), name=seat.name, id=match.id)

        hired = SeatedBot(HOUSE_BOTS[bot], match, seat, report)
        self.at_work.setdefault(match, []).append(hired)
        return hired

    def _dismiss_if_over(self, match: Match) -> None:
        if match.over:
            self.dismiss(match)
