"""Spectators."""

from playwright.sync_api import expect


def names_on_map(visitor):
    return {text.partition(" ")[0] for text in visitor.lettering() if " #" in text}


def test_a_spectator_sees_everything_or_what_one_team_knows(visit):
    fan = visit()
    fan.watch_bots("still")
    players = [player["name"] for player in fan.heard("spectate.stateChanged")[-1]["match"]["players"]]
    bots = [name.removeprefix("house:") for name in players]
    fan.until(lambda: names_on_map(fan) == set(bots))
    expect(fan.page.get_by_role("timer")).to_contain_text(":")
    fan.field("Show").select_option(players[1])
    assert names_on_map(fan) == {bots[1]}
