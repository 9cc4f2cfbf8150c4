"""The interactive front end: the loop that reads a line, runs it and reports any error.

It also prints marks, which are invisible escape sequences (OSC 133) that show where each prompt and
each command's output start and end. Some terminals use them to jump between commands, and a replay
uses them to capture each command's output.
"""

import os
import traceback
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document
from prompt_toolkit.history import DummyHistory, InMemoryHistory

from diceshell import __version__
from diceshell.common.errors import DiceError
from diceshell.common.folders import startup_file, state_folder
from diceshell.common.interrupts import interruptible
from diceshell.common.reading import printable
from diceshell.render.layout import wrap_paragraphs
from diceshell.shell.core.autosave import Autosave
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import Declined, Quit
from diceshell.shell.core.interpreter import run_file, run_line
from diceshell.shell.core.output import error_line, is_capable_terminal
from diceshell.shell.core.questions import confirm_leaving
from diceshell.shell.frontends.background import BackgroundSolver
from diceshell.shell.frontends.completion import (
    AnswerCompleter,
    ShellCompleter,
    TabPressed,
    complete_word,
)
from diceshell.shell.frontends.editor import Editor, Paste, SavedHistory, read_plainly
from diceshell.shell.frontends.panel import Panel
from diceshell.transcript import protocol

# Every line fits a window of 60 columns.
_BANNER = f"""
diceshell {__version__}: Gutsy and Yahtzee. Try these in turn:

  new gutsy                open a table for a race to 101
  addplayer Amy 20         seat a player who stops at 20
  run 10                   play ten games
  stats                    see the results
  yahtzee                  roll five dice
  reroll ace               roll the dice a, c and e again

Or play the computer:

  gutsy easy               race it; or normal, or hard
  yahtzee full --vs easy   play a whole game of Yahtzee
  coach on                 hear of a better move
  set dice manual          keep score for real dice

Tab completes, help lists the commands, and Ctrl-D quits.
"""
# Terminals whose TERM starts with one of these would show a mark, or part of it, as junk text.
_WITHOUT_MARKS = ("linux", "vt1", "vt2", "vt5", "cons", "eterm", "sun", "ansi", "cygwin")


def _understands_marks() -> bool:
    """Whether the terminal hides OSC 133 marks. On Windows, only Windows Terminal does."""
    term = os.environ.get("TERM", "")
    return not term.startswith(_WITHOUT_MARKS) if term else "WT_SESSION" in os.environ


class PromptFrontEnd:
    """Reads commands and answers from a person, or from a replay that stands in for one."""

    interactive = True

    def __init__(self, context: Context, replayed: bool) -> None:
        self._context = context
        self._out = context.out
        self._replayed = replayed
        self._can_draw = is_capable_terminal(self._out.results)
        self._history = InMemoryHistory() if replayed else SavedHistory(self._out.warn)
        # prompt_toolkit loads the history itself, but only where it draws the prompt.
        self._earlier = [] if self._can_draw else list(self._history.load_history_strings())[::-1]
        self._paste = Paste()
        self._solver = BackgroundSolver()
        self._panel = None if replayed or not self._can_draw else Panel(context)
        if not replayed:
            self._out.attach_person(self)
            folder = state_folder() / "games"
            context.autosave = Autosave(folder, context.snapshot, self._out.warn)

    def player_names(self) -> Sequence[str]:
        """Return the names that the output colours."""
        return self._context.player_names()

    def panel_rows(self) -> int:
        """Return how many rows the board and the toolbar take."""
        return self._panel.height() if self._panel else 0

    def history(self) -> Sequence[str]:
        """Return the lines entered so far, in earlier shells too."""
        return [*self._earlier, *self._history.get_strings()]

    @cached_property
    def _command_editor(self) -> Editor:
        return Editor(self._history, ShellCompleter(self._context), self._panel, self._replayed)

    @cached_property
    def _answer_editor(self) -> Editor:
        return Editor(DummyHistory(), AnswerCompleter(self._context), self._panel, self._replayed)

    def _mark(self, mark: str) -> None:
        """Print a mark, if a replay is reading or the terminal understands marks, and flush."""
        if self._replayed or (self._can_draw and _understands_marks()):
            self._out.results.write(mark)
        self._out.results.flush()

    def _mark_typing(self) -> None:
        """Print the mark which means that the prompt is ready for input."""
        self._mark(protocol.TYPING_STARTS)

    def _remember(self, line: str) -> None:
        """Add a line to the history, unless it is blank or repeats the previous one."""
        if line.strip() and line not in self.history()[-1:]:
            self._history.append_string(line)

    def _tab_without_keys(self, text: str, is_command: bool) -> TabPressed:
        """Do what Tab does after `text`, for a replay through pipes."""
        completer = (ShellCompleter if is_command else AnswerCompleter)(self._context)
        buffer = Buffer(completer=completer, document=Document(text))
        return TabPressed(buffer, complete_word(buffer))

    def _show_completions(self, tab: TabPressed) -> None:
        """Print what a replay's Tab did, as the output of its line."""
        self._mark(protocol.OUTPUT_STARTS)
        self._out.results.write("".join(f"{line}\n" for line in tab.lines))

    def _read_from_terminal(self, prompt: str) -> str:
        """Read what is typed or pasted. Answers stay out of the history."""
        is_command = prompt == protocol.PROMPT
        if not self._can_draw:
            line = read_plainly(prompt, self._mark_typing)
            if self._replayed and line.endswith("\t"):
                raise self._tab_without_keys(line.removesuffix("\t"), is_command)
            if is_command:
                self._remember(line)
            return line
        if self._panel is not None:
            self._panel.at_question = not is_command
        # A replay always types with the emacs keys, even after `set keys vi` in its transcript.
        vi_keys = self._context.keys == "vi" and not self._replayed
        if not is_command:
            return self._answer_editor.read(prompt, vi_keys)
        self._mark(protocol.PROMPT_STARTS)
        return self._command_editor.read(prompt, vi_keys, self._mark_typing)

    def _read(self, prompt: str) -> str:
        """Return the next line of a paste, or else read one."""
        if not self._replayed:
            self._solver.start_for(self._context.state.session)
        self._out.results.flush()
        line = self._paste.take(prompt)
        if line is not None:
            self._out.results.write(f"{prompt}{printable(line)}\n")
            return line
        text = self._read_from_terminal(prompt)
        self._paste = Paste(
            text, may_be_transcript=prompt == protocol.PROMPT and not self._replayed
        )
        return self._paste.take(prompt) or ""

    def start_over(self) -> bool:
        """Drop the rest of any paste, so that the next answer is typed."""
        self._paste = Paste()
        return True

    def _read_answer(self, question: str) -> str:
        """Read an answer. After a replay's Tab, the question is still open."""
        while True:
            if self._replayed:
                self._mark(protocol.mark_for_question(question))
            try:
                return self._read(question)
            except TabPressed as tab:
                self._show_completions(tab)

    def answer(self, question: str) -> str:
        """Read the answer to a question. Ctrl-C and Ctrl-D both raise KeyboardInterrupt."""
        try:
            return self._read_answer(question)
        except (EOFError, KeyboardInterrupt):
            raise KeyboardInterrupt("Left the dialogue.") from None
        finally:
            self._mark(protocol.OUTPUT_STARTS)

    def _run_line(self, line: str) -> int:
        """Run a line and print any error. Return 0 for success, 130 for Ctrl-C, or else 1."""
        try:
            with interruptible():
                run_line(self._context, line)
        except Quit:
            raise
        except Declined:
            return 1
        except KeyboardInterrupt as interrupt:
            self._out.interrupted(interrupt)
            return 130
        except Exception as error:
            if self._replayed and not isinstance(error, DiceError):
                raise
            self._out.error(error)
            return 1
        return 0

    def _greet(self) -> None:
        """Print the banner, and offer to resume the latest unfinished game if there is one."""
        self._out.show(wrap_paragraphs(_BANNER, self._out.screen))
        left = self._context.autosave.left_games() if self._context.autosave else []
        if left:
            self._out.show(
                f"\nYour last game is waiting; type resume to carry on.\n  {left[0].description}\n"
            )

    def _run_startup_file(self) -> None:
        """Run the user's `startup.dice`, if it exists. An error there is only a warning."""
        path = startup_file()
        if self._replayed or not os.path.lexists(path):
            return
        try:
            with interruptible(), suppress(Declined):
                run_file(self._context, path)
        except KeyboardInterrupt as interrupt:
            self._out.interrupted(interrupt)
        except Quit:
            self._out.warn(f"{path} says quit, so the rest of it was not run")
        except Exception as error:
            self._out.warn(error_line(error).removeprefix("error: "))

    def _may_leave(self) -> bool:
        """Whether to quit after Ctrl-D. If a game would be lost, this asks the user first.

        A second Ctrl-D, or Ctrl-C, at that question counts as yes.
        """
        with suppress(Declined):
            with suppress(KeyboardInterrupt):
                confirm_leaving(self._context)
            return True
        return False

    def run(self) -> None:
        """Print the banner, run the start-up file, then run commands until the user quits.

        A replayed shell dies of an internal fault, with its traceback, so that the replay fails.
        """
        self._greet()
        try:
            self._run_startup_file()
            self._run_commands()
        except Exception as error:
            if not self._replayed or isinstance(error, Quit):
                raise
            self._out.results.flush()
            traceback.print_exc()
            raise SystemExit(1) from None
        finally:
            self._solver.stop()

    def _run_commands(self) -> None:
        """Read and run lines, and keep the game saved after each."""
        while True:
            status = 1
            try:
                line = self._read(protocol.PROMPT)
                if isinstance(self._history, SavedHistory):
                    self._history.report_failure()
                self._mark(protocol.OUTPUT_STARTS)
                status = self._run_line(line)
                self._mark(protocol.COMMAND_ENDS.format(status))
            except TabPressed as tab:
                self._show_completions(tab)
                self._mark(protocol.COMMAND_ENDS.format(0))
            except KeyboardInterrupt:
                pass
            except DiceError as error:
                self._out.error(error)
            except EOFError:
                if self._may_leave():
                    return
            finally:
                self._context.save_progress()
            if status:
                self._paste = Paste()
