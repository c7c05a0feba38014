"""Runs a kit bot as a program: `python -m marabunta.bots.programs.kit_host ./bot.py`.

Its fleet comes from its own code, so a `fleet` line with the rules may come first, and is answered in kind.
"""

import os
import sys
from typing import Any

import msgspec

from marabunta.bots.loading import bot_class, entrant
from marabunta.bots.match_driver import MatchDriver
from marabunta.protocol.codec import encode
from marabunta.protocol.notices import Notice
from marabunta.protocol.values import Message, Refusal
from marabunta.rules.numbers import from_table


class FleetQuestion(Message, tag="fleet"):
    rules: dict[str, Any]


def main() -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # Nothing that the bot prints can then spoil an answer.

    def send(message: object) -> None:
        answers.write(encode(message) + b"\n")
        answers.flush()

    try:
        bot = bot_class(entrant(sys.argv[1])._replace(params=os.environ.get("MARABUNTA_PARAMS", "{}")))
    except Refusal as refusal:
        sys.exit(refusal.message)
    driver, decode = MatchDriver(bot, send, lockstep=True), msgspec.json.Decoder(Notice | FleetQuestion).decode
    for line in sys.stdin.buffer:
        message = decode(line)
        if type(message) is FleetQuestion:
            send({"type": "fleet", "fleet": bot.fleet_for(from_table(message.rules))})
        else:
            driver.hear(message)


if __name__ == "__main__":
    main()
