"""The match's state machine, as one table.

Each row says which requests a state accepts from a seated player, and which triggers lead out of it. The engine
fires the triggers; no client does, except by `match.start`. `CUT_SHORT` is a match that is abandoned, forfeited,
aborted or broken. The diagram in docs/protocol.md comes from this table.
"""

from enum import Enum
from typing import NamedTuple

from marabunta.protocol import requests
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Refusal


class Trigger(Enum):
    START = "start"
    COUNTDOWN_OVER = "countdown over"
    ROUND_OVER = "decided, or time up"
    NEXT_ROUND = "intermission over"
    LIMIT_REACHED = "score or round limit"
    CUT_SHORT = "cut short"


class Row(NamedTuple):
    accepts: set[type]
    exits: dict[Trigger, MatchState]


_ARRANGE: set[type] = {requests.Assign, requests.AddBot, requests.FillRoom, requests.RemovePlayer}
_PREPARE: set[type] = {requests.SetFleet, requests.StartMatch, requests.Leave, *_ARRANGE}
_QUIT: set[type] = {requests.Leave, requests.Surrender}
_PLAY: set[type] = {requests.VesselCommand, requests.Deploy, requests.Reinforce, requests.EndTurn}
_CUT_SHORT = {Trigger.CUT_SHORT: MatchState.MATCH_ENDED}

TABLE = {
    MatchState.MATCH_STARTING: Row(_PREPARE, {Trigger.START: MatchState.ROUND_STARTING, **_CUT_SHORT}),
    MatchState.ROUND_STARTING: Row(_QUIT, {Trigger.COUNTDOWN_OVER: MatchState.ROUND_ONGOING, **_CUT_SHORT}),
    MatchState.ROUND_ONGOING: Row(_QUIT | _PLAY, {Trigger.ROUND_OVER: MatchState.ROUND_ENDING, **_CUT_SHORT}),
    MatchState.ROUND_ENDING: Row(
        _QUIT,
        {Trigger.NEXT_ROUND: MatchState.ROUND_STARTING, Trigger.LIMIT_REACHED: MatchState.MATCH_ENDED, **_CUT_SHORT},
    ),
    MatchState.MATCH_ENDED: Row(set(), {}),
}


def check_accepted(state: MatchState, request: type) -> None:
    if request not in TABLE[state].accepts:
        name = request.__struct_config__.tag  # type: ignore[attr-defined]
        raise Refusal("wrong_state", f"{name} is not accepted in {state}")


def after(state: MatchState, trigger: Trigger) -> MatchState:
    if trigger not in TABLE[state].exits:
        raise Refusal("wrong_state", f"'{trigger.value}' can't happen in {state}")
    return TABLE[state].exits[trigger]
