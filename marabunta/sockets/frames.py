"""Notifications as WebSocket frames. A server's frames are not masked, so one encoding serves every hearer."""

from functools import lru_cache
from struct import pack

from marabunta.protocol.codec import encode
from marabunta.protocol.events import ActiveScan, Kind
from marabunta.protocol.signals import Scanned

FINAL_TEXT, FINAL_PONG = 0x81, 0x8A
_SHORT_HEADERS = [bytes([FINAL_TEXT, length]) for length in range(126)]


def frame(message: object) -> bytes:
    text = encode(message)
    if (length := len(text)) < 126:
        return _SHORT_HEADERS[length] + text
    if length < 2**16:
        return pack("!BBH", FINAL_TEXT, 126, length) + text
    return pack("!BBQ", FINAL_TEXT, 127, length) + text


def pong_frame(payload: bytes) -> bytes:
    return bytes([FINAL_PONG, len(payload)]) + payload


def scan_frames(scan: Scanned) -> bytes:
    """A frame for each object. They differ only in their offsets, which are encoded in one call and cut apart."""
    parts = []
    for what, offsets in scan.sightings:
        if offsets:
            openings = _openings(what)
            numbers = encode(offsets)[2:-2].split(b"],[")
            parts += [b"]}".join([openings[len(text)] + text for text in numbers]), b"]}"]
    return b"".join(parts)


@lru_cache
def _openings(what: Kind) -> list[bytes]:
    """What goes before an offset's numbers, by their length."""
    empty = encode(ActiveScan(what, ()))
    return [header + empty.removesuffix(b"]}") for header in _SHORT_HEADERS[len(empty) :]]
