"""The one error that users see as a message rather than a traceback."""


class CannotJudge(Exception):
    """Bad usage, a bad file or a missing driver. The command prints it and exits 2."""


class CannotWrite(CannotJudge):
    """What an earlier run wrote there no longer tells the truth."""
