"""Turns a source file, or a folder of them, into a program. It works on a scratch copy."""

import os
import re
import shutil
import sys
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.requirement import NotUnderstood
from diceshell.checker.running.compilers import BuildError, build_c, find_tool, run_compiler
from diceshell.common.errors import join_words
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import read_text

_C_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
SOURCE_SUFFIXES = (*_C_SUFFIXES, ".java", ".py")
_LEFT_OUT = re.compile(
    r"\..*|__MACOSX|__pycache__|Debug|Release|x64|ipch|venv|cmake-build.*|CMakeFiles"
)
_LARGEST_COPIED = 16 * MEBIBYTE
_MOST_FILES = 2_000
_MAIN = re.compile(r"\b(?:int|void)\s+(?:_t)?main\s*\(")
_QUICK_JAVA = ["-Xshare:auto", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


def _files_under(folder: Path) -> list[Path]:
    """Return a submission's own files, without links and without what editors leave behind."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not _LEFT_OUT.fullmatch(name)]
        files += (Path(parent, name) for name in names if not name.startswith("."))
        if len(files) > _MOST_FILES:
            raise NotUnderstood(f"it has over {_MOST_FILES:,} files; name the program's own folder")
    ordinary = (path for path in files if path.is_file() and not path.is_symlink())
    return sorted(path for path in ordinary if path.stat().st_size <= _LARGEST_COPIED)


def _copy(source: Path, scratch: Path) -> list[Path]:
    """Copy a file or a folder, with its code as UTF-8, and return the copies."""
    root, files = (source, _files_under(source)) if source.is_dir() else (source.parent, [source])
    copies = []
    for path in files:
        copy = scratch / path.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        # Python reads its own encoding line, so its files stay as they are.
        if path.suffix.lower() in (*_C_SUFFIXES, ".java", ".h", ".hpp"):
            copy.write_text(read_text(path, _LARGEST_COPIED), "utf-8")
        else:
            shutil.copy(path, copy)
        copies.append(copy)
    return copies


def _main_file(candidates: Sequence[Path], game: str) -> Path:
    """Return the file that starts the program. Among several, its name must tell."""
    for word in ("", game, "main"):
        named = [path for path in candidates if word in path.stem.lower()]
        if len(named) == 1:
            return named[0]
    names = join_words([path.name for path in candidates[:5]] or ["no file"])
    raise NotUnderstood(f"it is not clear which file starts the program: {names}")


def _with_main(sources: Sequence[Path]) -> list[Path]:
    return [path for path in sources if _MAIN.search(path.read_text("utf-8"))]


def _build_c(sources: list[Path], game: str, folder: Path, tools: Path) -> list[str]:
    """Build C or C++. Of several programs in one folder, the others are left out."""
    mains = _with_main(sources)
    others = set(mains) - {_main_file(mains, game)} if mains else set()
    return [str(build_c([path for path in sources if path not in others], folder, tools))]


def _build_java(sources: list[Path], game: str, folder: Path, tools: Path) -> list[str]:
    """Build Java. Upload sites rename files, so each gets the name of its public class again."""
    javac, java = find_tool("Java", "javac"), find_tool("Java", "java")
    for at, path in enumerate(sources):
        if public := re.search(
            r"(?m)^public\s+(?:final\s+)?class\s+(\w+)", path.read_text("utf-8")
        ):
            sources[at] = path.replace(path.with_name(f"{public[1]}.java"))
    names = [f"./{path.relative_to(folder)}" for path in dict.fromkeys(sources)]
    run_compiler(
        [javac, "-J-Xmx512m", "-encoding", "UTF-8", "-nowarn", "-d", str(tools), *names], folder
    )
    main = _main_file(_with_main(sources), game)
    text = main.read_text("utf-8")
    package = re.search(r"(?m)^\s*package\s+([\w.]+)", text)
    before_main = _MAIN.split(text)[0]
    *_, name = [main.stem, *re.findall(r"(?m)^(?:\w+ +)*class\s+(\w+)", before_main)]
    return [
        java,
        *_QUICK_JAVA,
        "-Xmx512m",
        "-cp",
        str(tools),
        f"{package[1]}.{name}" if package else name,
    ]


def _build_python(sources: list[Path], game: str) -> list[str]:
    """Find the file that no other imports, and check its syntax."""
    imports = b" ".join(
        b" ".join(re.findall(rb"(?m)^\s*(?:from|import) .*", p.read_bytes())) for p in sources
    )
    imported = set(re.findall(r"\w+", imports.decode(errors="replace")))
    main = _main_file([path for path in sources if path.stem not in imported] or sources, game)
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(main.read_bytes(), main.name, "exec")
    except (SyntaxError, ValueError) as error:
        raise BuildError("".join(traceback.format_exception_only(error))) from None
    return [sys.executable, str(main)]


def build(source: Path, game: str, folder: Path, tools: Path) -> list[str]:
    """Copy a submission into `folder`, build it in `tools`, and return its command."""
    copies = _copy(source, folder)

    def ending_in(*suffixes: str) -> list[Path]:
        return [path for path in copies if path.suffix.lower() in suffixes]

    if sources := ending_in(*_C_SUFFIXES):
        return _build_c(sources, game, folder, tools)
    if sources := ending_in(".java"):
        return _build_java(sources, game, folder, tools)
    if sources := ending_in(".py"):
        return _build_python(sources, game)
    if programs := [path for path in copies if os.access(path, os.X_OK)]:
        return [str(_main_file(programs, game))]
    raise NotUnderstood("it holds no C, C++, Java or Python source, and no program")
