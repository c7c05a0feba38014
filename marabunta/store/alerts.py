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
        self._causes: dict[str, dict[str, str]] = {}

    def sound(self, subject: str, trouble: object, cause: str = "") -> None:
        """An alert that several things can cause, such as matches, stands until each of them has cleared it."""
        if subject not in self.standing and isinstance(trouble, Exception) and not isinstance(trouble, Expected):
            log.failure("{subject}", Failure(trouble), subject=subject)
        elif subject not in self.standing:
            log.error("{subject}: {trouble}", subject=subject, trouble=trouble)
        self.standing[subject] = self._causes.setdefault(subject, {})[cause] = f"{subject}: {trouble}"

    def clear(self, subject: str, cause: str = "") -> None:
        if not (causes := self._causes.get(subject, {})).pop(cause, None):
            return
        if causes:
            self.standing[subject] = next(reversed(causes.values()))
        else:
            del self.standing[subject], self._causes[subject]
            log.info("Cleared: {subject}", subject=subject)
