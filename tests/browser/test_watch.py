"""Spectators and the projector."""

from datetime import datetime

from playwright.sync_api import expect


def names_on_map(visitor):
    return {text.partition(" ")[0] for text in visitor.lettering() if " #" in text}


def test_a_spectator_sees_everything_or_what_one_team_knows(visit):
    fan = visit()
    fan.watch_bots("long")
    fan.until(lambda: names_on_map(fan) == {"sapper", "hunter"})
    expect(fan.page.get_by_role("timer")).to_contain_text(":")
    fan.field("Show").select_option("house:hunter")
    assert names_on_map(fan) == {"hunter"}


def test_the_projector_follows_each_battle_to_its_winner_and_calls_the_council(visit, own_daemon):
    hall = visit("/guide")
    hall.page.clock.install(time=datetime(2030, 1, 1, 10, 39))
    hall.page.goto("/#projector")
    hall.sees("Join the battle at")
    hall.sees("meets in 3 minutes")
    hall.field("House bots fill the gaps").uncheck()

    ada = visit()
    ada.play("long", "Ada")
    expect(hall.field("Scoreboard")).to_contain_text("Ada")
    ada.surrender()
    hall.sees("house:cadet wins")
    expect(hall.field("Events")).to_contain_text("Ada #")

    ada.page.goto("/#")
    ada.watch_bots("long")
    hall.page.clock.fast_forward("03:00")
    expect(hall.field("Scoreboard")).to_contain_text("house:sapper")
    hall.sees("is sitting now")
