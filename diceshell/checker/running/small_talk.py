"""Answers the questions that any program may ask, whatever its game: menus, pauses and the like."""

import re
from collections.abc import Mapping, Sequence

from diceshell.checker.running.lines import cleaned, contains_words
from diceshell.checker.running.run import ENOUGH, Reply, Run

# The end of `Name: ` or `Again?)`.
QUESTION_END = re.compile(r"[:?>]\W{0,3}$")
# For example, `Press any key` or `Hit Enter`.
_ANY_KEY = re.compile(r"(?:press|hit)\b.{0,20}\b(?:key|enter|return)", re.IGNORECASE)
_PLAY_AGAIN = re.compile(r"play again|another (?:game|round)|new game", re.IGNORECASE)
# For example, `(y/n)` or `yes or no`.
_YES_OR_NO = re.compile(r"\by(es)?\W{0,2} ?(?:/|or) ?\W?no?\b", re.IGNORECASE)
_OFFERS_RULES = re.compile(r"\b(?:rules|instructions|help|how to play)\b", re.IGNORECASE)
_OFFERS_GAME = re.compile(r"\b(?:ready|play|start|begin)\b", re.IGNORECASE)
# As in "1. Play", "[P] Play" or "p) Play". The first group is what to type, the second the label.
_MENU_ITEM = re.compile(r"(?:^|(?<=[\s,]))[(\[]?(\w) ?[).\]:=-]+ *([^\W\d]+(?: [^\W\d]{2,})*)")
_PLAYS = re.compile(r"\b(?:play|start|begin|new|roll)\b", re.IGNORECASE)
_QUITS = re.compile(r"\b(?:quit|exit|leave|end|stop)\b", re.IGNORECASE)
_MOST_MENU_LINES = 12
_MOST_REPEATS = 4


def is_worded_question(line: str) -> bool:
    """Whether a line asks something in words, as opposed to a bare prompt such as `>`."""
    is_question = QUESTION_END.search(line) or _YES_OR_NO.search(line)
    return bool(is_question and re.search(r"[^\W\d]{3}", line))


def is_looping(run: Run) -> bool:
    """Whether the run is stuck in a loop: the same answer keeps producing the same output."""
    latest = run.replies[-_MOST_REPEATS:]
    if len(latest) < _MOST_REPEATS:
        return False
    rounds = f"{latest[-1].text}\n{run.since_answer}" * _MOST_REPEATS
    return run.screen.endswith(rounds)


def _latest_lines(run: Run) -> list[str]:
    """Return the last few lines that were printed since the latest answer."""
    return [text for _, text in cleaned(run.since_answer[-2000:].split("\n"))][-_MOST_MENU_LINES:]


def is_pause(line: str) -> bool:
    """Whether a line only waits for a key, as "Press Enter to continue" does."""
    return bool(_ANY_KEY.search(line))


def question_in(lines: Sequence[str]) -> str:
    """Return the last line that has letters, so that a bare prompt such as `>` is skipped."""
    return next((line for line in reversed(lines) if re.search(r"[^\W\d]", line)), "")


def assigned_words(run: Run, answers: Mapping[str, str]) -> str:
    """Return the longest key of the assignment's `[answers]` that is in the question, or ""."""
    question = question_in(_latest_lines(run)) if answers else ""
    return max((words for words in answers if contains_words(question, words)), key=len, default="")


def assigned_answer(run: Run, answers: Mapping[str, str]) -> Reply | None:
    """Return the assignment's own answer to the question, if it has one."""
    words = assigned_words(run, answers)
    return Reply(answers[words], "assigned") if words else None


def _menu_choice(run: Run, has_played: bool) -> Reply | None:
    """Choose to play from a menu, or to quit once the game is over."""
    items = [item for line in _latest_lines(run) for item in _MENU_ITEM.findall(line)]
    to_quit = [key for key, label in items if _QUITS.search(label)]
    to_play = [
        key
        for key, label in items
        if _PLAYS.search(label) and not _OFFERS_RULES.search(label) and key not in to_quit
    ]
    # Numbered rules may well speak of playing, but only a menu offers to quit as well.
    if not (to_play and to_quit):
        return None
    return Reply(to_quit[-1] if has_played else to_play[0], "menu")


def _yes_or_no(line: str, is_yes: bool) -> Reply:
    """Answer "yes" or "no" to a question that offers (yes/no), and otherwise "y" or "n"."""
    word = "yes" if is_yes else "no"
    choices = _YES_OR_NO.search(line)
    return Reply(word if choices and choices[1] else word[0], "chat")


def agreement(run: Run, subject: re.Pattern[str]) -> Reply | None:
    """Answer yes to a yes-or-no question that matches `subject`. Otherwise return None."""
    line = run.question
    return (
        _yes_or_no(line, is_yes=True) if _YES_OR_NO.search(line) and subject.search(line) else None
    )


def small_talk(run: Run, has_played: bool) -> Reply | None:
    """Answer a menu, a pause or a general yes-or-no question. Return None for anything else.

    Before the game, the answers lead into it: choose Play, and decline the instructions. Once
    `has_played` is true, they lead to the program's end: choose Quit, and decline another game.
    """
    line = run.question
    if choice := _menu_choice(run, has_played):
        return choice
    if is_pause(line):
        return ENOUGH if has_played and run.has_results else Reply("", "pause")
    if has_played:
        is_asked = _PLAY_AGAIN.search(line) or (run.has_results and _YES_OR_NO.search(line))
        return _yes_or_no(line, is_yes=False) if is_asked else None
    if _YES_OR_NO.search(line) and _OFFERS_RULES.search(line):
        return _yes_or_no(line, is_yes=False)
    return agreement(run, _OFFERS_GAME)
