"""Serves the page's files. Only those that were found at the start, so no path can lead anywhere else."""

from hashlib import sha256
from pathlib import Path
from typing import Any

from klein import Klein
from twisted.web.http import CACHED
from werkzeug.http import parse_accept_header

from marabunta.bots import starters
from marabunta.http.guide import CHAPTERS, LANGUAGES, ORIGINAL, STARTER, Guide, starter_zip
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
    files = {path.relative_to(WEB).as_posix(): path.read_bytes() for path in WEB.rglob("*") if path.suffix in TYPES}
    guide = Guide(WEB / "docs", modes, settings)
    chapters = {address: chapter for chapter, address in CHAPTERS.items()}

    def send(request: Any, name: str, content: bytes) -> bytes:
        set_type(request, f"{TYPES[Path(name).suffix]}; charset=utf-8", cache="no-cache")
        request.setHeader("Content-Security-Policy", POLICY)
        request.setHeader("Referrer-Policy", "no-referrer")
        return b"" if request.setETag(f'"{sha256(content).hexdigest()[:16]}"'.encode()) == CACHED else content

    @app.route("/", methods=["GET"], defaults={"page": "index"})
    @app.route("/<any(admin,projector,standings,team):page>", methods=["GET"])
    def page(request: Any, page: str) -> bytes:
        return send(request, f"{page}.html", files[f"{page}.html"])

    @app.route("/guide", methods=["GET"])
    @app.route("/guide/<name>", methods=["GET"])
    def players_guide(request: Any, name: str = "") -> bytes:
        if not (chapter := chapters.get(f"/guide/{name}".rstrip("/"))):
            raise Refusal("not_found", "the guide has no such chapter")
        language = _language(request)
        request.setHeader("Vary", "Accept-Language, Cookie")
        frame = files["guide.html"].decode().replace('lang="en"', f'lang="{language}"')
        return send(request, "guide.html", frame.replace("<!--guide-->", guide.html(chapter, language)).encode())

    @app.route(STARTER.format(f"<any({','.join(starters.LANGUAGES)}):language>"), methods=["GET"])
    def starter(request: Any, language: str) -> bytes:
        set_type(request, "application/zip")
        request.setHeader("Content-Disposition", f'attachment; filename="{language}-bot.zip"')
        return starter_zip(language)

    @app.route("/static/<path:name>", methods=["GET"])
    def static(request: Any, name: str) -> bytes:
        if name not in files:
            raise Refusal("not_found", "there is no such file")
        return send(request, name, files[name])


def _language(request: Any) -> str:
    """The one that the page's switch put in a cookie, or else the browser's."""
    wish = request.getCookie(b"language") or request.getHeader(b"accept-language") or b""
    wishes = (tag.partition("-")[0].lower() for tag in parse_accept_header(wish.decode("latin-1")).values())
    return next((language for language in wishes if language in LANGUAGES), ORIGINAL)
