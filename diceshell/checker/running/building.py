"""Turns a command, a source file, a folder or an archive into programs that can be run.

A submission may hold several programs, such as the solution, its tests and the teacher's skeleton.
Each is a *candidate*, and they are sorted so that the likeliest solution is tried first. A
*finished* program is one that is run as it is, without being built, such as `./my-game`.
"""

import os
import re
import shlex
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.reporting.requirement import BuildError, NotUnderstood
from diceshell.checker.running.archives import is_archive
from diceshell.checker.running.copying import (
    UNPACKED,
    Files,
    copy_submission,
    files_of,
    is_document,
)
from diceshell.checker.running.file_names import add_other_spellings
from diceshell.checker.running.languages import LANGUAGES, language_of
from diceshell.checker.running.languages.language import Built, Language, files_needed
from diceshell.checker.running.languages.tools import (
    lacking,
    own_environment,
    plain_environment,
    source_text,
)
from diceshell.checker.running.scratch import new_folder
from diceshell.common.errors import cause_of
from diceshell.common.reading import printable

# Names only decide which program is tried first. No file is left out for its name.
_TEST_NAME = re.compile(r"(?i:test.*|.*[-_]tests?|conftest)|.*Tests?")
# For example, `starter.py` or `pig-old.c`.
_SKELETON = re.compile(r"skel|starter|template|stub|provided|\bold\b|backup", re.IGNORECASE)


class Candidate(NamedTuple):
    """One program in a submission, which may be the student's solution.

    Attributes:
        name: The name of the file that starts it, as the student knows it.
        is_complete: Whether it is a program in its own right, rather than a test or a part of
            another program.
        build: Builds it, or raises BuildError.
    """

    name: str
    is_complete: bool
    build: Callable[[], Built]


class _Start(NamedTuple):
    """A source file that may be the entry point of the student's program.

    Attributes:
        path: The file, in the scratch copy.
        language: The language that it is written in.
        sources: All the source files that it may be built with.
        is_test: Whether it uses a testing library.
        is_part: Whether another program, other than a test, imports or includes it.
    """

    path: Path
    language: Language
    sources: Sequence[Path]
    is_test: bool
    is_part: bool


def _command(name: str, folder: Path | None, scratch: Path) -> Built:
    """Prepare a finished program to run, with as much of the rig as can be loaded into it.

    Args:
        name: The command or the file to run.
        folder: The scratch copy of the submission that holds the file, or None for a command that
            the user typed.
        scratch: The folder under which to build the rig.
    """
    environment = own_environment() if folder is None else plain_environment()
    tools = new_folder(scratch)
    for language in LANGUAGES:
        if language.rig_for_command:
            environment |= language.rig_for_command(environment, tools)
    path = Path(folder or "", name)
    return Built([name], environment, folder, [path] if os.path.isfile(path) else [], [tools])


def _starts(language: Language, copies: Sequence[Path], named: Path | None) -> list[_Start]:
    """Return the possible entry points among the files of one language.

    Args:
        language: The language to look for.
        copies: All the files in the scratch copy.
        named: The file that the user named, which is then the only entry point; or None.
    """
    sources = [path for path in copies if language_of(path) is language]
    tests = [path for path in sources if language.test_library.search(source_text(path))]
    proper = [path for path in sources if path not in tests]
    programs = [path for path in sources if language.is_program(path)]
    users = [path for path in programs if path in proper and not _TEST_NAME.fullmatch(path.stem)]
    needs = {user: files_needed(user, language.files_used) for user in users}

    def start(path: Path) -> _Start:
        # If two programs use each other, neither counts as just a part of the other.
        used = needs.get(path, [path])
        is_part = any(path in files and user not in used for user, files in needs.items())
        return _Start(path, language, sources if path in tests else proper, path in tests, is_part)

    if named:
        return [start(path) for path in sources if path == named]
    # If no source is a program, try them all anyway: building one will show what is wrong.
    return list(map(start, programs or sources))


def _unlikeliness(start: _Start, folder: Path, game: str) -> tuple[int, ...]:
    """Return a sort key that puts the likeliest entry point of the student's solution first.

    Tuples compare item by item, and False sorts before True, so the strongest clues come first.
    """
    name = start.path.stem
    place = str(start.path.relative_to(folder))
    return (
        not start.language.is_program(start.path),
        start.is_test,
        bool(_SKELETON.search(place.replace("_", " "))),
        place.count(UNPACKED),
        start.is_part,
        not start.language.reads_input.search(source_text(start.path)),
        bool(_TEST_NAME.fullmatch(name)),
        game not in name.lower(),
        "main" not in name.lower(),
        -start.path.stat().st_size,
    )


def _shown_name(path: Path, folder: Path) -> str:
    return printable(str(path.relative_to(folder)).replace(UNPACKED, ""))


def _build(start: _Start, folder: Path, scratch: Path) -> Built:
    """Build a program, adding the compiler's version to any BuildError.

    The version matters because the student's compiler may be newer. If the error shows that this
    machine lacks something, such as a header, NotUnderstood is raised instead.
    """
    language = start.language
    try:
        return language.build(start.path, start.sources, folder, new_folder(scratch))
    except BuildError as error:
        version = language.version(start.path)
        if lack := language.missing_dependency(str(error)):
            raise lacking(lack, version) from None
        raise BuildError(str(error), version) from None


def _from_source(start: _Start, folder: Path, scratch: Path) -> Candidate:
    is_complete = start.language.is_program(start.path) and not (start.is_test or start.is_part)
    build = partial(_build, start, folder, scratch)
    return Candidate(_shown_name(start.path, folder), is_complete, build)


def _finished_programs(copies: Sequence[Path], folder: Path, scratch: Path) -> list[Candidate]:
    """Return the files that can be run as they are, the largest first."""
    # On a disk that comes from Windows, every file is marked as a program.
    paths = [path for path in copies if os.access(path, os.X_OK) and not is_document(path)]
    return [
        Candidate(
            _shown_name(path, folder),
            True,
            partial(_command, f"./{path.relative_to(folder)}", folder, scratch),
        )
        for path in sorted(paths, key=lambda path: -path.stat().st_size)
    ]


def _candidates_in(
    files: Files, game: str, scratch: Path, named: Path | None = None
) -> list[Candidate]:
    """Copy a submission into a scratch folder, and return its programs, the likeliest first.

    Args:
        files: The submission's files.
        game: The name of the game, or "". A file with this in its name is preferred.
        scratch: The folder under which to copy and build.
        named: The one file to start from, by its key in `files`; or None to consider them all.

    Raises:
        NotUnderstood: If there is no source file and no executable.
    """
    folder = new_folder(scratch)
    copies = copy_submission(files, folder)
    starts = []
    for language in LANGUAGES:
        if language.recode:
            for path in copies:
                language.recode(path)
        starts += _starts(language, copies, named and folder / named)
    add_other_spellings(folder, (source_text(path) for path in copies if not is_document(path)))
    starts.sort(key=lambda start: _unlikeliness(start, folder, game))
    found = [_from_source(start, folder, scratch) for start in starts]
    found = found or _finished_programs(copies, folder, scratch)
    if not found:
        raise NotUnderstood("it holds no C, C++, Java or Python source, and no program")
    return found


def _by_relative_path(paths: Sequence[Path], folder: Path) -> Files:
    """Key files by their paths relative to `folder`, which is how they are laid out in the copy.

    If a file imports from `folder` as a package, as game/main.py does with `import game.die`, the
    paths start further up, so that the copy keeps the package's folder.
    """
    roots = [language.root_of(path) for path in paths if (language := language_of(path))]
    root = os.path.commonpath([folder, *roots])
    return {path.relative_to(root): path for path in paths}


def _candidates_of_source(source: Path, language: Language, scratch: Path) -> list[Candidate]:
    """Return the program that a source starts, with the files that it includes or imports."""
    needed = files_needed(source, language.files_used)
    files = _by_relative_path(needed, Path(os.path.commonpath([path.parent for path in needed])))
    return _candidates_in(files, "", scratch, named=next(iter(files)))


def _words(line: str) -> list[str]:
    """Split a command as a system shell would, unless the whole line is the name of a file."""
    try:
        words = [line] if os.path.exists(line) else shlex.split(line)
    except ValueError as error:
        raise NotUnderstood(f"cannot split the command: {cause_of(error)}") from None
    if not words or not words[0]:
        raise NotUnderstood("there is no program to run")
    return words


def _is_script(name: str) -> bool:
    """Whether a source such as ./game.py is meant to be run as it is, and can be."""
    first_line, _, _ = source_text(Path(name)).partition("\n")
    names_interpreter = first_line.startswith("#!") and not first_line.endswith("\r")
    return "/" in name and names_interpreter and os.access(name, os.X_OK)


def is_finished_command(line: str | Path) -> bool:
    """Whether what follows `--program` is run as it is, and not copied and built."""
    if isinstance(line, Path):
        return False
    try:
        name = _words(line)[0]
    except NotUnderstood:
        return True
    is_source = os.path.isfile(name) and language_of(Path(name)) and not _is_script(name)
    return not (is_source or os.path.isdir(name) or is_archive(Path(name)))


def is_submission(path: Path) -> bool:
    """Whether a path is a program's source file, folder or archive, as opposed to a log."""
    return (
        os.path.isdir(path) or is_archive(path) or bool(os.path.isfile(path) and language_of(path))
    )


def _with_arguments(candidate: Candidate, arguments: Sequence[str]) -> Built:
    built = candidate.build()
    return built._replace(command=[*built.command, *arguments])


def candidates(
    program: str | Path, arguments: Sequence[str], game: str, scratch: Path
) -> list[Candidate]:
    """Return the programs that a command line or a submission may refer to, the likeliest first.

    Nothing is compiled until a candidate's `build` is called.

    Args:
        program: The path of a submission, or a command line such as "hw1.c 3" or "./my-game".
        arguments: More arguments to pass to the program, after any on that command line.
        game: The name of the game, or "". A file with this in its name is preferred.
        scratch: The folder under which to copy and build.
    """
    first, *rest = [str(program)] if isinstance(program, Path) else _words(program)
    path = Path(os.path.abspath(first))
    language = language_of(path) if os.path.isfile(path) else None
    if is_finished_command(program):
        found = [Candidate(first, True, partial(_command, first, None, scratch))]
    elif os.path.isdir(path):
        found = _candidates_in(
            _by_relative_path(list(files_of(path).values()), path), game, scratch
        )
    elif language:
        found = _candidates_of_source(path, language, scratch)
    else:
        found = _candidates_in(files_of(path), game, scratch)
    return [
        each._replace(build=partial(_with_arguments, each, [*rest, *arguments])) for each in found
    ]
