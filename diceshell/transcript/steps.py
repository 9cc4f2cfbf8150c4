"""Replays one step of a transcript: types its command and its answers, and compares the output."""

from itertools import pairwise
from typing import NamedTuple

from diceshell.common.errors import DiceError
from diceshell.transcript.answers import FoundAnswer, find_answer
from diceshell.transcript.diffs import first_missing
from diceshell.transcript.driver import Driver, ShellOutput
from diceshell.transcript.format import (
    ANY_LINES,
    FENCE,
    NEARLY_A_PROMPT,
    CommandStep,
    misprinted_prompt,
)
from diceshell.transcript.matching import (
    line_matches,
    matches,
    matches_with_blanks,
    trimmed,
    without_last_blanks,
)
from diceshell.transcript.updating import WouldCheckLess, updated

_ERROR = "error:"


class MissingLine(NamedTuple):
    """An expected line beside a `...` that is not in the output.

    Attributes:
        number: Its line number in the file.
        message: Quotes it, and the closest real line.
        can_be_mended: Whether an update can refresh the lines there without checking less.
    """

    number: int
    message: str
    can_be_mended: bool


class ReplayedStep(NamedTuple):
    """What the replay of one step found.

    Attributes:
        body: The step's body as it would have to be to match. It is unchanged wherever it does
            match, and also wherever it cannot be mended.
        missing: The lines beside a `...` that were not found.
        answer_numbers: The line numbers of its answers.
    """

    body: list[str]
    missing: list[MissingLine]
    answer_numbers: list[int]


def _compare(
    expected: list[str], number: int, printed: list[str], is_fixed: bool
) -> tuple[list[str], list[MissingLine]]:
    """Return the expected lines of one typed line as they should be, and any that is not found.

    Args:
        expected: The transcript's lines up to the next answer or command.
        number: The line number of the first of them.
        printed: The output.
        is_fixed: Whether blank lines at the end count too.
    """
    missing = []
    lines = expected
    if not matches(expected, printed):
        try:
            lines = updated(expected, printed)
        except WouldCheckLess:
            return expected, [_missing_line(expected, number, printed, can_be_mended=False)]
        if ANY_LINES in trimmed(expected):
            missing.append(_missing_line(expected, number, printed, can_be_mended=True))
    if is_fixed and not matches_with_blanks(lines, printed):
        last_blanks = printed[len(without_last_blanks(printed)) :]
        lines = trimmed(lines) + last_blanks
    return lines, missing


def _missing_line(
    expected: list[str], number: int, printed: list[str], can_be_mended: bool
) -> MissingLine:
    """Describe the first of the `expected` lines, which start at `number`, that is not found."""
    at, message = first_missing(expected, printed)
    return MissingLine(number + at, message, can_be_mended)


def _refuse_stray_markup(step: CommandStep, printed: list[str]) -> None:
    """Raise DiceError if an expected line looks like a command or a fence, and was not printed."""
    for number, expected in enumerate(step.body, step.number + 1):
        is_prompt = NEARLY_A_PROMPT.match(expected)
        if not is_prompt and not FENCE.match(expected):
            continue
        if any(line_matches(expected.rstrip(), line) for line in printed):
            continue
        if is_prompt:
            raise misprinted_prompt(number)
        raise DiceError(f"line {number} is a Markdown fence; close the block before it")


def _unanswered(reply: ShellOutput) -> DiceError:
    """Build the error for a question whose answer cannot be told in the transcript."""
    said = f"after '{reply.lines[-1]}' " if reply.lines else ""
    question = (reply.question or "").rstrip()
    return DiceError(
        f"{said}the shell asks '{question}', but no line answers that, or it is unclear which; "
        "write the question and its answer on one line"
    )


class _Exchange(NamedTuple):
    """One typed line's output, with the transcript's lines for it.

    Attributes:
        reply: What the shell printed, and what it then asked.
        expected: The transcript's lines up to the next answer or command.
        answer: The answer to the question in `reply`, or None if the command has finished.
    """

    reply: ShellOutput
    expected: list[str]
    answer: FoundAnswer | None


def _type_step(driver: Driver, step: CommandStep) -> list[_Exchange]:
    """Type a step's command, and then an answer to each question, until the command finishes."""
    exchanges: list[_Exchange] = []
    rest = step.body
    reply = driver.enter(step.command)
    while reply.question is not None:
        answer = find_answer(rest, reply.lines, reply.question)
        if answer is None:
            # The real trouble may be an earlier line that was taken for an answer.
            _refuse_wrong_answers([*exchanges, _Exchange(reply, rest, None)])
            raise _unanswered(reply)
        exchanges.append(_Exchange(reply, rest[: answer.at], answer))
        rest = rest[answer.at + 1 :]
        reply = driver.enter(answer.text)
    return [*exchanges, _Exchange(reply, rest, None)]


def _refuse_wrong_answers(exchanges: list[_Exchange]) -> None:
    """Raise DiceError if what follows a reworded question shows that its line was no answer."""
    for (asked, _, answer), (reply, expected, _) in pairwise(exchanges):
        if answer is None or not answer.is_reworded:
            continue
        is_unchanged = matches(expected, reply.lines)
        expects_error = any(line.startswith(_ERROR) for line in expected)
        is_refused = any(line.startswith(_ERROR) for line in reply.lines) and not expects_error
        if is_refused or (answer.needs_proof and not is_unchanged):
            raise _unanswered(asked)


def replay_step(driver: Driver, step: CommandStep, is_fixed: bool = False) -> ReplayedStep:
    """Type a step's command and answers, and compare the output of each.

    Raises DiceError if the replay cannot go on, as when a question has no answer.

    Args:
        driver: The shell to type into.
        step: The step as the file has it.
        is_fixed: Whether blank lines before a prompt or a question count too.
    """
    exchanges = _type_step(driver, step)
    _refuse_wrong_answers(exchanges)
    printed = [line for exchange in exchanges for line in exchange.reply.lines]
    _refuse_stray_markup(step, printed)
    replayed = ReplayedStep([], [], [])
    number = step.number + 1
    for reply, expected, answer in exchanges:
        lines, missing = _compare(expected, number, reply.lines, is_fixed)
        replayed.body.extend(lines)
        replayed.missing.extend(missing)
        number += len(expected)
        if answer:
            replayed.body.append(answer.as_asked)
            replayed.answer_numbers.append(number)
            number += 1
    return replayed
