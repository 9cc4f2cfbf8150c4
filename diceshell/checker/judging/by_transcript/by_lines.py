"""Judges an attempt against the expected lines, under `--match words`, `exact` or `numbers`."""

from collections.abc import Iterator, Sequence

from diceshell.checker.judging.by_transcript.attempt import (
    ENDS_EARLY,
    STILL_WAITS,
    Attempt,
    Difference,
    has_crashed,
    mismatch,
)
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.judging.by_transcript.sentences import sentences_of
from diceshell.checker.running.lines import quote
from diceshell.transcript.diffs import LEGEND, spelt_out
from diceshell.transcript.format import ANY_LINES
from diceshell.transcript.matching import Comparison, lines_found, lines_used


def _without_blank_start(lines: Sequence[str]) -> list[str]:
    """Drop leading blank lines. A transcript cannot expect them, as they join its heading."""
    first = next((at for at, line in enumerate(lines) if line.strip()), len(lines))
    return list(lines[first:])


def expected_and_printed(
    transcript: Transcript, step: int, printed: list[str]
) -> tuple[list[str], list[str]]:
    """Return the expected and the printed lines of a step, prepared for comparing.

    The first step ignores leading blank lines. If the transcript has no `exit>`, its last step gets
    a final `...`, so that the program may print more.
    """
    expected = list(transcript.steps[step].expected)
    if step == len(transcript.steps) - 1 and not transcript.must_exit:
        while expected and not expected[-1].strip():
            expected.pop()
        expected.append(ANY_LINES)
    if step == 0:
        return _without_blank_start(expected), _without_blank_start(printed)
    return expected, printed


def step_fits(fits: Comparison, attempt: Attempt, step: int) -> bool:
    """Whether what was printed in one step fits its expected lines."""
    return fits(*expected_and_printed(attempt.transcript, step, attempt.outputs[step]))


def _places_with_text(lines: Sequence[str], start: int) -> list[int]:
    """Return the indexes, from `start` on, of the lines that are neither blank nor `...`."""
    return [at for at in range(start, len(lines)) if lines[at].strip() not in ("", ANY_LINES)]


def _first_mismatch(fits: Comparison, attempt: Attempt, step: int) -> tuple[int, int]:
    """Return the indexes of the first expected line and the first printed line that differ.

    If one side has no such line, its index is its number of lines.
    """
    lines = attempt.transcript.steps[step].expected
    output = attempt.outputs[step]
    expected, printed = expected_and_printed(attempt.transcript, step, output)
    found = lines_found(fits, expected, printed)
    used = lines_used(fits, expected[:found], printed)
    blank_start = len(lines) - len(_without_blank_start(lines)) if step == 0 else 0
    missing = _places_with_text(lines, blank_start + found)
    instead = _places_with_text(output, len(output) - len(printed) + used)
    if not missing and not instead:
        # Every expected line was found, so the extra text is on the last line, as when the model
        # prints "Again?" and the program prints "Again now?".
        missing = _places_with_text(lines, 0)[-1:]
        instead = _places_with_text(output, 0)[-1:]
    return min(missing, default=len(lines)), min(instead, default=len(output))


def _printed_instead(printed: str, expected: str) -> str:
    """Say that one line was printed in place of another. If they look alike, show their spaces."""

    def seen(line: str) -> str:
        return "".join(char for char in line if char.isprintable() and not char.isspace())

    if seen(printed) != seen(expected):
        return f"printed {quote(printed)}; expected {quote(expected)}"
    printed, expected = spelt_out(printed), spelt_out(expected.rstrip())
    return f"printed {quote(printed)}; expected {quote(expected)} {LEGEND}"


def _difference_in(fits: Comparison, attempt: Attempt, step: int) -> Difference:
    """Return the difference for a step whose output does not match, with a suitable message."""
    line, at = _first_mismatch(fits, attempt, step)
    missing = attempt.transcript.steps[step].expected[line : line + 1]
    instead = attempt.outputs[step][at : at + 1]
    is_last = step == len(attempt.answered) and not attempt.last_question
    is_question = not is_last and not _places_with_text(attempt.outputs[step], at + 1)
    goes_on = bool(_places_with_text(attempt.transcript.steps[step].expected, line + 1))
    if missing and instead and is_question and goes_on:
        message = f"the program asks {quote(instead[0])} where the model prints {quote(missing[0])}"
    elif missing and instead:
        message = _printed_instead(instead[0], missing[0])
    elif missing:
        verb = "ends" if is_last and attempt.run.ending == "ended" else "waits"
        message = f"the program {verb} without printing {quote(missing[0])}"
    else:
        message = f"printed {quote(''.join(instead))}, where nothing more was expected"
    cause = " ".join(sentence.shape for sentence in sentences_of(missing or instead))
    return Difference(step, line, at, mismatch(message, cause))


def _differences(fits: Comparison, attempt: Attempt) -> Iterator[Difference]:
    """Yield a difference for each step that does not match, and one if the run ended wrongly."""
    for step in range(len(attempt.outputs)):
        if not step_fits(fits, attempt, step):
            yield _difference_in(fits, attempt, step)
    last = len(attempt.outputs) - 1
    run = attempt.run
    has_ended = run.ending == "ended" and not attempt.last_question and not has_crashed(run)
    if last < len(attempt.transcript.answers):
        yield attempt.differs_at_end(last, ENDS_EARLY)
    elif attempt.transcript.must_exit and not has_ended:
        yield attempt.differs_at_end(last, STILL_WAITS)


def judge_by_lines(fits: Comparison, attempt: Attempt) -> Attempt:
    """Return an attempt with its differences from the expected lines."""
    return Attempt(attempt.feed, attempt.run, attempt.outputs, tuple(_differences(fits, attempt)))
