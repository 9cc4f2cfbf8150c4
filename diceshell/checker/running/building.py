"""Turns a source file, or a folder of them, into a program. It works on a scratch copy.

C and C++ are built with bounds checks on, and with what Visual Studio programs expect.
"""

import os
import re
import resource
import shutil
import subprocess
import sys
import traceback
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from diceshell.checker.requirement import NotUnderstood
from diceshell.common.errors import join_words
from diceshell.common.limits import MEBIBYTE
from diceshell.common.reading import read_text

_SUPPORT = Path(__file__).parent / "support"
_BUILD_SECONDS = 60
_COMPILER_MEMORY = 2**32
_VISUAL_STUDIO = re.compile(
    r"\b(?:stdafx|pch|tchar|conio|windows)\.h|\b(?:f?printf|scanf|gets|strcpy|_strupr)_s\b"
    r'|\bsystem\s*\(\s*"(?:pause|cls)',
    re.IGNORECASE,
)
_VISUAL_STUDIO_HEADERS = "stdafx StdAfx pch tchar conio windows Windows targetver SDKDDKVer"
_BOUNDS = ["-fsanitize=bounds", "-fno-sanitize-recover=bounds"]
SANITIZER_SETTINGS = {"ASAN_OPTIONS": "detect_leaks=0:verify_asan_link_order=0:symbolize=0"}

_C_SUFFIXES = (".c", ".cpp", ".cc", ".cxx")
SOURCE_SUFFIXES = (*_C_SUFFIXES, ".java", ".py")
_LEFT_OUT = re.compile(
    r"\..*|__MACOSX|__pycache__|Debug|Release|x64|ipch|venv|cmake-build.*|CMakeFiles"
)
_LARGEST_COPIED = 16 * MEBIBYTE
_MOST_FILES = 2_000
_MAIN = re.compile(r"\b(?:int|void)\s+(?:_t)?main\s*\(")
_QUICK_JAVA = ["-Xshare:auto", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"]


class BuildError(Exception):
    """The student's source does not compile. The message is the compiler's."""


def _find_tool(language: str, *names: str) -> str:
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


def _run_compiler(command: Sequence[str], folder: Path) -> None:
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
    """Return the flags of the strongest checks under which an empty program runs reliably."""
    (tools / "empty.c").write_text("int main(void) { return 0; }")
    for flags in (["-fsanitize=address", *_BOUNDS], _BOUNDS):
        with suppress(BuildError, subprocess.SubprocessError):
            _run_compiler([compiler, *flags, "-w", "empty.c", "-o", "empty"], tools)
            # Some versions of the address sanitizer fail to start now and then on newer kernels.
            for _ in range(20):
                subprocess.run(
                    tools / "empty",
                    env=SANITIZER_SETTINGS,
                    stderr=subprocess.DEVNULL,
                    timeout=2,
                    check=True,
                )
            return flags
    return []


def _visual_studio_flags(tools: Path) -> list[str]:
    """Make the headers that Visual Studio has, and return the flags that bring them in."""
    for name in _VISUAL_STUDIO_HEADERS.split():
        (tools / f"{name}.h").touch()
    shims = ["-include", str(_SUPPORT / "visual_studio.h")]
    return ["-I", str(tools), *shims, "-x", "c", str(_SUPPORT / "visual_studio.c")]


def _compile_c(sources: Sequence[Path], folder: Path, tools: Path) -> Path:
    """Build C and C++ files, which are in the scratch `folder`, into a program in `tools`."""
    if any(source.suffix != ".c" for source in sources):
        compiler = _find_tool("C++", "c++", "g++", "clang++")
        command = [compiler, "-D_GLIBCXX_ASSERTIONS", "-fpermissive"]
    else:
        compiler = _find_tool("C", "cc", "gcc", "clang")
        command = [compiler]
    command += ["-w", "-I.", *_working_sanitizers(compiler, tools)]
    for source in sources:
        # Visual Studio allows `void main`.
        text = re.sub(r"\bvoid(?=\s+(?:_t)?main\s*\()", "int", source.read_text("utf-8"))
        source.write_text(text, "utf-8")
        language = "c" if source.suffix == ".c" else "c++"
        command += ["-x", language, f"./{source.relative_to(folder)}"]
    texts = (path.read_text("utf-8") for path in (*sources, *folder.rglob("*.h")))
    if any(map(_VISUAL_STUDIO.search, texts)):
        command += _visual_studio_flags(tools)
    _run_compiler([*command, "-o", str(tools / "program"), "-lm"], folder)
    return tools / "program"


def build_clock(tools: Path) -> dict[str, str]:
    """Build the `time()` that the checker can set, and return the environment that loads it."""
    with suppress(NotUnderstood, BuildError):
        if sys.platform == "linux":
            compiler = _find_tool("C", "cc", "gcc", "clang")
            _run_compiler(
                [compiler, "-shared", "-fPIC", "-o", "clock.so", str(_SUPPORT / "clock.c")], tools
            )
            return {"LD_PRELOAD": f"{tools / 'clock.so'} {os.environ.get('LD_PRELOAD', '')}"}
    return {}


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
    if source.is_dir():
        root = source
        files = _files_under(source)
    else:
        root = source.parent
        files = [source]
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
    # Every name holds "", so the first round settles it when there is only one candidate.
    for word in ("", game, "main"):
        named = [path for path in candidates if word in path.stem.lower()]
        if len(named) == 1:
            return named[0]
    names = join_words([path.name for path in candidates[:5]] or ["no file"])
    raise NotUnderstood(f"it is not clear which file starts the program: {names}")


def _with_main(sources: Sequence[Path]) -> list[Path]:
    """Return the C, C++ or Java files that define `main`."""
    return [path for path in sources if _MAIN.search(path.read_text("utf-8"))]


def _build_c(sources: list[Path], game: str, folder: Path, tools: Path) -> list[str]:
    """Build C or C++. Of several programs in one folder, the others are left out."""
    mains = _with_main(sources)
    others = set(mains) - {_main_file(mains, game)} if mains else set()
    wanted = [path for path in sources if path not in others]
    return [str(_compile_c(wanted, folder, tools))]


def _name_after_public_class(source: Path) -> Path:
    """Rename a Java file as `javac` demands, since upload sites change names. Return its path."""
    public = re.search(r"(?m)^public\s+(?:final\s+)?class\s+(\w+)", source.read_text("utf-8"))
    return source.replace(source.with_name(f"{public[1]}.java")) if public else source


def _main_class(source: Path) -> str:
    """Return the full name of the Java class that holds `main`: the last to begin before it."""
    text = source.read_text("utf-8")
    before_main = _MAIN.split(text)[0]
    classes = re.findall(r"(?m)^(?:\w+ +)*class\s+(\w+)", before_main)
    name = classes[-1] if classes else source.stem
    package = re.search(r"(?m)^\s*package\s+([\w.]+)", text)
    return f"{package[1]}.{name}" if package else name


def _build_java(sources: list[Path], game: str, folder: Path, tools: Path) -> list[str]:
    """Build Java, and return the command that runs it."""
    javac = _find_tool("Java", "javac")
    java = _find_tool("Java", "java")
    sources = [_name_after_public_class(path) for path in sources]
    # Two files may have been given one name, which must be passed only once.
    names = [f"./{path.relative_to(folder)}" for path in dict.fromkeys(sources)]
    _run_compiler(
        [javac, "-J-Xmx512m", "-encoding", "UTF-8", "-nowarn", "-d", str(tools), *names], folder
    )
    main = _main_file(_with_main(sources), game)
    return [java, *_QUICK_JAVA, "-Xmx512m", "-cp", str(tools), _main_class(main)]


def _imported_names(sources: Sequence[Path]) -> set[str]:
    """Return every word on the import lines of some Python files."""
    words: set[str] = set()
    for path in sources:
        for line in re.findall(rb"(?m)^\s*(?:from|import) .*", path.read_bytes()):
            words.update(re.findall(r"\w+", line.decode(errors="replace")))
    return words


def _build_python(sources: list[Path], game: str) -> list[str]:
    """Find the file that no other imports, and check its syntax."""
    imported = _imported_names(sources)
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
