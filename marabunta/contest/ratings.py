"""Ratings, for each mode, by openskill's full Bradley-Terry model, in which a better place never rates lower."""

from openskill.models import BradleyTerryFull

from marabunta.protocol.snapshots import Result
from marabunta.store.placings import Skill

_MODEL = BradleyTerryFull()
NEWCOMER = Skill(_MODEL.mu, _MODEL.sigma)
MOST_DUELS = 4
"""The model takes a match for a duel with each rival. One crowded arena must not outweigh a whole tournament."""


def rate(result: Result, before: dict[str, Skill]) -> dict[str, Skill]:
    sides = [[player.name for player in result.players if player.team == team.name] for team in result.teams]
    skills = {name: before.get(name, NEWCOMER) for side in sides for name in side}
    rated = _MODEL.rate(
        [[_MODEL.rating(*skills[name]) for name in side] for side in sides], ranks=[team.rank for team in result.teams]
    )
    weight = min(1, MOST_DUELS / (len(sides) - 1))
    for side, ratings in zip(sides, rated, strict=True):
        for name, after in zip(side, ratings, strict=True):
            mu, sigma = skills[name]
            skills[name] = Skill(mu + weight * (after.mu - mu), sigma + weight * (after.sigma - sigma))
    return skills
