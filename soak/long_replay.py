"""Restarts beside the replay of an arena that has run all night with 12 busy vessels."""

import asyncio
import gzip
import json
import re
import time
import zlib
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.battles import flying
from benchmarks.swarm import HARMLESS, official_battle
from marabunta.store.folder import StateFolder
from tests.support.daemon import Daemon, until

RESUME_SECONDS, MEMORY_MB = 2, 150
SAMPLE_SECONDS = 4


async def _play(daemon):
    match, pilots = await official_battle(daemon)
    async with flying(pilots):
        await asyncio.sleep(SAMPLE_SECONDS)
    return match


def _lengthen(replay, checkpoint, hours):
    """As the first release would have left them, with the sample's frames over and over. Gives the text's checksum."""
    text = zlib.decompressobj(31).decompress(replay.read_bytes())
    frames = [line for line in text.splitlines(keepends=True) if b'"spectate.frame"' in line[:30]]
    sample, repeats = b"".join(frames), int(hours * 3600_000 / json.loads(frames[-1])["ms"])
    stream, crc, size, clock = zlib.compressobj(3, wbits=31, memLevel=5), 0, 0, count(0, 100)
    with replay.open("wb") as file:
        for number in range(repeats + 1):
            piece = re.sub(rb'"ms":\d+', lambda _: b'"ms":%d' % next(clock), sample) if number else text
            file.write(stream.compress(piece) + stream.flush(zlib.Z_SYNC_FLUSH))
            crc, size = zlib.crc32(piece, crc), size + len(piece)
    lines = text.count(b"\n") + repeats * len(frames)
    match = json.loads(checkpoint.read_bytes())["match"]
    checkpoint.write_text(json.dumps({"version": 1, "replay_lines": lines, "match": match}))
    return size, crc


def _restart(daemon):
    """The processor time until another game has been saved and begun. Wall time would measure the machine's load."""
    daemon.start()
    began = time.monotonic()
    asyncio.run(official_battle(daemon))
    waited = time.monotonic() - began
    return sum(psutil.Process(daemon.pid).cpu_times()[:2]), waited


def _peak_mb(daemon):
    return int(re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{daemon.pid}/status").read_text())[1]) / 1024


def run(short):
    hours, figures = 1 if short else 12, []
    with TemporaryDirectory() as folder, Daemon(folder, HARMLESS) as daemon:
        match, state = asyncio.run(_play(daemon)), StateFolder(daemon.state_dir)
        daemon.stop()
        replay, checkpoint = state.replay(match, "official"), state.checkpoint(match)
        size, crc = _lengthen(replay, checkpoint, hours)
        for version in (1, 2):
            seconds, waited = _restart(daemon)
            until(lambda: time.sleep(0.2) or json.loads(checkpoint.read_bytes()).get("replay"), 300)
            peak = _peak_mb(daemon)
            figures.append(f"version {version}: {seconds:.2f} s of CPU, {peak:.0f} MB, a new game in {waited:.2f} s")
            assert max(seconds, waited) < RESUME_SECONDS, figures
            assert peak < MEMORY_MB, figures
            if version == 1:
                daemon.stop()
        daemon.api("POST", f"/api/admin/matches/{match}/abort")
        until(lambda: not checkpoint.exists())
        with gzip.open(replay) as file:
            kept = 0
            for start in range(0, size, 2**20):
                kept = zlib.crc32(file.read(min(2**20, size - start)), kept)
            assert kept == crc, "the old replay has changed"
            assert json.loads(file.read().splitlines()[-1])["type"] == "match.ended"
        assert "Traceback" not in daemon.log, daemon.log
    return f"{hours} h, {size / 1e6:.0f} MB of text; from a checkpoint of {'; of '.join(figures)}"
