"""`twistd marabunta`: its options, and the one function that twistd calls."""

import sys
from pathlib import Path
from typing import Any

from twisted.application.service import IService
from twisted.python import usage


class Options(usage.Options):
    synopsis = "[--config FILE] [--listen ENDPOINT]... [--state-dir DIR] [--sparring]"
    longdesc = "A space-battle server for programming contests."
    optParameters = [
        ["config", "c", None, "The settings file.", Path],
        ["state-dir", None, None, "Where results, replays, checkpoints and keys are kept."],
    ]
    optFlags = [["sparring", None, "A house bot joins a team that waits alone in the arena."]]

    def __init__(self) -> None:
        super().__init__()
        self["listen"] = []

    def opt_listen(self, endpoint: str) -> None:
        """A Twisted endpoint, such as tcp:8080. May be repeated. [default: tcp:8080:interface=127.0.0.1]"""
        self["listen"].append(endpoint)

    def postOptions(self) -> None:
        """In the foreground, the state folder's lock replaces the pid file."""
        twistd: Any = self.parent
        if twistd and twistd["nodaemon"] and twistd["pidfile"] == "twistd.pid":
            twistd["pidfile"] = ""
        if twistd and not twistd["logger"] and (twistd["nodaemon"] or twistd["logfile"] != "-"):
            twistd["logger"] = "marabunta.daemon.logs.observer"
            _choose_log(twistd)


def _choose_log(twistd: Any) -> None:
    """Where twistd would write it, but not from the reactor's thread."""
    from marabunta.daemon.logs import OUTPUT

    if twistd["syslog"]:
        OUTPUT.to_syslog(twistd["prefix"])
    elif (path := twistd["logfile"] or ("-" if twistd["nodaemon"] else "twistd.log")) != "-":
        try:
            OUTPUT.to_file(path)
        except OSError as error:
            sys.exit(f"marabunta: {path}: {error.strerror}")


def makeService(options: Options) -> IService:
    # twistd loads every plugin's options to show its help, so the rest of the server is loaded only now.
    from twisted.internet import reactor

    from marabunta.daemon.listeners import CannotListen
    from marabunta.daemon.process import Process
    from marabunta.daemon.settings import load_settings
    from marabunta.store.files import StoreError

    try:
        settings = load_settings(options["config"])
        server = settings.server
        server.listen = options["listen"] or server.listen
        server.state_dir = options["state-dir"] or server.state_dir
        server.sparring |= bool(options["sparring"])
        return Process(reactor, settings)
    except (StoreError, CannotListen) as fault:
        sys.exit(f"marabunta: {fault}")
