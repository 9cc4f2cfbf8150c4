"""Builds C and C++ with bounds checks on, and with what Visual Studio programs expect."""

import os
import re
import resource
import shutil
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from diceshell.checker.requirement import NotUnderstood

_SUPPORT = Path(__file__).parent / "support"
_BUILD_SECONDS = 60
_COMPILER_MEMORY = 2**32
_VISUAL_STUDIO = re.compile(
    r"\b(?:stdafx|pch|tchar|conio|windows)\.h|\b(?:f?printf|scanf|gets|strcpy|_strupr)_s\b"
    r'|\bsystem\s*\(\s*"(?:pause|cls)',
    re.IGNORECASE,
)
_ITS_HEADERS = "stdafx StdAfx pch tchar conio windows Windows targetver SDKDDKVer"
_BOUNDS = ["-fsanitize=bounds", "-fno-sanitize-recover=bounds"]
SANITIZER_SETTINGS = {"ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:symbolize=0"}


class BuildError(Exception):
    """The student's source does not compile. The message is the compiler's."""


def find_tool(language: str, *names: str) -> str:
    """Return the first of these programs that is installed."""
    for name in names:
        if path := shutil.which(name):
            return path
    raise NotUnderstood(
        f"this machine has no {language} compiler ({names[0]}), so nothing was checked; "
        "that is no fault of the program"
    )


def _limit_memory() -> None:
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_DATA, (_COMPILER_MEMORY, _COMPILER_MEMORY))


def run_compiler(command: Sequence[str], folder: Path) -> None:
    """Run a compiler, and raise BuildError with its messages if it fails."""
    try:
        done = subprocess.run(
            command,
            cwd=folder,
            env=os.environ | {"LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_BUILD_SECONDS,
            preexec_fn=_limit_memory,
        )
    except subprocess.TimeoutExpired:
        raise NotUnderstood(f"the compiler did not finish in {_BUILD_SECONDS} seconds") from None
    if done.returncode:
        raise BuildError((done.stderr + done.stdout).decode(errors="replace")[:20_000])


def _working_sanitizers(compiler: str, tools: Path) -> list[str]:
    """Return the strongest checks under which an empty program runs reliably on this machine."""
    (tools / "empty.c").write_text("int main(void) { return 0; }")
    for flags in (["-fsanitize=address", *_BOUNDS], _BOUNDS):
        with suppress(BuildError, subprocess.SubprocessError):
            run_compiler([compiler, *flags, "-w", "empty.c", "-o", "empty"], tools)
            # Some versions of the address sanitizer fail to start now and then on newer kernels.
            for _ in range(20):
                quiet = subprocess.DEVNULL
                subprocess.run(
                    tools / "empty", env=SANITIZER_SETTINGS, stderr=quiet, timeout=2, check=True
                )
            return flags
    return []


def _visual_studio_flags(tools: Path) -> list[str]:
    """Make the headers that Visual Studio has, and return the flags that bring them in."""
    for name in _ITS_HEADERS.split():
        (tools / f"{name}.h").touch()
    shims = ["-include", str(_SUPPORT / "visual_studio.h")]
    return ["-I", str(tools), *shims, "-x", "c", str(_SUPPORT / "visual_studio.c")]


def build_c(sources: Sequence[Path], folder: Path, tools: Path) -> Path:
    """Build C and C++ files, which are in the scratch `folder`, into a program in `tools`."""
    if any(source.suffix != ".c" for source in sources):
        command = [
            find_tool("C++", "c++", "g++", "clang++"),
            "-D_GLIBCXX_ASSERTIONS",
            "-fpermissive",
        ]
    else:
        command = [find_tool("C", "cc", "gcc", "clang")]
    command += ["-w", "-I.", *_working_sanitizers(command[0], tools)]
    for source in sources:
        # Visual Studio allows `void main`.
        text = re.sub(r"\bvoid(?=\s+(?:_t)?main\s*\()", "int", source.read_text("utf-8"))
        source.write_text(text, "utf-8")
        command += [
            "-x",
            "c" if source.suffix == ".c" else "c++",
            f"./{source.relative_to(folder)}",
        ]
    texts = (path.read_text("utf-8") for path in (*sources, *folder.rglob("*.h")))
    if any(map(_VISUAL_STUDIO.search, texts)):
        command += _visual_studio_flags(tools)
    run_compiler([*command, "-o", str(tools / "program"), "-lm"], folder)
    return tools / "program"


def build_clock(tools: Path) -> dict[str, str]:
    """Build the `time()` that the checker can set, and return the environment that loads it."""
    with suppress(NotUnderstood, BuildError):
        if sys.platform == "linux":
            compiler = find_tool("C", "cc", "gcc", "clang")
            run_compiler(
                [compiler, "-shared", "-fPIC", "-o", "clock.so", str(_SUPPORT / "clock.c")], tools
            )
            return {"LD_PRELOAD": f"{tools / 'clock.so'} {os.environ.get('LD_PRELOAD', '')}"}
    return {}
