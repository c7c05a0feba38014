"""How rounds add up to a result, with absence and surrender taken into account. `objectives` ranks a round."""

from collections.abc import Iterable

from msgspec.structs import astuple

from marabunta.match.objectives import Merit, objective_of
from marabunta.match.record import MatchRecord, Seat
from marabunta.protocol.snapshots import (
    UNCOUNTED,
    Ending,
    HullSample,
    MatchState,
    PlayerResult,
    Result,
    RoundResult,
    Tally,
    TeamResult,
)
from marabunta.world.things import Vessel

RELAUNCH_MS = 10_000


def total_tally(seat: Seat, vessels: Iterable[Vessel]) -> Tally:
    tallies = [seat.tally, *(vessel.tally for vessel in vessels)]
    return Tally(*map(sum, zip(*map(astuple, tallies), strict=True)))


def sample_hull(record: MatchRecord, now: int) -> None:
    """Note each team's hit points, keeping one sample a second and the first."""
    sample = HullSample(now - record.round_began, dict.fromkeys(record.teams, 0))
    for vessel in record.world.vessels if record.world else ():
        sample.hp[vessel.team] += vessel.hp
    if len(record.hull) > 1 and record.hull[-1].ms // 1000 == sample.ms // 1000:
        record.hull.pop()
    record.hull.append(sample)


def close_round(record: MatchRecord, ending: Ending, now: int, cut_short: bool = False) -> RoundResult:
    """Score the round, once. One that was cut short scores for nobody."""
    record.absent = [team for team in absent(record) if not _has_just_dropped(record, team, now)]
    merits = _round_merits(record, ending)
    rivals = [] if cut_short else contenders(record)
    top = max((merits[team] for team in rivals), default=None)
    best = [team for team in rivals if merits[team] == top]
    if len(best) == 1 or record.mode.tie == "all":
        for team in best:
            record.scores[team] = record.scores.get(team, 0) + 1
    sample_hull(record, now)
    winner = best[0] if len(best) == 1 else None
    ms = now - record.round_began
    record.rounds.append(RoundResult(record.round_number, winner, ending, ms, record.hull, dict(record.points)))
    record.hull = []
    return record.rounds[-1]


def contenders(record: MatchRecord) -> list[str]:
    return [team for team in record.teams if not _surrendered(record, team)]


def limit_reached(record: MatchRecord) -> bool:
    return record.round_number >= record.mode.max_rounds or _score_reached(record) or len(contenders(record)) < 2


def decided(record: MatchRecord) -> bool:
    """Whether the result is settled, though the last intermission may still be running."""
    return bool(record.result) or (record.state is MatchState.ROUND_ENDING and limit_reached(record))


def _score_reached(record: MatchRecord) -> bool:
    return max(record.scores.values(), default=0) >= record.mode.score_limit


def final_result(record: MatchRecord, ending: Ending, ended_at: float) -> Result:
    ranks = _ranks(record, ending)
    first = [team for team, rank in ranks.items() if rank == 1]
    teams = [TeamResult(team, record.scores.get(team, 0), rank) for team, rank in ranks.items()]
    fleets = record.fleets()
    players = [
        PlayerResult(seat.name, seat.team, seat.bot, seat.status, seat.fleet, total_tally(seat, fleets[seat.name]))
        for seat in record.seats
    ]
    players += [PlayerResult(team, team, False, "left", [], Tally()) for team in record.still_awaited()]
    return Result(
        id=record.id,
        mode=record.mode.name,
        kind=record.kind,
        label=record.label,
        seats=len(players),
        size=record.mode.size,
        seed=record.seed,
        started_at=record.started_at if record.round_number else ended_at,
        ended_at=ended_at,
        ending=ending,
        winner=first[0] if len(first) == 1 and ending not in UNCOUNTED else None,
        teams=sorted(teams, key=lambda team: team.rank),
        players=players,
        rounds=record.rounds,
        rated=record.mode.seed is None,
    )


def _ranks(record: MatchRecord, ending: Ending) -> dict[str, int]:
    if ending in UNCOUNTED or (ending == "abandoned" and not any(seat.within_reach for seat in record.seats)):
        return dict.fromkeys(record.teams + record.still_awaited(), 1)
    if ending == "forfeit":  # No-shows lose, even when nobody came.
        return dict.fromkeys(record.teams, 1) | dict.fromkeys(record.still_awaited(), 2)
    merits: dict[str, Merit]
    if record.mode.max_rounds == 1:
        merits = _round_merits(record, ending)
    else:
        # A match that reached its score limit did not end by time, even if its last round did.
        cause = "elimination" if ending == "time" and _score_reached(record) else ending
        merits = {team: (_present(record, team, cause), record.scores.get(team, 0)) for team in record.teams}
    merits = {team: (not _surrendered(record, team), *merit) for team, merit in merits.items()}
    ranks = {team: 1 + sum(other > merit for other in merits.values()) for team, merit in merits.items()}
    return ranks | dict.fromkeys(record.still_awaited(), len(ranks) + 1)


def _round_merits(record: MatchRecord, ending: Ending) -> dict[str, Merit]:
    # In a match of several rounds, a brief drop doesn't cost the round.
    several = record.mode.max_rounds > 1
    ranking = objective_of(record).ranking()
    return {team: (several or _present(record, team, ending), *merit) for team, merit in ranking.items()}


def _present(record: MatchRecord, team: str, ending: Ending) -> bool:
    """Absence counts against a team only when the match ends by time or is abandoned."""
    if ending == "abandoned":
        return team not in absent(record)
    return ending != "time" or team not in record.absent  # Whoever saw time run out may go before the result.


def absent(record: MatchRecord) -> list[str]:
    present = {seat.team for seat in record.seats if seat.connected}
    return [team for team in record.teams if team not in present]


def _has_just_dropped(record: MatchRecord, team: str, now: int) -> bool:
    """In a tournament, a bot that is being relaunched as time runs out keeps what it has earned."""
    drops = [seat.dropped_at for seat in record.members(team) if seat.dropped_at is not None]
    return bool(record.label) and not record.mode.turn_based and any(now - at < RELAUNCH_MS for at in drops)


def _surrendered(record: MatchRecord, team: str) -> bool:
    return all(seat.status == "surrendered" for seat in record.members(team))
