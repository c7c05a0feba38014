"""A translation of the guide gives the same facts as the original, and each reader gets their own language."""

import re
from collections import Counter

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import reactor
from twisted.web.client import Agent, readBody
from twisted.web.http_headers import Headers

from marabunta.http.guide import CHAPTERS, ORIGINAL, sources
from tests.refresh_docs import DOCS

TEXTS = {key: path.read_text("utf-8") for key, path in sources(DOCS).items()}
TRANSLATIONS = [(chapter, language) for chapter, language in TEXTS if language != ORIGINAL]
THOUSANDS = {"en": ",", "fr": r"\s"}
FACT = r"(?s)```.*?```|`[^`]+`|<!--[\w.-]+-->.*?<!---->|<!--.*?-->|\]\(.*?\)|-?\d+(?:[.,]\d+)?"


def facts(text, language):
    """Each section's examples, code, settings, links and numbers."""
    text = re.sub(rf"(?<=\d){THOUSANDS[language]}(?=\d{{3}}\b)(?![^`\n]*[\]}}])", "", text)
    found = [re.findall(FACT, section) for section in re.split(r"(?m)^#{2,} ", text)]
    return [Counter(map(plain, section)) for section in found]


def plain(fact):
    """Less what a translation may change: comments, line breaks, the decimal mark, and the way to a page."""
    if fact.startswith("`"):
        return " ".join(re.sub(r"(?m)(^| )(#|//) .*", "", fact).split())
    if fact.startswith("]"):
        return re.sub(r"\.\./|#[\w-]+", "", fact)
    return re.sub(r"(?<=-->).*", "", fact, flags=re.DOTALL).replace(",", ".")


@pytest.mark.parametrize(("chapter", "language"), TRANSLATIONS)
def test_a_translation_has_the_same_examples_and_numbers(chapter, language):
    original, translated = facts(TEXTS[chapter, ORIGINAL], ORIGINAL), facts(TEXTS[chapter, language], language)
    assert len(translated) == len(original), "the sections differ"
    pairs = enumerate(zip(original, translated, strict=True))
    assert [
        (section, "lacks", one - other, "adds", other - one) for section, (one, other) in pairs if one != other
    ] == []


@pytest.mark.parametrize(
    ("before", "after"), [("[7, -2]", "[7, -3]"), ("10 000", "1 000"), ("<!--iem_cost-->", "<!--mine_cost-->")]
)
def test_a_slip_in_a_translation_is_noticed(before, after):
    text = TEXTS["guide", "fr"]
    assert facts(text.replace(before, after, 1), "fr") != facts(text, "fr")


@pytest.mark.parametrize(
    ("headers", "language"),
    [
        ({}, "en"),
        ({"Accept-Language": ["fr-CA,en;q=0.8"]}, "fr"),
        ({"Accept-Language": ["de,fr;q=0.7,en;q=0.3"]}, "fr"),
        ({"Accept-Language": ["fr"], "Cookie": ["language=en"]}, "en"),
        ({"Accept-Language": [b"\xff;q=x"]}, "en"),
    ],
)
@ensureDeferred
async def test_the_guide_follows_the_switch_and_then_the_browser(serve, headers, language):
    server = await serve("[rules]\nwreck_harvest = 0.75")
    address = f"http://127.0.0.1:{server.port}{CHAPTERS['guide']}".encode()
    page = (await readBody(await Agent(reactor).request(b"GET", address, Headers(headers)))).decode()
    assert f'<html lang="{language}">' in page
    assert {"en": "a wreck 0.75", "fr": "une épave 0,75"}[language] in page
    assert 'id="the-universe"' in page
