from io import StringIO
from threading import Event

import pytest
from twisted.logger import Logger

from marabunta.daemon import logs
from tests.support.daemon import until


@pytest.fixture
def journal(monkeypatch):
    stream = StringIO()
    stream.now = 1
    monkeypatch.setattr(logs.time, "monotonic", lambda: stream.now)
    stream.log = Logger("marabunta.test", observer=logs.Lines(stream.write, journal=True))
    return stream


def test_a_clients_text_stays_on_its_line(journal):
    journal.log.warn("Turned away {name}", name="x\n<2>forged \x1b[2J{name}")
    journal.log.debug("Never shown")
    assert journal.getvalue() == "<4>Turned away x\\n<2>forged \\x1b[2J{name}\n"


def test_chatter_is_capped_and_never_hides_an_error(journal):
    for _ in range(1000):
        journal.log.info("Chatter")
    journal.log.error("Disk")
    journal.now += 1
    journal.log.info("Later")
    after = ["<3>Disk", "<4>980 log lines were left out", "<6>Later"]
    assert journal.getvalue().splitlines() == ["<6>Chatter"] * 20 + after


def test_a_syslog_that_takes_nothing_holds_up_nobody(monkeypatch):
    taken, listening = [], Event()
    monkeypatch.setattr(logs.syslog, "openlog", lambda prefix: None)
    monkeypatch.setattr(logs.syslog, "syslog", lambda *line: listening.wait() and taken.append(line))
    output = logs.Output()
    output.to_syslog("marabunta")
    output.writer.start()
    Logger("marabunta.test", observer=output.lines).warn("Disk")
    listening.set()
    assert until(lambda: taken) == [(4, "Disk")]
