"""The page's files, as HTTP serves them."""

import pytest
from pytest_twisted import ensureDeferred


@pytest.mark.parametrize("path", ["/", "/admin", "/standings", "/guide", "/static/index.js", "/static/css/base.css"])
@ensureDeferred
async def test_pages_carry_a_strict_policy(server, path):
    status, body, headers = await server.http("GET", path)
    assert (status, bool(body)) == (200, True)
    assert headers.getRawHeaders("content-security-policy")[0].startswith("default-src 'none'; script-src 'self';")


@pytest.mark.parametrize(
    "path",
    ["/static/", "/static/../interfaces.py", "/static/%2e%2e/py.typed", "/static/%ff", "/%00", "/ws?redirect=/x", "/x"],
)
@ensureDeferred
async def test_nothing_else_is_served(server, path):
    status, problem, _ = await server.http("GET", path)
    assert (status, problem["code"]) == (404, "not_found")
