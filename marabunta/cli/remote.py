"""How an organiser's commands find the daemon and call its API."""

import json
import os
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode, urlsplit

import typer

from marabunta.cli.errors import fail

KEY_VARIABLE = "MARABUNTA_ADMIN_KEY"
PATIENCE_SECONDS = 120

StateDir = Annotated[
    Path | None, typer.Option(envvar="MARABUNTA_STATE_DIR", help="The daemon's state folder, if not the default.")
]
Url = Annotated[
    str | None, typer.Option(envvar="MARABUNTA_URL", help=f"The daemon's address. The key is then ${KEY_VARIABLE}.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Remote:
    def __init__(self, state_dir: Path | None, url: str | None) -> None:
        from marabunta.store.folder import StateFolder, default_state_dir

        self._folder = StateFolder(state_dir or default_state_dir())
        if url and urlsplit(url).scheme not in ("http", "https"):
            fail(f"{url} is not an http:// or https:// address")
        self._local = not url
        self.url = (url or self._find_daemon()).rstrip("/")

    def get(self, path: str, **query: object) -> Any:
        given = {name: value for name, value in query.items() if value is not None}
        with self.open(f"{path}?{urlencode(given)}") as response:
            return json.load(response)

    def post(self, path: str, **body: object) -> Any:
        with self.open(path, json.dumps(body).encode()) as response:
            return json.load(response)

    def open(self, path: str, body: bytes | None = None) -> Any:
        import ssl
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

        request = Request(f"{self.url}/api/{path}", body, {"Content-Type": "application/json"})
        if path.startswith("admin/"):
            request.add_unredirected_header("Authorization", f"Bearer {self._admin_key()}")
        handlers: list[Any] = [ProxyHandler({})]
        if self.url.startswith("https"):
            context = ssl.create_default_context()
            context.check_hostname = not self._local  # The state folder has the port, and not the certificate's name.
            handlers.append(HTTPSHandler(context=context))
        try:
            return build_opener(*handlers).open(request, timeout=PATIENCE_SECONDS)
        except HTTPError as error:
            ours = error.headers.get_content_type() == "application/json"
            fail(json.load(error).get("message", error) if ours else f"{self.url} answers {error}")
        except (OSError, HTTPException) as error:
            fail(f"no daemon answers at {self.url}: {getattr(error, 'reason', error)}")

    def _find_daemon(self) -> str:
        try:
            return self._folder.address.read_text().split()[0]
        except (FileNotFoundError, IndexError):
            fail(f"no daemon is running on {self._folder.root}; give its --state-dir or its --url")
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}")

    def _admin_key(self) -> str:
        from marabunta.store.key_files import read_keys

        if self._local:  # A key from the folder never goes to whichever server a --url names.
            return read_keys(self._folder.keys).get("admin", "")
        return os.environ.get(KEY_VARIABLE) or fail(f"with --url, put the admin key in ${KEY_VARIABLE}")
