"""The requirements of the Gutsy exercise that show only when the checker plays the program."""

import re
from typing import NamedTuple

from diceshell.checker.gutsy import checks
from diceshell.checker.requirement import HELD, Findings, fault, note, requirement, untested
from diceshell.checker.running.run import Run
from diceshell.common.errors import join_words

_ASKED_FOR = {
    "players": "the number of players",
    "games": "the number of games",
    "name": "a name",
    "risk": "a risk factor",
}


class Trial(NamedTuple):
    """The two runs of a program.

    Attributes:
        unasked: The topics of the answers that the program never wanted.
        lowest_banked: The lowest sum at which any turn stopped.
        with_no_players: The run in which 0 players were entered.
    """

    run: Run
    unasked: set[str]
    lowest_banked: int | None
    with_no_players: Run | None


@requirement("no_players", "A table of 0 players is refused")
def an_empty_table_is_refused(trial: Trial) -> Findings:
    run = trial.with_no_players
    if run is None or not run.replies:
        return
    after = " ".join(text for number, text in run.lines() if number > run.replies[0].line)
    if re.search(r"game starting|statistics|'s turn|winner", after, re.IGNORECASE):
        yield note(run.replies[0].line, "0 players are not refused: the program starts to play")
    elif run.trouble and (run.has_crash_report or run.ending == "stopped"):
        yield note(run.replies[0].line, f"0 players are not refused: {run.trouble}")
    elif run.ending == "ended":
        yield HELD


@requirement("asks", "It asks for the players, the games, the names and the risk factors")
def the_table_is_asked_for(trial: Trial) -> Findings:
    if not trial.unasked:
        yield HELD
        return
    missing = join_words(text for topic, text in _ASKED_FOR.items() if topic in trial.unasked)
    message = f"it never asks for {missing}"
    if "risk" in trial.unasked and trial.lowest_banked:
        message += f"; everyone stops at {trial.lowest_banked}"
    line = trial.run.replies[-1].line if trial.run.replies else 1
    yield fault(line, message)


@requirement("games", checks.games_are_counted_rightly.wording)
def all_games_were_seen(trial: Trial) -> Findings:
    if trial.run.is_cut_short:
        yield untested("the program did not get through all the games")
