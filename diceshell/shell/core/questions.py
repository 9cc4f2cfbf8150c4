"""Asks the user questions: for input that a command needs, and to confirm discarding a game."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from diceshell.common.errors import DiceError
from diceshell.common.reading import printable
from diceshell.shell.core.context import GOING_BACK, Context, Question
from diceshell.shell.core.exceptions import Declined, RefusedAnswer
from diceshell.shell.core.interpreter import run_line

Parsed = TypeVar("Parsed")


def ask(context: Context, question: Question, parse: Callable[[str], Parsed]) -> Parsed:
    """Ask a question until `parse` accepts the answer, and return the parsed value.

    Commands such as `help` and `quit` can be typed instead of an answer. Raises DiceError if the
    input ends first, or if a script's answer is refused.

    Args:
        context: The shell. If it is running a script, the script's next line is the answer.
        question: What to ask.
        parse: Converts an answer to a value, or raises DiceError to reject it.
    """
    return _ask(context, question, parse, partial(_read_answer, context))


def _read_answer(context: Context, question: str) -> str | None:
    """Take the answer from the running script, or else from the front end."""
    if not context.scripts:
        return context.front_end.answer(question)
    if context.files.confined:
        # In a transcript an empty answer needs no space before it, also if a script gives it.
        line = next(context.scripts[-1], None)
        context.out.results.write(f"{question}{printable(line or '').strip()}".rstrip() + "\n")
        return line
    # The script may come through a pipe, from a program that waits to see the question.
    context.out.results.write(question)
    context.out.results.flush()
    line = None
    try:
        line = next(context.scripts[-1], None)
    finally:
        context.out.results.write(f"{printable(line or '').strip()}\n")
    return line


def _works_at_any_question(context: Context, answer: str) -> bool:
    """Whether an answer is really a command such as `help` or `quit`."""
    command = context.catalog.commands.get(answer.partition(" ")[0].lower())
    return command is not None and command.at_any_question


def _parsed(
    context: Context, question: Question, parse: Callable[[str], Parsed], answer: str
) -> Parsed:
    """Parse an answer. If it is refused, and the user may not know of the question, say so."""
    try:
        return parse(answer)
    except DiceError as error:
        word = answer.partition(" ")[0].lower()
        command = context.catalog.commands.get(word)
        if not answer:
            message = f"this question wants {question.expected}"
        elif command is None or word in question.choices or question.takes_any_command:
            raise
        elif command.is_move:
            message = str(error)
        else:
            message = f"{word} is a command, and this question wants {question.expected}"
        raise DiceError(f"{message}; {GOING_BACK}") from None


def refuse_answer(context: Context, question: Question, error: DiceError) -> None:
    """Print why an answer was refused, so that the question can be asked again.

    In a script this raises RefusedAnswer instead. Asking again there would take the line that was
    meant for the next question, and every later answer would go to the wrong one.
    """
    if not question.is_in_dialogue and (context.scripts or not context.front_end.start_over()):
        raise RefusedAnswer(str(error)) from error
    context.out.error(error)


def _ask(
    context: Context,
    question: Question,
    parse: Callable[[str], Parsed],
    read: Callable[[str], str | None],
) -> Parsed:
    """Run the question loop that `ask` and `confirm` share.

    Args:
        context: The shell.
        question: What to ask.
        parse: Converts an answer to a value, or raises DiceError to reject it.
        read: Shows the question and returns one line, or None if the input has ended.
    """
    while True:
        context.question = question
        context.save_progress()
        context.out.results.flush()
        line = read(question.text)
        if line is None:
            raise DiceError(
                f"the input ended at '{question.text.strip()}'; give an answer on the next line"
            ) from EOFError()
        answer = printable(line).strip()
        if context.recorder:
            context.recorder.answered(question.text, answer)
        try:
            if not _works_at_any_question(context, answer):
                return _parsed(context, question, parse, answer)
            with suppress(Declined):
                run_line(context, answer)
        except DiceError as error:
            refuse_answer(context, question, error)


def y_or_n(text: str) -> Question:
    """Return a question that is answered with yes or no."""
    return Question(text, "y or n", {"yes": "go ahead", "no": "leave things as they are"})


def yes_or_no(answer: str) -> bool:
    """Parse a yes-or-no answer. An empty answer means no, which is the safe choice."""
    if answer.lower() not in ("y", "yes", "n", "no", ""):
        raise DiceError("answer y or n")
    return answer.lower().startswith("y")


def confirm(context: Context, question: str, after_no: str) -> None:
    """Ask before discarding something. If the answer is no, print `after_no` and raise Declined.

    A script is not asked, since nobody is there to answer. It carries on as if after a yes.
    """
    if context.front_end.interactive:
        if not _ask(context, y_or_n(question), yes_or_no, context.front_end.answer):
            context.out.note(f"Nothing was changed; {after_no}.")
            raise Declined
    elif context.recorder:
        # A replay does ask this question, so the recording needs an answer to it.
        context.recorder.answered(question, "y")


def confirm_discard(context: Context) -> None:
    """Ask before discarding a human's unfinished table game. Raise Declined on a no."""
    session = context.real_state.session
    if session and session.game is not None and session.has_human:
        confirm(context, "Discard the game in progress? (y/n) ", "the game goes on")


def confirm_leaving(context: Context) -> None:
    """Ask before quitting if an unfinished game would be lost. Raise Declined on a no."""
    context.save_progress()
    if context.autosave is None:
        confirm_discard(context)
    elif context.autosave.saved_state is context.real_state:
        context.out.tell_person("Your game is saved; next time, resume carries on with it.")
    elif context.last_save is None or context.last_save.state is not context.real_state:
        confirm_discard(context)
