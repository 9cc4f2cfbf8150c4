"""Judges an attempt line by line: under `words`, `exact` or `numbers`."""

from collections.abc import Sequence

from diceshell.checker.transcripts.attempt import (
    ENDS_EARLY,
    STILL_WAITS,
    Attempt,
    Difference,
    has_crashed,
)
from diceshell.checker.transcripts.comparing import (
    Comparison,
    lines_found,
    lines_used,
)
from diceshell.checker.transcripts.format import Transcript
from diceshell.checker.transcripts.sentences import sentences_of
from diceshell.transcript.format import ANY_LINES

LONGEST_QUOTE = 160


def quote(text: str) -> str:
    """Write a line, or the start of a long one, in quotes."""
    return f"'{text.strip()[:LONGEST_QUOTE]}'"


def _without_blank_start(lines: Sequence[str]) -> list[str]:
    """Drop the blank lines at the start of a screen, where a transcript has its heading."""
    first = next((at for at, line in enumerate(lines) if line.strip()), len(lines))
    return list(lines[first:])


def expected_and_printed(
    transcript: Transcript, stretch: int, printed: list[str]
) -> tuple[list[str], list[str]]:
    """Return the two sides of a stretch, as they are to be compared."""
    expected = list(transcript.stretches[stretch].expected)
    if stretch == len(transcript.stretches) - 1 and not transcript.must_exit:
        while expected and not expected[-1].strip():
            expected.pop()
        expected.append(ANY_LINES)
    if stretch == 0:
        return _without_blank_start(expected), _without_blank_start(printed)
    return expected, printed


def stretch_fits(fits: Comparison, attempt: Attempt, stretch: int) -> bool:
    """Whether what was printed in one stretch fits its expected lines."""
    return fits(*expected_and_printed(attempt.transcript, stretch, attempt.outputs[stretch]))


def _places_with_text(lines: Sequence[str], start: int) -> list[int]:
    """Return the places, from `start` on, of the lines that are neither blank nor a wildcard."""
    return [at for at in range(start, len(lines)) if lines[at].strip() not in ("", ANY_LINES)]


def _parting(fits: Comparison, attempt: Attempt, stretch: int) -> tuple[int, int]:
    """Return the places of the first expected line and the first printed line that differ."""
    lines = attempt.transcript.stretches[stretch].expected
    output = attempt.outputs[stretch]
    expected, printed = expected_and_printed(attempt.transcript, stretch, output)
    found = lines_found(fits, expected, printed)
    used = lines_used(fits, expected[:found], printed)
    blank_start = len(lines) - len(_without_blank_start(lines)) if stretch == 0 else 0
    missing = _places_with_text(lines, blank_start + found)
    instead = _places_with_text(output, len(output) - len(printed) + used)
    if not missing and not instead:
        # Every line was found, so what is too much stands on the last: "Again?", "Again now?"
        missing = _places_with_text(lines, 0)[-1:]
        instead = _places_with_text(output, 0)[-1:]
    return min(missing, default=len(lines)), min(instead, default=len(output))


def _difference_in(fits: Comparison, attempt: Attempt, stretch: int) -> Difference:
    """Say how a stretch that does not fit differs."""
    line, at = _parting(fits, attempt, stretch)
    missing = attempt.transcript.stretches[stretch].expected[line : line + 1]
    instead = attempt.outputs[stretch][at : at + 1]
    has_ended = attempt.run.ending == "ended" and stretch == len(attempt.run.replies)
    if missing and instead:
        message = f"printed {quote(instead[0])}; expected {quote(missing[0])}"
    elif missing:
        verb = "ends" if has_ended else "waits"
        message = f"the program {verb} without printing {quote(missing[0])}"
    else:
        message = f"printed {quote(''.join(instead))}, where nothing more was expected"
    cause = " ".join(sentence.shape for sentence in sentences_of(missing or instead))
    return Difference(stretch, line, at, message, cause)


def first_difference(fits: Comparison, attempt: Attempt) -> Difference | None:
    """Compare each stretch that was reached, and then the way in which the run ended."""
    for stretch in range(len(attempt.outputs)):
        if not stretch_fits(fits, attempt, stretch):
            return _difference_in(fits, attempt, stretch)
    last = len(attempt.outputs) - 1
    if last < len(attempt.transcript.answers):
        return attempt.differs_at_end(last, ENDS_EARLY)
    run = attempt.run
    has_ended = run.ending == "ended" and not attempt.asks_at_the_end and not has_crashed(run)
    if attempt.transcript.must_exit and not has_ended:
        return attempt.differs_at_end(last, STILL_WAITS)
    return None


def judge_by_lines(fits: Comparison, attempt: Attempt) -> Attempt:
    """Return an attempt with its first difference, if it has one."""
    return attempt._replace(difference=first_difference(fits, attempt))
