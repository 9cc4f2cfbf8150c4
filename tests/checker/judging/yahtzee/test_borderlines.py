"""Programs that lie just on one side of a rule for playing a Yahtzee program."""

import pytest
from pretend import planted
from programs import runs_programs, states, unmet

pytestmark = runs_programs

NAMED = "answer[:1] if bug == 2 else answer"
QUESTION = 'answer = input("Which to roll again? ")'


def changed(*changes, is_rigged=True):
    return planted(0, is_rigged, changes)


@pytest.mark.parametrize(
    ("rolled", "skipped"),
    [
        ("answer[:-1]", "the die that is named last"),
        ("answer[:2] + answer[3:]", "the die that is named in place 3"),
        ("answer * (roll == 1)", "a die that is named in reroll 2"),
        (
            "[each for each, last in zip(answer, ' ' + answer) if each >= last]",
            "a die that is named out of order",
        ),
    ],
)
def test_the_dice_that_are_skipped_are_named(rolled, skipped):
    (fault,) = changed((NAMED, rolled)).faults
    assert fault.message.startswith(f"{skipped} is not rolled again")
    assert "although they were fed others" in fault.message


def test_a_program_that_hangs_meets_nothing_that_was_not_tried():
    found = states(changed((QUESTION, f"{QUESTION}; roll == 1 or run_out_of_time('stopped')")))
    for id in ("kept", "rerolled", "letters", "independent", "varies"):
        assert found[id] == "not checked", id


def test_a_die_is_not_met_until_each_face_was_shown():
    crashes_on_a_1 = ("for roll in", "assert 1 not in dice.values()\nfor roll in")
    assert states(changed(crashes_on_a_1))["die"] == "not checked"


def test_kept_dice_are_not_met_if_every_empty_answer_crashes():
    report = changed((QUESTION, f"{QUESTION}; answer[0]"))
    assert states(report)["kept"] == "not checked"


def test_a_hand_that_is_missing_before_a_question_is_a_fault():
    (fault,) = changed(("    print(HANDS", "    roll == 2 or print(HANDS")).faults
    assert fault.message.startswith("no hand is named")


def test_an_unknown_hand_on_the_line_of_the_question_is_no_fault():
    boat = ('"32": "Full house."', '"32": "A boat!"')
    same_line = ("reverse=True))])", "reverse=True))], end=' ' if roll < 3 else '\\n')")
    assert changed(boat, same_line).faults == ()


def test_seeding_before_each_reroll_is_caught_although_the_rig_hides_it():
    seeds = ("    face = shared if", "    random.seed(time.time())\n    face = shared if")
    assert unmet(changed(seeds)) == {"independent": "not met"}


@pytest.mark.slow
def test_a_right_program_with_its_own_dice_meets_everything():
    assert unmet(changed(is_rigged=False)) == {}


@pytest.mark.slow
def test_a_die_that_shows_every_face_may_still_be_unfair():
    loaded = ("random.randint(1, 5 if bug == 3 else 6)", "min(random.randint(1, 9), 6)")
    (fault,) = changed(loaded, is_rigged=False).faults
    assert fault.message.startswith("the faces do not fall evenly")


def test_each_die_may_be_thrown_as_it_is_made():
    throws_twice = ("letter: die() for", "letter: (die(), die())[1] for")
    assert unmet(changed(throws_twice)) == {}
    # The rig still steers such dice, so a wrong program's fault can say what they were fed.
    (fault,) = planted(2, changes=[throws_twice]).faults
    assert "although they were fed others" in fault.message


@pytest.mark.parametrize(("after", "state"), [("['b']", "met"), ("['b', '']", "not met")])
def test_an_empty_answer_must_be_refused_twice_to_count(after, state):
    """The program refuses an empty answer only if the answer before it is among `after`."""
    asks = "last, answer = answer if roll > 1 else None, input('Which to roll again? ')"
    again = f"; answer or last not in {after} or input()"
    assert states(changed((QUESTION, asks + again)))["kept"] == state


def test_only_the_roll_at_which_a_program_crashed_may_be_short():
    """The program prints one die of its third roll and crashes. `short` also cuts the second."""
    crashes = (QUESTION, f"{QUESTION}; roll == 1 or print('Dice:\\n  (a) 1') or 1 / 0")
    assert states(changed(crashes))["faces"] == "met"
    short = ("in dice.items())", "in [*dice.items()][roll == 2 :])")
    assert states(changed(crashes, short))["faces"] == "not met"
