"""Plays a Gutsy program: seats players for fifty games, and then tries a table of none."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from diceshell.checker.exercise import Given
from diceshell.checker.gutsy import checks, program_checks
from diceshell.checker.gutsy.layout import read_evidence
from diceshell.checker.gutsy.program_checks import Trial
from diceshell.checker.report import Checklist
from diceshell.checker.requirement import NotUnderstood, OtherGame, requirements_in
from diceshell.checker.running.checks import the_program_finishes
from diceshell.checker.running.run import (
    ENOUGH,
    PUZZLED,
    QUESTION_END,
    Reply,
    Run,
    is_worded_question,
    small_talk,
)

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_GAMES = 50
# The first name is in lower case and sorts last, so both mistakes of ordering show.
_PLAYERS = {"zoe": 20, "Amy": 25}
_TOPICS = {
    "risk": r"risk|stop|min\w+m|factor",
    "name": r"name",
    "games": r"\bgames\b",
    "players": r"\bplayers\b",
}
# How long a program must be silent: after a question that is known, and after anything else.
_SHORT_WAIT = 0.03
_LONG_WAIT = 0.6


def _topic(line: str) -> str | None:
    """Return what a question asks for. Of several on one line, the last counts."""
    question = re.split(r"[:?.!] +(?=[A-Z])", line)[-1]
    for text in (question, line):
        for topic, words in _TOPICS.items():
            if re.search(words, text, re.IGNORECASE):
                return topic
    return None


def _unused(script: Sequence[Reply], run: Run) -> list[Reply]:
    """Return the answers of the script that have not been typed yet."""
    left = list(script)
    for typed in run.replies:
        with suppress(ValueError):
            left.remove(Reply(typed.text, typed.topic))
    return left


def _follow_script(script: Sequence[Reply], run: Run, line: str, silence: float) -> Reply | None:
    """Give a question the next answer on its topic. An unclear one gets the next in order."""
    if silence < _SHORT_WAIT:
        return None
    left = _unused(script, run)
    topic = _topic(line)
    is_question = QUESTION_END.search(line)
    on_topic = [reply for reply in left if reply.topic == topic]
    if on_topic and is_question:
        return on_topic[0]
    if not on_topic and (chat := small_talk(run, line)):
        return chat
    if silence < _LONG_WAIT:
        return None
    if left and not (is_question and topic):
        return (on_topic or left)[0]._replace(is_guess=True)
    return PUZZLED if is_question or not line else Reply("", "pause", is_guess=True)


def _enter_no_players(run: Run, line: str, silence: float) -> Reply | None:
    """Type 0 players, and stop once that is questioned."""
    asks_again = _topic(line) == "players" or re.search("again|invalid", line, re.IGNORECASE)
    if run.replies and asks_again and silence > _SHORT_WAIT:
        return ENOUGH
    return _follow_script([Reply("0", "players"), Reply("1", "games")], run, line, silence)


def _was_blind_guess(reply: Reply) -> bool:
    """Whether an answer went to a question in words, none of which the checker knows."""
    if not reply.is_guess or reply.topic == "pause":
        return False
    return is_worded_question(reply.question) and not _topic(reply.question)


def _refuse_misunderstanding(run: Run, unasked: Sequence[Reply]) -> None:
    """Raise NotUnderstood if the run may have gone wrong through an answer of ours."""
    guessed_at = [reply.question for reply in run.replies if _was_blind_guess(reply)]
    if run.ending == "puzzled" or (guessed_at and (unasked or run.trouble)):
        question = guessed_at[0] if guessed_at else run.replies[-1].question
        raise NotUnderstood(f"the checker cannot answer the question '{question[-120:]}'")


def _script(players: Mapping[str, int]) -> list[Reply]:
    """Return the answers that seat these players, in the order in which they are usually asked."""
    script = [Reply(str(len(players)), "players"), Reply(str(_GAMES), "games")]
    for name, risk in players.items():
        script += [Reply(name, "name"), Reply(str(risk), "risk")]
    return script


def _with_what_was_typed(
    given: Given, players: Mapping[str, int], run: Run, unasked: set[str]
) -> Given:
    """Return `given` with the risk factors, seats and games, as far as the program took them."""
    risks = {name.lower(): risk for name, risk in players.items()}
    return given._replace(
        risks={} if unasked & {"risk", "name"} else risks,
        seats=() if unasked & {"players", "name"} else tuple(risks),
        games=None if "games" in unasked or run.is_cut_short else _GAMES,
        is_cut_short=run.is_cut_short,
    )


def try_out(program: "Program", given: Given, checklist: Checklist) -> None:
    """Play the program, and check what it printed and how it behaved."""
    players = given.risks or _PLAYERS
    script = _script(players)
    run = program.run(partial(_follow_script, script))
    unused = _unused(script, run)
    _refuse_misunderstanding(run, unused)
    unasked = {reply.topic for reply in unused}
    known = _with_what_was_typed(given, players, run, unasked)
    # Where no risk factor was asked for, that is the one mistake, and not each turn's stop.
    wanted = [each for each in requirements_in(checks) if each.id != "risk" or known.risks]
    try:
        evidence = list(read_evidence(run.game_lines, known))
    except OtherGame:
        if not run.trouble:
            raise
        evidence = []
    checklist.check([the_program_finishes], [[run]])
    checklist.check(wanted, evidence)
    if evidence:
        sums = [turn.points for piece in evidence for turn in piece.turns if turn.points]
        empty = None if run.trouble or "players" in unasked else program.run(_enter_no_players)
        trial = Trial(run, unasked, min(sums, default=None), empty)
        checklist.check(requirements_in(program_checks), [trial])
