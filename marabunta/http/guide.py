"""The players' docs as the server shows them: in chapters, and in the reader's language where it has them."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from html import escape, unescape
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from marabunta.bots import starters
from marabunta.http.guide_diagram import state_diagram
from marabunta.http.guide_numbers import WORDS, with_numbers
from marabunta.match.modes import Mode

LANGUAGES = tuple(WORDS)
ORIGINAL = "en"
CHAPTERS = {
    "league": "/guide",
    "workbench": "/guide/workbench",
    "bots": "/guide/bots",
    "ladder": "/guide/ladder",
    "guide": "/guide/arena",
    "protocol": "/guide/protocol",
    "tactics": "/guide/tactics",
}
"""The pages of the docs that the server has, in reading order, and where."""
STARTER = "/guide/starters/{}.zip"


def sources(docs: Path) -> dict[tuple[str, str], Path]:
    """By chapter and language."""
    folders = {language: docs if language == ORIGINAL else docs / language for language in LANGUAGES}
    paths = {(name, language): folder / f"{name}.md" for name in CHAPTERS for language, folder in folders.items()}
    return {key: path for key, path in paths.items() if path.exists()}


@cache
def starter_zip(language: str) -> bytes:
    content = BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in starters.starter_files(language).items():
            archive.writestr(f"{language}-bot/{name}", data)
    return content.getvalue()


class Guide:
    def __init__(self, docs: Path, modes: Mapping[str, Mode], settings: Sequence[object]) -> None:
        """`modes` may change while the server runs."""
        self._texts = {key: path.read_text(encoding="utf-8") for key, path in sources(docs).items()}
        self._modes, self._settings = modes, tuple(settings)
        self._made: dict[tuple[str, str], tuple[list[Mode], str]] = {}

    def html(self, chapter: str, language: str) -> str:
        """The list of chapters, then this one."""
        modes = list(self._modes.values())
        made = self._made.get((chapter, language))
        if not made or made[0] != modes:
            written, text = self._text(chapter, language)
            article = _as_html(_with_starters(with_numbers(text, written, self._modes, self._settings), written))
            if written != ORIGINAL:
                article = _with_anchors_of(_as_html(self._texts[chapter, ORIGINAL]), article)
            html = f'{self._contents(chapter, language)}<article class="panel" lang="{written}">{article}</article>'
            made = self._made[chapter, language] = modes, html
        return made[1]

    def _text(self, chapter: str, language: str) -> tuple[str, str]:
        written = language if (chapter, language) in self._texts else ORIGINAL
        return written, self._texts[chapter, written]

    def _contents(self, current: str, language: str) -> str:
        links = []
        for chapter, address in CHAPTERS.items():
            written, text = self._text(chapter, language)
            title = re.split(r"\s?[:\n]", text.removeprefix("# "), maxsplit=1)[0]
            here = ' aria-current="page"' * (chapter == current)
            links.append(f'<a href="{address}" hreflang="{written}"{here}>{escape(title)}</a>')
        return f'<nav class="contents">{"".join(links)}</nav>'


def _with_starters(source: str, language: str) -> str:
    """The first example of `marabunta new` is followed by what it writes, for a reader who has not installed it."""
    links = ", ".join(f"[{name}-bot.zip]({STARTER.format(name)})" for name in starters.LANGUAGES)
    offer = WORDS[language]["starters"].format(links)
    return re.sub(r"(?ms)^marabunta new .*?^```\n", lambda block: f"{block[0]}\n{offer}\n", source, count=1)


def _as_html(source: str) -> str:
    from markdown_it import MarkdownIt  # Loaded by the first reader, and not by every start.

    source = re.sub("<!--.*?-->", "", source)
    source = re.sub(r"\[(?P<text>[^]]+)\]\((?:\.\./|fr/)?(?P<page>[\w./]+)\.md(?P<section>#[\w-]+|)\)", _link, source)
    html = str(MarkdownIt("js-default").render(source))
    # French puts a space before these marks, and no line may begin with one.
    html = re.sub(r"(?s)<code.*?</code>| (?=[:;?!]\s)", lambda found: found[0].strip() or "&nbsp;", html)
    html = re.sub(r"<(h[23])>(.*?)</\1>", lambda found: f'<{found[1]} id="{_slug(found[2])}">{found[0][4:]}', html)
    drawn = r'(?s)<pre><code class="language-mermaid">(.*?)</code></pre>'
    return re.sub(drawn, lambda found: state_diagram(unescape(found[1])), html)


def _with_anchors_of(original: str, translation: str) -> str:
    """Untranslated chapters link to sections by their original names."""
    heading = r'<h[23] id="(.*?)">'
    anchors = iter(re.findall(heading, original))
    return re.sub(heading, lambda found: f'{found[0]}<span id="{next(anchors, "")}"></span>', translation)


def _link(link: re.Match[str]) -> str:
    """A link to a page that the server lacks is left as its text."""
    address = CHAPTERS.get(link["page"])
    return f"[{link['text']}]({address}{link['section']})" if address else link["text"]


def _slug(heading: str) -> str:
    """As a forge makes it, so that the same links work in both places."""
    return re.sub(r"<.*?>|&\w+;|[^\w -]", "", heading.replace("&nbsp;", " ")).lower().replace(" ", "-")
