"""For each kind of request in turn, one team repeats it at the rate limit, beside a 40-team queue and a duel."""

import asyncio
import logging
import multiprocessing
import os
from contextlib import suppress
from itertools import count, cycle
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import get_args

import picows
import psutil

from benchmarks.battles import flying, move_p99_ms
from benchmarks.swarm import FLEET, HARMLESS, Socket, login, official_battle
from marabunta.protocol.classic import ClassicRequest
from marabunta.protocol.requests import MatchRequest
from tests.support.daemon import Daemon

MOVE_P99_MS = 130
MEMORY_CAP = 250 * 2**20
RATE = 490
SETTINGS = HARMLESS + (
    "max_asteroids = 0\n[modes.arena]\nwait_seconds = 1e6\nofficial_round_seconds = 1e6\n"
    "[modes.tactics]\ncountdown_seconds = 0\n[modes.league]\ncountdown_seconds = 0\n"
)
CROWDED = "start, on 300 connections"
ORGANISERS = {"config_universe", "tournament"}


def habits(name, queue, duel):
    """By kind: what the team sends once, and what it then repeats."""

    def message(kind, /, **fields):
        return {"type": kind, **fields}

    def against_bots(mode, **fields):
        return [message("match.create", mode=mode, **fields), message("match.fill"), message("match.start")]

    enter, leave = message("login", name=name, lockstep="by_ticks"), message("match.leave")
    quick, start = message("match.quick", mode="arena"), message("start", team=name, vessels=FLEET)
    room = [enter, message("match.create", mode="duo")]
    tactics = [enter, *against_bots("tactics")]
    stay = {"vessel": 1, "command": message("move", direction=[0, 0])}
    return {
        "start": ([], [start]),
        CROWDED: ([], [start]),
        "connect": ([start], [message("connect", id="$vessel")]),
        "status": ([start, message("connect", id="$vessel")], [message("status")]),
        "ping": ([], [message("ping", n="x" * 16_000)]),
        "rules": ([], [message("rules")]),
        "rq_world_report": ([], [message("rq_world_report", universe="")]),
        "login": ([enter, quick], [enter]),
        "login, with new names": ([], [message("login", name="$new"), quick]),
        "lobby.watch": ([], [message("lobby.watch")]),
        "spectate.join": ([], [message("spectate.join", match=duel)]),
        "spectate.leave": ([], [message("spectate.join", match=queue), message("spectate.leave")]),
        "match.peek": ([], [message("match.peek", match=queue)]),
        "match.exhibition": ([], [message("match.exhibition", mode="blitz")]),
        "match.quick": ([enter], [quick, leave]),
        "match.join": ([enter], [message("match.join", match=queue), leave]),
        "match.create": ([enter], [room[1], leave]),
        "match.setFleet": ([enter, quick], [message("match.setFleet", fleet=FLEET)]),
        "match.assign": (room, [message("match.assign", player=name, team=team) for team in ("red", "blue")]),
        "match.addBot": ([enter], [room[1], *[message("match.addBot")] * 3, leave]),
        "match.remove": (room, [message("match.addBot"), message("match.remove", player="house:hunter")]),
        "match.fill": ([enter], [*against_bots("arena", seats=128)[:2], leave]),
        "match.start": ([enter], [*against_bots("arena", seats=8), leave]),
        "match.leave": ([enter, *against_bots("blitz")], [leave, message("match.join", match="$match")]),
        "match.surrender": ([enter], [*against_bots("duel"), message("match.surrender")]),
        "match.rematch": ([enter, *against_bots("blitz")], [leave, message("match.rematch", match="$match")]),
        "vessel.command": ([enter, *against_bots("arena")], [message("vessel.command", **stay)]),
        "tick.done": ([enter, *against_bots("league")], [message("tick.done", tick=0, commands=[stay] * 200)]),
        "turn.deploy": (tactics, [message("turn.deploy", vessel=1, position=[1, 1])]),
        "turn.reinforce": (tactics, [message("turn.reinforce", vessel=1, kind="hull", amount=1)]),
        "turn.end": (tactics, [message("turn.end")]),
    }


async def _repeat(url, first, again, connections, sent):
    sockets, known, names = [await Socket.open(url) for _ in range(connections)], {}, count()
    socket = sockets[0]

    def filled(message):
        known["$new"] = f"{os.getpid()}-{next(names)}"
        return {key: known.get(value, value) if isinstance(value, str) else value for key, value in message.items()}

    for message in map(filled, first):
        kind = message.pop("type")
        if kind == "start":
            known["$vessel"] = (await socket.call(kind, "new_vessels", **message))["vessels"][0]
        elif kind == "connect":
            await socket.call(kind, '"stats"', **message)
        elif match := (await socket.request(kind, **message)).get("match"):
            known["$match"] = match
    began = perf_counter()
    for number, message in enumerate(map(filled, cycle(again))):
        socket = sockets[number % connections]
        assert not socket.closed.is_set(), "the team that repeats was itself closed"
        socket.send(message.pop("type"), **message)
        sent.value += 1
        await asyncio.sleep(began + number / RATE - perf_counter())


def pest(*args):
    logging.disable()
    os.nice(10)  # It stands for another machine, so it must not take the processor from the duel's own pilots.
    with suppress(OSError, picows.WSError):
        asyncio.run(_repeat(*args))


async def _trial(daemon, seconds):
    url, process = daemon.ws_url, psutil.Process(daemon.pid)
    duel, pilots = await official_battle(daemon)
    queue, newcomer = [await login(url) for _ in range(40)], await login(url)
    for team in queue:
        arena = (await team.request("match.quick", mode="arena"))["match"]
    kinds = habits("", arena, duel)
    every = {kind.__struct_config__.tag for kind in (*get_args(ClassicRequest), *get_args(MatchRequest))}
    assert every - ORGANISERS <= kinds.keys(), every - kinds.keys()
    rows, spawn = {}, multiprocessing.get_context("spawn")
    async with flying(pilots):
        for number, kind in enumerate(kinds):
            sent = spawn.Value("i", 0)
            habit, connections = habits(f"pest{number}", arena, duel)[kind], 300 if kind == CROWDED else 1
            looper = spawn.Process(target=pest, args=(url, *habit, connections, sent))
            looper.start()
            try:
                while looper.is_alive() and not sent.value:
                    await asyncio.sleep(0.01)
                for pilot in pilots:
                    pilot.delays.clear()
                memory, _ = 0, process.cpu_percent()
                for _ in range(seconds * 2):
                    await asyncio.sleep(0.5)
                    await newcomer.request("match.create", mode="duel")  # A refusal fails the soak.
                    await newcomer.request("match.leave")
                    memory = max(memory, process.memory_info().rss)
                assert looper.is_alive(), f"{kind}: the team that repeats it has stopped"
                rows[kind] = move_p99_ms(pilots), process.cpu_percent() / 100, memory
            finally:
                looper.kill()
            others = [*queue, newcomer, *(pilot.socket for pilot in pilots)]
            assert not any(socket.closed.is_set() for socket in others), f"{kind}: another client was dropped"
    return rows


def run(short):
    with TemporaryDirectory() as folder, Daemon(folder, SETTINGS) as daemon:
        rows = asyncio.run(_trial(daemon, 2 if short else 15))
        log = daemon.log
    figures = "".join(
        f"\n  {kind}: move p99 {p99:.0f} ms, {cpu:.2f} of a core, {memory / 2**20:.0f} MB"
        for kind, (p99, cpu, memory) in rows.items()
    )
    assert "Traceback" not in log, log[log.find("Traceback") :][:3000]
    assert all(p99 < MOVE_P99_MS and memory < MEMORY_CAP for p99, _, memory in rows.values()), figures
    return figures
