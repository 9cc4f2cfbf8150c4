import subprocess

import pretend
import pytest
from pretend import planted
from programs import PROGRAMS, checked, command, needs, runs_programs, states, unmet

from diceshell.yahtzee import Hand

pytestmark = runs_programs


def played(flaw="", **given):
    return pretend.played("yahtzee", flaw, **given)


def compiled(*definitions):
    subprocess.run(
        ["cc", *(f"-D{each}" for each in definitions), PROGRAMS / "yahtzee.c"], check=True
    )
    return checked("./a.out", "yahtzee")


@pytest.mark.parametrize(
    ("flaw", "requirement", "message"),
    [
        ("rerolls-kept", "kept", "die (e); it was kept"),
        ("four-rolls", "rolls", "4 rolls"),
        ("skips-e", "rerolled", "die (e) is not rolled again"),
        ("stops-at-space", "letters", "after a space"),
        ("wraps", "letters", "changes die"),
        ("needs-a-word", "kept", "empty answer"),
        ("no-else", "hands", "only the best hand"),
        ("one-roll-misnamed", "hands", "is 'Full house.'"),
    ],
)
def test_one_mistake_is_one_fault(flaw, requirement, message):
    (fault,) = played(flaw).faults
    assert fault.requirement == requirement
    assert message in fault.message


PLANTED = [
    (1, "rerolled", "a die that is named is not"),
    (2, "rerolled", "not named first"),
    (3, "die", "a 6 never falls"),
    (4, "varies", "every game has the same dice"),
    (5, "hands", "is 'Four of a kind.'"),
    (6, "hands", "is 'Yahtzee!'"),
    (7, "letters", "on the answer 'z', the program crashed"),
    (8, "hands", "is 'Full house.'"),
    (9, "independent", "rolled again"),
    (10, "independent", "the face that it had"),
    (11, "independent", "its neighbour"),
]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_rigged", "bug", "requirement", "message"),
    [
        *((True, *each) for each in PLANTED),
        # Statistics need many more games, so tests/benchmarks/verdicts.py has the other mistakes.
        *((False, *each) for each in PLANTED if each[0] in (2, 3, 4, 6, 9, 10)),
    ],
)
def test_each_planted_mistake_is_caught(is_rigged, bug, requirement, message):
    (fault,) = planted(bug, is_rigged).faults
    assert fault.requirement == requirement
    assert message in fault.message


@pytest.mark.slow
@needs("cc")
@pytest.mark.parametrize(("bug", "requirement"), [(4, "varies"), (11, "independent")])
def test_a_mistake_in_seeding_is_caught_in_c_too(folder, bug, requirement):
    assert [fault.requirement for fault in compiled(f"BUG={bug}").faults] == [requirement]


@pytest.mark.parametrize("bug", [1, 2, 9])
def test_a_mistake_in_rerolling_does_not_cost_the_hands(bug):
    assert states(planted(bug))["hands"] == "met"


@pytest.mark.slow
@needs("cc")
def test_a_right_program_meets_everything_with_the_rig_and_without(folder):
    assert unmet(checked(PROGRAMS / "yahtzee.c", "yahtzee")) == {}
    assert unmet(compiled("OWN_DICE")) == {}


@pytest.mark.slow
def test_hands_that_never_came_up_are_named_and_not_met():
    report = planted(4, is_rigged=False)
    (hands,) = [row for row in report.checklist if row.id == "hands"]
    assert hands.state == "not checked"
    assert "never came up" in hands.reason
    # The same game again and again is too small a sample for statistics as well.
    assert {states(report)[id] for id in ("die", "independent")} == {"not checked"}


@pytest.mark.parametrize("flaw", ["wastes-draws", "asks-whether", "sums-up"])
def test_other_right_habits_cost_nothing(flaw):
    assert unmet(played(flaw)) == {}


@pytest.mark.slow
def test_sleeping_costs_nothing():
    assert unmet(checked(command("yahtzee", "sleeps"), "yahtzee")) == {}


def test_a_hand_that_is_never_printed_is_a_fault():
    (fault,) = played(changes=[('"Full house."', '""')]).faults
    assert fault.message.startswith("no hand is named for")


def test_ending_on_an_empty_answer_still_keeps_the_dice():
    assert states(played("ends-early"))["kept"] == "met"


def test_dice_in_one_line_are_only_a_note():
    report = played("one-line")
    assert (report.faults, unmet(report)) == ((), {"wording": "not met"})


@pytest.mark.slow
@needs("javac")
def test_java_is_built_and_may_ask_again():
    assert unmet(checked(PROGRAMS / "Hand.java", "yahtzee")) == {}


@pytest.mark.slow
@needs("c++")
def test_a_quiet_write_out_of_bounds_is_caught():
    (fault,) = checked(PROGRAMS / "unchecked-index.cpp", "yahtzee").faults
    assert "on the answer 'z'" in fault.message


def test_another_exercise_is_not_understood():
    assert (
        "'How many dice do you want" in checked(PROGRAMS / "yahtzee-numbered.py", "yahtzee").error
    )


def test_the_assignments_names_for_hands_are_used():
    report = played("own-names", hand_names={"Twins": Hand.ONE_PAIR, "Bust": Hand.NOTHING})
    assert (report.strict().faults, report.skipped_parts) == ((), ())
