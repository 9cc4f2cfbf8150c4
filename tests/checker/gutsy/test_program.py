import pretend
import pytest
from programs import PROGRAMS, checked, command, runs_programs, states, unmet

from diceshell.checker.gutsy.landings import chosen_games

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


def test_accepting_no_players_is_a_note():
    report = played("accepts-nobody")
    assert report.status == 0
    assert "0 players are not refused" in report.notes[0].message


def test_faults_before_a_crash_are_kept_however_the_winner_is_named():
    faults = played("cheers-then-crashes").faults
    assert [fault.requirement for fault in faults] == ["risk", "finishes"]


def test_given_players_are_entered():
    report = played(risks={"ann": 9, "bo": 30, "cy": 12})
    assert report.faults == ()
    assert any("ANN's turn" in text for _, text in report.excerpt)
