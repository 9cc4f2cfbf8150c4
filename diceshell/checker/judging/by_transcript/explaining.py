"""Explains a difference to a student.

An explanation has a message, the dice and answers that led to the difference, and the model's
output beside the program's.
"""

from collections.abc import Iterator, Sequence

from diceshell.checker.judging.by_transcript.attempt import (
    ENDS_EARLY,
    STILL_WAITS,
    THROWS_ON,
    Attempt,
    Difference,
    has_crashed,
    trouble_at,
)
from diceshell.checker.judging.by_transcript.format import Transcript
from diceshell.checker.reporting.requirement import Finding, unproved_fault
from diceshell.checker.running.crashes import at_crash_site, last_listed
from diceshell.checker.running.lines import quote, without_numbers
from diceshell.checker.running.run import Reply
from diceshell.checker.running.small_talk import is_worded_question, question_in
from diceshell.common.numbers import pluralize
from diceshell.render.layout import side_by_side
from diceshell.transcript.format import ANY_LINES

WIDTH = 75
"""The columns for two runs side by side."""
ENDS = "[ends]"
_LINES_BEFORE = 3
_LINES_AFTER = 2


def ellipsis_hints(transcript: Transcript) -> Iterator[str]:
    """Yield a hint for each `...` line that a word processor has turned into the character "…"."""
    for step in transcript.steps:
        for number, line in zip(step.numbers, step.expected, strict=True):
            if line.strip() == "…":
                yield (
                    f"Line {number} of {transcript.path.name} is the one character '…'. "
                    f"For any lines, write three dots: {ANY_LINES}"
                )


def _inputs_so_far(attempt: Attempt, step: int) -> Iterator[str]:
    """Yield lines that list the dice and answers up to a step, and any mismatch in the draws."""
    transcript = attempt.transcript
    due = sum(len(each.faces) for each in transcript.steps[: step + 1])
    surplus = attempt.surplus_by(step)
    says_when = transcript.says_when_dice_fall
    faces = transcript.faces[: max(0, due + min(0, surplus))]
    answers = [answer or "(empty)" for answer in transcript.answers[:step]]
    yield f"Dice so far: {last_listed(faces, ' ')}"
    yield f"Answers so far: {last_listed(answers, ', ')}"
    if surplus > 0 or (says_when and surplus < 0):
        drawn = pluralize(max(0, due + surplus), "draw")
        yield f"It had made {drawn} where the model had made {due}."


def models_next_action(transcript: Transcript, place: int) -> str:
    """Return what the model does after the output of a step, such as "[ends]"."""
    step = transcript.steps[place]
    if step.answer is not None:
        return f"[reads '{step.answer}']"
    return ENDS if transcript.must_exit else "[and so on]"


def programs_next_action(attempt: Attempt, place: int) -> str:
    """Return what the program does after the output of a step, such as "[crashes]"."""
    run = attempt.run
    if place < len(attempt.answered):
        return f"[reads '{attempt.answered[place].text}']"
    if attempt.was_stopped:
        return "[is stopped]"
    if has_crashed(run):
        return "[crashes, once it gets Enter]" if attempt.last_question else "[crashes]"
    if run.ending != "ended":
        return "[waits for an answer]"
    return "[ends, once it gets Enter]" if attempt.last_question else ENDS


def _around(lines: Sequence[str], marked: int) -> list[str]:
    """Return a few lines around the one at index `marked`, which gets a ">" in front.

    Blank lines are dropped. If the marked line is blank, the next line with text is marked.
    """
    before = [f"  {line}" for line in lines[:marked] if line.strip()]
    first, *after = [line for line in lines[marked:] if line.strip()]
    earlier = ["  ..."] if len(before) > _LINES_BEFORE else []
    # The last line says what happened next, so it is always shown.
    later = (
        after if len(after) <= _LINES_AFTER + 1 else [*after[: _LINES_AFTER - 1], "...", after[-1]]
    )
    return [*earlier, *before[-_LINES_BEFORE:], f"> {first}", *(f"  {line}" for line in later)]


def _compared(attempt: Attempt, difference: Difference) -> list[str]:
    """Return the lines around a difference in two columns: the model's, then the program's."""
    transcript = attempt.transcript
    place = difference.step
    by_model = [*transcript.steps[place].expected, models_next_action(transcript, place)]
    printed = [*attempt.outputs[place], programs_next_action(attempt, place)]
    model = _around(by_model, difference.line)
    program = _around(printed, difference.at)
    numbers = transcript.steps[difference.step].numbers
    line = numbers[min(difference.line, len(numbers) - 1)] if numbers else None
    source = f"{transcript.path.name}:{line}" if line else transcript.path.name
    return side_by_side([f"  The model ({source})", *model], ["  The program", *program], WIDTH)


def _screen_line(attempt: Attempt, difference: Difference) -> int:
    """Return the line number of a difference in the program's whole output."""
    run = attempt.run
    first = attempt.answered[difference.step - 1].line + 1 if difference.step else run.first_line
    last_place = len(attempt.outputs[difference.step]) - 1
    return min(first + min(difference.at, last_place), run.last_line_number)


def _asking(attempt: Attempt, reply: Reply) -> str:
    """Describe a program's wait for input, as "asks '...'" or "waits for an answer".

    The last line is quoted only if it looks like a question, or the cursor is still on it.
    """
    is_unfinished = not attempt.run.screen[: reply.place].endswith("\n")
    is_question = reply.question and (is_unfinished or is_worded_question(reply.question))
    return f"asks {quote(reply.question)}" if is_question else "waits for an answer"


def _course_message(attempt: Attempt, difference: Difference) -> str:
    """Return a message if the program asked, ended or threw where the model did not, or else ""."""
    place = difference.step
    step = attempt.transcript.steps[place]
    has_answered = place < len(attempt.answered)
    reply = attempt.answered[place] if has_answered else attempt.last_question
    asks = _asking(attempt, reply) if reply else "ends"
    model_asks = step.answer is not None or not attempt.transcript.must_exit
    by_model = f"asks {quote(question_in(step.expected))}" if model_asks else "ends"
    if difference.fault.topic == STILL_WAITS:
        return f"the program {asks if reply else 'goes on'} where the model ends"
    if difference.fault.topic == ENDS_EARLY:
        return f"the program ends where the model {by_model}"
    if difference.fault.topic == THROWS_ON:
        return f"the program throws on where the model {by_model}"
    # The program may have asked before throwing this step's dice.
    says_when = attempt.transcript.says_when_dice_fall
    missing = "".join(step.expected[difference.line : difference.line + 1])
    thrown_later = attempt.drawn_by(place) - reply.drawn if reply else 0
    if step.faces and says_when and attempt.surplus_by(place) < thrown_later and missing:
        return f"the program {asks} where the model throws and prints {quote(missing)}"
    return ""


def fault_of(attempt: Attempt, difference: Difference) -> Finding:
    """Turn a difference into a fault, with a message and the details that explain it.

    A crash or a hang is the most useful message, then a wrong course of the game, and then the
    difference's own message.
    """
    trouble = trouble_at(attempt, difference)
    message = trouble or _course_message(attempt, difference) or difference.fault.message
    cause = without_numbers(trouble) or difference.fault.topic
    expected = attempt.transcript.steps[difference.step].expected
    missing = "".join(expected[difference.line : difference.line + 1]).strip()
    details = (
        *_inputs_so_far(attempt, difference.step),
        *_compared(attempt, difference),
        *ellipsis_hints(attempt.transcript),
    )
    finding = unproved_fault(_screen_line(attempt, difference), message, cause, missing)
    finding = finding._replace(details=details)
    return at_crash_site(finding, attempt.run) if trouble else finding
