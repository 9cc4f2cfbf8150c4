import re
from types import SimpleNamespace

import pretend
import pytest
from programs import PROGRAMS, checked, command, runs_programs, states, unmet

from diceshell.checker.judging.gutsy.landings import chosen_games
from diceshell.checker.judging.gutsy.program_checks import (
    sums_landed_on_the_risk_factor,
    totals_landed_on_the_goal,
)
from diceshell.checker.reporting.review import review_text

pytestmark = runs_programs

BOTH_WAYS = pytest.mark.parametrize("is_rigged", [True, False], ids=["rigged", "own dice"])


def played(flaw="", is_rigged=True, **given):
    return pretend.played("gutsy", flaw, is_rigged, **given)


def test_a_program_that_takes_no_rig_can_meet_everything():
    assert unmet(played(is_rigged=False)) == {}


def test_questions_that_say_nothing_are_answered_in_the_usual_order():
    assert played("bare-prompts").status == 0


@pytest.mark.parametrize("flaw", ["how-many-times", "asks-both"])
def test_other_questions_are_understood(flaw):
    assert unmet(played(flaw)) == {}


def test_the_assignment_can_answer_a_program_that_refuses_fifty_games():
    assert unmet(played("few-games", answers={"at most 10": "10"})) == {}


@BOTH_WAYS
@pytest.mark.parametrize(
    ("flaw", "requirement", "message"),
    [
        ("overshoot", "risk", "throws on at"),
        ("undershoot", "risk", "stops at"),
        ("wins-late", "winner", "had already won"),
        ("wins-early", "winner", "nobody has reached 101"),
        ("unsorted", "alphabetical", "A to Z"),
        ("reversed", "alphabetical", "A to Z"),
        ("two-only", "order", "it is MAX's turn"),
    ],
)
def test_one_mistake_costs_one_requirement(flaw, is_rigged, requirement, message):
    report = played(flaw, is_rigged)
    assert unmet(report) == {requirement: "not met"}
    assert message in report.faults[0].message


@pytest.mark.parametrize("flaw", ["wins-late", "wins-early"])
def test_the_goal_is_tested_even_if_the_given_players_hardly_ever_land_on_it(flaw):
    assert states(played(flaw, risks={"amy": 60, "ben": 70}))["winner"] == "not met"


@pytest.mark.parametrize("goal", [30, 50, 100, 101, 500, 10_000])
def test_the_chosen_games_land_on_the_goal_and_one_short(goal):
    _, (on_goal, one_short, _) = chosen_games(goal, players=2)
    totals = [sum(face for face in faces if face != 1) for faces in (on_goal, one_short)]
    assert totals == [goal, goal - 1]


def test_a_program_without_statistics_has_a_fault():
    report = played("no-statistics")
    assert (report.status, states(report)["blocks"]) == (1, "not met")
    assert all("statistics" in fault.message for fault in report.faults)


@pytest.mark.slow
def test_long_games_are_judged_whole():
    assert unmet(played(risks={"amy": 100, "ben": 100})) == {}
    assert unmet(played("goal-500", goal=500)) == {}


def test_banking_at_the_goal_is_right_only_where_the_assignment_says_so():
    assert unmet(played("stops-at-goal", stop_at_goal=True)) == {}
    assert unmet(played("stops-at-goal")) == {"risk": "not met"}
    assert unmet(played(stop_at_goal=True)) == {"risk": "not met"}


@pytest.mark.slow
def test_a_slow_program_is_judged_on_what_it_printed():
    report = checked(PROGRAMS / "gutsy-slow.py", "gutsy", timeout=4)
    assert (report.faults, states(report)["sums"]) == ((), "met")
    assert "slow" in report.checklist[0].reason


@pytest.mark.slow
def test_pauses_cost_nothing():
    assert unmet(checked(command("gutsy", "sleeps"), "gutsy", timeout=3)) == {}


def test_a_missing_question_is_not_blamed_on_every_turn():
    report = checked(PROGRAMS / "gutsy-fixed-risk.py", "gutsy")
    assert report.faults[0].message == "it never asks for a risk factor; everyone stops at 40"
    # This program prints no statistics either.
    assert {fault.requirement for fault in report.faults} == {"asks", "blocks"}


@pytest.mark.parametrize(
    ("flaw", "message"),
    [("accepts-nobody", "0 players are not refused"), ("accepts-no-games", "0 games are not")],
)
def test_accepting_nothing_to_play_is_a_note(flaw, message):
    report = played(flaw)
    assert (report.status, unmet(report)) == (0, {"no_players": "not met"})
    assert message in report.notes[0].message


def changed(*replacements, is_rigged=True):
    return played(is_rigged=is_rigged, changes=replacements)


@pytest.mark.parametrize(
    ("refusal", "state"),
    [
        ("print('Nobody!'); return", "met"),
        ("raise SystemExit(1)", "met"),
        ("1 / 0", "not met"),
        ("run_out_of_time('stopped')", "not met"),
    ],
)
def test_a_table_of_nobody_may_end_the_program_but_not_crash_it(refusal, state):
    asks_again = 'count = int(input("Please type in the number of players: "))'
    assert states(changed((asks_again, refusal)))["no_players"] == state


def test_the_same_game_every_time_is_a_fault():
    report = changed(("random.seed(clock.read())", "random.seed(1)"))
    assert unmet(report) == {"varies": "not met"}
    assert report.faults[0].details[0].startswith("Its first throws: ")


def test_seeding_at_every_turn_is_shown_by_its_throws():
    first_throw = "turn = [random.randint(1, 6)]"
    seeds = (first_throw, f"random.seed(len(faces) // 1000 + 5); {first_throw}")
    (fault,) = [each for each in changed(seeds).faults if each.requirement == "die"]
    assert "seed the generator only once" in fault.message
    assert re.fullmatch("Its first throws:( [1-6]){24}", fault.details[0])


@pytest.mark.parametrize(
    "total",
    [
        "{totals[name] - points}+{points}={totals[name]}",
        "{totals[name]}/101",
        "{totals[name] - points}. New total={totals[name]}",
    ],
)
def test_a_loss_on_lines_of_another_shape_is_never_certain(total):
    change = ("total={totals[name]}", f"total={total}")
    report = played(changes=[change], points={"wording": 0})
    assert report.points == report.worth or "may have been misread" in review_text(report)


def test_the_question_that_is_missing_is_named():
    question = 'ask("Minimum number to stop in a turn: ")'
    (fault,) = changed((question, "30")).faults
    assert fault.message == "it never asks for a risk factor; everyone stops at 30"
    assert fault.examples[0].printed.startswith("Name:")


def test_a_missing_number_of_games_says_nothing_of_stopping():
    (fault,) = changed(('ask("Please type in the number of games: ")', "3")).faults
    assert fault.message == "it never asks for the number of games"


@pytest.mark.parametrize("line", ["Tally", "AMY has done well", "Well played"])
def test_results_that_are_left_out_are_a_fault_whatever_else_is_printed(line):
    report = changed(('    if flaw == "no-statistics":\n', f"    if not print({line!r}):\n"))
    assert states(report)["blocks"] == "not met"
    assert report.status == 1


def test_neither_a_banner_nor_other_figures_stand_in_for_the_final_ones():
    banner = ('print("***** GAME STARTING *****")', 'print("Gutsy 1.5")')
    report = changed(banner, ("print_figures(players, *pooled, to_win / games)", "pass"))
    assert "blocks" in [fault.requirement for fault in report.faults]


def test_a_program_that_asks_nothing_is_told_so():
    report = changed(
        ('answer = input("> " if flaw == "bare-prompts" else question)', "answer = '1'")
    )
    assert states(report)["asks"] == "not met"


def test_results_in_an_unknown_form_are_no_fault():
    report = changed(('f"P({face}): {faces.count(face) / len(faces):.4f}"', '"Share", "16.67%"'))
    assert report.faults == ()


@pytest.mark.parametrize("landing", ["on_risk", "short_of_risk", "on_goal", "short_of_goal"])
def test_a_limit_is_met_only_if_it_was_tried_from_both_sides(landing):
    sides = dict.fromkeys(["on_risk", "short_of_risk", "on_goal", "short_of_goal"], True)
    trial = SimpleNamespace(
        main=SimpleNamespace(unasked=set()), landings=SimpleNamespace(**sides | {landing: False})
    )
    requirement = sums_landed_on_the_risk_factor if "risk" in landing else totals_landed_on_the_goal
    assert [finding.kind for finding in requirement.check(trial)] == ["inconclusive"]


@BOTH_WAYS
def test_a_die_without_a_6_is_caught(is_rigged):
    assert (
        unmet(changed(("randint(1, 6)", "randint(1, 5)"), is_rigged=is_rigged))["die"] == "not met"
    )


def test_faults_before_a_crash_are_kept_however_the_winner_is_named():
    faults = played("cheers-then-crashes").faults
    assert [fault.requirement for fault in faults] == ["risk", "finishes"]


def test_given_players_are_entered():
    report = played(risks={"ann": 9, "bo": 30, "cy": 12})
    assert report.faults == ()
    assert any("ANN's turn" in text for _, text in report.excerpt)
