"""What the builders of all languages share: finding a compiler, and running it."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Sequence
from pathlib import Path

from diceshell.checker.requirement import BuildError, NotUnderstood
from diceshell.checker.running.limits import in_limits
from diceshell.common.reading import encoding_of, plain_spaces

SUPPORT = Path(__file__).parents[1] / "support"
_BUILD_SECONDS = 300
_COMPILER_KIBIBYTES = 4 * 2**20
# A grader's settings for these tools would change how a student's program behaves.
_LEFT_OUT_VARIABLES = re.compile(r"[A-Z]*SAN_OPTIONS|_?J\w+_OPTIONS|DICESHELL_DICE|COLUMNS|LINES")
# Text and comments in C, C++ and Java.
NOT_CODE = re.compile(
    r'"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*+"|\'(?:\\.|[^\'\\\n])*+\'|//.*|/\*(?s:.*?)\*/'
)
# The linker puts these long paths before the cause of an error, and they mean nothing to a student.
_TEMPORARY_OBJECT = re.compile(r"(?:/[^/:;\n]+)+(?:\.o|/ld): ?")
# A compiler that fails in any other way has run out of something, or has a fault of its own.
_BLAMES_THE_SOURCE = re.compile(
    r"(?m)^\S.*:\d+: error: |undefined reference|multiple definition"
    r"|[Uu]ndefined symbol|duplicate symbol"
)
_MAIN = re.compile(r"(?m)(?:^|\b(?:int|void|auto)\s+)(?:_t)?main\s*\(")


def plain_environment() -> dict[str, str]:
    """Return our own environment, without the settings that a verdict must not depend on."""
    kept = {
        name: value for name, value in os.environ.items() if not _LEFT_OUT_VARIABLES.fullmatch(name)
    }
    return kept | {
        "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:symbolize=0",
        # Otherwise each of Java's threads reserves 64 MiB, which a `ulimit -v` counts.
        "MALLOC_ARENA_MAX": "2",
        "TERM": "xterm",
    }


def prepended(variable: str, path: str) -> str:
    """Return a variable that lists paths, with one more in front."""
    return os.pathsep.join(filter(None, [path, os.environ.get(variable)]))


def find_tool(language: str, *names: str) -> str:
    """Return the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    raise NotUnderstood(
        f"this machine has no {language} compiler ({names[0]}), so nothing was checked; "
        "that is no fault of the program"
    )


def lacking(what: str) -> NotUnderstood:
    """Build the error for a library that a program needs, and that is not here."""
    return NotUnderstood(
        f"it needs {what}, which is neither on this machine nor among its files, "
        "so nothing was checked"
    )


def broken_tool(messages: str) -> NotUnderstood:
    """Build the error for a compiler that fails through no mistake of the student's."""
    cause = " ".join(messages.split())[:200]
    return NotUnderstood(
        f"this machine's compiler broke down ({cause}), so nothing was checked; "
        "that is no fault of the program"
    )


def run_compiler(
    command: Sequence[str | Path], folder: Path, missing_file: re.Pattern[str] | None = None
) -> str:
    """Run a compiler and return its messages. If it finds a mistake, raise BuildError with them.

    `missing_file` finds, in its last group, a library that the messages say is not there.
    """
    try:
        done = subprocess.run(
            in_limits(command, f"ulimit -d {_COMPILER_KIBIBYTES}"),
            cwd=folder,
            env=plain_environment() | {"LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_BUILD_SECONDS,
        )
    except subprocess.TimeoutExpired:
        raise NotUnderstood(f"the compiler did not finish in {_BUILD_SECONDS} seconds") from None
    messages = (done.stderr + done.stdout).decode(errors="replace")
    if not done.returncode:
        return messages
    if missing_file and (missing := missing_file.search(messages)):
        raise lacking(missing[missing.lastindex or 0])
    if not _BLAMES_THE_SOURCE.search(messages):
        raise broken_tool(messages or f"it ended with status {done.returncode}")
    raise BuildError(_TEMPORARY_OBJECT.sub("", messages)[:20_000])


def source_text(path: Path) -> str:
    """Return a source with one character for each byte, which is enough to search it."""
    return path.read_bytes().decode("latin-1")


def save_as_utf_8(path: Path) -> None:
    """Rewrite a file of the scratch copy in UTF-8. A stray byte in a comment must cost nothing."""
    data = path.read_bytes()
    path.write_bytes(plain_spaces(data.decode(encoding_of(data), "replace")).encode())


def has_main(source: Path) -> bool:
    """Whether a C, C++ or Java file seems to define `main`."""
    return bool(_MAIN.search(NOT_CODE.sub(" ", source_text(source))))


def nearest_first(paths: Iterable[Path], start: Path) -> list[Path]:
    """Sort files by how much of their folder they share with `start`, which comes first."""

    def distance(path: Path) -> tuple[bool, int, int]:
        shared = Path(os.path.commonpath([path.parent, start.parent]))
        return path != start, -len(shared.parts), len(path.parts)

    return sorted(paths, key=distance)
