"""Plays games of a Yahtzee program: reads the dice from its screen, and chooses each answer.

Each game is a separate run of the program, and follows a Script from scripts.py.
"""

import random
import re
from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING

from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.yahtzee import patterns
from diceshell.checker.judging.yahtzee.parse import LoggedGame, parse_games, refuse_scorecard
from diceshell.checker.judging.yahtzee.scripts import Script
from diceshell.checker.judging.yahtzee.trial import Play, Trial
from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.checker.running.draws import RANGE, draws_for
from diceshell.checker.running.lines import quote
from diceshell.checker.running.run import ENOUGH, PUZZLED, Reply, Run, RunPlan, SignsOfEnd
from diceshell.checker.running.small_talk import (
    agreement,
    assigned_answer,
    is_looping,
    is_worded_question,
    small_talk,
)
from diceshell.yahtzee.hands import ROLLS

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

_SIGNS_OF_END = SignsOfEnd(results=r"(?i)game over")
TEST_ROLL = (2, 3, 4, 5, 6)
"""Five different faces, with which the checker learns which draw becomes which die."""
_BEFORE_THE_GAME = {
    r"\b(?:how many|number of) (?:games|times|rounds|hands|players)\b": "1",
    r"\bname\b": "Amy",
}
# For example, `Reroll?` or `Throw again?`.
_OFFERS_REROLL = re.compile(r"\b(?:re-?)?(?:roll|throw)", re.IGNORECASE)
# Where draws lie within each face's sixth of the range. Games take these in turn, since a wrongly
# scaled die may be right in the middle of each sixth but wrong at its edges.
_PLACES = (0.5, 0.05, 0.95)
_RANDOM_DRAWS = 60


def _asks_for_letters(run: Run) -> bool:
    """Whether the screen ends with the question about rerolling, or with a bare prompt after it."""
    line = run.question
    if line and not re.search(r"[^\W\d]", line):
        line = " ".join(text for _, text in list(run.lines())[-2:])
    return patterns.asks_for_letters(line)


def _introduction(run: Run) -> Reply | None:
    """Answer what a program asks before its first roll."""
    if chat := small_talk(run, has_played=False):
        return chat
    for words, answer in _BEFORE_THE_GAME.items():
        if re.search(words, run.question, re.IGNORECASE):
            return Reply(answer, "introduction")
    return None


class Player:
    """Plays games of one program, and adds them to a trial.

    Attributes:
        trial: The games played so far.
        opening: The faces to feed so that the first roll is TEST_ROLL, including any that the
            program wastes. For a different first roll, its faces replace those of TEST_ROLL.
    """

    def __init__(self, program: "Program", given: Given) -> None:
        self._program = program
        self._given = given
        self.trial = Trial()
        self.opening: Sequence[int] = TEST_ROLL

    def _games(self, run: Run) -> list[LoggedGame]:
        """Return the games on a screen that have any dice."""
        lines = run.game_lines() if run.is_cut_short else run.lines()
        return [game for game in parse_games(lines, self._given.hand_names) if game.rolls]

    def _reroll(self, script: Script, place: float, run: Run, game: LoggedGame) -> Reply:
        """Answer the question about rerolling, and on chosen dice supply the next faces too.

        Args:
            script: The plan for this game. If its answers have run out, or the program asks again
                about the same roll, the answer aims for five of a kind instead.
            place: Where each draw lies within its face's sixth of the range, from 0 to 1.
            run: The run so far.
            game: The game so far, parsed from the run's screen.
        """
        roll = game.rolls[-1]
        number = len(game.rolls)
        is_answered = any(
            each.topic == "reroll" and each.line >= roll.first_line for each in run.replies
        )
        if not is_answered and number <= len(script.answers):
            letters = script.answers[number - 1]
        else:
            letters = self.trial.coverage.chase(roll.faces, random.Random(script.seed))
        if script.dice != "chosen":
            return Reply(letters, "reroll")
        faces = script.faces_for(number, letters, roll.faces, self.trial.coverage)
        return Reply(letters, "reroll", draws=list(draws_for(faces, place)))

    def _respond(self, script: Script, place: float, run: Run) -> Reply:
        """Choose what to type next. This is the run's Responder, once the script is bound."""
        games = self._games(run)
        if len(games) > 1 or (games and len(games[0].rolls) > ROLLS + 1):
            return ENOUGH
        if is_looping(run) or sum(each.topic == "reroll" for each in run.replies) > 2 * ROLLS:
            return PUZZLED
        if assigned := assigned_answer(run, self._given.answers):
            return assigned
        if not games:
            return _introduction(run) or PUZZLED
        if len(games[0].rolls) < ROLLS and (yes := agreement(run, _OFFERS_REROLL)):
            return yes
        is_asked = _asks_for_letters(run)
        if not is_asked and (chat := small_talk(run, has_played=True)):
            return chat
        if games[0].game_over or (not is_asked and is_worded_question(run.question)):
            return PUZZLED
        if script.stops_at_question and is_asked:
            return ENOUGH
        return self._reroll(script, place, run, games[0])._replace(is_guess=not is_asked)

    def _plan(self, script: Script, place: float) -> RunPlan:
        """Turn a script into a RunPlan. `place` is passed to `draws_for`."""
        draws = None
        if script.dice == "random":
            shuffler = random.Random(script.seed)
            draws = [shuffler.randrange(RANGE) for _ in range(_RANDOM_DRAWS)]
        elif script.dice == "chosen":
            wanted = dict(zip(TEST_ROLL, script.rolls[0], strict=True))
            draws = list(draws_for([wanted.get(face, face) for face in self.opening], place))
        return RunPlan(partial(self._respond, script, place), draws, signs_of_end=_SIGNS_OF_END)

    def _as_play(self, script: Script, run: Run) -> Play:
        """Keep a run and parse its game. Raise NotUnderstood if it could not be played."""
        self._program.keep(run)
        games = self._games(run)
        for game in games:
            refuse_scorecard(game)
        if run.ending == "puzzled":
            raise cannot_answer(run.replies[-1], has_dice=bool(games))
        game = games[0] if games else LoggedGame()
        game.number = len(self._program.runs)
        return Play.of(script, run, game)

    def play(self, scripts: Sequence[Script]) -> list[Play]:
        """Play a game for each script in parallel, add the games to the trial, and return them."""
        played = len(self.trial.plays)
        plans = [
            self._plan(script, _PLACES[number % len(_PLACES)])
            for number, script in enumerate(scripts, played)
        ]
        runs = self._program.run_all(plans)
        plays = [self._as_play(script, run) for script, run in zip(scripts, runs, strict=True)]
        for play in plays:
            self.trial.add(play)
        return plays


def cannot_answer(reply: Reply, has_dice: bool) -> NotUnderstood:
    """Build the error for a question that the checker could not answer, with the likely cause."""
    question = reply.question[-120:]
    if not has_dice and patterns.asks_for_letters(question):
        return NotUnderstood(
            f"no dice were recognised before the question {quote(question)}; dice look like (a) 4"
        )
    if not question:
        return NotUnderstood("the program waits for an answer without asking anything")
    return NotUnderstood(
        f"the checker cannot answer the question {quote(question)}; an assignment's [answers] can"
    )
