"""Plays a Yahtzee program, reading its dice, until it has shown every hand."""

import random
import re
import time
from functools import partial
from typing import TYPE_CHECKING

from diceshell.checker.exercise import Given
from diceshell.checker.report import Checklist
from diceshell.checker.requirement import NotUnderstood, requirements_in
from diceshell.checker.running.checks import the_program_finishes
from diceshell.checker.running.run import (
    ENOUGH,
    PUZZLED,
    Reply,
    Run,
    is_worded_question,
    small_talk,
)
from diceshell.checker.yahtzee import checks, patterns, program_checks
from diceshell.checker.yahtzee.parse import NO_ROLL, LoggedGame, parse_games
from diceshell.checker.yahtzee.trial import Play, Trial, probes
from diceshell.yahtzee.hands import ROLLS

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

MOST_GAMES = 450
_USUAL_SECONDS = 9
# This limit applies instead while some hand has hardly been seen.
_MOST_SECONDS = 15
_MOST_CRASHES = 5
# How long a program must be silent: before a likely answer, and before the checker gives up.
_SHORT_WAIT = 0.03
_LONG_WAIT = 0.6


def _games(run: Run, given: Given) -> list[LoggedGame]:
    """Return the games on a screen that have any dice."""
    lines = run.game_lines() if run.is_cut_short else run.lines()
    return [game for game in parse_games(lines, given.hand_names) if game.rolls]


def _asks_for_letters(run: Run, line: str) -> bool:
    """Whether the screen ends with the question about rerolling, or with a bare prompt after it."""
    if not re.search(r"[^\W\d]", line):
        line = " ".join(text for _, text in list(run.lines())[-2:])
    return patterns.asks_for_letters(line)


def _respond(
    trial: Trial,
    program: "Program",
    given: Given,
    probe: tuple[str, ...],
    run: Run,
    line: str,
    silence: float,
) -> Reply | None:
    """Answer with the probe's letters, or else with those that chase five alike."""
    rerolls = [reply for reply in run.replies if reply.topic == "reroll"]
    games = _games(run, given) if line or rerolls else []
    if len(games) > 1 or (games and len(games[0].rolls) > ROLLS + 1):
        return ENOUGH
    if len(rerolls) > 2 * ROLLS:
        return PUZZLED
    is_asked = bool(line) and _asks_for_letters(run, line)
    if not is_asked and silence > _SHORT_WAIT:
        chat = small_talk(run, line)
        if chat:
            return chat
    asks_something_else = not is_asked and is_worded_question(line)
    if not games or games[0].game_over or asks_something_else:
        return PUZZLED if silence > _LONG_WAIT else None

    rolls = games[0].rolls
    is_unanswered = not rerolls or rerolls[-1].line < rolls[-1].first_line
    if not is_asked and silence < (_SHORT_WAIT if is_unanswered else _LONG_WAIT / 2):
        return None
    if is_unanswered and len(rolls) <= len(probe):
        letters = probe[len(rolls) - 1]
    else:
        letters = trial.coverage.chase(rolls[-1].faces, random.Random(len(program.runs)))
    return Reply(letters, "reroll", is_guess=not is_asked)


def _play(trial: Trial, program: "Program", given: Given, probe: tuple[str, ...] = ()) -> Play:
    """Play one game, and add it to the trial."""
    run = program.run(partial(_respond, trial, program, given, probe))
    if run.ending == "puzzled":
        question = run.replies[-1].question
        raise NotUnderstood(f"the checker cannot answer the question '{question[-120:]}'")
    games = _games(run, given)
    play = Play.of(run, games[0] if games else LoggedGame())
    trial.add(play)
    return play


def _should_stop(trial: Trial, program: "Program") -> bool:
    """Whether the time is up, or the program fails too often for more games to tell anything."""
    seconds = _MOST_SECONDS if trial.coverage.thin else _USUAL_SECONDS
    failures = [play.run for play in trial.plays if play.run.is_cut_short and not play.last_stray]
    return (
        program.seconds > seconds * program.patience
        or len(failures) >= _MOST_CRASHES
        or any(run.ending != "ended" for run in failures)
        or (len(trial.plays) >= 3 and not trial.names_hands)
    )


def _refuse_other_games(trial: Trial) -> None:
    """Raise NotUnderstood if the program does not seem to be this exercise."""
    crashed = any(play.run.trouble for play in trial.plays)
    if not trial.names_hands and not crashed:
        raise NotUnderstood(NO_ROLL)
    first = trial.plays[0].run
    mentions_letters = re.search(r"(?i)letter|\b[a-e]\b ?[-):=\]]", first.screen)
    took_letters = any(reroll.changed for reroll in trial.rerolls)
    if first.replies and not mentions_letters and not took_letters:
        question = first.replies[0].question
        raise NotUnderstood(f"the dice have no letters, and '{question[-120:]}' does not take any")


def _play_games(program: "Program", given: Given) -> Trial:
    """Play the fixed probes, and then chase the hands that have not been seen enough."""
    trial = Trial()
    for probe in probes(program.random):
        _play(trial, program, given, probe)
        if _should_stop(trial, program):
            break
    while len(trial.plays) < MOST_GAMES and not _should_stop(trial, program):
        if trial.coverage.is_complete or trial.is_surely_unseeded:
            break
        if trial.is_repeating:
            # The program reads a clock that the checker cannot set, so the real one must move.
            time.sleep(1.05)
            trial.waits += 1
        _play(trial, program, given)
    return trial


def try_out(program: "Program", given: Given, checklist: Checklist) -> None:
    """Play the program, and check what it printed and how it behaved."""
    trial = _play_games(program, given)
    _refuse_other_games(trial)
    plain = [play for play in trial.plays if not trial.fails_on_stray(play)]
    checklist.check([the_program_finishes], [[play.run for play in plain]])
    # Repeated games would fool the test of a log's die, so a program has one of its own.
    of_logs = [each for each in requirements_in(checks) if each.id != "die"]
    checklist.check(of_logs, (play.game for play in plain))
    checklist.check(requirements_in(program_checks), [trial])
