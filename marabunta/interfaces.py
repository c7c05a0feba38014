"""The seam between a match and those who hear it. `IWorld` and `IRules` stand beside what they describe."""

from typing import Any

from zope.interface import Interface, implementer


class INotificationSink(Interface):
    """Someone who hears: a pilot's connection, a spectator, the replay recorder or a house bot."""

    def notify(message: Any) -> None:
        """Take one immutable struct from `marabunta.protocol`. Never call back into the match from here."""


@implementer(INotificationSink)
class Nobody:
    """The sink of a vessel that has no pilot."""

    def notify(self, message: object) -> None:
        pass


NOBODY = Nobody()
