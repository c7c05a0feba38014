"""One vessel on the classic protocol, with nothing but `websockets`: python plain_bot.py TEAM [URL] [KEY]"""

import asyncio
import json
import math
import sys

from websockets.asyncio.client import connect


async def play(team="Plain", url="ws://127.0.0.1:8080/ws", key=""):
    async def send(kind, **fields):
        await socket.send(json.dumps({"type": kind, **fields}))

    async def scan_again_and_again():
        while True:
            await send("scan_radar")
            await send("ping")  # Replies keep their order, so the pong marks the end of the scan.
            await asyncio.sleep(4)  # Long enough to regain what a scan and a torpedo cost.

    async with connect(url) as socket:
        await send("start", team=team, key=key, vessels=[[9, 9, 0, 7]])
        targets, radar = [], None
        async for text in socket:
            match json.loads(text):
                case {"type": "new_vessels", "vessels": [vessel]}:
                    await send("connect", id=vessel, key=key)
                case {"type": "start_battle"}:
                    radar = radar or asyncio.create_task(scan_again_and_again())
                case {"type": "active_scan", "what": "vessel", "position": offset}:
                    targets.append(offset)
                case {"type": "pong"} if targets:
                    await send("fire_torpedo", direction=min(targets, key=lambda offset: math.hypot(*offset)))
                    targets.clear()
                case {"type": "won" | "end" as outcome}:
                    return outcome
        return f"closed: {socket.close_reason}"


print(asyncio.run(play(*sys.argv[1:])))
