"""Every transcript passes, and a person sees what it tests."""

import os
import re
import shutil
import time
from contextlib import closing, contextmanager, nullcontext
from functools import partial
from threading import Event
from unittest.mock import patch

import pytest
from helpers import ON_WINDOWS, ROOT

from diceshell import DiceError
from diceshell.transcript import connections, driver, replay
from diceshell.transcript.finding import transcripts_under
from diceshell.transcript.format import ends_in_tab, files_folder
from diceshell.transcript.protocol import OUTPUT_STARTS

TRANSCRIPTS = transcripts_under(ROOT / "transcripts")
# What may differ: a progress bar, a person's own files, and what a replay may not reach or run.
PROGRESS_BAR = re.compile(r"\r[^\r\n]*%\|[^\r]*")
ABOUT_OWN_FILES = re.compile(
    r"Here that file is \S+|A new best for .*?\d\.|\w+ used hint or undo, .*? assisted\."
)
READS_OWN_FILES = ("records", "resume")
ONLY_IN_A_REPLAY = re.compile("is outside the transcript's folder|transcript runs no program")


class Person(driver.Driver):
    def words_after(self, line):
        """Type a line, and return the words that are printed before a prompt is drawn again."""
        deadline = time.monotonic() + 60
        self._until(self._connection.listening_mark, deadline)
        self._connection.send_line(line)
        self._until(OUTPUT_STARTS, deadline)
        try:
            text = self._until("\x1b", deadline)
        except DiceError:
            assert line in ("quit", "exit") and self._connection.ended
            text = self._unread.decode()
        words = " ".join(PROGRESS_BAR.sub("", text).split())
        self._unread[:0] = b"\x1b"
        return ABOUT_OWN_FILES.sub("", words).split()


class BothShells(driver.Driver):
    """Types each line into a replayed shell and at a person's prompt, and compares the two."""

    def __init__(self, person, *arguments):
        super().__init__(*arguments)
        self.person = person

    def enter(self, line):
        reply = super().enter(line)
        text = " ".join(reply.lines)
        differs = ONLY_IN_A_REPLAY.search(text) or line.startswith(READS_OWN_FILES)
        if not differs and not ends_in_tab(line):
            # A person's long lines are wrapped, so only the words are compared.
            assert self.person.words_after(line) == text.split(), line
        return reply


@contextmanager
def typing_in_a_tall_window_too(path, folder):
    """Make the replay of `path` type each of its lines at a person's prompt as well."""
    work = folder / "person"
    work.mkdir()
    if files_folder(path).is_dir():
        shutil.copytree(files_folder(path), work, dirs_exist_ok=True)
    environment = os.environ | {
        "TERM": "xterm",
        "NO_COLOR": "1",
        "PYTHONUTF8": "1",
        "DICESHELL_STATE": str(folder / "state"),
    }
    with patch.object(connections, "_SIZE", (500, 80)):
        window = driver.CONNECTION(["--seed", "0"], environment, work)
    both = partial(BothShells, Person(window, 60, Event()))
    with closing(window), patch.object(replay, "Driver", both):
        yield


@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_transcript_passes_and_prints_the_same_for_a_person(folder, path):
    # pexpect has no pseudo-terminal on Windows.
    with nullcontext() if ON_WINDOWS else typing_in_a_tall_window_too(path, folder):
        result = replay.replay_file(path)
    assert (result.outcome, result.warnings) == ("passed", ()), result.report
