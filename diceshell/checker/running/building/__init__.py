"""Turns a command, a source file or a folder into programs that can be run.

c.py, java.py, python.py    each find the files that may start a program, and build one
tools.py                    is what those share
"""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.archives import is_archive
from diceshell.checker.copying import UNPACKED, Files, copy_submission, files_of, is_document
from diceshell.checker.requirement import NotUnderstood
from diceshell.checker.running.building import c, java, python
from diceshell.checker.running.building.tools import Built, plain_environment, source_text
from diceshell.common.errors import cause_of
from diceshell.common.reading import printable

_LANGUAGES = (c, java, python)
_TEST_NAME = re.compile(r"(?i:test.*|.*[-_]tests?|conftest|setup)|.*Tests?")
_TEST_LIBRARY = re.compile(r"\b(?:import|from|include)\W+(?:org\.junit|unittest|pytest|gtest)\b")
_SKELETON = re.compile(r"skel|starter|template|stub|provided|\bold\b|backup", re.IGNORECASE)


class Candidate(NamedTuple):
    """A program that a submission may mean.

    Attributes:
        name: The file that starts it, as the student knows it.
        is_complete: Whether it does anything when it is run, and is no test or bare module.
        build: Builds it, or raises BuildError.
    """

    name: str
    is_complete: bool
    build: Callable[[], Built]


def _new_folder(scratch: Path) -> Path:
    return Path(tempfile.mkdtemp(dir=scratch))


def _command(words: Sequence[str], folder: Path | None, scratch: Path) -> Built:
    """Prepare a finished program, with whatever part of the rig can be loaded into it."""
    environment = plain_environment() | python.rig_settings() | c.preloading(_new_folder(scratch))
    return Built(words, environment, folder, [Path(word) for word in filter(os.path.isfile, words)])


def _is_test(path: Path) -> bool:
    """Whether a source seems to test the program, and so to be no part of it."""
    return bool(_TEST_NAME.fullmatch(path.stem) or _TEST_LIBRARY.search(source_text(path)))


def _unlikeliness(start: Path, folder: Path, game: str) -> tuple[int, ...]:
    """Return the key that sorts the file first that most likely starts the student's solution."""
    name = start.stem.lower()
    place = str(start.relative_to(folder))
    is_skeleton = bool(_SKELETON.search(place.replace("_", " ")))
    zips_around = place.count(UNPACKED)
    size = start.stat().st_size
    return _is_test(start), is_skeleton, zips_around, game not in name, "main" not in name, -size


def _with_neighbours(source: Path) -> Files:
    """Return a source file, and those beside it that it includes, imports or names as classes."""
    files = {Path(source.name): source}
    beside = [path for path in sorted(source.parent.iterdir()) if path.is_file()]
    unread = [source]
    for language in _LANGUAGES:
        while unread and source.suffix.lower() in language.SUFFIXES:
            for path in language.used_by(unread.pop(), beside):
                if Path(path.name) not in files:
                    files[Path(path.name)] = path
                    unread.append(path)
    return files


def _shown_name(path: Path, folder: Path) -> str:
    return printable(str(path.relative_to(folder)).replace(UNPACKED, ""))


def _candidates_in(files: Files, game: str, scratch: Path, named: str = "") -> list[Candidate]:
    """Copy a submission, and return its programs, the likeliest first, or the `named` file's."""
    folder = _new_folder(scratch)
    copies = copy_submission(files, folder)
    c.recode(copies)
    java.recode(copies)
    by_start: dict[Path, Candidate] = {}
    for language in _LANGUAGES:
        sources = [path for path in copies if path.suffix.lower() in language.SUFFIXES]
        if not sources:
            continue
        # A file that is called Test.java may well be all that a student wrote.
        proper = [path for path in sources if not _is_test(path)]
        for group in filter(None, (sources, proper)):
            starts = (
                [path for path in group if path.name == named]
                if named
                else language.start_files(group)
            )
            for start in starts:
                build = partial(language.build, start, group, folder, _new_folder(scratch))
                uses_test_library = bool(_TEST_LIBRARY.search(source_text(start)))
                is_complete = language.is_program(start) and not uses_test_library
                by_start[start] = Candidate(_shown_name(start, folder), is_complete, build)
    if not by_start:
        for path in copies:
            # On a disk that comes from Windows, every file is marked as a program.
            if os.access(path, os.X_OK) and not is_document(path):
                build = partial(_command, [str(path)], folder, scratch)
                by_start[path] = Candidate(_shown_name(path, folder), True, build)
    if not by_start:
        raise NotUnderstood("it holds no C, C++, Java or Python source, and no program")
    starts = sorted(by_start, key=lambda start: _unlikeliness(start, folder, game))
    return [by_start[start] for start in starts]


def _words(line: str) -> list[str]:
    """Split a command as a system shell would, unless the whole line is the name of a file."""
    try:
        words = [line] if os.path.exists(line) else shlex.split(line)
    except ValueError as error:
        raise NotUnderstood(f"cannot split the command: {cause_of(error)}") from None
    if not words or not words[0]:
        raise NotUnderstood("there is no program to run")
    return words


def _is_source(name: str) -> bool:
    """Whether a word names a source file. A script such as ./game.py is run as it is, if it can."""
    path = Path(name)
    is_known = any(path.suffix.lower() in language.SUFFIXES for language in _LANGUAGES)
    if not (is_known and os.path.isfile(path)):
        return False
    first_line, _, _ = source_text(path).partition("\n")
    names_interpreter = first_line.startswith("#!") and not first_line.endswith("\r")
    return not ("/" in name and names_interpreter and os.access(path, os.X_OK))


def _with_arguments(candidate: Candidate, arguments: Sequence[str]) -> Built:
    built = candidate.build()
    return built._replace(command=[*built.command, *arguments])


def candidates(
    program: str | Path, arguments: Sequence[str], game: str, scratch: Path
) -> list[Candidate]:
    """Return what a command line, or a submission's path, may mean. The likeliest comes first."""
    first, *rest = [str(program)] if isinstance(program, Path) else _words(program)
    path = Path(first)
    if isinstance(program, Path) or os.path.isdir(path) or is_archive(path):
        found = _candidates_in(files_of(path), game, scratch)
    elif _is_source(first):
        found = _candidates_in(_with_neighbours(path), game, scratch, named=path.name)
    else:
        return [
            Candidate(first, True, partial(_command, [first, *rest, *arguments], None, scratch))
        ]
    return [
        each._replace(build=partial(_with_arguments, each, [*rest, *arguments])) for each in found
    ]
