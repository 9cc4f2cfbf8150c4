"""The prompt's history, kept in the platform's state folder."""

from collections.abc import Callable, Iterable
from pathlib import Path

from platformdirs import user_state_path
from prompt_toolkit.history import FileHistory

from diceshell.common.errors import cause_of


class SavedHistory(FileHistory):
    """A history file that warns once, and carries on, if it cannot be used."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        super().__init__(user_state_path("diceshell") / "history")
        self._warn = warn
        self._failure = ""
        self._warned = False

    def load_history_strings(self) -> Iterable[str]:
        """Return the saved lines, newest first."""
        try:
            return list(super().load_history_strings())
        except OSError as error:
            self._failure = cause_of(error)
            return []

    def store_string(self, string: str) -> None:
        """Add a line to the file."""
        try:
            Path(str(self.filename)).parent.mkdir(parents=True, exist_ok=True)
            super().store_string(string)
        except (OSError, UnicodeError) as error:
            self._failure = cause_of(error)

    def report_failure(self) -> None:
        """Give the one warning. It waits until now, when no prompt is being drawn."""
        if self._failure and not self._warned:
            self._warned = True
            self._warn(f"history is not kept in {self.filename!s}: {self._failure}")
