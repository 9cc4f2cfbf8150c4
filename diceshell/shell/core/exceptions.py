"""The exceptions, other than a plain DiceError, that can end a command early."""

from diceshell.common.errors import DiceError


class CommandFailed(DiceError):
    """An error with its own exit status, such as that of a check which found faults."""

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


class ScriptError(CommandFailed):
    """An error raised by a command in a script. Its message includes the line number."""


class RefusedAnswer(DiceError):
    """A script's answer to a question was refused, which fails the command that asked."""


class Declined(Exception):
    """The user answered no to a confirmation, so the rest of the line is skipped."""


class Quit(Exception):
    """The user asked to leave the shell."""


class MoveAbandoned(Exception):
    """A move that was waiting for real dice has been cancelled.

    This happens when the user types a command instead of the faces, and that command changes the
    game, as `undo` or `load` does.
    """
