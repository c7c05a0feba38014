"""What goes wrong on the runner's side."""


class RunnerError(Exception):
    """It is no bot's fault, so it costs no bot a game."""
