"""What concerns the whole process: its clock, its descriptors, its signals and systemd."""

import gc
import os
import resource
import signal
import sys
from contextlib import suppress
from typing import Any

from msgspec.structs import replace
from twisted.application.service import MultiService
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.python.failure import Failure

from marabunta import __version__
from marabunta.daemon import logs, systemd
from marabunta.daemon.service import Marabunta
from marabunta.daemon.settings import Settings
from marabunta.daemon.steady_clock import SteadyClock
from marabunta.lobby.limits import Limits
from marabunta.protocol.values import Refusal
from marabunta.sockets.tuning import tune_polls
from marabunta.store.files import StoreError

SPARE_DESCRIPTORS = 48
"""Clients never get these, so the store can always open its files."""
KEYS_ALERT = "The keys were not reloaded, and the old ones stay"
log = Logger()


class Process(MultiService):
    def __init__(self, reactor: Any, settings: Settings) -> None:
        super().__init__()
        self._reactor = reactor
        self._clock = SteadyClock(reactor)
        sys.setswitchinterval(0.001)  # A tick waits no longer than this for a thread that is working on results.
        logs.OUTPUT.lines.per_second = settings.limits.log_lines_per_second
        self._asked, settings.limits = settings.limits, _within_descriptors(settings.limits)
        self.server = Marabunta(reactor, settings)
        self.server.setServiceParent(self)
        self.server.ready.addCallbacks(self._ready, self._cannot_start)
        sockets = self.server.sockets
        tune_polls(reactor, sockets.post, sockets.connections, sockets.stalled)
        self._pulse = LoopingCall(self._beat)
        reactor.addSystemEventTrigger("after", "shutdown", logs.OUTPUT.writer.drain)

    def startService(self) -> None:
        logs.OUTPUT.writer.start()
        signal.signal(signal.SIGHUP, lambda *_: self._reactor.callFromThread(self._reload))
        super().startService()

    def stopService(self) -> Deferred[Any]:
        systemd.notify("STOPPING=1")
        stopped: Deferred[Any] = self.server.stopService()
        return stopped.addCallbacks(lambda _: log.info("Stopped"), lambda fault: log.failure("Stopping failed", fault))

    def _ready(self, _: None) -> None:
        server = self.server
        gc.freeze()  # What is loaded by now stays, so no later collection need walk it.
        keys = "Keys are needed" if server.store.keys.needed else "Keys are off"
        root = server.store.folder.root
        log.info("Marabunta {version}. {keys}. State is in {root}", version=__version__, keys=keys, root=root)
        if (allowed := server.sockets.limits.connections) < self._asked.connections:
            log.warn("The limit on open files leaves room for only {allowed} connections", allowed=allowed)
        for url in server.listeners.urls:
            log.info("The page is at {url}/ and bots connect to ws{rest}/ws", url=url, rest=url.removeprefix("http"))
        server.store.watch()
        self._clock.on_stall = self._excuse
        systemd.notify("READY=1")
        self._pulse.start(min(systemd.watchdog_seconds() or 1, 1))

    def _cannot_start(self, failure: Failure) -> None:
        if failure.check(StoreError):
            log.critical("marabunta: {fault}", fault=failure.value)
        else:
            log.failure("The start failed", failure)
        self._reactor.addSystemEventTrigger("after", "shutdown", os._exit, 1)  # twistd itself would exit with 0.
        self._reactor.stop()

    def _beat(self) -> None:
        systemd.notify("WATCHDOG=1")
        self._clock.report_steps()

    def _excuse(self, seconds: float) -> None:
        """No timer ran during the stall, but the clients went on sending."""
        log.warn("The server stalled for {seconds:.1f} s; no clock ran, and nobody is penalised", seconds=seconds)
        for connection in self.server.sockets.connections:
            connection.excuse(seconds)
        for match in self.server.game.lobby.registry.matches.values():
            match.excuse(seconds)

    def _reload(self) -> None:
        Deferred.fromCoroutine(self._reload_keys())

    async def _reload_keys(self) -> None:
        store = self.server.store
        try:
            await store.keys.reload()
        except (StoreError, Refusal) as fault:
            store.alerts.sound(KEYS_ALERT, fault)
        else:
            store.alerts.clear(KEYS_ALERT)
            log.info("Reloaded the keys")


def _within_descriptors(limits: Limits) -> Limits:
    """Take all the descriptors that we may, and lower the caps if they are still too few."""
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    with suppress(ValueError, OSError):
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    room = max(resource.getrlimit(resource.RLIMIT_NOFILE)[0] - SPARE_DESCRIPTORS, 16)
    if limits.connections + 2 * limits.handshakes <= room:  # A download takes two.
        return limits
    handshakes = min(limits.handshakes, room // 8)
    return replace(limits, handshakes=handshakes, connections=min(limits.connections, room - 2 * handshakes))
