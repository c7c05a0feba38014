import json
from typing import get_args

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st
from websockets.protocol import CLIENT, OPEN, Protocol

from marabunta.protocol.events import Kind
from marabunta.protocol.signals import Scanned
from marabunta.sockets.frames import frame, scan_frames

OFFSETS = st.lists(st.lists(st.integers(-5000, 4999), min_size=2, max_size=4), max_size=5)


def parsed(data):
    client = Protocol(CLIENT, state=OPEN)
    client.receive_data(data)
    assert client.parser_exc is None
    return [json.loads(event.data) for event in client.events_received()]


@pytest.mark.parametrize("length", [2, 125, 126, 127, 65_535, 65_536])
def test_each_form_of_length(length):
    text = "x" * (length - 2)
    assert parsed(frame(text) * 2) == [text, text]


@given(st.lists(st.tuples(st.sampled_from(get_args(Kind)), OFFSETS)))
def test_a_scan_in_bulk_is_its_events_one_by_one(sightings):
    scan = Scanned(sightings)
    assert parsed(scan_frames(scan)) == msgspec.to_builtins(scan.events())
