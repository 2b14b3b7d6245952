"""The one error that users see as a message rather than a traceback."""

OWN_ERROR = "gpuconform itself failed, so nothing is judged. Please report this:"


class CannotJudge(Exception):
    """Bad usage, a bad file or a missing driver. The command prints it and exits 2."""


class CannotWrite(CannotJudge):
    """A result could not be written."""
