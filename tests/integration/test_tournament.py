from pytest_twisted import ensureDeferred

from tests.support.server import EMPTY_SPACE


@ensureDeferred
async def test_classic_bots_play_a_tournament_with_keys_on_and_a_no_show(serve):
    server = await serve(EMPTY_SPACE)
    teams = ['=1+1 "é" & co', "ada", "bob", "cy", "no-show"]
    await server.api("POST", "/api/admin/keys/add", {"names": teams})
    pilots = {"ada": (await server.enlist("ada"))[0]}  # It waits in the arena, and is fetched from there.
    order = {"name": "cup", "format": "round-robin", "teams": teams[::-1], "noShowSeconds": 20}
    await server.api("POST", "/api/admin/tournaments/create", order)
    view = await server.api("POST", "/api/admin/tournaments/start", {"name": "cup"})

    for _ in range(view["totalRounds"]):
        for team in teams[:-1]:
            if team not in pilots:
                (pilots[team],) = await server.enlist(team)
        await server.advance(0.1)
        view = await server.api("GET", "/api/tournament?name=cup")
        games = [pairing["teams"] for pairing in view["rounds"][-1] if not pairing["decided"]]
        for loser in map(max, games):
            if loser != "no-show":
                await pilots[loser].expect("start_battle")
                pilots[loser].send("autodestruction")
                await pilots.pop(loser).close_reason()
        await server.advance(20 if "no-show" in map(max, games) else 0.2)
        for winner in map(min, games):
            await pilots.pop(winner).expect("won")

    view = await server.api("GET", "/api/tournament?name=cup")
    assert view["champion"] == teams[0]
    assert [(row["team"], row["wins"]) for row in view["standings"]] == list(zip(teams, [4, 3, 2, 1, 0], strict=True))
    endings = [match["ending"] for match in await server.api("GET", "/api/matches?team=no-show")]
    assert endings == ["forfeit"] * 4
