"""The requirements of the Gutsy exercise, in the order of the checklist.

A turn gets at most one fault. So each check skips the turns that an earlier check has already
reported: for example, a turn with a wrong sum is not also reported for its total.
"""

from collections.abc import Iterable
from itertools import pairwise

from diceshell.checker.judging.fairness import unfair_die_note
from diceshell.checker.judging.gutsy import events
from diceshell.checker.judging.gutsy.evidence import Evidence, Ratio, ScoredTurn
from diceshell.checker.reporting.requirement import (
    PASSED,
    Findings,
    fault,
    note,
    requirement,
    skipped_part,
    unproved_fault,
    unusual,
)
from diceshell.common.names import alphabetical_key, name_key
from diceshell.render.games import OPENING

_USUAL_FORMS: dict[type, str] = {
    events.Banner: OPENING,
    events.GameHeading: "Game 1",
    events.TurnLine: "AMY's turn: 6 5 =11. Accumulated total=11. Throws=2",
    events.Winner: "***** Winner: AMY *****",
    events.StatisticsHeading: "Game 1 - Statistics, or Final Statistics for 2 Games",
    events.Share: "P(1): 0.1667",
    events.Average: "AMY - A(20) = 9.5000",
    events.TableHeading: "Final Table, then Player  Risk Factor  Times Won",
}


def _checkable_turns(evidence: Evidence) -> list[ScoredTurn]:
    """Return the turns that show their faces, except any reported as out of order or too late."""
    return [
        turn for turn in evidence.turns if turn.printed.faces and not (turn.due or turn.already_won)
    ]


def _right_line(turn: ScoredTurn) -> str:
    """Return the line that the program should have printed, given the turn's faces."""
    faces = turn.printed.faces[: _right_throws(turn)]
    points = 0 if 1 in faces else sum(faces)
    total = _total_before(turn) + points if turn.totals_before else turn.printed.total
    return (
        f"{turn.printed.name.upper()}'s turn: {' '.join(map(str, faces))} ={points}. "
        f"Accumulated total={total}. Throws={len(faces)}"
    )


def _right_throws(turn: ScoredTurn) -> int:
    """Return how many throws the turn should have had, given its faces.

    With a risk factor of 10, `6 5 4` gives 2. If the player stopped too early, the result is one
    more than the number of faces, so `6 3` gives 3.
    """
    faces = turn.printed.faces
    points = 0
    for throw, face in enumerate(faces, 1):
        points += face
        if face == 1 or (turn.stop is not None and points >= turn.stop):
            return throw
    return len(faces) if turn.stop is None else len(faces) + 1


def _total_before(turn: ScoredTurn) -> int:
    """Return the earlier total that best explains the printed one."""
    wanted = (turn.printed.total or 0) - turn.points
    return min(turn.totals_before, key=lambda total: abs(total - wanted))


def _has_wrong_dice(turn: ScoredTurn) -> bool:
    """Whether the turn has an impossible face or a wrong sum, or stops at the wrong throw."""
    return turn.is_misprinted or _right_throws(turn) != len(turn.printed.faces)


def _has_wrong_total(turn: ScoredTurn) -> bool:
    """Whether the printed total differs from every total that the earlier lines allow."""
    return bool(turn.totals_before) and turn.printed.total not in (None, *turn.totals_after)


@requirement("faces", "Every throw is shown, and is from 1 to 6")
def faces_are_possible(evidence: Evidence) -> Findings:
    for turn in evidence.turns:
        if not turn.printed.faces:
            is_hidden = turn.printed.points is not None
            problem = "the throws are not shown" if is_hidden else "this turn cannot be read"
            yield unproved_fault(turn.printed.line, f"{problem}; list each turn's throws", problem)
        elif (face := turn.impossible_face) is not None:
            yield fault(turn.printed.line, f"printed the face {face}; a die shows 1 to 6")
        else:
            yield PASSED


@requirement("ones", "A 1 ends the turn")
def a_one_ends_the_turn(evidence: Evidence) -> Findings:
    for turn in _checkable_turns(evidence):
        faces = turn.printed.faces
        if 1 in faces[:-1] and turn.impossible_face is None:
            message = f"throws on after a 1; the turn ends with throw {faces.index(1) + 1}"
            yield fault(turn.printed.line, message, right=_right_line(turn))
        elif faces[-1] == 1:
            yield PASSED


@requirement("risk", "Players stop at their risk factor")
def players_stop_at_their_risk(evidence: Evidence) -> Findings:
    for turn in _checkable_turns(evidence):
        line = turn.printed.line
        faces = turn.printed.faces
        throws = _right_throws(turn)
        rule = f"risk factor {turn.risk}"
        if turn.stop != turn.risk:
            rule = f"a player who needs {turn.stop} to win"
        if turn.risk is None:
            yield skipped_part(f"where {turn.printed.name} stops; give --player NAME=RISK")
        elif turn.is_misprinted:
            continue
        elif throws < len(faces):
            message = f"throws on at {sum(faces[:throws])}; {rule} stops at throw {throws}"
            yield fault(line, message, "late", _right_line(turn))
        elif throws > len(faces):
            even_so = "" if evidence.setup.stop_at_goal else ", even if less would win"
            message = f"stops at {turn.points}; {rule} throws on{even_so}"
            yield fault(line, message, "early")
        elif turn.points:
            yield PASSED
    for line, printed, right, name in evidence.risk_labels:
        if printed != right:
            message = f"printed the risk factor {printed} for {name}; it is {right}"
            yield fault(line, message, "label")


@requirement("sums", "Each turn's sum is right")
def sums_are_right(evidence: Evidence) -> Findings:
    for turn in _checkable_turns(evidence):
        faces = turn.printed.faces
        printed = turn.printed.points
        if printed == turn.points:
            yield PASSED
        elif printed is not None and turn.impossible_face is None and 1 not in faces[:-1]:
            right = f"the dice add up to {turn.points}" if turn.points else "a 1 makes it 0"
            message = f"printed the sum {printed}; {right}"
            yield fault(turn.printed.line, message, right=_right_line(turn))
    for row, points, _ in evidence.round_rows:
        row_points = row.figures[0]
        if points and row_points not in (None, *points):
            message = f"printed {row_points} for {row.name}; it is {max(points)}"
            yield fault(row.line, message, "round")


@requirement("totals", "Each accumulated total is right")
def totals_are_right(evidence: Evidence) -> Findings:
    for turn in _checkable_turns(evidence):
        printed = turn.printed.total
        if printed in turn.totals_after:
            yield PASSED
        elif _has_wrong_total(turn) and not _has_wrong_dice(turn):
            before = _total_before(turn)
            right = f"{before} + {turn.points} is {before + turn.points}"
            message = f"printed the total {printed}; {right}"
            yield fault(turn.printed.line, message, right=_right_line(turn))
    for row, points, totals in evidence.round_rows:
        row_points, row_total = row.figures
        has_right_points = not points or row_points in (None, *points)
        if has_right_points and totals and row_total not in (None, *totals):
            message = f"printed {row_total} for {row.name}; it is {min(totals)}"
            yield fault(row.line, message, "round")


@requirement("throws", "Each count of throws is right")
def throw_counts_are_right(evidence: Evidence) -> Findings:
    for turn in _checkable_turns(evidence):
        printed = turn.printed.throws
        right = len(turn.printed.faces)
        if printed == right:
            yield PASSED
        elif printed is not None and not (_has_wrong_dice(turn) or _has_wrong_total(turn)):
            message = f"printed {printed} throws; the turn has {right}"
            yield fault(turn.printed.line, message, right=_right_line(turn))


@requirement("order", "Turns go in seat order")
def turns_go_in_seat_order(evidence: Evidence) -> Findings:
    for turn in evidence.turns:
        if turn.due:
            message = f"printed a turn for {turn.printed.name}; it is {turn.due}'s turn"
            yield fault(turn.printed.line, message)
        else:
            yield PASSED


@requirement("winner", "The first to reach the goal wins at once")
def the_first_to_the_goal_wins(evidence: Evidence) -> Findings:
    for turn in evidence.turns:
        if won := turn.already_won:
            total = f", with {won.total}" if won.total else ""
            message = f"play goes on; {won.name} had already won{total}"
            yield fault(turn.printed.line, message, "late")
    nobody = f"nobody has reached {evidence.setup.goal} yet"
    for line, named, leader, candidates in evidence.endings:
        if named is None:
            yield fault(line, f"the game ends here; {nobody}", "early")
        elif name_key(named) in candidates:
            yield PASSED
        elif leader:
            message = f"printed the winner {named}; {leader} reached {evidence.setup.goal} first"
            yield fault(line, message, "name", f"***** Winner: {leader.upper()} *****")
        else:
            yield fault(line, f"printed the winner {named}; {nobody}", "early")


@requirement("games", "Games are numbered and counted rightly")
def games_are_counted_rightly(evidence: Evidence) -> Findings:
    for line, printed, right, _ in evidence.game_numbers:
        message = f"printed {printed} as the game count; it is {right}"
        yield PASSED if printed == right else fault(line, message)
    end = evidence.run_end
    asked = evidence.setup.games
    if end and asked not in (None, end.games):
        yield fault(end.line, f"played {end.games} games; {asked} were asked for", "asked")


def _ratios_fit(ratios: Iterable[Ratio]) -> Findings:
    """Yield a finding for each P or A figure."""
    for ratio in ratios:
        if ratio.fits:
            yield PASSED
        else:
            message = f"printed {ratio.label} as {ratio.printed.text}; {ratio.right}"
            yield fault(ratio.line, message, right=ratio.right_line)


@requirement("shares", "P(1) to P(6) are right")
def shares_are_right(evidence: Evidence) -> Findings:
    yield from _ratios_fit(evidence.shares)


@requirement("averages", "Each player's A figure is right")
def averages_are_right(evidence: Evidence) -> Findings:
    yield from _ratios_fit(evidence.averages)


@requirement("to_win", "The goal's A figure is right")
def the_goals_average_is_right(evidence: Evidence) -> Findings:
    yield from _ratios_fit(evidence.goal_averages)
    for line, printed, goal, _ in evidence.goal_labels:
        if printed != goal:
            yield fault(line, f"printed A({printed}); the goal is {goal}", "label")


@requirement("wins", "The counts of wins are right")
def win_counts_are_right(evidence: Evidence) -> Findings:
    for row, right, earlier_error in evidence.win_counts:
        wins = row.figures[0] or 0
        if right.contains(wins) or right.contains(wins - earlier_error):
            yield PASSED
        else:
            yield fault(row.line, f"printed {wins} wins for {row.name}; it is {right.low}")
    yield from map(skipped_part, sorted(evidence.uncounted))


@requirement("alphabetical", "The final results are alphabetical")
def final_results_are_alphabetical(evidence: Evidence) -> Findings:
    for players in evidence.final_orders:
        for (_, above), (line, name) in pairwise(players):
            if alphabetical_key(name) < alphabetical_key(above):
                yield fault(
                    line,
                    f"printed {name} after {above}; final results go from A to Z, ignoring case",
                )
                break
            yield PASSED


@requirement("blocks", "No part of the output is missing")
def nothing_is_missing(evidence: Evidence) -> Findings:
    for turn in evidence.turns:
        printed = turn.printed
        if printed.points is None or printed.total is None or printed.throws is None:
            yield note(printed.line, "this turn lacks its sum, total or throws", "turn")
    for line, part, description in evidence.missing:
        yield note(line, description, part)
    if evidence.run_end:
        yield PASSED


@requirement("upper", "Names are in upper case")
def names_are_in_upper_case(evidence: Evidence) -> Findings:
    for turn in evidence.turns:
        name = turn.printed.name
        if name == name.upper():
            yield PASSED
        else:
            yield note(turn.printed.line, f"the name {name} is not in upper case")


@requirement("decimals", "Statistics have four decimals")
def figures_have_four_decimals(evidence: Evidence) -> Findings:
    for event in evidence.figures:
        text, value, decimals = event.figure
        if decimals == 4:
            yield PASSED
        # An average of 0 stands for "no turn was banked", and needs no decimals.
        elif value is not None and (value != 0 or isinstance(event, events.Share)):
            yield note(event.line, f"{text} does not have four decimals")
    for line, habit in evidence.rounding_habits:
        yield note(line, habit, habit)


@requirement("wording", "Spacing, punctuation and labels are as usual")
def wording_is_as_usual(evidence: Evidence) -> Findings:
    for event in evidence.unusual:
        yield unusual(event.line, _USUAL_FORMS[type(event)], type(event).__name__)
    if evidence.run_end:
        line = evidence.run_end.line
        setup = evidence.setup
        yield PASSED
        if setup.goal != setup.usual_goal:
            message = f"the goal is {setup.goal}, where the usual one is {setup.usual_goal}"
            yield note(line, message, "goal")
        if setup.first_game == 0:
            yield note(line, "games are numbered from 0", "zero")


@requirement("die", "The die looks fair")
def the_die_looks_fair(evidence: Evidence) -> Findings:
    if evidence.all_faces:
        yield from unfair_die_note(*evidence.all_faces)
