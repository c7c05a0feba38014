"""Steps in the cockpit that work wherever the seed has put the vessels."""

import json

ALONE = [[2, 2, 2, 2]]


def battle(visit, mode, name, rivals, fleet=ALONE, **options):
    """A page in battle with puppets, each of one vessel. It sends nothing unasked."""
    player = visit(**options)
    player.page.evaluate("pairs => pairs.forEach(pair => localStorage.setItem(...pair))", [
        [f"marabunta.fleet.{mode}", json.dumps(fleet)], ["marabunta.autoScan", "false"]
    ])  # fmt: skip
    player.create(mode, name)
    for rival in rivals:
        rival.request("match.join", match=player.match["id"], fleet=ALONE)
    player.button("Start").click()
    player.wait_for_battle()
    return player


def topmost(player):
    """The number of a vessel that has no friend above it, in the last snapshot."""
    return min(player.you["vessels"], key=lambda vessel: vessel["position"][1])["number"]


def aim(player, way):
    for cells, less, more in zip(way, ("ArrowLeft", "ArrowUp"), ("ArrowRight", "ArrowDown"), strict=True):
        for key in [more if cells > 0 else less] * abs(cells):
            player.page.keyboard.press(key)


def scan(player):
    before = sum(batch.get("scanned", False) for batch in player.heard("vessel.events"))
    player.page.keyboard.press("r")
    player.until(lambda: sum(batch.get("scanned", False) for batch in player.heard("vessel.events")) > before)
