"""What needs the organiser now. Each alert is logged when it begins and when it clears, however often it recurs."""

from twisted.logger import Logger
from twisted.python.failure import Failure

from marabunta.protocol.values import Refusal
from marabunta.store.files import StoreError

Expected = StoreError | Refusal
"""Any other exception is a bug, and is logged with its traceback."""
log = Logger()


class Alerts:
    def __init__(self) -> None:
        self.standing: dict[str, str] = {}

    def sound(self, subject: str, trouble: object) -> None:
        if subject not in self.standing and isinstance(trouble, Exception) and not isinstance(trouble, Expected):
            log.failure("{subject}", Failure(trouble), subject=subject)
        elif subject not in self.standing:
            log.error("{subject}: {trouble}", subject=subject, trouble=trouble)
        self.standing[subject] = f"{subject}: {trouble}"

    def clear(self, subject: str) -> None:
        if self.standing.pop(subject, None):
            log.info("Cleared: {subject}", subject=subject)
