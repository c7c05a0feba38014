"""Before, commands, after: a battle is a few lines, and each event that a vessel hears is one short string."""

import json

import msgspec

from marabunta.match.scenario import Scenario, play

FIELDS = {"move": "direction", "drop_mine": "delay", "broadcast": "message"}


def vessel(team, *at, h=3, a=0, s=0, r=0, energy=100):
    """By default: 61 hit points, laser 5, IEM and torpedo 12, moves of 15, radar 10."""
    return {"team": team, "at": at, "stats": [h, a, s, r], "energy": energy}


def order(tick, name, kind, value=None, **fields):
    if value is not None:
        fields[FIELDS.get(kind, "direction")] = value
    return {"tick": tick, "vessel": name, "send": {"type": kind, **fields}}


def battle(vessels, *orders, ticks=10, size=(100, 100), mines=(), resources=(), **more):
    """Such as "2 B:1 damage 41". `mines` are A:1's, and armed. `resources` are (cell, energy)."""
    scenario = {
        "size": size,
        "vessels": vessels,
        "commands": [order(*fields) if isinstance(fields, tuple) else fields for fields in orders],
        "ticks": ticks,
        "mines": [{"at": at, "vessel": "A:1"} for at in mines],
        "resources": [{"at": at, "energy": energy} for at, energy in resources],
        **more,
    }
    heard = play(msgspec.json.decode(json.dumps(scenario), type=Scenario))
    return [" ".join([str(one.tick), one.vessel, *_words(one.event)]) for one in heard]


def only(word, events):
    return [event for event in events if f" {word}" in event]


def _words(event):
    values = msgspec.json.decode(msgspec.json.encode(event)).values()
    return [str(value) for value in values if value != "passive_scan"]
