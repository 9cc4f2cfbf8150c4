"""Builds C and C++: with bounds checks, with the rig, and with what Visual Studio has."""

import re
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from diceshell.checker.requirement import BuildError, NotUnderstood
from diceshell.checker.running.building.tools import (
    SUPPORT,
    Built,
    broken_tool,
    find_tool,
    nearest_first,
    plain_environment,
    prepended,
    run_compiler,
    save_as_utf_8,
    source_text,
    with_main,
)
from diceshell.common.reading import WIDE_ENCODINGS, open_bytes, open_text

SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
HEADER_SUFFIXES = (".h", ".hpp", ".hh", ".hxx")
_VISUAL_STUDIO = re.compile(
    r"\b(?:stdafx|pch|tchar|conio|windows)\.h|\b(?:f?printf|scanf|gets|strcpy|_strupr)_s\b"
    r'|\bsystem\s*\(\s*"(?:pause|cls)',
    re.IGNORECASE,
)
_VISUAL_STUDIO_HEADERS = "stdafx StdAfx pch tchar conio windows Windows targetver SDKDDKVer"
_BOUNDS = ["-fsanitize=bounds", "-fno-sanitize-recover=bounds"]
_INCLUDE = re.compile(r'(?m)^\s*#\s*include\s*"([^"]+)"')
_RIG = (SUPPORT / "rig.c", SUPPORT / "clock.c")


def start_files(sources: Sequence[Path]) -> list[Path]:
    """Return the files that may start a program. With no `main`, the linker will say so."""
    return with_main(sources) or [sources[0]]


def is_program(source: Path) -> bool:
    """Whether a source has a `main`."""
    return bool(with_main([source]))


def used_by(source: Path, files: Sequence[Path]) -> list[Path]:
    """Return the files that a source includes, and the sources that go with those headers."""
    included = [Path(name) for name in _INCLUDE.findall(source_text(source))]
    names = {path.name for path in included}
    names |= {f"{path.stem}{suffix}" for path in included for suffix in SUFFIXES}
    return [path for path in files if path.name in names]


def recode(files: Sequence[Path]) -> None:
    """Rewrite the sources that are in UTF-16 or UTF-32. The compiler takes any other bytes."""
    for path in files:
        if path.suffix.lower() in (*SUFFIXES, *HEADER_SUFFIXES):
            with open_text(open_bytes(path)) as text:
                is_wide = text.encoding in WIDE_ENCODINGS
            if is_wide:
                save_as_utf_8(path)


def _parts(start: Path, sources: Sequence[Path], code: Sequence[Path]) -> list[Path]:
    """Return the files to compile: not other programs, second copies or those that are included."""
    included = {Path(name).name for path in code for name in _INCLUDE.findall(source_text(path))}
    other_programs = with_main(sources)
    by_name = {start.name: start}
    for path in nearest_first(sources, start):
        if path.name not in included and path not in other_programs:
            by_name.setdefault(path.name, path)
    return list(by_name.values())


def _working_sanitizers(compiler: str, tools: Path) -> list[str]:
    """Return the flags of the strongest checks under which an empty program runs reliably."""
    (tools / "empty.c").write_text("int main(void) { return 0; }")
    for flags in (["-fsanitize=address", *_BOUNDS], _BOUNDS):
        with suppress(BuildError, subprocess.SubprocessError):
            run_compiler([compiler, *flags, "-w", "empty.c", "-o", "empty"], tools)
            # Some versions of the address sanitizer fail to start now and then on newer kernels.
            for _ in range(20):
                subprocess.run(
                    tools / "empty",
                    env=plain_environment(),
                    stderr=subprocess.DEVNULL,
                    timeout=30,
                    check=True,
                )
            return flags
    return []


def _support_flags(compiler: str, text: str, tools: Path) -> list[str]:
    """Compile our own pieces for a program with this text, and return the flags that add them."""
    pieces = list(_RIG)
    flags = []
    if "uniform_int_distribution" in text:
        flags += ["-include", str(SUPPORT / "rig.hpp")]
    if _VISUAL_STUDIO.search(text):
        for name in _VISUAL_STUDIO_HEADERS.split():
            (tools / f"{name}.h").touch()
        pieces.append(SUPPORT / "visual_studio.c")
        flags += ["-I", str(tools), "-include", str(SUPPORT / "visual_studio.h")]
    try:
        run_compiler([compiler, "-w", "-c", "-x", "c", *pieces], tools)
    except BuildError as error:
        raise broken_tool("C", error) from None
    return [*flags, "-x", "none", *(str(tools / f"{piece.stem}.o") for piece in pieces)]


def _source_flags(parts: Sequence[Path], code: Sequence[Path], folder: Path) -> list[str]:
    """Return the flags that name the files to compile, and every folder that they may include."""
    flags = []
    folders = [path.parent for path in nearest_first(code, parts[0])]
    for each in dict.fromkeys([*folders, *(each.parent for each in folders), folder]):
        if each.is_relative_to(folder):
            # A header of the student's, such as time.h, must not hide the library's.
            flags += ["-iquote", str(each), "-idirafter", str(each)]
    for path in parts:
        flags += ["-x", "c" if path.suffix == ".c" else "c++", f"./{path.relative_to(folder)}"]
    return flags


def build(start: Path, sources: Sequence[Path], folder: Path, tools: Path) -> Built:
    """Build the program that begins in `start`, from files in `folder`, into `tools`."""
    headers = [path for path in sorted(folder.rglob("*")) if path.suffix in HEADER_SUFFIXES]
    code = [*sources, *filter(Path.is_file, headers)]
    parts = _parts(start, sources, code)
    for path in parts:
        # Visual Studio allows `void main`.
        path.write_bytes(re.sub(rb"\bvoid(?=\s+(?:_t)?main\s*\()", b"int", path.read_bytes()))
    if all(path.suffix == ".c" for path in parts):
        compiler = find_tool("C", "cc", "gcc", "clang")
        # Older compilers let a header define a variable for several files.
        dialects = [["-fcommon"]]
    else:
        compiler = find_tool("C++", "c++", "g++", "clang++")
        lenient = ["-D_GLIBCXX_ASSERTIONS", "-fpermissive"]
        # C++20 adds much, but it also drops some things, such as `cin >>` into a `char *`.
        dialects = [[*lenient, "-std=gnu++2a"], [*lenient, "-std=gnu++14"]]
    command = [compiler, "-w", *_source_flags(parts, code, folder)]
    command += _support_flags(compiler, "".join(map(source_text, code)), tools)
    command += [*_working_sanitizers(compiler, tools), "-o", str(tools / "program"), "-lm", "-ldl"]
    errors = []
    for dialect in dialects:
        try:
            run_compiler([*command, *dialect], folder)
            return Built([str(tools / "program")], plain_environment(), folder, code)
        except BuildError as error:
            errors.append(error)
    raise errors[0]


def preloading(tools: Path) -> dict[str, str]:
    """Return the settings that load the rig and the clock into a finished program, if any can."""
    if sys.platform != "linux":
        return {}
    try:
        compiler = find_tool("C", "cc", "gcc", "clang")
        run_compiler([compiler, "-w", "-shared", "-fPIC", "-o", "rig.so", *_RIG, "-ldl"], tools)
    except (NotUnderstood, BuildError):
        return {}
    # LD_PRELOAD cannot hold a path with a space in it, and LD_LIBRARY_PATH can.
    ours = {"LD_PRELOAD": "rig.so", "LD_LIBRARY_PATH": str(tools)}
    return {name: prepended(name, value) for name, value in ours.items()}
