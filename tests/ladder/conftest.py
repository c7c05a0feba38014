import pytest

from tests.integration.conftest import logged, serve  # noqa: F401
from tests.ladder.league import League

QUICK = "[ladder]\nfirst_games = 4\nmost_games = 6\n"


@pytest.fixture
def league_with(serve):  # noqa: F811
    """Opens a ladder for Ann and Ben, with these lines in `[ladder]`."""

    async def start(settings=""):
        return await League(await serve(QUICK + settings)).open("Ann", "Ben")

    return start
