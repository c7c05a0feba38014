"""House bots in seats."""

import re
from contextlib import suppress
from itertools import count

from twisted.logger import Logger
from twisted.python.failure import Failure

from marabunta.bots.house import HOUSE_BOTS
from marabunta.bots.seated import SeatedBot
from marabunta.lobby.limits import is_local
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
        self._registry, self._limits = registry, registry.limits
        self.at_work: dict[Match, dict[Seat, SeatedBot]] = {}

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

    def fill(self, match: Match, bot: str | None = None) -> None:
        """Take every free seat. Those past the room's limit of bots are dropped, as far as the mode allows."""
        record = match.record
        wanted = len(record.seats) + max(self._limits.house_bots - len(self.at_work.get(match, ())), 0)
        seats = next((n for n in range(wanted, record.capacity) if record.mode.allows_seats(n)), record.capacity)
        try:
            while len(record.seats) < seats:
                self.seat(match, bot) if bot else self.seat_uninvited(match)
        except Refusal as refusal:
            if refusal.code != "full" or not record.mode.allows_seats(len(record.seats)):
                raise
        if len(record.seats) < record.capacity:
            match.rearrange(capacity=len(record.seats))
        match.even_teams()

    def check_room_for_a_bot(self, match: Match) -> None:
        if len(self.at_work.get(match, ())) >= self._limits.house_bots:
            raise Refusal("too_many_bots", f"a room has at most {self._limits.house_bots} house bots")

    def check_address(self, address: str) -> None:
        most, charged_to = self._limits.house_bots_per_address, self._registry.charged_to
        hired = sum(len(bots) for match, bots in self.at_work.items() if charged_to.get(match) == address)
        if hired >= most and not is_local(address):
            raise Refusal("too_many_bots", f"your address has its limit of {most} house bots")

    def reseat(self, match: Match) -> None:
        """Wake the bots of a resumed match."""
        for seat in match.record.seats:
            if seat.house and seat.status == "playing" and not match.record.result:
                with suppress(Refusal):
                    match.connect(seat, self._hire(match, seat, seat.house))

    def dismiss_idle(self, match: Match) -> None:
        """The bots whose seat is gone, or whose match is over."""
        bots = self.at_work.get(match, {})
        for seat in [seat for seat in bots if match.over or seat not in match.record.seats]:
            bots.pop(seat).stop()
        if not bots:
            self.at_work.pop(match, None)

    def plays_for_nobody(self, match: Match) -> bool:
        """Whether bots fight on in a match that its players have all left for good."""
        if match not in self.at_work or match.record.waiting:
            return False
        players = [seat for seat in match.record.seats if not seat.house]
        if not players or any(seat.links or self._registry.seat_of.get(seat.name) is seat for seat in players):
            return False
        return len({seat.team for seat in self.at_work[match] if not match.is_spent(seat)}) > 1

    def stop(self) -> None:
        while self.at_work:
            for bot in self.at_work.popitem()[1].values():
                bot.stop()

    def _hire(self, match: Match, seat: Seat, bot: str) -> SeatedBot:
        def report(fault: Exception) -> None:
            log.failure("{name} failed in match {id}, and surrenders", Failure(fault), name=seat.name, id=match.id)

        hired = self.at_work.setdefault(match, {})[seat] = SeatedBot(HOUSE_BOTS[bot], match, seat, report)
        return hired
