"""Checks a program: finds or builds it, has its game's exercise play it, and reports."""

import os
import shlex
import tempfile
from pathlib import Path

from diceshell.checker.exercise import Exercise, Given
from diceshell.checker.lines import cleaned
from diceshell.checker.logs import EXERCISES
from diceshell.checker.report import Checklist, Report
from diceshell.checker.requirement import NotUnderstood, Requirement
from diceshell.checker.running.checks import the_program_builds, the_program_finishes
from diceshell.common.errors import DiceError, cause_of, require_terminals
from diceshell.common.reading import printable

TIMEOUT = 10


def all_requirements(exercise: Exercise) -> list[Requirement]:
    """Return the checklist for a program, one requirement for each id."""
    listed = [
        the_program_finishes,
        *exercise.requirements,
        *exercise.program_requirements,
        the_program_builds,
    ]
    by_id = {each.id: each for each in listed}
    return list(by_id.values())


def _words(line: str) -> list[str]:
    """Split a command as a system shell would, unless the whole line is the name of a file."""
    try:
        words = [line] if os.path.exists(line) else shlex.split(line)
    except ValueError as error:
        raise NotUnderstood(f"cannot split the command: {cause_of(error)}") from None
    if not words or not words[0]:
        raise NotUnderstood("there is no program to run")
    return words


def _needs_building(path: Path) -> bool:
    """Whether a path is a folder or a source file. An executable script runs as it is."""
    # Building needs a POSIX system, and logs can be checked on any.
    from diceshell.checker.running.building import SOURCE_SUFFIXES

    is_script = path.suffix == ".py" and os.access(path, os.X_OK)
    return path.is_dir() or (
        path.is_file() and path.suffix.lower() in SOURCE_SUFFIXES and not is_script
    )


def check_program(
    program: str | Path, game: str, given: Given, timeout: float = TIMEOUT, seed: int = 0
) -> Report:
    """Judge a command line, or a submission's path. A submission always runs in a scratch copy."""
    require_terminals()
    # These need a POSIX system, and logs can be checked on any.
    from diceshell.checker.running.building import BuildError, build
    from diceshell.checker.running.program import Program

    name = printable(str(program))
    exercise = EXERCISES[game]
    checklist = Checklist(all_requirements(exercise), given.points)
    with tempfile.TemporaryDirectory(prefix="diceshell-", ignore_cleanup_errors=True) as scratch:
        tools = Path(scratch)
        folder = None
        try:
            command = [str(program)] if isinstance(program, Path) else _words(program)
            if isinstance(program, Path) or _needs_building(Path(command[0])):
                folder = tools / "submission"
                folder.mkdir()
                source, *arguments = command
                command = [*build(Path(source), game, folder, tools), *arguments]
            checklist.check([the_program_builds], [""])
            running = Program(command, folder, tools, timeout, seed)
            exercise.try_out(running, given, checklist)
        except BuildError as error:
            if given.points.get("builds") == 0:
                return Report(name, error="it does not compile, so nothing could be checked")
            checklist.check([the_program_builds], [str(error)])
            messages = cleaned(iter(str(error).strip().split("\n")))
            return checklist.report(name, game, messages, "the program does not build")
        except (NotUnderstood, DiceError, OSError) as error:
            return Report(name, error=printable(str(error)))
        return checklist.report(name, game, running.lines())
