"""The organiser's export: the table, and each team's active version in a folder of its own."""

import re
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec

from marabunta.contest.ladder.ladder import Ladder
from marabunta.contest.sheet import as_csv
from marabunta.protocol.codec import encode
from marabunta.protocol.ladder import LadderRow
from marabunta.store import ladder_versions
from marabunta.store.submissions import stored_files


async def final_code(ladder: Ladder, rows: list[LadderRow]) -> dict[str, Path]:
    """By team, the zip of the version that its row names."""
    teams = [(row.team, row.version) for row in rows if row.version]
    found = await ladder.read(lambda db: [ladder_versions.find(db, *team) for team in teams])
    return {one.team: ladder.files.code_path(one.digest) for one in found if one and one.digest}


def write_export(file: IO[bytes], rows: list[LadderRow], code: dict[str, Path]) -> None:
    """A folder's name starts with the rank, so no two are alike on any system, whatever the teams are called."""
    ranks = {team: rank for rank, team in enumerate(code, 1)}
    folders = {team: f"{rank:03}-" + re.sub(r"[^\w-]+", "_", team) for team, rank in ranks.items()}
    table = [{"rank": ranks.get(row.team), **msgspec.to_builtins(row), "folder": folders.get(row.team)} for row in rows]
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("ladder.json", msgspec.json.format(encode(table)))
        archive.writestr("ladder.csv", as_csv(table))
        for team, path in code.items():
            for name, content in stored_files(path.read_bytes()).items():
                archive.writestr(f"{folders[team]}/{name}", content)
