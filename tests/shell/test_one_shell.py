"""A person sees what the transcripts test."""

import os
import re
import shutil
import time
from contextlib import closing
from threading import Event

import pytest
from helpers import ROOT, needs_terminal

from diceshell import DiceError
from diceshell.transcript import connections, driver
from diceshell.transcript.file import TranscriptFile
from diceshell.transcript.finding import transcripts_under
from diceshell.transcript.format import ends_in_tab, files_folder
from diceshell.transcript.protocol import OUTPUT_STARTS
from diceshell.transcript.steps import replay_step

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


class BothShells:
    """Types each line into a replayed shell and at a person's prompt, and compares the two."""

    def __init__(self, replayed, person):
        self.replayed = replayed
        self.person = person

    def enter(self, line):
        reply = self.replayed.enter(line)
        text = " ".join(reply.lines)
        differs = ONLY_IN_A_REPLAY.search(text) or line.startswith(READS_OWN_FILES)
        if not differs and not ends_in_tab(line):
            # A person's long lines are wrapped, so only the words are compared.
            assert self.person.words_after(line) == text.split(), line
        return reply


@pytest.mark.slow
@needs_terminal
@pytest.mark.parametrize("path", TRANSCRIPTS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_transcript_typed_in_a_tall_window_prints_the_same(folder, monkeypatch, path):
    for name in ("replay", "person"):
        (folder / name).mkdir()
        if files_folder(path).is_dir():
            shutil.copytree(files_folder(path), folder / name, dirs_exist_ok=True)
    monkeypatch.setattr(connections, "_SIZE", (500, 80))
    environment = os.environ | {
        "TERM": "xterm",
        "NO_COLOR": "1",
        "PYTHONUTF8": "1",
        "DICESHELL_STATE": str(folder / "state"),
    }
    person = driver.CONNECTION(["--seed", "0"], environment, folder / "person")
    with closing(person), driver.start_shell(folder / "replay", folder / "drawings") as replayed:
        both = BothShells(driver.Driver(replayed, 60, Event()), Person(person, 60, Event()))
        for step in TranscriptFile(path).steps:
            replayed_step = replay_step(both, step)
            assert (replayed_step.body, replayed_step.missing) == (step.body, [])
