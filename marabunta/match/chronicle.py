"""A whole match in words, from its feed."""

from collections.abc import Iterable, Iterator

from marabunta.match.story import narrate
from marabunta.protocol import feed, notices
from marabunta.protocol.codec import encode
from marabunta.protocol.values import InvalidMessage, Refusal, printable


def chronicle(messages: Iterable[notices.FeedMessage], team: str | None = None) -> Iterator[str]:
    """For one team or player: what happened to them or by them, and each lost vessel's last command."""
    vessels: list[feed.VesselView] = []
    ours: set[int] = set()
    last_command: dict[int, feed.Commanded] = {}
    began, ended = 0, False
    for message in messages:
        match message:
            case notices.SpectateWorld(world=world):
                if not vessels:
                    began, ours = message.ms, _indexes_of(team, world.vessels)
                    yield f"A universe of {'×'.join(map(str, world.size))}, with {len(world.asteroids)} asteroids"
                vessels = world.vessels
            case notices.SpectateFrame():
                for change in message.changes:
                    if isinstance(change, feed.Commanded):
                        last_command[change.vessel] = change
                    if (line := _line(change, vessels)) and _concerns(change, ours):
                        if team and isinstance(change, feed.Destroyed) and change.vessel in ours & set(last_command):
                            line += f"; its last command was {encode(last_command[change.vessel].command).decode()}"
                        yield f"{(message.ms - began) / 1000:7.1f} s  {line}"
            case notices.RoundStarted():
                last_command.clear()
                yield f"Round {message.round_number} begins"
            case notices.RoundEnded():
                yield f"Round {message.round_number} goes to {message.winner or 'nobody'}"
            case notices.MatchResumed():
                yield "Play resumes after a restart of the server"
            case notices.MatchEnded(result=result):
                ended = True
                yield f"{result.winner or 'Nobody'} wins the match ({result.ending})"
    if not ended:
        yield "The replay ends here, before the end of the match"


def _indexes_of(team: str | None, vessels: list[feed.VesselView]) -> set[int]:
    indexes = {index for index, vessel in enumerate(vessels) if team in (None, vessel.team, vessel.player)}
    if team is not None and not indexes:
        teams = ", ".join(dict.fromkeys(vessel.team for vessel in vessels))
        raise Refusal("unknown_team", printable(f"the teams of this match are {teams}"))
    return indexes


def _line(change: feed.Change, vessels: list[feed.VesselView]) -> str | None:
    try:
        return narrate(change, vessels)
    except IndexError:
        raise InvalidMessage("it speaks of a vessel that its world does not have") from None


def _concerns(change: feed.Change, ours: set[int]) -> bool:
    return getattr(change, "vessel", None) in ours or getattr(change, "by", None) in ours
