"""The ways, other than a plain DiceError, in which a command can end early."""

from diceshell.common.errors import DiceError


class CommandFailed(DiceError):
    """An error with its own exit status, such as that of a check which found faults."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class ScriptError(CommandFailed):
    """The error of a command in a script. Its message names the line."""


class Declined(Exception):
    """The user chose to keep their game, so the rest of the line is dropped."""


class Quit(Exception):
    """The user asked to leave the shell."""


class MoveAbandoned(Exception):
    """A command typed at the question for faces has made those faces unnecessary."""
