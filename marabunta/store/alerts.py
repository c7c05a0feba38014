"""What needs the organiser now. Each alert is logged when it begins and when it clears, however often it recurs."""

from twisted.logger import Logger

log = Logger()


class Alerts:
    def __init__(self) -> None:
        self.standing: dict[str, str] = {}

    def sound(self, subject: str, trouble: object) -> None:
        if subject not in self.standing:
            log.error("{subject}: {trouble}", subject=subject, trouble=trouble)
        self.standing[subject] = f"{subject}: {trouble}"

    def clear(self, subject: str) -> None:
        if self.standing.pop(subject, None):
            log.info("Cleared: {subject}", subject=subject)
