"""The keys in force, and the organiser's changes to them."""

import re
from collections.abc import Callable
from hmac import compare_digest
from pathlib import Path

from marabunta.protocol.values import ADMIN, SPECTATOR, Refusal, name_fault
from marabunta.store.disk import Disk
from marabunta.store.files import StoreError, replace_file
from marabunta.store.folder import StateFolder
from marabunta.store.key_files import ROLES, new_key, parse_keys, parse_names, read_keys, write_keys

Keys = dict[str, str]
MAX_KEYS = 10_000


def same_secret(given: str | None, expected: str | None) -> bool:
    return bool(given and expected and compare_digest(given.encode(), expected.encode()))


class KeyRing:
    def __init__(self, folder: StateFolder, disk: Disk, need_keys: bool | None) -> None:
        self._folder, self._disk, self._setting = folder, disk, need_keys
        self.keys: Keys = {}
        self.on_change: Callable[[], None] = lambda: None
        self.keys, self.needed = self._rewrite(lambda keys: None)

    def opens(self, name: str, key: str | None) -> bool:
        """Whether `key` is good enough for a team or a role."""
        if name != ADMIN and not self.needed:
            return True
        return same_secret(key, self.keys.get(name)) or (name == SPECTATOR and self.opens(ADMIN, key))

    async def reload(self) -> None:
        await self._change(lambda keys: None)

    async def add(self, names: list[str]) -> Keys:
        """A team that has a key keeps it."""
        for name in names:
            if problem := name_fault(name):
                raise Refusal("invalid_name", f"{name[:50]!r}: {problem}")
        await self._change(lambda keys: keys.update({name: new_key() for name in names if name not in keys}))
        return {name: self.keys[name] for name in names}

    async def rotate(self, names: list[str]) -> Keys:
        await self._change(lambda keys: keys.update({name: new_key() for name in _known(names, keys)}))
        return {name: self.keys[name] for name in names}

    async def revoke(self, names: list[str]) -> None:
        def remove(keys: Keys) -> None:
            for name in set(_known(names, keys)):
                del keys[name]

        if set(names) & set(ROLES):
            raise Refusal("invalid_name", "the admin and spectator keys can be rotated, but not revoked")
        await self._change(remove)

    async def import_text(self, text: str) -> Keys:
        """Take the teams of a `keys.json` or of a list. This server keeps its own admin and spectator keys."""
        text, source = text.removeprefix("\ufeff"), Path("the file")
        try:
            if re.match(r'\s*(\{|\[\s*["{])', text):
                given = {name: key for name, key in parse_keys(text, source).items() if name not in ROLES}
            else:
                given = {name: self.keys.get(name) or new_key() for name in parse_names(text, source)}
        except StoreError as fault:
            raise Refusal("invalid_file", str(fault)) from None
        if not given:
            raise Refusal("invalid_file", "the file names no team")
        await self._change(lambda keys: keys.update(given))
        return given

    async def _change(self, edit: Callable[[Keys], None]) -> None:
        self.keys, self.needed = await self._disk.run(self._rewrite, edit)
        self.on_change()

    def _rewrite(self, edit: Callable[[Keys], None]) -> tuple[Keys, bool]:
        """Edit the file as it now is on disk, so that a change made by hand is never overwritten."""
        path, marker = self._folder.keys, self._folder.keys_needed
        found = read_keys(path) if path.exists() else {}
        keys = dict(found or self.keys)
        for role in ROLES:
            keys.setdefault(role, self.keys.get(role) or new_key())
        edit(keys)
        if len(keys) > MAX_KEYS:
            raise Refusal("too_many_keys", f"a server holds at most {MAX_KEYS} keys")
        if keys != found:
            write_keys(path, keys)
        # The marker outlasts the teams, so that revoking the last key never opens the server.
        if self._setting is False:
            marker.unlink(missing_ok=True)
        elif len(keys) > len(ROLES) and not marker.exists():
            replace_file(marker, b"")
        return keys, self._setting or marker.exists()


def _known(names: list[str], keys: Keys) -> list[str]:
    if unknown := [name for name in names if name not in keys]:
        raise Refusal("unknown_team", f"{unknown[0][:50]!r} has no key")
    return names
