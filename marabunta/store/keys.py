"""The keys in force, and the organiser's changes to them."""

import re
from collections.abc import Callable, Sized
from hashlib import sha256
from hmac import compare_digest
from pathlib import Path

from marabunta.protocol.admin import ImportPreview
from marabunta.protocol.names import Spellings, new_name_fault, tidy_name
from marabunta.protocol.values import ADMIN, ROLES, RUNNER, SPECTATOR, Refusal
from marabunta.store.disk import Disk
from marabunta.store.files import StoreError, replace_file
from marabunta.store.folder import StateFolder
from marabunta.store.key_files import new_key, parse_keys, read_keys, write_keys
from marabunta.store.sheets import UnclearColumn, read_teams

Keys = dict[str, str]
Offer = dict[str, str | None]
"""Teams to take, each with the key that it brings, if any."""
MAX_KEYS = 10_000


def same_secret(given: str | None, expected: str | None) -> bool:
    return bool(given and expected and compare_digest(given.encode(), expected.encode()))


class KeyRing:
    def __init__(self, folder: StateFolder, disk: Disk, need_keys: bool | None) -> None:
        self._folder, self._disk, self._setting = folder, disk, need_keys
        self.keys: Keys = {}
        self.on_change: Callable[[], None] = lambda: None
        self.played_as: Callable[[str], str | None] = lambda name: None
        """The spelling under which a team is known from before it had a key, and which its key then takes."""
        self.keys, self.needed, self._spellings = self._rewrite(lambda keys: None)

    @property
    def teams(self) -> list[str]:
        return [name for name in self.keys if name not in ROLES]

    def spelling(self, name: str) -> str | None:
        """The team with a key that this name stands for."""
        return self._spellings.find(name)

    def opens(self, name: str, key: str | None) -> bool:
        """Whether `key` is good enough for a role, or for the team of exactly that name."""
        if name not in (ADMIN, RUNNER) and not self.needed:
            return True
        return same_secret(key, self.keys.get(name)) or (name == SPECTATOR and self.opens(ADMIN, key))

    def opened(self, name: str, key: str | None) -> str | None:
        """The role or the team that `key` is good enough for, however the team's name was typed."""
        alike = [] if name in ROLES else self._spellings.alike(name)
        return next((known for known in alike or [name] if self.opens(known, key)), None)

    def digest(self, team: str) -> str:
        """Tells one of a team's keys from another, and gives none away. Empty while keys are off."""
        return sha256(self.keys.get(team, "").encode()).hexdigest()[:8] if self.needed else ""

    async def reload(self) -> None:
        await self._change(lambda keys: None)

    async def add(self, names: list[str]) -> Keys:
        """A team that has a key keeps it."""
        return await self._merge(dict.fromkeys(names), replace=False)

    async def runner_key(self) -> str:
        await self._change(lambda keys: keys.setdefault(RUNNER, new_key()))
        return self.keys[RUNNER]

    async def rotate(self, names: list[str]) -> Keys:
        rotated: Keys = {}

        def renew(keys: Keys) -> None:
            rotated.update({name: new_key() for name in _known(names, keys)})
            keys.update(rotated)

        await self._change(renew)
        return rotated

    async def revoke(self, names: list[str]) -> None:
        def remove(keys: Keys) -> None:
            for name in set(_known(names, keys)):
                if name in (ADMIN, SPECTATOR):
                    raise Refusal("invalid_name", "the admin and spectator keys can be rotated, but not revoked")
                del keys[name]

        await self._change(remove)

    async def preview_import(self, text: str, column: str | None = None) -> ImportPreview:
        def compare() -> ImportPreview:
            preview, keys = ImportPreview(), self.keys
            try:
                offered = _offered(text, column)
            except UnclearColumn as unclear:
                return ImportPreview(columns=unclear.columns)
            except StoreError as fault:
                raise Refusal("invalid_file", str(fault)) from None
            for name, key in _merged(offered, keys, self.played_as).items():
                fate = (
                    preview.added if name not in keys else preview.changed if key != keys[name] else preview.unchanged
                )
                fate.append(name)
            return preview

        return await self._disk.run(compare)

    async def import_text(self, text: str, column: str | None = None, replace: bool = False) -> Keys:
        """Take the teams of a `keys.json` or of a sheet. This server keeps the keys of its own roles."""
        try:
            offered = await self._disk.run(_offered, text, column)
        except StoreError as fault:
            raise Refusal("invalid_file", str(fault)) from None
        return await self._merge(offered, replace)

    async def _merge(self, offered: Offer, replace: bool) -> Keys:
        merged: Keys = {}

        def merge(keys: Keys) -> None:
            merged.update(_merged(offered, keys, self.played_as))
            changed = [name for name, key in merged.items() if keys.get(name, key) != key]
            if changed and not replace:
                whose = ", ".join(changed[:10]) + f" and {len(changed) - 10} more" * (len(changed) > 10)
                raise Refusal("would_replace", f"that would replace the key of {whose}; to do so, set `replace`")
            keys.update(merged)

        await self._change(merge)
        return merged

    async def _change(self, edit: Callable[[Keys], object]) -> None:
        self.keys, self.needed, self._spellings = await self._disk.run(self._rewrite, edit)
        self.on_change()

    def _rewrite(self, edit: Callable[[Keys], object]) -> tuple[Keys, bool, Spellings]:
        """Edit the file as it now is on disk, so that a change made by hand is never overwritten."""
        path, marker = self._folder.keys, self._folder.keys_needed
        found = read_keys(path) if path.exists() else {}
        keys = dict(found or self.keys)
        for role in (ADMIN, SPECTATOR):
            keys.setdefault(role, self.keys.get(role) or new_key())
        edit(keys)
        _check_count(keys)
        if keys != found:
            write_keys(path, keys)
        teams = [name for name in keys if name not in ROLES]
        # The marker outlasts the teams, so that revoking the last key never opens the server.
        if self._setting is False:
            marker.unlink(missing_ok=True)
        elif teams and not marker.exists():
            replace_file(marker, b"")
        return keys, self._setting or marker.exists(), Spellings(teams)


def _known(names: list[str], keys: Keys) -> list[str]:
    spellings, found = Spellings(keys), []
    for name in names:
        if not (known := spellings.find(name)):
            raise Refusal("unknown_team", f"{name[:50]!r} has no key")
        found.append(known)
    return found


def _offered(text: str, column: str | None) -> Offer:
    text, source = text.removeprefix("\ufeff"), Path("the file")
    offered: Offer
    if re.match(r'\s*(\{|\[\s*["{])', text):
        offered = {name: key for name, key in parse_keys(text, source).items() if name not in ROLES}
    else:
        offered = dict.fromkeys(read_teams(text, source, column))
    if not offered:
        raise StoreError("the file names no team")
    return offered


def _merged(offered: Offer, keys: Keys, played_as: Callable[[str], str | None]) -> Keys:
    """The key that each team would have, under the spelling that it would be stored in."""
    _check_count(offered)
    spellings, merged = Spellings(name for name in keys if name not in ROLES), Keys()
    for typed, key in offered.items():
        if not (name := spellings.find(typed)):
            if fault := new_name_fault(tidy_name(typed)):
                raise Refusal("invalid_name", f"{typed[:50]!r}: {fault}")
            spellings.add([name := played_as(typed) or tidy_name(typed)])
        # `ada` may be another team than `Ada`, and must not be handed its key.
        is_same = tidy_name(name) == tidy_name(typed) or not (name in keys or name in merged)
        if not is_same or (key and merged.get(name, key) != key):
            raise Refusal("invalid_name", f"{typed[:50]!r} looks like {name!r}; spell it the same, or rename one team")
        merged[name] = key or merged.get(name) or keys.get(name) or new_key()
    return merged


def _check_count(keys: Sized) -> None:
    if len(keys) > MAX_KEYS:
        raise Refusal("too_many_keys", f"a server holds at most {MAX_KEYS} keys")
