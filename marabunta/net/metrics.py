"""What `/metrics` tells Prometheus."""

from collections.abc import Callable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest

from marabunta.lobby.lobby import Lobby
from marabunta.protocol.snapshots import MatchState
from marabunta.store.alerts import Alerts

LATENESS_BUCKETS = (0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.5)


class Metrics:
    def __init__(self, lobby: Lobby, alerts: Alerts) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.refusals = Counter("marabunta_refusals", "Refusals and closes, by cause", ["code"], registry=registry)
        lateness = Histogram(
            "marabunta_tick_lateness_seconds", "How late ticks are", buckets=LATENESS_BUCKETS, registry=registry
        )
        lobby.directory.strain.on_tick = lateness.observe
        matches = Gauge("marabunta_matches", "Live matches", ["state"], registry=registry)

        def counter_of(state: MatchState) -> Callable[[], float]:
            return lambda: sum(match.record.state is state for match in lobby.directory.matches.values())

        for state in MatchState:
            matches.labels(state).set_function(counter_of(state))
        self.watch("logins", "Players who are logged in", lambda: len(lobby.roster.online))
        self.watch("alerts", "Faults that need the organiser now", lambda: len(alerts.standing))

    def watch(self, name: str, meaning: str, read: Callable[[], float]) -> None:
        Gauge(f"marabunta_{name}", meaning, registry=self._registry).set_function(read)

    def text(self) -> bytes:
        return generate_latest(self._registry)
