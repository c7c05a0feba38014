"""How a command ends when it can't do its job."""

import sys
from typing import NoReturn


def fail(message: object) -> NoReturn:
    sys.exit(f"marabunta: {message}")
