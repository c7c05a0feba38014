"""How an organiser's commands find the daemon and call its API."""

import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import urlencode

import typer

from marabunta.cli.errors import fail
from marabunta.protocol.values import Refusal

KEY_VARIABLE = "MARABUNTA_ADMIN_KEY"
PATIENCE_SECONDS = 120

StateDir = Annotated[
    Path | None, typer.Option(envvar="MARABUNTA_STATE_DIR", help="The daemon's state folder, if not the default.")
]
Url = Annotated[
    str | None, typer.Option(envvar="MARABUNTA_URL", help=f"The daemon's address. The key is then ${KEY_VARIABLE}.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]


class Unreachable(Refusal):
    """No daemon answered, or its answer was cut short. A later try may do better."""

    def __init__(self, message: str) -> None:
        super().__init__("unreachable", message)


class Remote:
    """What the daemon refuses is raised as the same `Refusal`."""

    def __init__(self, state_dir: Path | None, url: str | None, key: str | None = None) -> None:
        """`key` is sent with every request. Without it, the admin key goes to the organiser's routes."""
        from marabunta.store.folder import StateFolder, default_state_dir

        self._folder = StateFolder(state_dir or default_state_dir())
        self._key = key
        url = url and re.sub(r"^ws(s?://.*?)(/ws/?)?$", r"http\1", url)  # The address that bots are given.
        if url and not re.fullmatch(r"https?://[\w.:\[\]-]+(/[!-~]*)?", url, re.ASCII):
            fail(f"--url {url}: give an address such as http://192.168.1.10:8080")
        self._local = not url
        self.url = (url or self._find_daemon()).rstrip("/")

    def get(self, path: str, **query: object) -> Any:
        given = {name: value for name, value in query.items() if value is not None}
        return self.call(f"{path}?{urlencode(given, errors='replace')}")

    def post(self, path: str, **body: object) -> Any:
        return self.call(path, json.dumps(body).encode())

    def open(self, path: str, body: bytes | None = None, content_type: str = "application/json") -> Any:
        import ssl
        from http.client import HTTPException
        from urllib.error import HTTPError
        from urllib.request import HTTPSHandler, ProxyHandler, Request, build_opener

        request = Request(f"{self.url}/api/{path}", body, {"Content-Type": content_type})
        if key := self._key or (path.startswith("admin/") and self._admin_key()):
            request.add_unredirected_header("Authorization", f"Bearer {key}".encode(errors="replace").decode("latin-1"))
        handlers: list[Any] = [ProxyHandler({})]
        if self.url.startswith("https"):
            context = ssl.create_default_context()
            if self._local:  # The port is this machine's own, and is trusted as it would be without TLS.
                context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
            handlers.append(HTTPSHandler(context=context))
        try:
            return build_opener(*handlers).open(request, timeout=PATIENCE_SECONDS)
        except HTTPError as error:
            with suppress(OSError, HTTPException, ValueError, KeyError, TypeError):
                problem = json.load(error)
                raise Refusal(problem["code"], problem["message"]) from None
            raise Unreachable(f"{self.url} answers {error}") from None
        except (OSError, HTTPException, ValueError) as error:
            cause = getattr(error, "reason", error)
            if isinstance(cause, ssl.SSLCertVerificationError):
                fail(f"{self.url}: {cause.verify_message}; to trust a private authority, name it in $SSL_CERT_FILE")
            raise Unreachable(f"no daemon answers at {self.url}: {getattr(cause, 'strerror', None) or cause}") from None

    def call(self, path: str, body: bytes | None = None, content_type: str = "application/json") -> Any:
        """The answer's JSON."""
        from http.client import HTTPException

        with self.open(path, body, content_type) as response:
            try:
                return json.load(response)
            except (OSError, HTTPException, ValueError):
                raise Unreachable(f"the answer from {self.url} is cut short, or is not a Marabunta daemon's") from None

    def _find_daemon(self) -> str:
        try:
            return self._folder.address.read_text().split()[0]
        except IndexError:
            fail(f"the daemon on {self._folder.root} has no TCP port; add one to `listen`")
        except FileNotFoundError:
            fail(f"no daemon is running on {self._folder.root}; give its --state-dir or its --url")
        except OSError as error:
            fail(f"{error.filename}: {error.strerror}")

    def _admin_key(self) -> str:
        from marabunta.store.key_files import read_keys

        if self._local:  # A key from the folder never goes to whichever server a --url names.
            return read_keys(self._folder.keys).get("admin", "")
        key = os.environ.get(KEY_VARIABLE, "").strip()
        return key if key and key.isprintable() else fail(f"with --url, put the admin key in ${KEY_VARIABLE}")
