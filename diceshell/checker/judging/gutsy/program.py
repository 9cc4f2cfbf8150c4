"""Plays a student's Gutsy program, and checks the results.

A *match* is one run of the program, with a chosen set of players and number of games. The checker
plays, in order:

- a long match on the program's own dice, which tests most requirements;
- games on rigged dice that land on the goal and the risk factor (see landings.py);
- a match for three players, which tests the order of turns and of results;
- a run with 0 players and one with 0 games, which the program should refuse;
- a short match on its own dice again, which should differ from the long one.

The *rig* replaces the program's random number generator, so the checker can choose the dice.
"""

import math
import time
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.gutsy import checks, program_checks
from diceshell.checker.judging.gutsy.dialogue import Dialogue
from diceshell.checker.judging.gutsy.evidence import Evidence
from diceshell.checker.judging.gutsy.landings import chosen_games, landings_in
from diceshell.checker.judging.gutsy.layout import read_evidence
from diceshell.checker.judging.gutsy.program_checks import Match, Trial
from diceshell.checker.reporting.checklist import Checklist
from diceshell.checker.reporting.requirement import NotUnderstood, OtherGame, requirements_in
from diceshell.checker.running.checks import the_program_finishes
from diceshell.checker.running.draws import draws_for
from diceshell.checker.running.run import MOST_OUTPUT, Responder, Run, RunPlan, SignsOfEnd
from diceshell.gutsy.table import GOAL

if TYPE_CHECKING:
    from diceshell.checker.running.program import Program

# Seat order and alphabetical order differ here, which catches a program that uses one in place of
# the other. The lower-case name shows whether the program converts names to upper case.
_PLAYERS = {"zoe": 20, "Amy": 25}
_GAMES = 50
# Two players cannot reveal turns that go back and forth instead of round the table, or results
# that are reversed instead of sorted.
_THREE_PLAYERS = {**_PLAYERS, "Max": 15}
# If games are long, fewer are asked for, so that a match has about this many turns.
_USUAL_TURNS = 10_000
_MOST_TURNS = 50_000
# This allows for a wordy program, and for games that take several times as long as is usual.
_MOST_OUTPUT_A_TURN = 1_000
# Risk factors for when the dice cannot be chosen. Small turn scores soon land on every total, and
# a single 2 or 3 lands one short of the risk factor 3, or exactly on it.
_SMALL_RISKS = (2, 3)
# To see whether the dice vary: this many games in each try, and at most this many tries.
_GAMES_AGAIN = 5
_MOST_TRIES = 3
_SIGNS_OF_END = SignsOfEnd(r"(?i)final stat|for \d+ games|game over", r"(?i)\bwinner\b|\bwins\b")


def _plan(responder: Responder, faces: Sequence[int] = ()) -> RunPlan:
    """Return the plan for a run on rigged dice that start with `faces`."""
    return RunPlan(responder, list(draws_for(faces)), signs_of_end=_SIGNS_OF_END)


def _turns_a_game(risks: Sequence[int], goal: int) -> float:
    """Estimate how many turns a game has, on the high side."""
    # A throw that is not a 1 adds 4 on average, so a turn is banked after about risk / 4 of them.
    rounds = min(math.ceil(goal / (risk + 1)) / (5 / 6) ** math.ceil(risk / 4) for risk in risks)
    return rounds * len(risks)


def _read_match(dialogue: Dialogue, run: Run, given: Given) -> Match:
    """Read a run's output into a `Match`.

    The checker knows the players, risk factors and number of games only if the program accepted
    those answers. Anything else is inferred from the output, as it is for a log.
    """
    untyped = dialogue.untyped(run)
    risks = {name.lower(): risk for name, risk in dialogue.players.items()}
    known = given._replace(
        risks={} if untyped & {"risk", "name"} else risks,
        seats=() if untyped & {"players", "name"} else tuple(risks),
        games=None if "games" in untyped or run.is_cut_short else dialogue.games,
        is_cut_short=run.is_cut_short,
    )
    try:
        evidence = list(read_evidence(run.game_lines, known))
    except OtherGame as error:
        return Match(dialogue, run, [], str(error))
    return Match(dialogue, run, evidence)


def _long_match(players: Mapping[str, int], given: Given) -> tuple[Dialogue, RunPlan]:
    """Plan a match on the program's own dice: fifty games, or fewer if games are very long."""
    turns = _turns_a_game(list(players.values()), given.goal or GOAL)
    if turns > _MOST_TURNS:
        raise NotUnderstood(
            f"one game of these players would take some {turns:,.0f} turns; give lower risk factors"
        )
    games = max(1, min(_GAMES, int(_USUAL_TURNS / turns)))
    dialogue = Dialogue(players, games, given.answers)
    most_output = max(MOST_OUTPUT, int(turns * games * _MOST_OUTPUT_A_TURN))
    return dialogue, RunPlan(dialogue.respond, None, most_output, _SIGNS_OF_END)


def _play_long_match(program: "Program", given: Given) -> tuple[Match, Match]:
    """Play the long match. Return the match to judge, and the match on the program's own dice.

    These are normally the same. But if the program's pauses make it run out of time, it is played
    again with the rig, which skips pauses, and that match is judged if it is complete.
    """
    dialogue, plan = _long_match(given.risks or _PLAYERS, given)
    run = program.run(plan)
    dialogue.refuse_misunderstanding(run)
    unrigged = _read_match(dialogue, run, given)
    if run.is_out_of_time:
        # The rig hides how the program seeds its dice, so it is used only as a fallback.
        hurried = _read_match(dialogue, program.run(plan._replace(draws=[])), given)
        if hurried.is_whole:
            return hurried, unrigged
    if not unrigged.evidence and not run.trouble:
        raise OtherGame(unrigged.why_unread)
    return unrigged, unrigged


def _evidence_of(matches: Sequence[Match]) -> list[Evidence]:
    return [piece for match in matches for piece in match.evidence]


def _play_on_the_limits(program: "Program", main: Match, given: Given) -> list[Match]:
    """Play games that land on the goal and the risk factor, and one short of each.

    Chosen dice are tried first. If they do not cover every case, for example because the rig does
    not work on this program, a long match with small risk factors is played too.
    """
    goal = given.goal or GOAL
    names = list(main.dialogue.players)
    matches = []
    if chosen := chosen_games(goal, len(names)):
        risk, games = chosen
        dialogue = Dialogue(dict.fromkeys(names, risk), 1, given.answers)
        runs = program.run_all([_plan(dialogue.respond, faces) for faces in games])
        matches += [_read_match(dialogue, program.keep(run), given) for run in runs]
    if not all(landings_in(_evidence_of(matches), goal)):
        risks = {name: _SMALL_RISKS[seat % 2 - 1] for seat, name in enumerate(names)}
        dialogue, plan = _long_match(risks, given)
        matches.append(_read_match(dialogue, program.run(plan._replace(draws=[])), given))
    # A program may refuse these risk factors. That is not a fault, so such matches are dropped.
    return [match for match in matches if match.evidence]


def _check_three_seats(program: "Program", given: Given, checklist: Checklist) -> None:
    """Play two games with three players, and check the order of the turns and of the results."""
    dialogue = Dialogue(_THREE_PLAYERS, 2, given.answers)
    run = program.run(_plan(dialogue.respond))
    # A program may support only two players, and that is not a fault.
    if not dialogue.untyped(run):
        orders = [checks.turns_go_in_seat_order, checks.final_results_are_alphabetical]
        checklist.check(orders, _read_match(dialogue, run, given).evidence)
        checklist.check([the_program_finishes], [[run] if run.trouble else []])


def _play_with_nothing(program: "Program", main: Match, given: Given) -> dict[str, Run]:
    """Enter 0 players in one run, and 0 games in another. Return each run under its topic."""
    dialogues = {
        "players": Dialogue({}, 1, given.answers),
        "games": Dialogue(main.dialogue.players, 0, given.answers),
    }
    untyped = main.dialogue.untyped(main.run)
    return {
        topic: program.run(_plan(partial(dialogue.respond_until_refused, topic)))
        for topic, dialogue in dialogues.items()
        if topic not in untyped
    }


def _play_again(program: "Program", unrigged: Match, given: Given) -> list[Match]:
    """Start the program anew on its own dice, until they differ from those of its first match.

    A program may be seeded by a clock that the checker cannot set, so later tries wait a second.
    """
    dialogue = unrigged.dialogue._replace(games=min(unrigged.dialogue.games, _GAMES_AGAIN))
    plan = RunPlan(dialogue.respond, signs_of_end=_SIGNS_OF_END)
    if unrigged.run.is_out_of_time:
        plan = plan._replace(timeout=program.timeout / 4)
    matches: list[Match] = []
    while len(matches) < _MOST_TRIES and all(map(unrigged.has_same_dice, matches)):
        if matches:
            time.sleep(1.05)
        matches.append(_read_match(dialogue, program.run(plan), given))
    return matches


def try_out(program: "Program", given: Given, checklist: Checklist) -> None:
    """Play the program, and check what it printed and how it behaved."""
    main, unrigged = _play_long_match(program, given)
    checklist.check([the_program_finishes], [[main.run]])
    if not main.evidence:
        return
    # If the program never asks for risk factors, report only that, and not where each turn stops.
    has_risks = not main.unasked & {"risk", "name"}
    limits = [checks.the_first_to_the_goal_wins]
    if has_risks:
        limits.append(checks.players_stop_at_their_risk)
    # These ids are handled separately: "risk" and "winner" through `limits`, and "blocks" and
    # "die" by the stricter versions in program_checks.py.
    others = [
        each
        for each in requirements_in(checks)
        if each.id not in ("risk", "winner", "blocks", "die")
    ]
    checklist.check([*others, *limits], main.evidence)
    if main.unread_lines():
        checklist.has_usual_lines = False

    on_limits: list[Match] = []
    with_nothing: dict[str, Run] = {}
    again: list[Match] = []
    if not main.run.trouble:
        on_limits = _play_on_the_limits(program, main, given)
        crashed = [match.run for match in on_limits if match.run.trouble]
        checklist.check([the_program_finishes], [crashed])
        checklist.check(limits, _evidence_of(on_limits))
        if "players" not in main.dialogue.untyped(main.run):
            _check_three_seats(program, given, checklist)
        with_nothing = _play_with_nothing(program, main, given)
        again = _play_again(program, unrigged, given)
    landings = landings_in(_evidence_of([main, *on_limits]), given.goal or GOAL)
    checklist.check(
        requirements_in(program_checks), [Trial(main, unrigged, landings, with_nothing, again)]
    )
