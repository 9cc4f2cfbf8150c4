"""What the builders of all languages share: finding a compiler, running it, and the result."""

import os
import re
import resource
import shutil
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.requirement import BuildError, NotUnderstood
from diceshell.common.reading import read_text

SUPPORT = Path(__file__).parents[1] / "support"
_BUILD_SECONDS = 300
_COMPILER_MEMORY = 2**32
# A grader's settings for these tools would change how a student's program behaves.
_LEFT_OUT_VARIABLES = re.compile(r"[A-Z]*SAN_OPTIONS|_?J\w+_OPTIONS|DICESHELL_DICE")
# Text and comments in C, C++ and Java.
NOT_CODE = re.compile(
    r'"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*+"|\'(?:\\.|[^\'\\\n])*+\'|//.*|/\*(?s:.*?)\*/'
)
# The linker puts these long paths before the cause of an error, and they mean nothing to a student.
_TEMPORARY_OBJECT = re.compile(r"(?:/[^/:;\n]+)+(?:\.o|/ld): ?")
_MAIN = re.compile(r"(?m)(?:^|\b(?:int|void|auto)\s+)(?:_t)?main\s*\(")


class Built(NamedTuple):
    """A program that is ready to run.

    Attributes:
        folder: The files among which it runs; None for the current folder.
        sources: What it was built from, if that is known.
    """

    command: Sequence[str]
    environment: Mapping[str, str]
    folder: Path | None = None
    sources: Sequence[Path] = ()


def plain_environment() -> dict[str, str]:
    """Return our own environment, without the settings that a verdict must not depend on."""
    kept = {
        name: value for name, value in os.environ.items() if not _LEFT_OUT_VARIABLES.fullmatch(name)
    }
    return kept | {
        "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:symbolize=0",
        # Otherwise each of Java's threads reserves 64 MiB, which a `ulimit -v` counts.
        "MALLOC_ARENA_MAX": "2",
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


def broken_tool(language: str, error: BuildError) -> NotUnderstood:
    """Build the error for a compiler that fails on a source of our own."""
    cause = " ".join(str(error).split())[:200]
    return NotUnderstood(
        f"this machine's {language} compiler does not work ({cause}), so nothing was checked; "
        "that is no fault of the program"
    )


def _limit_memory() -> None:
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (_COMPILER_MEMORY, _COMPILER_MEMORY))


def run_compiler(command: Sequence[str | Path], folder: Path) -> str:
    """Run a compiler and return its messages. If it fails, raise BuildError with them."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=plain_environment() | {"LC_ALL": "C.UTF-8"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_BUILD_SECONDS,
            preexec_fn=_limit_memory,
        )
    except subprocess.TimeoutExpired:
        raise NotUnderstood(f"the compiler did not finish in {_BUILD_SECONDS} seconds") from None
    messages = (done.stderr + done.stdout).decode(errors="replace")
    if done.returncode:
        messages = _TEMPORARY_OBJECT.sub("", messages)
        raise BuildError(messages[:20_000] or f"the compiler ended with status {done.returncode}")
    return messages


def source_text(path: Path) -> str:
    """Return a source with one character for each byte, which is enough to search it."""
    return path.read_bytes().decode("latin-1")


def save_as_utf_8(path: Path) -> None:
    """Rewrite a file of the scratch copy in UTF-8."""
    path.write_text(read_text(path, limit=path.stat().st_size), "utf-8")


def with_main(sources: Iterable[Path]) -> list[Path]:
    """Return the C, C++ or Java files that seem to define `main`."""
    return [path for path in sources if _MAIN.search(NOT_CODE.sub(" ", source_text(path)))]


def nearest_first(paths: Iterable[Path], start: Path) -> list[Path]:
    """Sort files by how much of their folder they share with `start`, which comes first."""

    def distance(path: Path) -> tuple[bool, int, int]:
        shared = Path(os.path.commonpath([path.parent, start.parent]))
        return path != start, -len(shared.parts), len(path.parts)

    return sorted(paths, key=distance)
