"""Finds the line of the student's source on which a program crashed, and what led up to it."""

import re
from collections.abc import Sequence
from pathlib import Path

from diceshell.checker.reporting.requirement import Finding
from diceshell.checker.running.languages import LANGUAGES
from diceshell.checker.running.languages.language import Built
from diceshell.checker.running.languages.tools import source_text
from diceshell.checker.running.lines import cleaned
from diceshell.checker.running.run import CrashSite, Run

_LONGEST_REPORT = 200_000
_LONGEST_LIST = 55
_LAST_LINES = 2


def _own_source(name: str, built: Built) -> Path | None:
    """Return the student's source file that a crash report names, or None if it is not theirs."""
    # If a file's name has spaces, the crash pattern may have captured only its last word.
    alike = [path for path in built.sources if f" {path.name}".endswith(f" {Path(name).name}")]
    # A Java file is compiled under the name of its class, whatever it was called.
    declaration = re.compile(rf"\bclass {re.escape(Path(name).stem)}\b")
    if name.endswith(".java") and not alike:
        alike = [path for path in built.sources if declaration.search(source_text(path))]
    # A path outside the run's own folder leads to a library, even if the file's name is the same.
    is_library = (
        name.startswith(("/", "../")) and "diceshell-" not in name and built.folder is not None
    )
    return None if is_library else next(iter(alike), None)


def crash_site(run: Run, built: Built) -> CrashSite | None:
    """Return the innermost line of the student's code in a run's stack trace, or None."""
    if run.status == 0:
        return None
    screen = run.screen[-_LONGEST_REPORT:]
    for language in LANGUAGES:
        report = language.crash_report.search(screen)
        if not report:
            continue
        text = screen[screen.rfind("\n", 0, report.start()) + 1 :]
        meanings = language.crash_meanings.items()
        meaning = next((words for pattern, words in meanings if re.search(pattern, text)), "")
        frames = list(language.crash_frame.finditer(text))
        for frame in frames if language.innermost_first else reversed(frames):
            if path := _own_source(frame["file"], built):
                line = int(frame["line"])
                code = "".join(source_text(path).split("\n")[line - 1 : line]).strip()
                name = str(path.relative_to(built.folder) if built.folder else path)
                return CrashSite(name, line, frame["function"] or "", code, meaning)
    return None


def last_listed(items: Sequence[object], separator: str) -> str:
    """Join items with `separator`, keeping only the end, after "...", if the text is too long."""
    text = separator.join(map(str, items[-_LONGEST_LIST:])) or "none"
    return text if len(text) <= _LONGEST_LIST else f"...{text[-_LONGEST_LIST:]}"


def at_crash_site(finding: Finding, run: Run) -> Finding:
    """Add the line of source on which the run crashed to a finding, if that line is known."""
    site = run.crash_site
    if site is None:
        return finding
    function = f", in {site.function}" if site.function else ""
    lines = [f"Line {site.line}{function}: {site.code[:200]}", *filter(None, [site.meaning])]
    return finding._replace(source=f"{site.file}:{site.line}", details=(*lines, *finding.details))


def with_crash(finding: Finding, run: Run) -> Finding:
    """Add details of a failed run to a finding: its dice, answers, last output and crash site."""
    answers = [reply.text or "(empty)" for reply in run.replies]
    details = [f"Dice so far: {last_listed(run.faces, ' ')}"] if run.faces else []
    details.append(f"Answers so far: {last_listed(answers, ', ')}")
    printed = run.without_crash_report(run.screen)[-2_000:].split("\n")
    last_lines = [text[:200] for _, text in cleaned(printed)][-_LAST_LINES:]
    details += ["The last that it printed:", *(f"  {text}" for text in last_lines or ["(nothing)"])]
    return at_crash_site(finding._replace(details=tuple(details)), run)
