"""Every request of a seated player, in every state."""

from typing import get_args

import pytest

from marabunta.protocol import requests
from marabunta.protocol.commands import ScanRadar
from marabunta.protocol.snapshots import MatchState
from marabunta.protocol.values import Refusal
from tests.support.rig import Rig

STARTING, COUNTDOWN, ONGOING, ENDING, ENDED = MatchState
ACCEPTED_IN = [
    (requests.SetFleet([[1, 1, 1, 1]]), {STARTING}),
    (requests.Assign("ada", "red"), {STARTING}),
    (requests.AddBot(), {STARTING}),
    (requests.FillRoom(), {STARTING}),
    (requests.RemovePlayer("bob"), {STARTING}),
    (requests.StartMatch(), {STARTING}),
    (requests.Leave(), {STARTING, COUNTDOWN, ONGOING, ENDING}),
    (requests.Surrender(), {COUNTDOWN, ONGOING, ENDING}),
    (requests.VesselCommand(1, ScanRadar()), {ONGOING}),
    (requests.Deploy(1, (0, 0)), {ONGOING}),
    (requests.Reinforce(1, "hull", 1), {ONGOING}),
    (requests.EndTurn(), {ONGOING}),
]


def test_the_cases_cover_every_request():
    assert {type(request) for request, _ in ACCEPTED_IN} == set(get_args(requests.SeatRequest))


@pytest.mark.parametrize("state", MatchState)
@pytest.mark.parametrize(("request_", "states"), ACCEPTED_IN, ids=[type(case[0]).__name__ for case in ACCEPTED_IN])
def test_only_its_own_states_accept_a_request(tmp_path, no_fsync, state, request_, states):
    rig = Rig(tmp_path, "[modes.tactics]\nround_seconds = 1")
    ada, bob = rig.login("ada"), rig.login("bob")
    match = rig.lobby.joining.serve(ada, requests.CreateMatch("tactics", 2))
    rig.lobby.joining.serve(bob, requests.JoinMatch(match.id))
    if state is not STARTING:
        rig.lobby.seat_requests.serve(ada, requests.StartMatch())
    while match.record.state is not state:
        assert rig.clock.run_next()
    heard = list(bob.sink.heard)
    code = None
    try:
        rig.lobby.seat_requests.serve(ada, request_)
    except Refusal as refusal:
        code = refusal.code
        assert bob.sink.heard == heard
    assert (code == "wrong_state") == (state not in states)
