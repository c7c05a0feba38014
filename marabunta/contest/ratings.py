"""Ratings, by openskill's Plackett-Luce model. Each mode has its own."""

from openskill.models import PlackettLuce

from marabunta.protocol.snapshots import Result
from marabunta.store.placings import Skill

_MODEL = PlackettLuce()
NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma)


def rate(result: Result, before: dict[str, Skill]) -> dict[str, Skill]:
    """A forfeit says nothing about skill, and changes no rating."""
    skills = {player.name: before.get(player.name, NEWCOMER) for player in result.players}
    if result.ending == "forfeit":
        return skills
    sides = [[player.name for player in result.players if player.team == team.name] for team in result.teams]
    rated = _MODEL.rate(
        [[_MODEL.rating(*skills[name]) for name in side] for side in sides], ranks=[team.rank for team in result.teams]
    )
    for side, ratings in zip(sides, rated, strict=True):
        skills.update({name: Skill(rating.mu, rating.sigma) for name, rating in zip(side, ratings, strict=True)})
    return skills
