"""Sorts a class's download into submissions. Every file goes to one student, or is ignored."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.classroom.entries import FileOrFolder
from diceshell.checker.classroom.layout import Layout, find_layout, site_files
from diceshell.checker.classroom.sites import SITES
from diceshell.checker.classroom.sites.site import Site, SiteFile, UnclearLayout, by_student
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.running.archives import BadMember, Limits, is_archive, stem_of, unpack
from diceshell.checker.running.copying import is_log
from diceshell.checker.running.languages import language_of
from diceshell.common.errors import DiceError
from diceshell.common.reading import printable, shown_path

_CLASS_LIMITS = Limits(files=100_000, mebibytes=2_048)
# A student's label names their feedback file, and a file's name may have 255 bytes.
_LONGEST_LABEL = 240


class Download(NamedTuple):
    """A class's files, sorted by student.

    Attributes:
        layout: The name of the layout, such as "files" or "canvas".
        submissions: Each student's submission, keyed by the label of their row.
        ignored: The paths, within the download, of the files and folders that belong to no student.
        warnings: A message for each member of the archive that could not be unpacked, and that
            belongs neither to a student nor to an ignored entry.
    """

    layout: str
    submissions: dict[str, Submission]
    ignored: list[str]
    warnings: list[str]


def _from_site(site: Site, files: Sequence[SiteFile], name: str) -> Submission:
    """Build one student's submission from their files. `name` is the student's name to show."""
    first = files[0]
    current, replaced = site.own_files(files)
    label = printable(first.entry.name if first.entry.is_folder else name)
    # Canvas gives a report the name of the file that it is attached to. Prefer a source file or a
    # log, so that the report opens as text.
    text_first = sorted(
        (file for file in files if file.entry not in replaced),
        key=lambda file: (not language_of(file.entry.path), not is_log(file.entry.path)),
    )
    feedback_names = map(site.feedback_name, text_first) if site.feedback_name else ()
    return Submission(
        labels=[label, f"{label}_{first.id}"],
        entries=current,
        name=printable(name),
        id=first.id,
        is_late=any(file.is_late for file in files),
        feedback_name=printable(next(filter(None, feedback_names), "")),
        remarks=tuple(f"not marked: the earlier {printable(entry.name)}" for entry in replaced),
    )


def _stem(entry: FileOrFolder) -> str:
    return entry.name if entry.is_folder else stem_of(entry.name)


def _from_entries(entries: Sequence[FileOrFolder]) -> Iterator[Submission]:
    """Yield a submission for each entry. A PDF is skipped if another entry has the same stem."""
    stems = Counter(map(_stem, entries))
    for entry in entries:
        stem = _stem(entry)
        if stems[stem] == 1 or entry.path.suffix.lower() != ".pdf":
            yield Submission(
                [printable(stem), printable(entry.name)], {entry.name: entry}, printable(stem)
            )


def _submissions(layout: Layout) -> Iterator[Submission]:
    """Yield each student's submission. An entry outside the site's scheme gets its own row."""
    named: set[FileOrFolder] = set()
    if site := SITES.get(layout.name):
        students = by_student(site_files(site, layout.entries))
        names = site.student_names(students)
        for files, name in zip(students, names, strict=True):
            named.update(file.entry for file in files)
            yield _from_site(site, files, name)
    yield from _from_entries([entry for entry in layout.entries if entry not in named])


def _by_label(submissions: Sequence[Submission]) -> dict[str, Submission]:
    """Key the submissions by unique labels, in sorted order.

    The short label is used unless two submissions share it: amy.py alone is "amy", but beside amy.c
    it is "amy.py". If the long labels clash too, a number is added, as in "amy.py (2)".
    """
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


def _build_download(root: Path, bad_members: Sequence[BadMember], layout: Layout) -> Download:
    """Build the Download: the students' submissions, the ignored entries and any warnings."""
    submissions = _by_label(list(_submissions(layout)))
    used = {entry for each in submissions.values() for entry in each.entries.values()}
    left_over = [entry for entry in (*layout.ignored, *layout.entries) if entry not in used]
    ignored = sorted(printable(shown_path(entry.path.relative_to(root))) for entry in left_over)
    # An entry such as ../x has no place inside the download, so it belongs to no student.
    owned = {entry.path for entry in (*used, *left_over)}
    homeless = [each for each in bad_members if owned.isdisjoint((each.place, *each.place.parents))]
    return Download(layout.name, submissions, ignored, [each.message for each in homeless])


@contextmanager
def open_download(path: Path, layout: str = "") -> Iterator[Download]:
    """Open a class's folder or archive, and yield its files sorted by student.

    An archive is unpacked into a temporary folder, which is deleted when the `with` block ends.
    `layout` is the value of `--layout`, or "" to detect the layout.
    """
    with tempfile.TemporaryDirectory(prefix="diceshell-", ignore_cleanup_errors=True) as scratch:
        is_zipped = is_archive(path)
        root = Path(scratch) if is_zipped else path
        unwritten = []
        if is_zipped:
            unwritten = unpack(path, root, _CLASS_LIMITS)
        bad_members = [each._replace(place=root / each.place) for each in unwritten]
        try:
            found = find_layout(root, bad_members, layout, is_zipped)
        except UnclearLayout as doubt:
            raise DiceError(f"the layout is unclear: {printable(str(doubt))}") from None
        download = _build_download(root, bad_members, found)
        if not download.submissions:
            raise DiceError(f"{path} holds no submissions")
        yield download
