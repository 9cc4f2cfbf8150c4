"""What a command's handler is given, and the way from a line to that handler."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from typing import TYPE_CHECKING, Protocol, TypeVar

from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_LINE, MAX_SOURCE_DEPTH
from diceshell.common.reading import printable
from diceshell.common.work import Progress, unwatched
from diceshell.shell.command import CommandTable, Failure
from diceshell.shell.files import Files
from diceshell.shell.output import Output
from diceshell.shell.progress import progress_bar
from diceshell.shell.state import State
from diceshell.shell.words import Word, split_line

if TYPE_CHECKING:
    from diceshell.shell.recorder import Recorder

Answer = TypeVar("Answer")


class FrontEnd(Protocol):
    """Where a shell's lines and answers come from."""

    @property
    def interactive(self) -> bool:
        """Whether a person is there to confirm things."""

    def answer(self, question: str) -> str | None:
        """Show a question and return its answer, or None if the input has ended."""

    def history(self) -> Sequence[str]:
        """Return the lines entered so far, oldest first."""


class ScriptError(Failure):
    """The error of a script's command, with its place."""


class Declined(Exception):
    """The user chose to keep their game, so the rest of the line is dropped."""


class Context:
    """The state, the output and the other services of one running shell."""

    def __init__(
        self,
        state: State,
        commands: Callable[[], CommandTable],
        front: FrontEnd,
        out: Output,
        files: Files,
    ) -> None:
        """Put a shell together."""
        self.state = state
        self._commands = commands
        self.front = front
        self.out = out
        self.files = files
        self.recorder: Recorder | None = None
        self._scripts: list[Iterator[tuple[int, str]]] = []

    @cached_property
    def commands(self) -> CommandTable:
        """The command table, which is built on first use."""
        return self._commands()

    def stop_recording(self) -> None:
        """Finish the recording, if there is one."""
        recorder, self.recorder = self.recorder, None
        if recorder is not None:
            recorder.close()
            self.out.note(f"Recorded {recorder.path}.")

    def execute(self, line: str) -> None:
        """Run the commands of a line, up to the first that fails."""
        if len(line) > MAX_LINE:
            raise DiceError("the line is over the limit of 1 MiB; split it")
        line = printable(line)
        try:
            commands = [words for words in split_line(line) if words]
        except DiceError:
            with self._recorded(line):
                raise
        if not commands:
            with self._recorded(line):
                if not line.strip() and self.state.open_hand:
                    self.out.note("Type reroll to keep all five dice, or letters such as ace.")
        for words in commands:
            typed = line if len(commands) == 1 else line[words[0].start : words[-1].end]
            with self._recorded(typed):
                self._dispatch(words)

    def _dispatch(self, words: list[Word]) -> None:
        """Run one command, and take back whatever it changed if it is refused."""
        before = self.state
        try:
            name, arguments = self._understood(words)
            command = self.commands.find(name)
            command.run(self, command.parse(arguments))
        except ScriptError:
            # The earlier commands of a sourced script succeeded, and stand.
            raise
        except Exception:
            self.state = before
            raise
        finally:
            self.out.results.flush()

    def _understood(self, words: list[Word]) -> tuple[str, list[Word]]:
        """Return a command's name and arguments, reading `--help` and bare die letters."""
        first, *rest = words
        if any(word.text.lower() == "--help" and not word.quoted for word in rest):
            return "help", [first]
        letters = set("".join(word.text for word in words).lower())
        rolling = self.state.open_hand or (self.state.sitting and self.state.sitting.has_dice)
        if rolling and letters and letters <= set("abcde,"):
            return "reroll", words
        return first.text, rest

    def _recorded(self, line: str) -> AbstractContextManager[None]:
        """Copy a command and its output into the recording, if there is one."""
        return self.recorder.entry(line) if self.recorder else nullcontext()

    def run_script(self, lines: Iterator[str], name: str) -> None:
        """Run lines up to the first that fails; questions take their answers from them too."""
        if len(self._scripts) > MAX_SOURCE_DEPTH:
            raise DiceError(
                f"scripts may nest only {MAX_SOURCE_DEPTH} deep; does one source itself?"
            )
        self._scripts.append(enumerate(lines, 1))
        try:
            for number, line in self._scripts[-1]:
                try:
                    self.execute(line)
                except ScriptError:
                    raise
                except DiceError as error:
                    status = error.status if isinstance(error, Failure) else 1
                    raise ScriptError(f"line {number} of {name}: {error}", status) from error
        finally:
            self._scripts.pop()

    def ask(self, question: str, parse: Callable[[str], Answer]) -> Answer:
        """Ask until `parse` accepts the answer."""
        return self._ask(question, parse, self._answer)

    def _answer(self, question: str) -> str | None:
        """Take the answer from the running script, or else from the front end."""
        if not self._scripts:
            return self.front.answer(question)
        _, line = next(self._scripts[-1], (0, None))
        self.out.results.write(f"{question}{printable(line or '').strip()}\n")
        return line

    def _ask(
        self, question: str, parse: Callable[[str], Answer], read: Callable[[str], str | None]
    ) -> Answer:
        """Read answers until one is good."""
        while True:
            self.out.results.flush()
            line = read(question)
            if line is None:
                raise DiceError(
                    f"the input ended at '{question.strip()}'; give an answer on the next line"
                ) from EOFError()
            answer = printable(line).strip()
            if self.out.copy is not None:
                self.out.copy(f"{question}{answer}\n")
            try:
                return parse(answer)
            except DiceError as error:
                self.out.error(error)

    def confirm_discard(self) -> None:
        """Go on only if no human is in the middle of a table game, or they agree to lose it."""
        if not (self.state.sitting and self.state.sitting.human_is_playing):
            return
        question = "Discard the game in progress? (y/n) "
        if self.front.interactive:
            if not self._ask(question, _yes_or_no, self.front.answer):
                self.out.note("Nothing was changed; the game goes on.")
                raise Declined
        elif self.out.copy is not None:
            # A script is not asked, but its recording will be when it is replayed.
            self.out.copy(f"{question}y\n")

    def progress(
        self, label: str, unit: str = "", wanted: bool = True
    ) -> AbstractContextManager[Progress]:
        """Show a bar for slow work, if someone is watching."""
        if not wanted or self.files.confined or not self.out.messages.isatty():
            return nullcontext(unwatched)
        self.out.results.flush()
        return progress_bar(self.out.messages, label, unit)


def _yes_or_no(answer: str) -> bool:
    """Read a confirmation; just Enter is the safe answer."""
    if answer.lower() not in ("y", "yes", "n", "no", ""):
        raise DiceError("answer y or n")
    return answer.lower().startswith("y")
