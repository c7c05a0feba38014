"""The page comes back by itself."""

from playwright.sync_api import expect


def test_a_player_and_a_spectator_outlast_a_restart_and_the_replay_is_whole(visit, own_daemon):
    ada = visit()
    ada.play("long", "Ada")
    match = ada.match["id"]
    fan = visit(f"/#watch={match}")
    expect(fan.field("Scoreboard")).to_contain_text("Ada")

    own_daemon.stop()
    for visitor in (ada, fan):
        visitor.expected_errors.append("WebSocket connection to")
        visitor.sees("Connection lost")
    own_daemon.start()
    for visitor in (ada, fan):
        expect(visitor.page.locator(".connection")).to_be_hidden()
    ada.sees("Play resumed after a server restart")
    ada.wait_for_battle()
    assert ada.match["id"] == match
    ada.page.mouse.click(*ada.map_point(0.5, 0.3))
    ada.until(ada.flown)

    ada.surrender()
    fan.sees("house:cadet wins")
    fan.page.goto("/#replays")
    fan.link("Replay").click()
    fan.field("Position").press("End")
    fan.sees("house:cadet wins")
    fan.sees("Play resumed after a server restart")
