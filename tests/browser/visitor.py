"""Somebody at the page, and what their browser sent, received and complained of."""

import json
import re
import time
from collections.abc import Callable
from typing import Any

from playwright.sync_api import ConsoleMessage, Locator, Page, WebSocket

PATIENCE = 30
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
QUESTIONS = re.compile(r"/healthz$|/api/matches/[^/]+(/summary|/notes\?.*)$")
"""Whether the server is back, knows a replay's match or has its notes. The browser logs each "no" as an error."""
ODD_NAME = '=1+1 "é" & co'
# Painting sixty frames a second without a GPU would take most of the tests' time.
FEWER_FRAMES = """{
  const request = requestAnimationFrame;
  const waiting = [];
  const flush = time => waiting.splice(0).forEach(callback => callback(time));
  window.requestAnimationFrame = callback => waiting.push(callback) === 1 && setTimeout(() => request(flush), 100);
}"""
# A test can click two controls in one place sooner than a person, which the page would take for a double click.
UNHURRIED = """{
  let clicks = 0;
  Object.defineProperty(MouseEvent.prototype, "timeStamp", { get: () => ++clicks * 1000 });
}"""
DROP = """bytes => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([new Uint8Array(bytes)], "match.jsonl.gz"));
  dispatchEvent(new DragEvent("drop", { dataTransfer }));
}"""
HOLD = """() => {
  const socket = WebSocket.prototype, { send } = socket, held = [];
  socket.send = function (data) { held.push([this, data]); };
  window.release = () => {
    socket.send = send;
    for (const [each, data] of held) each.send(data);
  };
}"""
# Where, and how large, each piece of text is on the next frame of a canvas.
LETTERING = """() => new Promise(resolve => {
  const pen = CanvasRenderingContext2D.prototype, { fillText } = pen, places = {};
  pen.fillText = function (text, x, y) {
    places[text] = { x, y, size: parseInt(this.font.match(/\\d+px/)) };
    fillText.call(this, text, x, y);
  };
  requestAnimationFrame(() => {
    pen.fillText = fillText;
    resolve(places);
  });
})"""


class Visitor:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.sent: list[dict[str, Any]] = []
        self.received: list[dict[str, Any]] = []
        self.addresses: list[str] = []
        self.sockets = 0
        self.expected_errors: list[str] = []
        """The browser itself logs each failed request, so a test that provokes one names it here."""
        self._errors: list[str] = []
        for script in (FEWER_FRAMES, UNHURRIED):
            page.add_init_script(script)
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: self._errors.append(str(error)))
        page.on("console", self._log)
        page.on("request", lambda request: self.addresses.append(request.url))
        page.on("websocket", self._listen)

    def _log(self, line: ConsoleMessage) -> None:
        if line.type == "error" and not QUESTIONS.search(line.location["url"]):
            self._errors.append(line.text)

    def _listen(self, socket: WebSocket) -> None:
        self.addresses.append(socket.url)
        self.sockets += 1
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
        self.until(self.page.get_by_text(text).first.is_visible, text)

    def until(self, condition: Callable[[], Any], what: str = "it") -> Any:
        """Looks more often than `expect`, so it neither lingers nor misses what shows briefly."""
        deadline = time.monotonic() + PATIENCE
        while not (value := condition()):
            assert time.monotonic() < deadline, f"waited {PATIENCE} s for {what}"
            self.page.wait_for_timeout(40)  # Unlike a sleep, it lets the browser's events through.
        return value

    def lettering(self) -> dict[str, dict[str, float]]:
        return self.page.evaluate(LETTERING)

    def map_point(self, across: float, down: float) -> tuple[float, float]:
        """A pixel of the map, from shares of its width and height."""
        box = self.page.locator(".window").bounding_box()
        return box["x"] + box["width"] * across, box["y"] + box["height"] * down

    def choose(self, mode: str, name: str | None = None) -> None:
        self.page.locator(f"input[name=mode][value={mode}]").check()
        if name:
            self.field("Your name").fill(name)

    def play(self, mode: str, name: str | None = None) -> None:
        self.choose(mode, name)
        self.button("Play now").click()
        self.wait_for_battle()

    def create(self, mode: str, name: str | None = None, seats: int | None = None, private: bool = True) -> None:
        self.choose(mode, name)
        self.button("Create a room").click()
        if seats:
            self.field("Seats").fill(str(seats))
        self.page.get_by_label("Private").set_checked(private)
        self.confirm("Create")
        self.field("Invite link").wait_for()

    def wait_for_battle(self) -> None:
        self.until(self.page.locator("[aria-label=Scan]:not(.unready)").is_visible, "the battle")

    def watch_bots(self, mode: str) -> None:
        self.choose(mode)
        self.button("Watch bots fight").click()
        self.until(lambda: "house:" in self.field("Scoreboard").inner_text())

    def drop(self, contents: bytes) -> None:
        """Drop a file on the page."""
        self.page.locator("main").wait_for()  # The page's scripts may run after its load event.
        self.page.evaluate(DROP, list(contents))

    def slow_down(self) -> Callable[[], None]:
        """Hold all that the page sends, until the function that this returns is called."""
        self.page.evaluate(HOLD)
        return lambda: self.page.evaluate("() => window.release()")

    def surrender(self) -> None:
        self.button("Surrender").click()
        self.confirm("Surrender")

    def heard(self, kind: str) -> list[dict[str, Any]]:
        return [message for message in self.received if message["type"] == kind]

    def asked(self, kind: str) -> list[dict[str, Any]]:
        return [message for message in self.sent if message["type"] == kind]

    @property
    def match(self) -> dict[str, Any]:
        return self.heard("match.stateChanged")[-1]["match"]

    def commands(self, kind: str) -> list[dict[str, Any]]:
        return [message for message in self.asked("vessel.command") if message["command"]["type"] == kind]

    def events(self, kind: str) -> list[dict[str, Any]]:
        return [event for batch in self.heard("vessel.events") for event in batch["events"] if event["type"] == kind]

    @property
    def you(self) -> dict[str, Any]:
        return self.heard("match.stateChanged")[-1]["you"]

    def flown(self) -> list[dict[str, Any]]:
        """The moves of this player's vessels that the server made."""
        own = {vessel["name"] for vessel in self.you["vessels"]}
        return [event for event in self.events("passive_scan") if event.get("vessel") in own]
