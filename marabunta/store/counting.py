"""Which results count, and which of those move ratings. Tables, brackets, histories and ratings all ask here."""

from collections.abc import Callable, Collection
from itertools import combinations

from msgspec.structs import replace

from marabunta.protocol.api import Excluded, Unrated
from marabunta.protocol.snapshots import UNCOUNTED, Result
from marabunta.protocol.values import HOUSE_PREFIX

RATED_MEETINGS, MEETING_SECONDS = 3, 6 * 3600
"""Practice between two teams is rated this often in this long. Past that, it could only be farming."""
NEWCOMER_GAMES = 3
"""With fewer rated games than this, a name may be a stooge, and practice against it earns nothing."""


def excluded(result: Result, *, old: bool = False, submitted: bool = False) -> Excluded | None:
    """Why a result counts for nothing, wherever it stands. Its tournament may also set it aside.

    A team that walks out on a house bot, or on a rival whose clock is spent, loses, unless it was `submitted` and so
    a runner's to connect. A result is `old` if version 1.0.0 stored it, and then stands as it was published.
    """
    if result.ending in UNCOUNTED:
        return "ending"
    if result.ending == "abandoned" and not old:
        someone_stayed = any(team.rank > 1 for team in result.teams)
        return "deserted" if submitted or not someone_stayed else None
    return None


def was_played(result: Result) -> bool:
    """A ruling can award a game that never started, whose absent side then has no fleet."""
    return result.ending != "forfeit" and all(player.fleet for player in result.players)


def rated_part(result: Result, recent: Callable[[str], set[str]]) -> Result | Unrated:
    """What a result that counts says about skill, or why it says nothing.

    Teams choose their own practice, so it is not taken at its word. `recent` gives a player's rated practice of the
    last `MEETING_SECONDS`.
    """
    if not was_played(result) or len(result.teams) < 2:
        return "unplayed"
    if not result.rated:
        return "seed"
    if result.kind == "official":
        return result
    result = among(result, [player.name for player in result.players if not player.name.startswith(HOUSE_PREFIX)])
    if len(result.teams) < 2:
        return "house"
    return "repeat" if is_repeat(result, recent) else result


def is_repeat(result: Result, recent: Callable[[str], set[str]]) -> bool:
    """Whether most of these rivals have been rated against one another enough for now."""
    games = {player.name: recent(player.name) for player in result.players}
    rivals = [(one.name, other.name) for one, other in combinations(result.players, 2) if one.team != other.team]
    worn = sum(len(games[one] & games[other]) >= RATED_MEETINGS for one, other in rivals)
    return 2 * worn > len(rivals)


def among(result: Result, names: Collection[str]) -> Result:
    """As if only these players had been in it."""
    players = [player for player in result.players if player.name in names]
    sides = {player.team for player in players}
    return replace(result, players=players, teams=[team for team in result.teams if team.name in sides])
