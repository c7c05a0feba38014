"""How a protocol ends a conversation."""

from typing import Any

from marabunta.protocol.signals import Goodbye


class Dismissal(Exception):
    """Close the connection. The client reads `reason`, and the organiser `detail` too."""

    def __init__(self, reason: str, detail: str = "", code: int = 1000) -> None:
        super().__init__(reason)
        self.goodbye, self.detail = Goodbye(reason, code), detail


def not_now(message: Any) -> Dismissal:
    return Dismissal("Unknown message", f"this connection may not send {message.__struct_config__.tag} now")
