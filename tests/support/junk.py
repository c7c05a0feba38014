"""Messages that are nearly right, for fuzzing."""

import json
from typing import get_args

from msgspec.structs import fields

from marabunta.protocol.codec import ClientMessage
from marabunta.protocol.commands import Command

WORDS = [
    "",
    "0",
    "T0",
    "duel",
    "tactics",
    "arena",
    "red",
    "hull",
    "ada",
    "hunter",
    "é" * 41,
    "x" * 300,
    "\x00\n",
    "\ud800",
]
NUMBERS = [0, 1, 2, -1, 3.0, 0.5, 5e-324, 1e15, -1e15, 1e308, 2**63, 10**400, float("nan")]
PLAUSIBLE = {
    "direction": lambda random: [random.choice(NUMBERS[:9]) for _ in range(random.randrange(4))],
    "fleet": lambda random: [[random.randrange(4) for _ in range(4)]] * random.randrange(3),
    "command": lambda random: _message(random, Command),
    "vessel": lambda random: random.randrange(3),
    "size": lambda random: [random.choice([4, 30, 10_000])] * random.randrange(5),
    "teams": lambda random: [random.choice([None, "ada"]), "bob"],
    "moves": lambda random: [{"vessel": 1, "direction": PLAUSIBLE["direction"](random)}],
}
PLAUSIBLE |= {"vessels": PLAUSIBLE["fleet"], "position": PLAUSIBLE["direction"], "amount": PLAUSIBLE["vessel"]}


def junk_message(random):
    text = json.dumps(_message(random, ClientMessage)).encode()
    if random.random() < 0.1:
        at = random.randrange(len(text))
        text = text[:at] + random.choice([b"", b"[" * 2000, random.randbytes(1)]) + text[at + random.randrange(3) :]
    return text


def _message(random, union):
    struct = random.choice(get_args(union))
    message = {"type": struct.__struct_config__.tag}
    for field in fields(struct):
        if field.required or random.random() < 0.3:
            plausible = PLAUSIBLE.get(field.name, lambda random: random.choice(WORDS[:10]))
            message[field.encode_name] = plausible(random) if random.random() < 0.8 else _anything(random)
    return message


def _anything(random, depth=2):
    if depth and random.random() < 0.3:
        return [_anything(random, depth - 1) for _ in range(random.randrange(5))]
    return random.choice([None, True, {}, *WORDS, *NUMBERS])
