"""Defines `Language`, which holds everything that the checker knows about a programming language.

A program's *start* is the source file with its entry point, such as the one that defines `main`.
"""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Built(NamedTuple):
    """A program that is ready to run.

    Attributes:
        command: The program and its arguments. Paths to the student's files are relative to
            `folder`.
        environment: The environment variables to run it with.
        folder: The folder with its files, which is copied for each run. It is None for a command
            that the user typed, which runs unconfined in the current folder.
        sources: The files that it was built from, if they are known.
        software: Other paths that it must be able to read: the build's output, and the language's
            own runtime and libraries.
        warnings: Returns the compiler's warnings. It is slow, so it is called only after a fault.
    """

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path | None = None
    sources: Sequence[Path] = ()
    software: Sequence[Path] = ()
    warnings: Callable[[], list[str]] = list


@dataclass(frozen=True, kw_only=True)
class Language:
    """How to recognise, build and rig the programs of one language, and read their crash reports.

    Attributes:
        suffixes: The suffixes of its source files, in lower case. Headers are not included.
        is_program: Returns whether a source does something when it is run, as one with `main` does.
        files_used: Given a source and the program's start, returns the student's files that the
            source uses directly.
        root_of: Returns the folder that a source's imports or includes are relative to.
        recode: Converts a file in the scratch copy to an encoding that the compiler can read.
        build: Builds a program, given its start, all the sources, their folder, and an empty folder
            for the output. It raises BuildError for the student's mistake, and NotUnderstood for
            any other failure.
        rig_for_command: Given an environment and a folder to write in, returns the environment
            variables that load the rig into a ready-made program. None if that is impossible.
        reads_input: Matches source code that reads input.
        test_library: Matches source code that imports a testing library.
        out_of_reach: Maps a pattern for each source of randomness that the rig cannot control to
            its name in messages.
        crash_report: Matches the first line of a crash report, such as a traceback.
        crash_cause: Matches the part of the report that names the cause. With None, the last line
            of output is used.
        crash_frame: Matches each call in the stack trace, with the groups `file`, `line` and
            `function`.
        innermost_first: Whether the stack trace starts with the call that crashed.
        crash_meanings: Maps patterns for cryptic crash reports to plain explanations.
        version: Given a program's start, returns the name and version of this machine's compiler or
            interpreter.
        machine_lacks: Patterns for build or run errors that mean that this machine lacks something,
            such as a library. Each maps to a template for `Match.expand` that names the thing.
    """

    suffixes: Sequence[str]
    is_program: Callable[[Path], bool]
    files_used: Callable[[Path, Path], list[Path]]
    root_of: Callable[[Path], Path] = lambda source: source.parent
    recode: Callable[[Path], None] | None = None
    build: Callable[[Path, Sequence[Path], Path, Path], Built]
    rig_for_command: Callable[[Mapping[str, str], Path], dict[str, str]] | None = None
    reads_input: re.Pattern[str]
    test_library: re.Pattern[str]
    out_of_reach: Mapping[str, str]
    crash_report: re.Pattern[str]
    crash_cause: re.Pattern[str] | None = None
    crash_frame: re.Pattern[str]
    innermost_first: bool = True
    crash_meanings: Mapping[str, str] = field(default_factory=dict)
    version: Callable[[Path], str]
    machine_lacks: Mapping[str, str]

    def missing_dependency(self, messages: str) -> str:
        """Return what this machine lacks according to some error messages, or "" if nothing.

        For Python, "ModuleNotFoundError: No module named 'numpy'" gives "numpy".
        """
        for pattern, lack in self.machine_lacks.items():
            if found := re.search(pattern, messages):
                return found.expand(lack)
        return ""


def files_needed(start: Path, files_used: Callable[[Path, Path], list[Path]]) -> list[Path]:
    """Return a source, the files that it uses, those that they use, and so on."""
    needed = [start]
    # The loop goes on into the files that it appends.
    for source in needed:
        needed += [path for path in dict.fromkeys(files_used(source, start)) if path not in needed]
    return needed
