"""Ways to check a student's program from a test."""

import csv
import shlex
import shutil
import sys
from importlib.util import cache_from_source
from pathlib import Path

import pytest
from helpers import DATA, posix_only

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.format import read_transcript
from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.programs import check_program

PROGRAMS = DATA / "programs"
TRANSCRIPT = "rig> 4\nDie 4\nexit>\n"
runs_programs = posix_only("running a student's program needs a POSIX system")


def needs(tool):
    return pytest.mark.skipif(not shutil.which(tool), reason=f"this machine has no {tool}")


def command(game, flaw="", is_rigged=True):
    """The command that runs exercise.py. With -S, Python starts sooner, and without the rig."""
    dice = "rigged" if is_rigged else "own"
    # conftest.py makes this. Compiling the source would take a quarter of each run.
    compiled = cache_from_source(PROGRAMS / "exercise.py")
    return shlex.join([sys.executable, "-S", compiled, game, flaw, dice])


def checked(program, game, timeout=10, **given):
    """Check a program in the current folder."""
    return check_program(program, Assignment(game, Given(**given)), timeout, wants_warnings=False)


def states(report):
    return {row.id: row.state for row in report.checklist}


def unmet(report):
    """The state of each requirement that is not met."""
    assert report.error is None
    return {id: state for id, state in states(report).items() if state != "met"}


def failed(report):
    return " ".join(sorted(unmet(report)))


def messages(report):
    return {fault.message for fault in report.faults}


def write_files(files, folder=Path()):
    """Write text or bytes under each name, and return the folder."""
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def edited(path, *replacements):
    """Return a file's text with each (old, new) replaced. Each old text must be there."""
    text = path.read_text("utf-8")
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new)
    return text


def grade_book(path):
    with path.open(newline="", encoding="utf-8") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def checked_by_transcript(program, transcript=TRANSCRIPT, match="words", wants_warnings=False):
    """Check a program that should print the one die that it is fed."""
    transcripts = {"die": read_transcript(write_files({"die.txt": transcript}) / "die.txt")}
    assignment = Assignment(transcripts=transcripts, match=match)
    return check_program(program, assignment, wants_warnings=wants_warnings)
