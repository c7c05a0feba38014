"""Serves the page's files. Only those that were found at the start, so no path can lead anywhere else."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from klein import Klein
from twisted.web.http import CACHED

from marabunta.http.guide import CHAPTERS, as_html, with_numbers
from marabunta.http.routes import set_type
from marabunta.match.modes import Mode
from marabunta.protocol.values import Refusal

WEB = Path(__file__).parent.parent / "web"
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


def add_page_routes(app: Klein, modes: dict[str, Mode], *settings: object) -> None:
    """`settings` are the tables whose values the guide quotes."""
    files = {str(path.relative_to(WEB)): path.read_bytes() for path in WEB.rglob("*") if path.suffix in TYPES}
    chapters = {name: (WEB / "docs" / f"{name}.md").read_text(encoding="utf-8") for name in CHAPTERS}

    def send(request: Any, name: str, content: bytes) -> bytes:
        set_type(request, f"{TYPES[Path(name).suffix]}; charset=utf-8", cache="no-cache")
        request.setHeader("Content-Security-Policy", POLICY)
        request.setHeader("Referrer-Policy", "no-referrer")
        return b"" if request.setETag(f'"{sha256(content).hexdigest()[:16]}"'.encode()) == CACHED else content

    @app.route("/", methods=["GET"], defaults={"page": "index"})
    @app.route("/<any(admin,standings):page>", methods=["GET"])
    def page(request: Any, page: str) -> bytes:
        return send(request, f"{page}.html", files[f"{page}.html"])

    @app.route("/guide", methods=["GET"])
    @app.route(f"/guide/<any({','.join(CHAPTERS)}):chapter>", methods=["GET"])
    def players_guide(request: Any, chapter: str = "guide") -> bytes:
        html = as_html(with_numbers(chapters[chapter], list(modes.values()), settings))
        return send(request, "guide.html", files["guide.html"].replace(b"<!--guide-->", html.encode()))

    @app.route("/static/<path:name>", methods=["GET"])
    def static(request: Any, name: str) -> bytes:
        if name not in files:
            raise Refusal("not_found", "there is no such file")
        return send(request, name, files[name])
