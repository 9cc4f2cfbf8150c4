"""The front end of a tool such as `grade`, when a person at a terminal can answer its questions."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from diceshell.shell.core.context import Context

if TYPE_CHECKING:
    from diceshell.shell.frontends.editor import Editor


class ToolFrontEnd:
    """Reads answers with the shell's own line editor. It has no prompt for commands."""

    interactive = True

    def __init__(self, context: Context) -> None:
        self._context = context
        self._pasted: list[str] = []

    @cached_property
    def _editor(self) -> "Editor":
        # Most runs ask nothing, and importing prompt_toolkit would slow them.
        from prompt_toolkit.completion import WordCompleter
        from prompt_toolkit.history import InMemoryHistory

        from diceshell.shell.frontends.editor import Editor

        completer = WordCompleter(lambda: list(self._context.question.choices), sentence=True)
        return Editor(InMemoryHistory(), completer, None)

    def history(self) -> Sequence[str]:
        """Return no lines, since no command is ever typed."""
        return []

    def start_over(self) -> bool:
        """Drop the rest of any paste, so that the next answer is typed."""
        self._pasted = []
        return True

    def answer(self, question: str) -> str | None:
        """Read an answer, or take the next pasted line. Return None after Ctrl-D."""
        if self._pasted:
            self._context.out.write(f"{question}\n")
            return self._pasted.pop(0)
        try:
            line, *self._pasted = self._editor.read(question, vi_keys=False).splitlines() or [""]
        except EOFError:
            return None
        return line
