"""Sorts a class's files into submissions, be they from Canvas, Moodle or a plain folder."""

import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.archives import Limits, is_zip, unpack
from diceshell.checker.copying import Files, files_of, is_students_work
from diceshell.common.errors import DiceError
from diceshell.common.reading import as_file_error, decoded_line, printable

_CLASS_LIMITS = Limits(files=100_000, mebibytes=2_048)
_HIDDEN = (".", "__MACOSX")
_CANVAS = re.compile(
    r"(?P<name>.+?)_(?P<late>late_)?(?P<id>[1-9]\d+)_"
    # A link or a text that is handed in has no submission's id.
    r"(?:[1-9]\d+_|(?=(?:link|text)\.html))(?P<file>.+)",
    re.IGNORECASE,
)
# Moodle writes a folder for each student, or else puts the folder's name before each file's.
_MOODLE = re.compile(
    r"(?P<name>.+)_(?P<id>\d+)_assignsubmission_(?:file|onlinetext)(?:_(?P<file>.*))?"
)
# Canvas numbers a file that is handed in again: dice-2.h.
_VERSION = re.compile(r"-(\d{1,3})(?=(?:\.\w+)?$)")
# A student's label names their feedback file, and a file's name may have 255 bytes.
_LONGEST_LABEL = 240


class Submission(NamedTuple):
    """All that one student handed in.

    Attributes:
        labels: What the student may be called in the grade book, the shortest first.
        paths: The files or the folder, each by the name that the student gave it.
    """

    labels: Sequence[str]
    paths: Files
    name: str
    id: str = ""
    is_late: bool = False

    def files(self) -> Files:
        """Return every file, by its name in a copy of the submission."""
        files: dict[Path, Path] = {}
        for name, path in self.paths.items():
            files |= files_of(path) if path.is_dir() else {name: path}
        return files


def _shown(name: str) -> str:
    """Return a file's name as text, even if it is not in UTF-8."""
    return printable(decoded_line(name))


def _version(name: str) -> int:
    """Return the number that Canvas gave to a file that was handed in again, or 0."""
    numbered = _VERSION.search(name)
    return int(numbered[1]) if numbered else 0


def _from_site(matches: Sequence[re.Match[str]], folder: Path) -> Submission:
    """Put together the files that a site has named after one student."""
    name = _shown(matches[0]["name"])
    id = matches[0]["id"]
    paths = {}
    # Of two files that had the same name, the one that was handed in last comes last, and stays.
    for match in sorted(matches, key=lambda match: _version(match["file"])):
        own_name = _VERSION.sub("", match["file"]) if match.re is _CANVAS else match["file"]
        paths[Path(own_name or match["file"])] = folder / match.string
    is_late = any(match.groupdict().get("late") for match in matches)
    return Submission([name, f"{name}_{id}"], paths, name, id, is_late)


def _from_path(path: Path) -> Submission:
    """Return the submission that is one file or one folder."""
    stem = _shown(path.name if path.is_dir() else path.stem)
    moodle = _MOODLE.fullmatch(stem)
    name, id = moodle.group("name", "id") if moodle else (stem, "")
    return Submission([stem, _shown(path.name)], {Path(path.name): path}, name, id)


def _is_only_paperwork(path: Path, stems: Counter[str]) -> bool:
    """Whether a file is a README, or a PDF beside its student's work. A lone PDF keeps its row."""
    if path.is_dir() or is_students_work(Path(path.name)):
        return False
    return path.suffix.lower() != ".pdf" or stems[path.stem] > 1 or path.stem.lower() == "readme"


def _is_only_a_remark(path: Path, paths: Sequence[Path]) -> bool:
    """Whether this is Moodle's online text from a student who handed in files as well."""
    student, online_text, _ = path.name.partition("_assignsubmission_onlinetext")
    files = f"{student}_assignsubmission_file"
    return bool(online_text) and any(other.name.startswith(files) for other in paths)


def _submissions(folder: Path, paths: Sequence[Path]) -> Iterator[Submission]:
    """Yield each student's submission."""
    stems = Counter(path.name if path.is_dir() else path.stem for path in paths)
    by_student: defaultdict[tuple[str, str], list[re.Match[str]]] = defaultdict(list)
    for path in paths:
        match = _MOODLE.fullmatch(path.name) or _CANVAS.fullmatch(path.name)
        if match and match["file"] and path.is_file():
            by_student[match["name"], match["id"]].append(match)
        elif not _is_only_paperwork(path, stems) and not _is_only_a_remark(path, paths):
            yield _from_path(path)
    for matches in by_student.values():
        yield _from_site(matches, folder)


def _by_label(submissions: Sequence[Submission]) -> dict[str, Submission]:
    """Give each submission a label of its own: its short one, its long one, or a numbered one."""
    counts = Counter(submission.labels[0] for submission in submissions)
    labelled: dict[str, Submission] = {}
    for submission in submissions:
        short, long = submission.labels
        wanted = short if counts[short] == 1 else long
        wanted = wanted.encode()[:_LONGEST_LABEL].decode(errors="ignore")
        label = wanted
        number = 1
        while label in labelled:
            number += 1
            label = f"{wanted} ({number})"
        labelled[label] = submission
    return dict(sorted(labelled.items()))


def _entries(folder: Path) -> list[Path]:
    with as_file_error("read", folder):
        return sorted(path for path in folder.iterdir() if not path.name.startswith(_HIDDEN))


def _unpacked_class(path: Path, scratch: Path) -> Path:
    """Unpack a class's zip, and return the folder that holds the submissions."""
    unpack(path, scratch, _CLASS_LIMITS, lambda name: not name.parts[0].startswith(_HIDDEN))
    entries = _entries(scratch)
    # Zipping a folder puts the folder itself in the zip.
    is_wrapped = (
        len(entries) == 1 and entries[0].is_dir() and not _MOODLE.fullmatch(entries[0].name)
    )
    return entries[0] if is_wrapped else scratch


@contextmanager
def open_class(path: Path) -> Iterator[dict[str, Submission]]:
    """Yield the submissions in a folder or a zip, by student. They last as long as the block."""
    with tempfile.TemporaryDirectory(prefix="diceshell-", ignore_cleanup_errors=True) as scratch:
        folder = _unpacked_class(path, Path(scratch)) if is_zip(path) else path
        submissions = _by_label(list(_submissions(folder, _entries(folder))))
        if not submissions:
            raise DiceError(f"{path} holds no submissions")
        yield submissions
