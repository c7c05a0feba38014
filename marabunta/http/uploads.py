"""Bounds the memory that requests' bodies take. A large one is not read until there is a place for it."""

from collections import Counter
from collections.abc import Hashable

from twisted.internet.interfaces import IPushProducer

PLACES, PLACES_FOR_ONE = 16, 4


class Uploads:
    def __init__(self) -> None:
        self.reading: dict[IPushProducer, Hashable] = {}
        """Each connection's transport, and who it counts against."""
        self.waiting: dict[IPushProducer, Hashable] = {}

    def add(self, transport: IPushProducer, sender: Hashable) -> None:
        transport.pauseProducing()
        self.waiting[transport] = sender
        self._fill_places()

    def remove(self, transport: IPushProducer) -> None:
        self.waiting.pop(transport, None)
        if self.reading.pop(transport, None) is not None:
            self._fill_places()

    def _fill_places(self) -> None:
        taken = Counter(self.reading.values())
        for transport, sender in list(self.waiting.items()):
            if len(self.reading) < PLACES and taken[sender] < PLACES_FOR_ONE:
                self.reading[transport] = self.waiting.pop(transport)
                taken[sender] += 1
                transport.resumeProducing()
