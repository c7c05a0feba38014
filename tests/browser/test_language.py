"""The catalogues, and the choice between them."""

import re
from collections import Counter
from pathlib import Path

import pytest
from playwright.sync_api import expect

import marabunta

WEB = Path(marabunta.__file__).parent / "web"
PARTS = sorted(path.stem for path in (WEB / "lang/en").glob("*.js"))
LANGUAGES = sorted(path.name for path in (WEB / "lang").iterdir())
SOURCE = "\n".join(path.read_text("utf-8") for path in WEB.rglob("*.js") if "lang" not in path.relative_to(WEB).parts)


@pytest.fixture(scope="module")
def catalogues(browser, daemon):
    page = browser.new_page()
    page.goto(f"{daemon.url}/healthz")
    load = "path => import(`/static/lang/${path}.js`).then(module => module.default)"
    yield {language: [page.evaluate(load, f"{language}/{part}") for part in PARTS] for language in LANGUAGES}
    page.close()


def values_named(phrase):
    return set(re.findall(r"\{(\w+)\}", phrase if isinstance(phrase, str) else phrase["other"]))


@pytest.mark.parametrize("language", [language for language in LANGUAGES if language != "en"])
def test_each_language_has_every_phrase_with_the_same_values(catalogues, language):
    for english, other in zip(catalogues["en"], catalogues[language], strict=True):
        assert {key: values_named(other[key]) for key in other} == {key: values_named(english[key]) for key in english}


def test_each_phrase_is_defined_once_and_used(catalogues):
    keys = Counter(key for part in catalogues["en"] for key in part)
    assert [key for key, times in keys.items() if times > 1] == []
    # A family of phrases is used through a template, such as `ending.${ending}`.
    families = tuple(re.findall(r"`(\w+\.[\w.]*)\$\{", SOURCE))
    assert [key for key in keys if f'"{key}"' not in SOURCE and not key.startswith(families)] == []
    assert set(re.findall(r'\b(?:t|phrase)\(\s*"([^"]+)"', SOURCE)) - set(keys) == set()


def test_the_page_follows_the_browser_until_the_reader_switches(visit):
    reader = visit(locale="fr-FR")
    expect(reader.link("Classement")).to_be_visible()
    expect(reader.page.locator("html")).to_have_attribute("lang", "fr")
    assert reader.page.evaluate("import('/static/lib/language.js').then(words => words.number(1.5))") == "1,5"
    reader.button("English").click()
    reader.link("Standings").click()
    expect(reader.button("Français")).to_be_visible()
