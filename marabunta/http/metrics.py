"""What `/metrics` tells Prometheus."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from marabunta.protocol.snapshots import MatchState
from marabunta.sockets.factory import SocketFactory
from marabunta.store.alerts import Alerts

LATENESS_BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.025, 0.05, 0.1, 0.5)


class Metrics:
    def __init__(self, sockets: SocketFactory, alerts: Alerts) -> None:
        lobby = sockets.lobby
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        refusals = Counter("marabunta_refusals", "Refusals and closes, by cause", ["code"], registry=registry)
        sockets.troubles.on_refusal = lambda code: refusals.labels(code).inc()
        lateness = Histogram(
            "marabunta_tick_lateness_seconds", "How late ticks are", buckets=LATENESS_BUCKETS, registry=registry
        )
        lobby.registry.overload.on_tick = lateness.observe
        matches = Gauge("marabunta_matches", "Live matches", ["state"], registry=registry)

        def counter_of(state: MatchState) -> Callable[[], float]:
            return lambda: sum(match.record.state is state for match in lobby.registry.matches.values())

        for state in MatchState:
            matches.labels(state).set_function(counter_of(state))
        self.watch("connections", "Open WebSockets", lambda: len(sockets.connections))
        self.watch("logins", "Players who are logged in", lambda: len(lobby.logins.online))
        self.watch("alerts", "Faults that need the organiser now", lambda: len(alerts.standing))

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"marabunta_{name}", meaning, registry=self._registry).set_function(read)

    def text(self) -> bytes:
        return generate_latest(self._registry)
