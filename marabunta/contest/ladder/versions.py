"""What teams may do, each as one transaction: submit a version, go back to one, and challenge."""

import math
from sqlite3 import Connection

from marabunta.contest.ladder.ratings import fitted, inherited
from marabunta.protocol.ladder import SubmissionLimits
from marabunta.protocol.values import HOUSE_PREFIX, Refusal
from marabunta.store import ladder_games as games
from marabunta.store import ladder_versions as versions
from marabunta.store.ladder_rows import QueuedGame, RatedVersion, Version
from marabunta.store.submissions import megabytes

TRIAL_OPPONENT = HOUSE_PREFIX + "drifter"
MOST_WAITING = 3
"""A team's trials that have not been played yet, and likewise its challenges."""
OWN_RATING_GAMES = 20
"""With fewer, a version that comes back starts from where its team now stands, and not from where it stood then."""
HOUR = 3600


def prepare(db: Connection, mode: str, house_bots: list[str], now: float) -> None:
    """At the start: the house bots stand on the ladder, and every active version has a rating in this mode."""
    games.move_to_mode(db, mode)
    for team in [team for team in house_bots if not versions.choice(db, team)]:
        version = versions.add(db, team, None, 0, now)
        versions.choose(db, team, version.id, version.id)
    for active in versions.active(db).values():
        if not versions.contender(db, mode, active):
            _enter(db, mode, versions.get(db, active), None)


def check_room(db: Connection, team: str, size: int, limits: SubmissionLimits, now: float) -> None:
    own = versions.of_team(db, team)
    if sum(version.state == "trial" for version in own) >= MOST_WAITING:
        raise Refusal("too_many_versions", f"{MOST_WAITING} of your versions are still waiting for their trial games")
    if len(own) >= limits.versions:
        raise Refusal("too_many_versions", f"a team has at most {limits.versions} versions; ask the organiser for more")
    if sum(version.size for version in own) + size > limits.team_bytes:
        most = megabytes(limits.team_bytes)
        raise Refusal("too_many_versions", f"a team's versions come to at most {most}; ask the organiser for more")
    _check_rate([version.submitted_at for version in own], limits.versions_per_hour, "versions", now)


def same_code(db: Connection, team: str, digest: str) -> Version | None:
    """The version with these very files. One that failed may be tried again: the runner may have gained a tool."""
    own = versions.of_team(db, team)
    usable = [version for version in own if version.state == "passed" or (version.state, version) == ("trial", own[-1])]
    return next((version for version in reversed(usable) if version.digest == digest), None)


def submit_again(db: Connection, mode: str, version: Version) -> None:
    """It is again the team's latest word."""
    if version.state == "passed":
        go_back(db, mode, version.team, version.number)


def add(db: Connection, mode: str, team: str, digest: str, size: int, now: float) -> Version:
    version = versions.add(db, team, digest, size, now)
    games.add(db, "trial", mode, team, version.id, versions.active(db)[TRIAL_OPPONENT], now)
    return version


def end_trial(db: Connection, game: QueuedGame, fault: str | None, log: str) -> None:
    """A version that passes becomes the active one, unless the team has since submitted or chosen another."""
    versions.end_trial(db, game.first, fault, log)
    chosen = versions.choice(db, game.team)
    if not fault and (not chosen or chosen[1] < game.first):
        _activate(db, game.mode, versions.get(db, game.first), game.first)


def go_back(db: Connection, mode: str, team: str, number: int) -> None:
    version = numbered(db, team, number)
    if version.state != "passed":
        cause = "failed its trial game" if version.state == "failed" else "has not played its trial game yet"
        raise Refusal("not_passed", f"version {number} {cause}")
    _activate(db, mode, version, versions.of_team(db, team)[-1].id)


def numbered(db: Connection, team: str, number: int) -> Version:
    if not (version := versions.find(db, team, number)):
        raise Refusal("not_found", f"{team} has no version {number}")
    return version


def challenge(db: Connection, mode: str, team: str, opponent: str, limits: SubmissionLimits, now: float) -> QueuedGame:
    active = versions.active(db)
    if team == opponent:
        raise Refusal("invalid_opponent", "a team can't challenge itself; `marabunta compare` plays two of your bots")
    for side in (team, opponent):
        if side not in active:
            raise Refusal("no_version", f"{side} has no active version")
    if sum(game.kind == "challenge" and game.team == team for game in games.queued(db)) >= MOST_WAITING:
        raise Refusal("too_many_challenges", f"{MOST_WAITING} of your challenges are still waiting")
    earlier = games.challenge_times(db, team, now - HOUR)
    _check_rate(earlier, limits.challenges_per_hour, "challenges", now)
    first, second = (opponent, team) if len(earlier) % 2 else (team, opponent)
    return games.add(db, "challenge", mode, team, active[first], active[second], now)


def _activate(db: Connection, mode: str, version: Version, after: int) -> None:
    chosen = versions.choice(db, version.team)
    versions.choose(db, version.team, version.id, after)
    if chosen and chosen[0] == version.id:
        return
    _enter(db, mode, version, versions.contender(db, mode, chosen[0]) if chosen else None)


def _enter(db: Connection, mode: str, version: Version, previous: RatedVersion | None) -> None:
    """A version that comes back plays as many games as a new one, or a team could pick out its luckiest."""
    prior = inherited(previous.estimate if previous else None)
    one = versions.contender(db, mode, version.id) or RatedVersion(
        version.id, version.team, version.number, prior, prior
    )
    if one.played < OWN_RATING_GAMES:
        estimate = fitted(prior, versions.records(db, mode, version.id)) if one.played else prior
        one = one._replace(prior=prior, estimate=estimate)
    versions.put_contender(db, mode, one._replace(played_before=one.played))


def _check_rate(times: list[float], most: int, what: str, now: float) -> None:
    recent = [at for at in times if now - HOUR < at <= now]
    if len(recent) >= most:
        minutes = math.ceil((recent[-most] + HOUR - now) / 60)
        raise Refusal(f"too_many_{what}", f"a team has at most {most} {what} an hour; try again in {minutes} min")
