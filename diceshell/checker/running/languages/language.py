"""All that the checker knows about a programming language."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Built(NamedTuple):
    """A program that is ready to run.

    Attributes:
        command: Its words. Any of the student's files is named from `folder`.
        folder: Its files, of which each run gets a copy. None is for a command that the user
            typed, which runs unconfined in the current folder.
        sources: What it was built from, if that is known.
        software: What else it must read: the results of the build, and its language's own files.
        warnings: Returns the compiler's warnings. It is slow, so it is called only for a fault.
    """

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path | None = None
    sources: Sequence[Path] = ()
    software: Sequence[Path] = ()
    warnings: Callable[[], list[str]] = list


@dataclass(frozen=True, kw_only=True)
class Language:
    """One language.

    Attributes:
        suffixes: Those of the files that can start a program, in lower case.
        is_program: Says whether a source does something when it is run, as one with `main` does.
        used_by: Given a source and the file that starts its program, returns the files it needs.
        root_of: Returns the folder from which a source names the files that it uses.
        recode: Rewrites a file of the scratch copy, if the compiler cannot read it as it is.
        build: Given the start, all sources, their folder and one for its own files, builds the
            program. It raises BuildError for the student's mistake, and otherwise NotUnderstood.
        rig_for_command: Given an environment and a folder for its own files, returns the settings
            that bring the rig to a finished program, if that is possible.
        reads_input: Finds where a source reads an answer.
        test_library: Finds where a source takes in a library for tests.
        out_of_reach: Patterns for the ways of drawing that the rig cannot steer, with their names.
        crash_report: Finds the line at which the language starts to report a crash.
        crash_cause: Finds the words of such a report that name the cause.
        crash_frame: Finds each call in that report, with the groups `file`, `line` and `function`.
        innermost_first: Whether the report starts with the call that crashed.
        crash_meanings: Patterns for such a report, with what each means in plain words.
        version: Given the file that starts a program, names this machine's tool for it.
        machine_lacks: Patterns for the messages of a build or a run that fails for something that
            this machine lacks. Each has a template for `Match.expand` that names the thing.
    """

    suffixes: Sequence[str]
    is_program: Callable[[Path], bool]
    used_by: Callable[[Path, Path], list[Path]]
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

    def lack_in(self, messages: str) -> str:
        """Return what these messages show that the machine lacks, or "" if they show nothing."""
        for pattern, lack in self.machine_lacks.items():
            if found := re.search(pattern, messages):
                return found.expand(lack)
        return ""


def files_needed(start: Path, used_by: Callable[[Path, Path], list[Path]]) -> list[Path]:
    """Return a source, the files that it uses, those that they use, and so on."""
    needed = [start]
    # The loop goes on into the files that it appends.
    for source in needed:
        needed += [path for path in dict.fromkeys(used_by(source, start)) if path not in needed]
    return needed
