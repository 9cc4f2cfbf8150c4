"""Records the shell's commands and output as a transcript that passes when replayed.

A replay runs in a scratch folder, so each file that a command reads is copied into the transcript's
`NAME.files` folder.

A command that would behave differently in a replay, such as one stopped by Ctrl-C, is written as a
comment. If it changed the state, the recorder saves that state and adds a `load` command, so that
the rest of the transcript still matches.
"""

import errno
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from diceshell.common.errors import DiceError, FileError
from diceshell.common.limits import MAX_TRANSCRIPT, MEBIBYTE
from diceshell.common.reading import as_file_error, open_bytes, shown_path
from diceshell.common.writing import Destination, Draft, atomic_write, write_file
from diceshell.shell.core.exceptions import Declined, Quit, RefusedAnswer
from diceshell.shell.core.files import Files, Fingerprint, fingerprint, is_inside
from diceshell.shell.core.output import Output, error_line
from diceshell.shell.core.state import State
from diceshell.shell.core.words import as_typed, with_word_replaced, words_of
from diceshell.transcript.format import (
    ANY_LINES,
    TAB,
    as_expected,
    ends_in_tab,
    files_folder,
    is_markdown,
)
from diceshell.transcript.protocol import PROMPT

_ROOM = MAX_TRANSCRIPT - 2 * MEBIBYTE
_SLOW_SECONDS = 45

# The fingerprint of a file that the recorder creates for the replay. No real file has it, so a
# user's own file with the same name is never mistaken for the recorder's.
_ONLY_IN_REPLAY = (-1, -1)


def _depends_on_machine(error: BaseException | None) -> bool:
    """Whether an error might not happen again in a replay.

    That is so if it was caused by the end of the input, or by an operating-system error such as
    "permission denied". A missing file does not count, since it will be missing in the replay too.
    """
    if error is None:
        return False
    refused = isinstance(error, OSError) and error.errno != errno.ENOENT
    return refused or isinstance(error, EOFError) or _depends_on_machine(error.__cause__)


class _RecordedCommand:
    """What is known so far about the command being recorded.

    Attributes:
        typed: The command as it was typed.
        line: The command as it will be written in the transcript.
        output: The pieces of text that it has printed.
        answer_lines: Those of its lines that are a question with its answer.
        size: The size of `output` in bytes.
        written: The files that it wrote.
        obstacle: The reason why it cannot be replayed, or "" if it can.
        varies: Whether the transcript should accept any output from it.
        left_out: Whether to omit it from the transcript.
    """

    def __init__(self, line: str, current_state: Callable[[], State]) -> None:
        self._current_state = current_state
        self._state_before = current_state()
        self.typed = line
        self.line = line
        self.output: list[str] = []
        self.answer_lines: set[str] = set()
        self.size = 0
        self.written: list[Path] = []
        self.obstacle = ""
        self.varies = False
        self.left_out = False

    def changed_state(self) -> State | None:
        """Return the shell's state, if the command has changed it."""
        state = self._current_state()
        return None if state is self._state_before else state

    def body(self) -> list[str]:
        """Return the lines that follow the command in the transcript."""
        if self.varies:
            return [ANY_LINES]
        printed = "".join(self.output).split("\n")[:-1]
        # A replay types an answer just as it stands, so it must not be escaped.
        return [
            line.rstrip() if line in self.answer_lines else as_expected(line) for line in printed
        ]


class Recorder:
    """One recording. It is written to a temporary file, which `close` moves into place."""

    def __init__(
        self, destination: Destination, out: Output, files: Files, encode: Callable[[State], bytes]
    ) -> None:
        """Start recording.

        Args:
            destination: The transcript file.
            out: The shell's output, which the recorder listens to.
            files: The shell's file access, which reports the files that each command uses.
            encode: Returns the contents of a save file for a state.
        """
        self.path = destination.path
        self._out = out
        self._files = files
        self._encode = encode
        self._folder = files.locate(files_folder(self.path))
        if fingerprint(self._folder) and not destination.force:
            raise DiceError(f"{shown_path(self._folder)} exists; add --force to use it")
        self._draft = Draft(destination)
        self._file = self._draft.file
        self._is_running = True
        self._entry: _RecordedCommand | None = None
        # The fingerprint of each file as a replay will find it at this point of the transcript.
        self._known: dict[Path, Fingerprint] = {}
        self._write("Recorded with diceshell. Replace this line with what it shows.\n\n")
        if is_markdown(self.path):
            self._write("```text\n")
        out.copy = self._copy
        files.on_name = self._naming
        files.on_read = self._reading
        files.on_write = self._writing

    def _stop_listening(self) -> None:
        self._out.copy = None
        self._files.on_name = self._files.on_read = self._files.on_write = None
        self._is_running = False

    def close(self) -> None:
        """End the recording, and put the transcript in place unless it has already failed."""
        name = shown_path(self.path)
        if not self._is_running:
            self._out.note(f"The recording had stopped early, so {name} was not written.")
            return
        # `record off` can be typed at another command's question.
        if self._entry and self._entry.output:
            self.cannot_replay("it was not finished")
            self._finish(self._entry)
        if is_markdown(self.path):
            self._write("```\n")
        self._stop_listening()
        self._draft.commit()
        self._out.note(f"Recorded {name}.")

    def output_varies(self) -> None:
        """Make the transcript accept any output from the current command, such as `history`.

        If the command has already printed something, it is written as a comment instead.
        """
        if self._entry and self._entry.output:
            self.cannot_replay("part of its output varies")
        elif self._entry:
            self._entry.varies = True

    def record_as(self, line: str) -> None:
        """Record `line` instead of what was typed, unless the command has printed already.

        For example, a bare `save` is recorded as `save FILE --force`.
        """
        if self._entry and not self._entry.output:
            self._entry.line = line

    def answered(self, question: str, answer: str) -> None:
        """Record a question of the current command, with the answer that it was given."""
        if self._entry:
            self._entry.answer_lines.add(question + answer)
        self._note_typed(answer)
        self._copy(f"{question}{answer}\n")

    def _note_typed(self, text: str) -> None:
        """Call `cannot_replay` if a replay would not type this text as it stands."""
        if ends_in_tab(text):
            self.cannot_replay(f"a replay would press a key for its {TAB}")

    def cannot_replay(self, reason: str) -> None:
        """Mark the current command to be written as a comment that gives this reason."""
        if self._entry:
            self._entry.obstacle = self._entry.obstacle or reason

    def leave_out(self) -> None:
        """Omit the current command from the transcript."""
        if self._entry:
            self._entry.left_out = True

    @contextmanager
    def entry(self, line: str, current_state: Callable[[], State]) -> Iterator[None]:
        """Record the command that runs in this block, with its output and any error.

        A command that runs inside another, as under `source`, gets no entry of its own.
        """
        if self._entry is not None or not self._is_running:
            yield
            return
        entry = self._entry = _RecordedCommand(line.strip(), current_state)
        self._note_typed(entry.line)
        began = time.process_time()
        try:
            yield
        except DiceError as error:
            self._copy(f"{error_line(error)}\n")
            # A replay would ask again after a refused answer, as the prompt does.
            if _depends_on_machine(error) or isinstance(error, RefusedAnswer):
                self.cannot_replay("its error would not repeat")
            raise
        except Declined:
            raise
        except Quit:
            self.leave_out()
            raise
        except (KeyboardInterrupt, SystemExit, OSError):
            self.cannot_replay("it was interrupted")
            raise
        except Exception:
            self.cannot_replay("a fault in diceshell stopped it")
            raise
        finally:
            self._entry = None
            if self._is_running:
                self._finish(entry)
                if time.process_time() - began > _SLOW_SECONDS and not entry.obstacle:
                    self._out.warn("that was slow; its replay may need a longer --timeout")

    def _finish(self, entry: _RecordedCommand) -> None:
        """Write a finished command to the transcript, or a comment if it cannot be replayed."""
        line = entry.line
        if entry.obstacle or entry.left_out:
            if entry.obstacle:
                self._write(f"{PROMPT}# {line[:200]} (left out: {entry.obstacle})\n")
            if changed := entry.changed_state():
                self._restore_state(changed)
            # This comes last, since it fails if the window has been closed.
            if entry.obstacle:
                self._out.warn(f"recorded as a comment, because {entry.obstacle}")
            elif changed:
                self._out.note("The last command was not finished, so only its result is recorded.")
        elif line or entry.output:
            expected = "".join(f"{text}\n" for text in entry.body())
            self._write(f"{PROMPT}{line}".rstrip() + f"\n{expected}")
            self._known |= {path: fingerprint(path) for path in entry.written}

    def _restore_state(self, state: State) -> None:
        """Save the state among the transcript's files, and write a command that loads it."""
        path = Path(f"recorded-state-{self._file.tell()}.json")
        with self._stopping_on_error():
            write_file(self._place_for(path), self._encode(state))
        self._known[path] = _ONLY_IN_REPLAY
        self._write(f"{PROMPT}load {path} --force\n{ANY_LINES}\n")

    @contextmanager
    def _stopping_on_error(self) -> Iterator[None]:
        """Abandon the recording if the block fails to write. Any older transcript is kept."""
        try:
            with as_file_error("write", self.path):
                yield
        except DiceError as error:
            self._stop_listening()
            self._draft.discard()
            raise FileError(f"{error}; the recording has stopped") from error

    def _write(self, text: str) -> None:
        """Append text to the temporary transcript file."""
        with self._stopping_on_error():
            self._file.write(text.encode())
            self._file.flush()

    def _copy(self, text: str) -> None:
        """Collect output of the current command, unless the transcript would grow too large."""
        entry = self._entry
        if entry is None or entry.obstacle or not self._is_running:
            return
        entry.size += len(text.encode())
        entry.output.append(text)
        if self._file.tell() + entry.size > _ROOM:
            self.cannot_replay("its output is too long for a transcript")

    def _place_for(self, path: Path) -> Destination:
        """Return the place for `path` in the `NAME.files` folder, creating any parent folders."""
        place = self._files.locate(self._folder / path)
        if not is_inside(place, self._folder):
            raise DiceError(f"{place} is a link to somewhere outside {self._folder}; remove it")
        with as_file_error("write", self._folder):
            place.parent.mkdir(parents=True, exist_ok=True)
        return Destination(place)

    def _is_local(self, path: Path) -> bool:
        """Whether a path stays inside the current folder. If not, call `cannot_replay`."""
        # On Windows, \a and C:a are not absolute, but they do have an anchor.
        if path.anchor or ".." in path.parts:
            self.cannot_replay("it uses a path outside this folder")
            return False
        return True

    def _naming(self, name: str, paths: list[str]) -> None:
        """Replace a typed file name in the recorded command with the paths that it stands for.

        Only Windows understands a backslash, and a wildcard might match other files in a replay. So
        `check logs/*.log` is recorded as, say, `check logs/a.log logs/b.log`.
        """
        if self._entry is None or paths == [name]:
            return
        if any(word.text == name for word in words_of(self._entry.typed)):
            written = " ".join(as_typed(path) for path in paths)
            self._entry.line = with_word_replaced(self._entry.line, name, written)
        else:
            self.cannot_replay(f"its script names {name}, which may mean other files in a replay")

    def _reading(self, path: Path) -> None:
        """Copy a file that is about to be read into `NAME.files`, so that a replay finds it.

        A file is copied only the first time. If something outside the recording changes it after
        that, a command that reads it again cannot be replayed.
        """
        if not self._is_local(path) or (self._entry and path in self._entry.written):
            return
        now = fingerprint(path)
        if path in self._known or now is None:
            # A missing file must be missing in the replay too, but an older recording may have
            # left a copy of it in NAME.files.
            is_left_over = path not in self._known and fingerprint(self._folder / path)
            has_changed = self._known.get(path, now) != now
            if not is_left_over:
                self._known.setdefault(path, now)
            if is_left_over or has_changed:
                self.cannot_replay(f"a replay would find another {shown_path(path)}")
        elif path.is_file():
            self._copy_file(path, now)
        else:
            self.cannot_replay(f"{shown_path(path)} is not an ordinary file")

    def _copy_file(self, path: Path, now: Fingerprint) -> None:
        """Copy a file into `NAME.files`. If that fails, the command cannot be replayed."""
        try:
            with open_bytes(path) as original, atomic_write(self._place_for(path)) as copy:
                shutil.copyfileobj(original, copy)
        except DiceError as error:
            self.cannot_replay(f"its file could not be copied: {error}")
        else:
            self._known[path] = now

    def _writing(self, path: Path) -> None:
        """Note a file that is about to be written, and create its folder in `NAME.files`."""
        if is_inside(path, self.path):
            self.cannot_replay("it names the recording itself")
            raise DiceError(f"{shown_path(path)} is being recorded; choose another name")
        if self._is_local(path) and self._entry:
            self._entry.written.append(path)
            if len(path.parts) > 1 and path.parent.is_dir():
                self._place_for(path)
