"""Headless Chromium against a real daemon. A test fails if any of its pages logs an error."""

from collections.abc import Callable, Iterator
from typing import Any

import pytest
from playwright.sync_api import Browser, expect

from tests.browser.chromium import chromium
from tests.browser.visitor import QUICK, Visitor
from tests.support.daemon import Daemon

expect.set_options(timeout=15_000)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def daemon(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Daemon]:
    """With keys off. Tests share it, so each plays under names of its own."""
    with Daemon(tmp_path_factory.mktemp("open"), config=QUICK) as daemon:
        yield daemon


@pytest.fixture
def visit(browser: Browser, daemon: Daemon) -> Iterator[Callable[..., Visitor]]:
    """Opens a path in an empty browser."""
    visitors: list[Visitor] = []

    def visit(path: str = "/", **options: Any) -> Visitor:
        context = browser.new_context(**{"base_url": daemon.url, "viewport": {"width": 900, "height": 620}, **options})
        visitors.append(Visitor(context.new_page()))
        visitors[-1].page.goto(path)
        return visitors[-1]

    yield visit
    errors = [error for visitor in visitors for error in visitor.errors()]
    for visitor in visitors:
        visitor.page.context.close()
    assert errors == []
