"""Teams' names: the one way in which they are compared, and what a new one may be."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches

from marabunta.protocol.values import ADMIN, HOUSE_PREFIX, SPECTATOR, name_fault

# Marks and letters that draw nothing, though Unicode does not class them as formatting.
_UNSEEN = re.compile("[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\ufe00-\ufe0f\U000e0100-\U000e01ef]")
_PLAIN_PUNCTUATION = str.maketrans("‘’ʼ“”‐–—−", "'''\"\"----")
_HOUSE_VESSEL_PREFIX = HOUSE_PREFIX.replace(":", "/")


def name_key(name: str) -> str:
    """Equal for names that look alike, whatever their case, spaces, accents' form, quotes and unseen characters."""
    if not name.isascii():
        name = _UNSEEN.sub("", unicodedata.normalize("NFKD", name)).translate(_PLAIN_PUNCTUATION)
        name = "".join(character for character in name if unicodedata.category(character) != "Cf")
    key = " ".join(unicodedata.normalize("NFKC", name.casefold()).split())
    return re.sub(f"^{_HOUSE_VESSEL_PREFIX}", HOUSE_PREFIX, key)


def nearest(typed: str, names: Iterable[str]) -> str | None:
    """The name that was probably meant, by someone who left out an accent or mistyped."""
    by_letters = {_without_accents(name): name for name in names}
    return next((by_letters[one] for one in get_close_matches(_without_accents(typed), by_letters, 1, 0.75)), None)


def _without_accents(name: str) -> str:
    return "".join(one for one in unicodedata.normalize("NFD", name_key(name)) if not unicodedata.combining(one))


def tidy_name(name: str) -> str:
    """The spelling that a new name is stored in: as a card shows it, and as a keyboard types it."""
    return " ".join(unicodedata.normalize("NFC", re.sub("[\u00ad\u200b\u2060\ufeff]", "", name)).split())


def new_name_fault(name: str) -> str | None:
    """Why no new team can have this name. One that is already stored needs only to pass `name_fault`."""
    key = name_key(name)
    if not key:
        return "a name can't be blank"
    if key in (ADMIN, SPECTATOR):
        return f"the name '{key}' is reserved"
    if key.startswith(HOUSE_PREFIX):
        return f"names that begin with '{HOUSE_PREFIX}' or '{_HOUSE_VESSEL_PREFIX}' are the house bots'"
    return name_fault(name)


class Spellings:
    """Known names, found by any spelling. Old data may hold names that look alike: each stays a name of its own."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self._by_key: dict[str, list[str]] = {}
        self.add(names)

    def add(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in (alike := self._by_key.setdefault(name_key(name), [])):
                alike.append(name)

    def remove(self, name: str) -> None:
        alike = self._by_key[key := name_key(name)]
        alike.remove(name)
        if not alike:
            del self._by_key[key]

    def alike(self, name: str) -> list[str]:
        """The known names that look like this one: itself first, then the oldest."""
        return sorted(self._by_key.get(name_key(name), ()), key=lambda known: known != name)

    def find(self, name: str) -> str | None:
        return next(iter(self.alike(name)), None)
