"""A universe's size, as people type it."""

import re

import typer


def parse_size(text: str) -> tuple[int, ...]:
    axes = [axis.strip() for axis in re.split("[xX×,]", text)]
    if not 2 <= len(axes) <= 4 or not all(
        re.fullmatch("[0-9]{1,5}", axis) and 4 <= int(axis) <= 10_000 for axis in axes
    ):
        raise typer.BadParameter("a size has 2 to 4 axes of 4 to 10000 cells, such as 50x50 or 100x100x100")
    return tuple(map(int, axes))
