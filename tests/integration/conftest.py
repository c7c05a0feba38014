from itertools import count

import pytest
import pytest_twisted
from twisted.logger import LogLevel, formatEvent, globalLogPublisher

from tests.support.server import Server


@pytest.fixture
def logged():
    """Every log event. A test fails if it leaves a traceback there."""
    events = []
    globalLogPublisher.addObserver(events.append)
    yield events
    globalLogPublisher.removeObserver(events.append)
    faults = [event for event in events if event.get("log_failure") and event["log_level"] >= LogLevel.error]
    assert [f"{formatEvent(event)}\n{event['log_failure'].getTraceback()}" for event in faults] == []


@pytest_twisted.async_yield_fixture()
async def serve(tmp_path, logged, no_fsync):
    """`await serve(toml)` starts a server."""
    servers, numbers = [], count()

    async def start(config=""):
        servers.append(Server(tmp_path / f"server{next(numbers)}", config))
        return await servers[-1].start()

    yield start
    for server in servers:
        await server.stop()


@pytest_twisted.async_fixture()
async def server(serve):
    return await serve()
