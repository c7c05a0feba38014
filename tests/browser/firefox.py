"""The system's Firefox, over WebDriver BiDi, behind as much of Playwright's interface as `Visitor` uses.

Playwright itself drives only its own patched build, which is not what a school has.
"""

import json
import shutil
import subprocess
import time
from collections import defaultdict
from contextlib import contextmanager, suppress
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urljoin

from websockets.sync.client import connect

from tests.support.daemon import PATIENCE, until

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
# Tests give addresses by number, so with no name lookups it can call nobody by itself.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
}
KEYS = {"Enter": "\ue007", "End": "\ue010", "ArrowLeft": "\ue012", "ArrowRight": "\ue014"}
ROLES = {"button": "button", "link": "a[href]", "dialog": "dialog"}
# BiDi does not report a WebSocket's frames, so the page does.
TAP = """report => {
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      report(["websocket", url]);
      this.addEventListener("message", ({ data }) => report(["framereceived", data]));
    }
    send(data) {
      report(["framesent", data]);
      super.send(data);
    }
  };
}"""
FIND = """steps => steps.reduce((scopes, { css, name, text, exact }) => {
  const fits = (words, part) => exact ? words?.trim() === part : words?.toLowerCase().includes(part.toLowerCase());
  const nameOf = one => one.ariaLabel ?? one.labels?.[0]?.textContent ?? (css === "*" ? null : one.textContent);
  const holds = one => fits(one.textContent, text);
  return scopes.flatMap(scope => [...scope.querySelectorAll(css)])
    .filter(one => !name || fits(nameOf(one), name))
    .filter(one => !text || (holds(one) && ![...one.children].some(holds)));
}, [document.body]).find(one => one.checkVisibility())"""

AIM = """one => {
  one.scrollIntoView({ block: "center" });
  window.missed = true;
  window.check ??= event => {
    window.missed = !window.wanted.contains(event.target);
    if (window.missed) event.preventDefault(), event.stopImmediatePropagation();
  };
  window.wanted = one;
  addEventListener("click", window.check, { capture: true, once: true });
  const { x, y, width, height } = one.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._serial, self.pages = socket, 0, {}
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded", "script.message", "network.beforeRequestSent"])

    def send(self, method, **params):
        self._serial += 1
        self._socket.send(json.dumps({"id": self._serial, "method": method, "params": params}))
        while (message := self._receive(PATIENCE)).get("id") != self._serial:
            pass
        if message["type"] == "error":
            raise RuntimeError(f"{method}: {message['message']}")
        return message["result"]

    def listen(self, seconds):
        deadline = time.monotonic() + seconds
        with suppress(TimeoutError):
            while (left := deadline - time.monotonic()) > 0:
                self._receive(left)

    def _receive(self, seconds):
        message = json.loads(self._socket.recv(seconds))
        if event := message.get("params"):
            page = self.pages.get(event.get("source", event).get("context"))
            if page:
                page.hear(message["method"], event)
        return message

    def new_context(self, base_url, viewport, locale="en-US"):
        user = self.send("browser.createUserContext")["userContext"]
        self.send("emulation.setLocaleOverride", locale=locale, userContexts=[user])
        context = SimpleNamespace(close=lambda: self.send("browser.removeUserContext", userContext=user))
        context.new_page = lambda: Page(self, context, user, base_url, viewport)
        return context


class Locator:
    def __init__(self, page, steps):
        self._page, self._steps = page, steps

    @property
    def first(self):
        return self

    def locator(self, css, **filters):
        return Locator(self._page, [*self._steps, {"css": css, **filters}])

    def get_by_role(self, role, name=None, exact=False):
        return self.locator(ROLES[role], name=name, exact=exact)

    def get_by_label(self, label, exact=False):
        return self.locator("*", name=label, exact=exact)

    def get_by_text(self, text):
        return self.locator("*", text=text)

    def _try(self, function, argument=None):
        """In a list, the function's value for the element. An empty list if there is none, or it is disabled."""
        script = (
            f"([steps, x]) => [({FIND})(steps)].filter(one => one && !one.disabled).map(one => ({function})(one, x))"
        )
        return self._page.evaluate(script, [self._steps, argument])

    def is_visible(self):
        return bool(self._try("() => 1"))

    def evaluate(self, function, argument=None):
        return until(lambda: self._try(function, argument))[0]

    def wait_for(self):
        until(self.is_visible)

    def bounding_box(self):
        return self.evaluate("one => one.getBoundingClientRect()")

    def inner_text(self):
        return self.evaluate("one => one.innerText")

    def input_value(self):
        return self.evaluate("one => one.value")

    def click(self):
        """The page may move between the look and the click, so one that would miss is stopped and aimed again."""

        def lands():
            self._page.click(*self.evaluate(AIM))
            return self._page.evaluate("() => !window.missed")

        until(lands)

    def set_checked(self, checked=True):
        if self.evaluate("one => one.checked") != checked:
            self.click()

    check = set_checked

    def fill(self, text):
        self.evaluate("one => (one.focus(), one.select())")
        self._page.press(*text)

    def press(self, key):
        self.evaluate("one => one.focus()")
        self._page.press(key)

    def select_option(self, label):
        choose = "(one, label) => { one.value = [...one].find(each => each.text === label).value; %s }"
        self.evaluate(choose % "one.dispatchEvent(new Event('change'))", label)


class Page(Locator):
    def __init__(self, browser, context, user, base_url, viewport):
        super().__init__(self, [])
        self._browser, self.context, self._base_url = browser, context, base_url
        self._listeners = defaultdict(list)
        self.mouse = self.keyboard = self
        # A window of its own, since a tab behind another gets no frames.
        self._id = browser.send("browsingContext.create", type="window", userContext=user)["context"]
        browser.pages[self._id] = self
        self._send("browsingContext.setViewport", viewport=viewport)
        self._preload(TAP, arguments=[{"type": "channel", "value": {"channel": "frames"}}])

    def _send(self, method, **params):
        return self._browser.send(method, context=self._id, **params)

    def _preload(self, function, **more):
        self._browser.send("script.addPreloadScript", functionDeclaration=function, contexts=[self._id], **more)

    def on(self, event, listener):
        self._listeners[event].append(listener)

    def hear(self, method, event):
        if method == "script.message":
            kind, value = (part["value"] for part in event["data"]["value"])
            if kind == "websocket":  # The frames from now on are the new socket's.
                self._listeners.update(framesent=[], framereceived=[])
                value = SimpleNamespace(url=value, on=self.on)
        elif method == "network.beforeRequestSent":
            url = event["request"]["url"]
            kind, value = "request" if url.startswith("http") else "inner", SimpleNamespace(url=url)
        else:
            kind, value = "pageerror" if event["level"] == "error" else "log", event["text"]
        for listener in self._listeners[kind]:
            listener(value)

    def add_init_script(self, script):
        self._preload(f"() => {script}")

    def set_default_timeout(self, _):
        """It is always `PATIENCE`."""

    def wait_for_timeout(self, ms):
        self._browser.listen(ms / 1000)

    def goto(self, path):
        self._send("browsingContext.navigate", url=urljoin(self._base_url, path), wait="complete")

    def reload(self):
        self._send("browsingContext.reload", wait="complete")

    def evaluate(self, function, argument=None):
        expression = f"(async () => JSON.stringify([await ({function})({json.dumps(argument)})]))()"
        answer = self._browser.send(
            "script.evaluate", expression=expression, target={"context": self._id}, awaitPromise=True
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return json.loads(answer["result"]["value"])[0]

    def click(self, x, y):
        presses = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")]
        actions = [{"type": "pointerMove", "x": round(x), "y": round(y)}, *presses]
        self._send("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": actions}])

    def press(self, *keys):
        actions = [{"type": kind, "value": KEYS.get(key, key)} for key in keys for kind in ("keyDown", "keyUp")]
        self._send("input.performActions", actions=[{"type": "key", "id": "keyboard", "actions": actions}])


@contextmanager
def firefox(profile: Path):
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(list(pair))[1:-1]});\n" for pair in PREFERENCES.items())
    )
    command = [FIREFOX, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            announcement = profile / "WebDriverBiDiServer.json"
            server = json.loads(until(lambda: announcement.exists() and announcement.read_text()))
            with connect(f"ws://{server['ws_host']}:{server['ws_port']}/session", max_size=None, proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
