"""Somebody at the page, and what their browser sent, received and complained of."""

import json
from typing import Any

from playwright.sync_api import Locator, Page, WebSocket, expect

ODD_NAME = '=1+1 "é" & co'
# Without asteroids, no test depends on where the seed put one.
QUICK = """
[rules]
max_asteroids = 0

[modes.duel]
countdown_seconds = 0.1
intermission_seconds = 0.1
wait_seconds = 0.2

[modes.duo]
countdown_seconds = 0.1
intermission_seconds = 0.1

[modes.tactics]
countdown_seconds = 0.1
seats = 2

[modes.hurried]
like = "tactics"
idle_seconds = 0.4

[modes.sprint]
like = "duel"
round_seconds = 1
max_rounds = 1
score_limit = 1

[modes.long]
like = "duel"
hit_points = [5000, 5000, 5000, 5000, 5000, 5000, 5000, 5000, 5000, 5000]
"""


class Visitor:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.sent: list[dict[str, Any]] = []
        self.received: list[dict[str, Any]] = []
        self.addresses: list[str] = []
        self.expected_errors: list[str] = []
        """The browser itself logs each failed request, so a test that provokes one names it here."""
        self._errors: list[str] = []
        page.set_default_timeout(15_000)
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", lambda line: self._errors.append(line.text) if line.type == "error" else None)
        page.on("request", lambda request: self.addresses.append(request.url))
        page.on("websocket", self._listen)

    def _listen(self, socket: WebSocket) -> None:
        self.addresses.append(socket.url)
        socket.on("framesent", lambda text: self.sent.append(json.loads(text)))
        socket.on("framereceived", lambda text: self.received.append(json.loads(text)))

    def errors(self) -> list[str]:
        return [error for error in self._errors if not any(part in error for part in self.expected_errors)]

    def button(self, name: str) -> Locator:
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name: str) -> Locator:
        return self.page.get_by_role("link", name=name, exact=True)

    def field(self, label: str) -> Locator:
        return self.page.get_by_label(label, exact=True)

    def confirm(self, name: str) -> None:
        self.page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()

    def sees(self, text: str) -> None:
        expect(self.page.get_by_text(text).first).to_be_visible()

    def choose(self, mode: str, name: str | None = None) -> None:
        self.page.locator(f"input[name=mode][value={mode}]").check()
        if name:
            self.field("Your name").fill(name)

    def play(self, mode: str, name: str | None = None) -> None:
        self.choose(mode, name)
        self.button("Play now").click()
        self.wait_for_battle()

    def wait_for_battle(self) -> None:
        expect(self.button("Scan")).to_have_class("tool")

    def surrender(self) -> None:
        self.button("Surrender").click()
        self.confirm("Surrender")

    def last(self, kind: str) -> dict[str, Any]:
        return next(message for message in reversed(self.received) if message["type"] == kind)

    @property
    def match(self) -> dict[str, Any]:
        return self.last("match.stateChanged")["match"]

    def commands(self) -> list[dict[str, Any]]:
        return [message["command"] for message in self.sent if message["type"] == "vessel.command"]

    def events(self) -> list[dict[str, Any]]:
        return [event for message in self.received if message["type"] == "vessel.events" for event in message["events"]]
