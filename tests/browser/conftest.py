"""Headless Chromium against a real daemon.

A test fails if any of its pages logs an error, loads from elsewhere or puts a key in a query.
"""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import Browser, expect

from tests.browser.chromium import chromium
from tests.browser.modes import QUICK
from tests.browser.puppet import Puppet
from tests.browser.visitor import PATIENCE, Visitor
from tests.support.daemon import Daemon

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="module")
def daemon(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Daemon]:
    """With keys off. A file's tests share it, each under names of its own. Files don't, since their order varies."""
    with Daemon(tmp_path_factory.mktemp("open"), QUICK) as daemon:
        yield daemon


@pytest.fixture(scope="module")
def keyed_daemon(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Daemon]:
    """With keys on, and shared as well."""
    with Daemon(tmp_path_factory.mktemp("keyed"), QUICK) as daemon:
        daemon.api("POST", "/api/admin/keys/add", {"names": ["Ann", "Ben", "Cy", "Dee", "Reader"]})
        yield daemon


@pytest.fixture
def own_daemon(tmp_path: Path) -> Iterator[Daemon]:
    """For a test that changes the whole server, or needs it quiet."""
    with Daemon(tmp_path, QUICK) as daemon:
        yield daemon


@pytest.fixture
def visit(browser: Browser, request: pytest.FixtureRequest) -> Iterator[Callable[..., Visitor]]:
    """Opens a path in an empty browser: on the test's own daemon, if it has one."""
    daemon = daemon_of(request)
    visitors: list[Visitor] = []

    def visit(path: str = "/", **options: Any) -> Visitor:
        context = browser.new_context(**{"base_url": daemon.url, "viewport": {"width": 900, "height": 620}, **options})
        visitors.append(Visitor(context.new_page()))
        visitors[-1].page.goto(path)
        return visitors[-1]

    yield visit
    errors = [error for visitor in visitors for error in visitor.errors()]
    addresses = [address for visitor in visitors for address in visitor.addresses]
    for visitor in visitors:
        visitor.page.context.close()
    assert errors == []
    assert {urlsplit(address).port for address in addresses} == {daemon.port}
    assert [address for address in addresses for key in daemon.keys.values() if key in urlsplit(address).query] == []


@pytest.fixture
def puppet(request: pytest.FixtureRequest) -> Iterator[Callable[..., Puppet]]:
    """Logs a name in, on the daemon that `visit` uses."""
    with ExitStack() as stack:
        daemon = daemon_of(request)
        yield lambda name, **login: stack.enter_context(closing(Puppet(daemon, name, **login)))


def daemon_of(request: pytest.FixtureRequest) -> Daemon:
    special = [name for name in ("own_daemon", "keyed_daemon") if name in request.fixturenames]
    return request.getfixturevalue(special[0] if special else "daemon")
