"""Prepares Python programs, which need only a syntax check and the rig on PYTHONPATH."""

import ast
import os
import platform
import re
import site
import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from diceshell.checker.reporting.requirement import BuildError
from diceshell.checker.running.languages.language import Built, Language, files_needed
from diceshell.checker.running.languages.tools import (
    A_DISPLAY,
    plain_environment,
    prepended,
)
from diceshell.checker.running.sandbox.access import SUPPORT, own_python

_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
_UNREADABLE = (SyntaxError, ValueError, RecursionError, MemoryError)
# Matches the text before an imported module's name, even the second in `import random, numpy`.
_IMPORT = r"\b(?:from\s|import\s(?:[\w. ]+,)*)\s*"
_LIBRARY = "|".join(sorted(sys.stdlib_module_names))
_NEEDED_BY_RANDOM = ("bisect", "hashlib", "math", "operator", "warnings")
# Python 3.12 allows anything inside the braces of an f-string, even the string's own quotes.
_NEWER_SYNTAX = (
    {r"SyntaxError: f-string": "Python 3.12 to tell whether an f-string is right"}
    if sys.version_info < (3, 12)
    else {}
)


def _parsed(source: Path) -> ast.Module | None:
    """Return a source's syntax tree, or None if it cannot be parsed."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(source.read_bytes())
    except _UNREADABLE:
        return None


def _is_program(source: Path) -> bool:
    """Whether a source calls anything at the top level, outside definitions and assignments.

    A file with a syntax error counts as a program, so that it is built and the error is reported.
    """
    tree = _parsed(source)
    if tree is None:
        return True
    actions = (each for each in tree.body if not isinstance(each, _DEFINITIONS))
    return any(isinstance(node, ast.Call) for action in actions for node in ast.walk(action))


def _imports(source: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each import's leading dots and its names: `from ..a import b` gives 2 and [a, b]."""
    for node in ast.walk(_parsed(source) or ast.Module([], [])):
        if isinstance(node, ast.Import):
            yield from ((0, each.name.split(".")) for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = node.module.split(".") if node.module else []
            yield from ((node.level, [*module, each.name]) for each in node.names)


def _has_module(folder: Path, names: Sequence[str]) -> bool:
    """Whether an import such as `game.die` would find something from this folder."""
    first = folder / names[0]
    inside = [first / f"{name}.py" for name in ("__init__", *names[1:2])]
    return any(map(os.path.isfile, (folder / f"{names[0]}.py", *inside)))


def _import_root(start: Path) -> Path:
    """Return the folder that a program's imports are relative to.

    That is usually the folder of `start`. But if game/main.py has `import game.die` or `from .
    import die`, it is part of the package `game`, and the root is the folder above game/.
    """
    roots = [start.parent]
    for dots, names in _imports(start):
        if dots:
            roots += start.parents[dots : dots + 1]
        elif not _has_module(start.parent, names):
            packages = [folder for folder in start.parents if folder.name == names[0]]
            roots += [each.parent for each in packages if _has_module(each.parent, names)][:1]
    return min(roots, key=lambda root: len(root.parts))


def _files_used(source: Path, start: Path) -> list[Path]:
    """Return the student's own modules and packages that a source imports."""
    root = _import_root(start)
    paths = []
    for dots, names in _imports(source):
        place = source.joinpath(*[".."] * dots) if dots else root
        for name in names:
            paths += [place / f"{name}.py", place / name / "__init__.py"]
            place = place / name
    return list(filter(os.path.isfile, (Path(os.path.normpath(path)) for path in paths)))


def _check_syntax(source: Path) -> None:
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(source.read_bytes(), source.name, "exec")
    except _UNREADABLE as error:
        raise BuildError("".join(traceback.format_exception_only(error))) from None


def _refuse_hiding(root: Path, needed: Sequence[Path]) -> None:
    """Raise BuildError if a student's file hides a standard module that the program needs.

    The rig imports the real `random` first, so that here such a program might even seem to work.
    """
    imported = {names[0] for source in needed for dots, names in _imports(source) if not dots}
    if "random" in imported:
        imported.update(_NEEDED_BY_RANDOM)
    for name in sorted(imported & sys.stdlib_module_names - set(sys.builtin_module_names)):
        if (root / f"{name}.py").is_file():
            raise BuildError(f"error: {name}.py hides Python's own module {name}; rename that file")


def _rig_settings(environment: Mapping[str, str], tools: Path) -> dict[str, str]:
    """Return the environment variables that make Python load the rig and behave repeatably."""
    return {
        "PYTHONPATH": prepended(environment, "PYTHONPATH", str(SUPPORT)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


def _build(start: Path, sources: Sequence[Path], folder: Path, tools: Path) -> Built:
    """Check the syntax of a Python program and the modules that it imports, and return its command.

    Args:
        start: The file to run. If it is part of a package, it is run with `python -m`.
        sources: Not used, since the files that are needed are found by following the imports.
        folder: The scratch copy of the submission.
        tools: The folder for the build's output. Python writes nothing there.
    """
    needed = files_needed(start, _files_used)
    for source in needed:
        _check_syntax(source)
    environment = plain_environment() | _rig_settings({}, tools)
    # Libraries that were installed with `pip --user` are found from there, and not from HOME.
    environment |= {"PYTHONWARNINGS": "ignore", "PYTHONUSERBASE": site.getuserbase()}
    root = _import_root(start)
    _refuse_hiding(root, needed)
    if root == start.parent:
        arguments = [f"./{start.relative_to(folder)}"]
    else:
        environment["PYTHONPATH"] += f"{os.pathsep}{os.path.relpath(root, folder)}"
        arguments = ["-m", ".".join(start.relative_to(root).with_suffix("").parts)]
    return Built([sys.executable, *arguments], environment, folder, needed, own_python())


PYTHON = Language(
    suffixes=(".py",),
    is_program=_is_program,
    files_used=_files_used,
    root_of=_import_root,
    build=_build,
    rig_for_command=_rig_settings,
    reads_input=re.compile(r"\binput\s*\(|\bstdin\b"),
    test_library=re.compile(rf"{_IMPORT}(?:unittest|pytest|setuptools)\b"),
    out_of_reach={
        rf"{_IMPORT}secrets\b": "Python's secrets",
        rf"{_IMPORT}numpy\b": "NumPy",
        r"\bSystemRandom\b|urandom\b|\brandbytes\b": "the system's random bytes",
        r"\bgetrandbits\b": "getrandbits",
        r"\bshuffle\s*\(": "a shuffle",
        r"\b(?:\w+variate|gauss|triangular)\s*\(": "a distribution that is not even",
    },
    crash_report=re.compile(r"Traceback \(most|SyntaxError: Non-UTF-8"),
    crash_frame=re.compile(
        r'File "(?P<file>.+)", line (?P<line>\d+), in (?:<module>|(?P<function>\S+))'
    ),
    innermost_first=False,
    version=lambda start: f"Python {platform.python_version()}",
    machine_lacks={
        r"TclError: .*display|No module named '_?tkinter'\s*\Z|ImportError: libtk": A_DISPLAY,
        r"ModuleNotFoundError: No module named '([^']+)'.*\s*\Z": r"\1",
        # After a typo, the message continues with "Did you mean", so it does not match this.
        rf"AttributeError: module '({_LIBRARY})' has no attribute '(\w+)'\s*\Z": (
            r"a Python that has \1.\2"
        ),
        rf"ImportError: cannot import name '(\w+)' from '({_LIBRARY})' .*\s*\Z": (
            r"a Python that has \2.\1"
        ),
        **_NEWER_SYNTAX,
    },
)
