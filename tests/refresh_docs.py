"""`python -m tests.refresh_docs` rewrites the numbers that the players' docs mark, after a default has changed."""

from pathlib import Path

from marabunta.daemon.settings import Settings
from marabunta.http.guide import sources
from marabunta.http.guide_numbers import with_numbers
from marabunta.match.modes import build_modes

DOCS = Path(__file__).parent.parent / "docs"


def refreshed(text, language):
    defaults = Settings()
    return with_numbers(text, language, build_modes(), [defaults.limits, defaults.server])


if __name__ == "__main__":
    for (_, language), path in sources(DOCS).items():
        path.write_text(refreshed(path.read_text("utf-8"), language), "utf-8")
