"""Sorts a class's download into submissions. Every file goes to one student, or is ignored."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from diceshell.checker.archives import BadMember, Limits, is_archive, stem_of, unpack
from diceshell.checker.classroom.entries import FileOrFolder
from diceshell.checker.classroom.layout import Layout, find_layout, site_files
from diceshell.checker.classroom.sites import SITES
from diceshell.checker.classroom.sites.site import Site, SiteFile, UnclearLayout, by_student
from diceshell.checker.classroom.submission import Submission
from diceshell.checker.copying import is_log
from diceshell.checker.running.languages import language_of
from diceshell.common.errors import DiceError
from diceshell.common.reading import printable, shown_path

_CLASS_LIMITS = Limits(files=100_000, mebibytes=2_048)
# A student's label names their feedback file, and a file's name may have 255 bytes.
_LONGEST_LABEL = 240


class Download(NamedTuple):
    """A class's files.

    Attributes:
        submissions: By the label of each student's row.
        ignored: The files and folders that belong to no row, as they are named in the download.
        warnings: What could not be unpacked, and belongs to no row either.
    """

    layout: str
    submissions: dict[str, Submission]
    ignored: list[str]
    warnings: list[str]


def _from_site(site: Site, files: Sequence[SiteFile], name: str) -> Submission:
    """Put together the files that a site has named after one student."""
    first = files[0]
    current, replaced = site.own_files(files)
    label = printable(first.entry.name if first.entry.is_folder else name)
    # Canvas shows a report under the name of the file that it is attached to, so that must be text.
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
    """Yield a submission for each entry, apart from a PDF beside its student's work."""
    stems = Counter(map(_stem, entries))
    for entry in entries:
        stem = _stem(entry)
        if stems[stem] == 1 or entry.path.suffix.lower() != ".pdf":
            yield Submission(
                [printable(stem), printable(entry.name)], {entry.name: entry}, printable(stem)
            )


def _submissions(layout: Layout) -> Iterator[Submission]:
    """Yield each student's submission. What a site did not name gets a row of its own."""
    named: set[FileOrFolder] = set()
    if site := SITES.get(layout.name):
        students = by_student(site_files(site, layout.entries))
        names = site.student_names([files[0].student for files in students])
        for files, name in zip(students, names, strict=True):
            named.update(file.entry for file in files)
            yield _from_site(site, files, name)
    yield from _from_entries([entry for entry in layout.entries if entry not in named])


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


def _sorted_out(root: Path, bad_members: Sequence[BadMember], layout: Layout) -> Download:
    """Return the students' submissions, and whatever is left over."""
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
    """Yield what a folder or an archive contains. Its files last as long as the block."""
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
        download = _sorted_out(root, bad_members, found)
        if not download.submissions:
            raise DiceError(f"{path} holds no submissions")
        yield download
