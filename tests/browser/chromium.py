"""The system's Chromium, driven by Playwright."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager

from playwright.sync_api import Browser, sync_playwright

# Each window would otherwise preload the pages of its own address bar, which costs more than ours do.
FLAGS = [
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,PreloadTopChromeWebUI",
    "--disable-background-networking",
    "--disable-component-update",
    "--no-pings",
]


@contextmanager
def chromium() -> Iterator[Browser]:
    """Without one on the PATH, Playwright looks for its own."""
    with sync_playwright() as playwright:
        path = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=path, args=FLAGS)
        yield browser
        browser.close()
