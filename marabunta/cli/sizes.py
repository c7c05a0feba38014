"""A universe's size, as people type it."""

import re

import typer


def parse_size(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\d{1,5}([xX×,]\d{1,5}){1,3}", text):
        raise typer.BadParameter("a size has 2 to 4 axes, such as 50x50 or 100x100x100")
    return tuple(map(int, re.split("[xX×,]", text)))
