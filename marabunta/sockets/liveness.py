"""Finds peers that have gone without a word, and keeps quiet connections open through proxies.

A bot that is stopped at a breakpoint answers no WebSocket ping, but its kernel still answers TCP. So TCP decides.
"""

import socket
import struct
from collections.abc import Collection
from itertools import cycle
from typing import Protocol

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

ROUND_SECONDS = 17
"""Each connection is visited this often. Two rounds are within a proxy's usual 60 s."""
SILENT_SECONDS = 35
"""With one round, within the minute."""
UNREACHABLE_SECONDS = 2
"""In a tournament's game, whose connections are probed every second, so that an outage stops its clocks."""
KEEPALIVE = {"TCP_KEEPIDLE": 20, "TCP_KEEPINTVL": 5, "TCP_KEEPCNT": 4}
_TCP_INFO = struct.Struct("2xBB52xI")
"""Of Linux's `struct tcp_info`: tcpi_retransmits, tcpi_probes and tcpi_last_ack_recv."""


class Visited(Protocol):
    def check_alive(self) -> None: ...


def visits(clock: IReactorTime, connections: Collection[Visited]) -> LoopingCall:
    """Start it with a period of one second. Each second takes its share of the connections."""

    def visit() -> None:
        second = next(seconds)
        for connection in [one for one in connections if hash(one) % ROUND_SECONDS == second]:
            connection.check_alive()

    seconds, loop = cycle(range(ROUND_SECONDS)), LoopingCall(visit)
    loop.clock = clock
    return loop


def keep_alive(handle: socket.socket) -> None:
    if handle.family != socket.AF_UNIX:
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for option in filter(lambda option: hasattr(socket, option), KEEPALIVE):
            handle.setsockopt(socket.IPPROTO_TCP, getattr(socket, option), KEEPALIVE[option])


def is_unreachable(handle: socket.socket) -> bool:
    return _unanswered_seconds(handle) > UNREACHABLE_SECONDS


def is_silent(handle: socket.socket) -> bool:
    return _unanswered_seconds(handle) > SILENT_SECONDS


def _unanswered_seconds(handle: socket.socket) -> float:
    """Keepalive doesn't run while data is unacknowledged.

    `TCP_USER_TIMEOUT` does, but it also drops a peer whose window stays full, as it does at a breakpoint.
    """
    if handle.family == socket.AF_UNIX or not hasattr(socket, "TCP_INFO"):
        return 0
    resent, probes, silent_ms = _TCP_INFO.unpack(handle.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _TCP_INFO.size))
    return float(silent_ms / 1000 if max(resent, probes) >= 2 else 0)
