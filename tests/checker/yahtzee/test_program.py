import subprocess

import pytest
from programs import PROGRAMS, checked, command, needs, runs_programs, states, unmet

from diceshell.yahtzee import Hand

pytestmark = runs_programs


def played(flaw="", **given):
    return checked(command("yahtzee", flaw), "yahtzee", **given)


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
    assert (fault.requirement, message in fault.message) == (requirement, True), fault.message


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


@needs("cc")
@pytest.mark.parametrize(
    ("dice", "bug", "requirement", "message"),
    [
        *(("RIGGED", *planted) for planted in PLANTED),
        # Statistics need many more games, so tests/benchmarks/verdicts.py has the other mistakes.
        *(("OWN_DICE", *planted) for planted in PLANTED if planted[0] in (2, 3, 4, 6, 9, 10)),
    ],
)
def test_each_planted_mistake_is_caught(folder, dice, bug, requirement, message):
    (fault,) = compiled(dice, f"BUG={bug}").faults
    assert (fault.requirement, message in fault.message) == (requirement, True), fault.message


@needs("cc")
@pytest.mark.parametrize("bug", [1, 2, 9])
def test_a_mistake_in_rerolling_does_not_cost_the_hands(folder, bug):
    assert states(compiled(f"BUG={bug}"))["hands"] == "met"


@needs("cc")
def test_a_right_program_meets_everything_with_the_rig_and_without(folder):
    assert unmet(checked(PROGRAMS / "yahtzee.c", "yahtzee")) == {}
    assert unmet(compiled("OWN_DICE")) == {}


@needs("cc")
def test_hands_that_never_came_up_are_named_and_not_met(folder):
    report = compiled("OWN_DICE", "BUG=4")
    (hands,) = [row for row in report.checklist if row.id == "hands"]
    assert (hands.state, "never came up" in hands.reason) == ("not checked", True)


@pytest.mark.parametrize("flaw", ["sleeps", "wastes-draws", "asks-whether", "sums-up"])
def test_other_right_habits_cost_nothing(flaw):
    assert unmet(played(flaw)) == {}


def test_ending_on_an_empty_answer_still_keeps_the_dice():
    assert states(played("ends-early"))["kept"] == "met"


def test_dice_in_one_line_are_only_a_note():
    report = played("one-line")
    assert (report.faults, unmet(report)) == ((), {"wording": "not met"})


@needs("javac")
def test_java_is_built_and_may_ask_again():
    assert unmet(checked(PROGRAMS / "Hand.java", "yahtzee")) == {}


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
    assert (report.strict().faults, report.unchecked) == ((), ())
