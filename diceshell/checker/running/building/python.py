"""Prepares Python, which needs only a check of its syntax and the rig on its path."""

import ast
import re
import sys
import traceback
import warnings
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.requirement import BuildError
from diceshell.checker.running.building.tools import (
    SUPPORT,
    Built,
    plain_environment,
    prepended,
    source_text,
)

SUFFIXES = (".py",)
_DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Assign, ast.AnnAssign)
_IMPORT_LINE = re.compile(r"(?m)^\s*(?:from|import) .*")


def used_by(source: Path, files: Sequence[Path]) -> list[Path]:
    """Return the files that a source imports."""
    words = re.findall(r"\w+", " ".join(_IMPORT_LINE.findall(source_text(source))))
    return [path for path in files if path.suffix in SUFFIXES and path.stem in words]


def start_files(sources: Sequence[Path]) -> list[Path]:
    """Return the files that no other imports."""
    imported = {used for path in sources for used in used_by(path, sources) if used != path}
    starts = [path for path in sources if path not in imported and path.stem != "__init__"]
    return starts or list(sources)


def is_program(source: Path) -> bool:
    """Whether a source does more than define things. One that is broken may be meant to."""
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(source.read_bytes()).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return True
    actions = (each for each in statements if not isinstance(each, _DEFINITIONS))
    return any(isinstance(node, ast.Call) for action in actions for node in ast.walk(action))


def rig_settings() -> dict[str, str]:
    """Return the settings under which any Python finds the rig, and runs alike every time."""
    return {
        "PYTHONPATH": prepended("PYTHONPATH", str(SUPPORT)),
        "PYTHONHASHSEED": "0",
        "PYTHONUTF8": "1",
    }


def build(start: Path, sources: Sequence[Path], folder: Path, tools: Path) -> Built:
    """Return the program that begins in `start`, if its syntax is right."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compile(start.read_bytes(), start.name, "exec")
    except (SyntaxError, ValueError) as error:
        raise BuildError("".join(traceback.format_exception_only(error))) from None
    # A grader's own settings for Python, such as PYTHONSAFEPATH, are not the student's.
    environment = {
        name: value for name, value in plain_environment().items() if not name.startswith("PYTHON")
    }
    environment |= rig_settings() | {"PYTHONWARNINGS": "ignore"}
    return Built([sys.executable, str(start)], environment, folder, sources)
