"""Helpers that all the languages share: finding and running a compiler, and reading sources."""

import errno
import os
import re
import shutil
import signal
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from diceshell.checker.reporting.requirement import BuildError, NotUnderstood
from diceshell.checker.running.limits import in_limits
from diceshell.checker.running.sandbox.access import Access, installed_with
from diceshell.checker.running.sandbox.starting import start
from diceshell.checker.running.scratch import full_disk_error, is_full
from diceshell.common.reading import encoding_of, plain_spaces

_BUILD_SECONDS = 300
_COMPILER_KIBIBYTES = 4 * 2**20
# A grader's settings for these tools would change how a student's program behaves.
_LEFT_OUT_VARIABLES = re.compile(
    r"[A-Z]*SAN_OPTIONS|_?J\w+_OPTIONS|DICESHELL_(?:DICE|RANGES)|COLUMNS|LINES"
)
_TOOLCHAIN_VARIABLES = ("PATH", "LD_LIBRARY_PATH", "JAVA_HOME", "DEVELOPER_DIR", "SDKROOT")
_SETTINGS = {
    "ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:handle_abort=1:color=never",
    "UBSAN_OPTIONS": "color=never",
    # From 3.13 on, Python colours a traceback on a terminal, which hides the line of the crash.
    "PYTHON_COLORS": "0",
    # Otherwise each of Java's threads reserves 64 MiB, which a `ulimit -v` counts.
    "MALLOC_ARENA_MAX": "2",
    # Otherwise macOS prints a warning of its own into every program with the address sanitizer.
    "MallocNanoZone": "0",
    "TERM": "xterm",
}
A_DISPLAY = "windows on a screen"
"""What the machine is said to lack when a program opens a GUI. This is not Microsoft Windows."""
# String literals, character literals and comments in C, C++ and Java.
NOT_CODE = re.compile(
    r'"""(?s:.*?)"""|"(?:\\.|[^"\\\n])*+"|\'(?:\\.|[^\'\\\n])*+\'|//.*|/\*(?s:.*?)\*/'
)
# The linker puts these long paths before the cause of an error, and they mean nothing to a student.
_TEMPORARY_OBJECT = re.compile(r"(?:/[^/:;\n]+)+(?:\.o|/ld): ?")
# Messages that point to a mistake in the source. A compiler that fails without one has run out of
# some resource, or has a bug of its own.
_BLAMES_THE_SOURCE = re.compile(
    r"(?m)^\S.*:\d+: (?:fatal )?error: |undefined reference|multiple definition"
    r"|[Uu]ndefined symbol|duplicate symbol"
)
# For example, `int main(` or `void _tmain(`.
_MAIN = re.compile(r"(?m)(?:^|\b(?:int|void|auto)\s+)(?:_t)?main\s*\(")


def plain_environment() -> dict[str, str]:
    """Return a minimal environment for a submission, inheriting only the toolchain's variables."""
    needed = {name: os.environ[name] for name in _TOOLCHAIN_VARIABLES if name in os.environ}
    return needed | {"LANG": "C.UTF-8", "USER": "student"} | _SETTINGS


def own_environment() -> dict[str, str]:
    """Return the user's environment, without the variables that could change a verdict."""
    kept = {
        name: value for name, value in os.environ.items() if not _LEFT_OUT_VARIABLES.fullmatch(name)
    }
    return kept | _SETTINGS


def prepended(environment: Mapping[str, str], variable: str, path: str) -> str:
    """Return the value of a variable such as PATH, with `path` added at the front."""
    return os.pathsep.join(filter(None, [path, environment.get(variable)]))


def find_tool(language: str, *names: str) -> str:
    """Return the path of the first of `names` that is installed, or raise NotUnderstood."""
    for name in names:
        if path := shutil.which(name):
            return path
    raise NotUnderstood(
        f"this machine has no {language} compiler ({names[0]}), so nothing was checked; "
        "that is no fault of the program"
    )


def lacking(what: str, version: str) -> NotUnderstood:
    """Build the error for something that a program needs, and that this machine's tools lack."""
    return NotUnderstood(
        f"it needs {what}, which this machine ({version}) cannot give it, so nothing was checked"
    )


@cache
def version_of(tool: str) -> str:
    """Return the first line that a compiler prints for `--version`."""
    done = subprocess.run([tool, "--version"], capture_output=True, env=plain_environment())
    return (done.stdout or done.stderr).decode(errors="replace").strip().partition("\n")[0]


def broken_tool(messages: str) -> NotUnderstood:
    """Build the error for a compiler that fails through no mistake of the student's."""
    cause = " ".join(messages.split())[:200]
    return NotUnderstood(
        f"this machine's compiler broke down ({cause}), so nothing was checked; "
        "that is no fault of the program"
    )


def run_compiler(command: Sequence[str | Path], folder: Path, tools: Path) -> str:
    """Run a compiler in the sandbox, and return its messages.

    Args:
        command: The compiler and its arguments.
        folder: Its working directory, whose files it may read.
        tools: The only folder in which it may write.

    Raises:
        BuildError: If it finds a mistake in the source. The error holds its messages.
        NotUnderstood: If it fails for any other reason.
    """
    with start(
        in_limits(command, f"ulimit -d {_COMPILER_KIBIBYTES}"),
        Access([folder, *installed_with(str(command[0]))], [tools], is_for_compiler=True),
        cwd=folder,
        env=plain_environment() | {"LC_ALL": "C.UTF-8", "HOME": str(tools), "TMPDIR": str(tools)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    ) as compiler:
        try:
            printed, _ = compiler.communicate(timeout=_BUILD_SECONDS)
        except subprocess.TimeoutExpired:
            raise NotUnderstood(f"the compiler took over {_BUILD_SECONDS} seconds") from None
        finally:
            if compiler.returncode is None:
                os.killpg(compiler.pid, signal.SIGKILL)
    messages = printed.decode(errors="replace")
    if not compiler.returncode:
        return messages
    if os.strerror(errno.ENOSPC) in messages or is_full(tools):
        raise full_disk_error()
    if not _BLAMES_THE_SOURCE.search(messages):
        raise broken_tool(messages or f"it ended with status {compiler.returncode}")
    raise BuildError(_TEMPORARY_OBJECT.sub("", messages)[:20_000])


def source_text(path: Path) -> str:
    """Read a source as Latin-1, which never fails and is good enough for searching the code."""
    return path.read_bytes().decode("latin-1")


def save_as_utf_8(path: Path) -> None:
    """Rewrite a file of the scratch copy in UTF-8, so that a stray byte cannot break the build."""
    data = path.read_bytes()
    path.write_bytes(plain_spaces(data.decode(encoding_of(data), "replace")).encode())


def has_main(source: Path) -> bool:
    """Whether a C, C++ or Java file seems to define `main`."""
    return bool(_MAIN.search(NOT_CODE.sub(" ", source_text(source))))


def nearest_first(paths: Iterable[Path], first: Path) -> list[Path]:
    """Sort files by how close they are to `first` in the folder tree, with `first` itself in front.

    If `first` is a/Main.java, the order is a/Main.java, a/Die.java, b/Die.java.
    """

    def distance(path: Path) -> tuple[bool, int, int]:
        shared = Path(os.path.commonpath([path.parent, first.parent]))
        return path != first, -len(shared.parts), len(path.parts)

    return sorted(paths, key=distance)
