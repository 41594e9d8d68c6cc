"""The exceptions that stand for the program's exit statuses."""


class Error(Exception):
    """The program, or a tool that it needs, failed."""

    exit_status = 1


class BadInput(Error, ValueError):
    """A parameter, operand, config or folder was refused."""

    exit_status = 2


class Killed(Error):
    """A signal ended the program."""
