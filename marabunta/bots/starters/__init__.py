"""The bots that `marabunta new` writes, and that the guide offers to download."""

from importlib.resources import files

from marabunta.protocol.values import Refusal

LANGUAGES = ("python", "javascript", "go")


def starter_files(language: str) -> dict[str, bytes]:
    if language not in LANGUAGES:
        raise Refusal("unknown_language", f"the starters are in {', '.join(LANGUAGES)}")
    found = [files(__name__) / "README.md", *(files(__name__) / language).iterdir()]
    return {file.name: file.read_bytes() for file in sorted(found, key=lambda file: file.name) if file.is_file()}
