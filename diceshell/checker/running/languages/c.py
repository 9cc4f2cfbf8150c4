"""Builds C and C++ programs, with bounds checks, the rig, and stand-ins for Visual Studio's extras.

Students use many different compilers, so the build is lenient and tries several *dialects*: sets of
flags for different versions of the language.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path, PureWindowsPath

from diceshell.checker.reporting.requirement import BuildError, NotUnderstood
from diceshell.checker.running.file_names import found_as_on_windows
from diceshell.checker.running.languages.language import Built, Language
from diceshell.checker.running.languages.tools import (
    broken_tool,
    find_tool,
    has_main,
    nearest_first,
    plain_environment,
    prepended,
    run_compiler,
    save_as_utf_8,
    source_text,
    version_of,
)
from diceshell.checker.running.sandbox.access import SUPPORT, installed_with
from diceshell.checker.running.scratch import scratch_folder
from diceshell.checker.running.screen import FULL_SCREEN

_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
_HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
# For example, `conio.h`, `scanf_s` or `system("pause")`.
_VISUAL_STUDIO = re.compile(
    r"\b(?:stdafx|pch|tchar|conio|windows)\.h|\b(?:f?printf|scanf|gets|strcpy|_strupr)_s\b"
    r'|\bsystem\s*\(\s*"(?:pause|cls)',
    re.IGNORECASE,
)
_VISUAL_STUDIO_HEADERS = "stdafx StdAfx pch tchar conio windows Windows targetver SDKDDKVer"
_BOUNDS = ["-fsanitize=bounds", "-fno-sanitize-recover=bounds"]
# For example, `#include "dice.h"`.
_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*"([^"]+)"')
# For example, `#include <ncurses.h>`.
_CURSES = re.compile(r"(?m)^\s*#\s*include\s*<\w*/?n?curses\.h>")
# The first wording is GCC's, and the second clang's.
_MISSING_HEADERS = (
    r"fatal error: (\S+): (?:No such file|Permission denied)",
    r"fatal error: (?:cannot open file )?'([^']+)'(?: file not found|: Permission denied)",
)
# -O1 is needed because uninitialised variables are detected only while optimising.
_WARN = [
    "-O1",
    "-Wall",
    "-Wextra",
    "-Wno-sign-compare",
    "-Wno-unused-parameter",
    "-Wno-unused-result",
]
# For example, `./pig.c:38:5: warning: unused variable [-Wunused-variable]`.
_WARNING = re.compile(r"(?m)^\./(.+?):(\d+):\d+: (?:warning|error): (.+?)(?: \[-.*\])?$")
_RIG = (SUPPORT / "rig.c", SUPPORT / "clock.c")

# Newer compilers make errors of these warnings. GCC takes -fpermissive, and clang each name.
_OLD_HABITS = (
    "implicit-function-declaration",
    "implicit-int",
    "int-conversion",
    "incompatible-pointer-types",
    "incompatible-function-pointer-types",
    "return-type",
    "return-mismatch",
)
# With -fcommon, a header may define a variable for several files.
_LENIENT_C = ["-fcommon", "-fpermissive", *(f"-Wno-{each}" for each in _OLD_HABITS)]
# The first dialect accepts what GCC 12 does. The second is C23, where `bool` is built in; older
# compilers still need stdbool.h for it.
_C_DIALECTS = [["-std=gnu17", *_LENIENT_C], ["-std=gnu2x", "-include", "stdbool.h", *_LENIENT_C]]
# clang has no -fpermissive, so each error that it should allow is named.
_LENIENT_CPP = ["-fpermissive", "-Wno-narrowing", "-Wno-return-type", "-Wno-return-mismatch"]
# C++20 adds much, but it also drops some things, such as `cin >>` into a `char *`.
_CPP_DIALECTS = [
    [standard, *_LENIENT_CPP, "-D_GLIBCXX_ASSERTIONS"]
    for standard in ("-std=gnu++2a", "-std=gnu++14", "-std=gnu++2b")
]


def _files_used(source: Path, start: Path) -> list[Path]:
    """Return the files that a source includes, and the sources that go with those headers."""
    paths = []
    for included in _INCLUDE.findall(source_text(source)):
        name = PureWindowsPath(included)
        # Look beside the source too, in case the folder in the #include was only on the student's
        # machine.
        places = [PureWindowsPath(name.name)]
        # Follow a path with ".." only to a header, and never follow an absolute path.
        if not name.anchor and (".." not in name.parts or name.suffix.lower() in _HEADER_SUFFIXES):
            places.append(name)
        for place in places if name.suffix else ():
            for suffix in (place.suffix, *_SUFFIXES):
                paths.append(found_as_on_windows(source.parent, str(place.with_suffix(suffix))))
    return [path for path in paths if path and path.is_file()]


def _recode(path: Path) -> None:
    """Convert a source or a header to UTF-8, so that it compiles and its output is UTF-8 too."""
    if path.suffix.lower() in (*_SUFFIXES, *_HEADER_SUFFIXES):
        save_as_utf_8(path)


def _parts(start: Path, sources: Sequence[Path], code: Sequence[Path]) -> list[Path]:
    """Return the source files to compile and link for the program that begins in `start`.

    A source is left out if it has its own `main`, if some file #includes it, or if a file with the
    same name is nearer to `start`. `code` has all the sources and headers.
    """
    names = (name for path in code for name in _INCLUDE.findall(source_text(path)))
    included = {PureWindowsPath(name).name.casefold() for name in names}
    by_name = {start.name: start}
    for path in nearest_first(sources, start):
        if path.name.casefold() not in included and not has_main(path):
            by_name.setdefault(path.name, path)
    return list(by_name.values())


def _runs_reliably(compiler: str, flags: Sequence[str], folder: Path) -> bool:
    """Whether an empty program builds with these flags, and starts every time."""
    (folder / "empty.c").write_text("int main(void) { return 0; }")
    try:
        run_compiler([compiler, *flags, "-w", "empty.c", "-o", "empty"], folder, folder)
        # Some versions of the address sanitizer fail to start now and then on newer kernels.
        for _ in range(20):
            subprocess.run(
                folder / "empty",
                env=plain_environment(),
                stderr=subprocess.DEVNULL,
                timeout=30,
                check=True,
            )
    except (BuildError, NotUnderstood, subprocess.SubprocessError):
        return False
    return True


@cache
def _working_sanitizers(compiler: str) -> Sequence[str]:
    """Return the flags for the strongest run-time memory checks that work with this compiler."""
    with scratch_folder() as scratch:
        for flags in (["-fsanitize=address", *_BOUNDS], _BOUNDS):
            if _runs_reliably(compiler, flags, scratch):
                return flags
    return []


def _support(compiler: str, text: str, tools: Path) -> tuple[list[str], list[Path]]:
    """Compile the rig and the fake clock, and any stand-ins for headers that the program needs.

    Args:
        compiler: The path of the compiler.
        text: All of the student's code, which is searched to see what it needs.
        tools: The folder for the build's output.

    Returns:
        The extra flags for compiling the student's files, and the object files to link with them.
    """
    pieces = list(_RIG)
    flags = []
    if "uniform_int_distribution" in text:
        flags += ["-include", str(SUPPORT / "rig.hpp")]
    if _VISUAL_STUDIO.search(text):
        for name in _VISUAL_STUDIO_HEADERS.split():
            (tools / f"{name}.h").touch()
        pieces.append(SUPPORT / "visual_studio.c")
        flags += ["-I", str(tools), "-include", str(SUPPORT / "visual_studio.h")]
    if "bits/stdc++.h" in text:
        (tools / "bits").mkdir()
        shutil.copy(SUPPORT / "stdc++.h", tools / "bits")
        flags += ["-idirafter", str(tools)]
    try:
        run_compiler([compiler, "-w", *_C_DIALECTS[0], "-c", "-x", "c", *pieces], tools, tools)
    except BuildError as error:
        raise broken_tool(str(error)) from None
    return flags, [tools / f"{piece.stem}.o" for piece in pieces]


def _include_flags(start: Path, code: Sequence[Path], folder: Path) -> list[str]:
    """Return the flags that put the submission's folders on the include path, the nearest first."""
    flags = []
    folders = [path.parent for path in nearest_first(code, start)]
    for each in dict.fromkeys([*folders, *(each.parent for each in folders), folder]):
        if each.is_relative_to(folder):
            # A header of the student's, such as time.h, must not hide the library's.
            flags += ["-iquote", str(each), "-idirafter", str(each)]
    return flags


def _compile(command: Sequence[str], part: Path, folder: Path, output: Path) -> list[str]:
    """Compile one file, trying each dialect of its language until one works.

    Args:
        command: The compiler, and the flags for every file.
        part: The source file. Any `void main` in it is rewritten as `int main`.
        folder: The scratch copy of the submission.
        output: The object file to write.

    Returns:
        The arguments that worked, so that `_warnings` can compile the file in the same way.

    Raises:
        BuildError: The error from the first dialect, if none of them works.
    """
    # Visual Studio allows `void main`.
    part.write_bytes(re.sub(rb"\bvoid(?=\s+(?:_t)?main\s*\()", b"int", part.read_bytes()))
    language, dialects = ("c", _C_DIALECTS) if part.suffix == ".c" else ("c++", _CPP_DIALECTS)
    source = ["-c", "-x", language, f"./{part.relative_to(folder)}"]
    try:
        run_compiler([*command, *dialects[0], *source, "-o", output], folder, output.parent)
    except BuildError:
        for dialect in dialects[1:]:
            # An older compiler rejects the newest dialect's flag, which raises NotUnderstood.
            with suppress(BuildError, NotUnderstood):
                run_compiler([*command, *dialect, *source, "-o", output], folder, output.parent)
                return [*dialect, *source]
        raise
    return [*dialects[0], *source]


def _warnings(
    command: Sequence[str], compiled: Sequence[Sequence[str]], folder: Path, tools: Path
) -> list[str]:
    """Compile the program again to collect its warnings. Those about unused code come last.

    Args:
        command: The compiler, and the flags for every file.
        compiled: The arguments with which each file was compiled.
        folder: The scratch copy of the submission.
        tools: The folder in which the compiler may write.
    """
    messages = ""
    for arguments in compiled:
        strict = [each for each in arguments if not each.startswith("-Wno-")]
        try:
            messages += run_compiler(
                [*command, *_WARN, *strict, "-o", tools / "w.o"], folder, tools
            )
        except (BuildError, NotUnderstood) as error:
            messages += str(error)  # A newer compiler makes errors of some.
    found = dict.fromkeys(
        f"{file}:{line}: warning: {text}" for file, line, text in _WARNING.findall(messages)
    )
    return sorted(found, key=lambda warning: "unused" in warning or "not used" in warning)


def _compiler_for(parts: Sequence[Path]) -> str:
    """Return the C compiler if all the files are C, and otherwise the C++ compiler."""
    if all(path.suffix == ".c" for path in parts):
        return find_tool("C", "cc", "gcc", "clang")
    return find_tool("C++", "c++", "g++", "clang++")


def _build(start: Path, sources: Sequence[Path], folder: Path, tools: Path) -> Built:
    """Compile and link a C or C++ program.

    Args:
        start: The source file that has `main`.
        sources: All the source files that it may be built with.
        folder: The scratch copy of the submission.
        tools: An empty folder for the object files and the executable.
    """
    headers = [
        path for path in sorted(folder.rglob("*")) if path.suffix.lower() in _HEADER_SUFFIXES
    ]
    code = [*sources, *filter(Path.is_file, headers)]
    parts = _parts(start, sources, code)
    if any(_CURSES.search(source_text(part)) for part in parts):
        raise NotUnderstood(FULL_SCREEN)
    compiler = _compiler_for(parts)
    command = [compiler, "-w", "-g1", *_working_sanitizers(compiler)]
    flags, objects = _support(compiler, "".join(map(source_text, code)), tools)
    flags += _include_flags(start, code, folder)
    errors: list[Exception] = []
    compiled = []
    for number, part in enumerate(parts):
        try:
            compiled.append(_compile([*command, *flags], part, folder, tools / f"part-{number}.o"))
            objects.append(tools / f"part-{number}.o")
        except (BuildError, NotUnderstood) as error:
            if part == start:
                raise
            # It may be a test or a leftover. Linking shows whether the program needs it.
            errors.append(error)
    try:
        run_compiler([*command, *objects, "-o", tools / "program", "-lm", "-ldl"], folder, tools)
    except BuildError as error:
        raise (errors[0] if errors else error) from None
    warnings = partial(_warnings, [compiler, *flags], compiled, folder, tools)
    software = [tools, *installed_with(compiler)]
    return Built([str(tools / "program")], plain_environment(), folder, code, software, warnings)


def _preloading(environment: Mapping[str, str], tools: Path) -> dict[str, str]:
    """Build the rig as a shared library, and return the variables that preload it into a program.

    This is for a ready-made executable. The result is empty except on Linux with a C compiler.
    """
    if sys.platform != "linux":
        return {}
    try:
        compiler = find_tool("C", "cc", "gcc", "clang")
        flags = ["-w", *_C_DIALECTS[0], "-shared", "-fPIC"]
        run_compiler([compiler, *flags, "-o", "rig.so", *_RIG, "-ldl"], tools, tools)
    except (NotUnderstood, BuildError):
        return {}
    # LD_PRELOAD cannot take a path with a space in it, and LD_LIBRARY_PATH can.
    ours = {"LD_PRELOAD": "rig.so", "LD_LIBRARY_PATH": str(tools)}
    return {name: prepended(environment, name, value) for name, value in ours.items()}


C = Language(
    suffixes=_SUFFIXES,
    is_program=has_main,
    files_used=_files_used,
    recode=_recode,
    build=_build,
    rig_for_command=_preloading,
    reads_input=re.compile(r"\b(?:scanf|scanf_s|f?gets|getchar|getline|cin)\b"),
    test_library=re.compile(r"#\s*include\W+(?:gtest|catch2?|doctest|CUnit)\b"),
    out_of_reach={
        r"\barc4random|\b[ejmn]rand48\b|\brand(?:om)?_r\b": "a less common C generator",
        r"urandom\b|\bgetrandom\b": "the system's random bytes",
        r"shuffle\s*\(": "a shuffle",
        # An engine is steered only through uniform_int_distribution.
        r"(?s)\A(?!.*uniform_int_distribution).*(?:\bmt19937|_random_engine\b|\brandom_device\b)": (
            "a bare C++ engine"
        ),
    },
    crash_report=re.compile(
        r"runtime error:|AddressSanitizer|terminate called|Assertion .* failed"
    ),
    crash_cause=re.compile(
        r"runtime error:.*|AddressSanitizer: [\w-]+|Assertion .*|terminate called.*"
    ),
    # The address sanitizer ends each call with its place. The check on bounds starts with that.
    crash_frame=re.compile(
        r"(?m)(?:#\d+ \S+ in (?P<function>[\w:~]+).* )?"
        r"(?<![^\s:])(?P<file>[^\s:]+):(?P<line>\d+)(?::\d+)?(?:$|: runtime error)"
    ),
    crash_meanings={
        "AddressSanitizer: SEGV": "It used memory that is not its own, as by a bad pointer.",
        "-buffer-(?:over|under)flow|__n < this->size": "It went outside an array.",
        "AddressSanitizer: FPE": "It divided a whole number by 0.",
        "AddressSanitizer: stack-overflow": "Its calls went too deep, as in endless recursion.",
    },
    version=lambda start: version_of(_compiler_for([start])),
    machine_lacks=dict.fromkeys(_MISSING_HEADERS, r"\1"),
)
