import re

import pytest
from helpers import DATA, Shell, line_of, report
from hypothesis import given
from hypothesis import strategies as st

from diceshell.shell.core.interpreter import run_script

GOOD = (DATA / "examples" / "yahtzee-4.out").read_text()


@pytest.mark.slow
@given(st.integers(0, 999), st.lists(st.text("abcde", max_size=4), min_size=4, max_size=4))
def test_the_shells_own_output_passes(seed, answers):
    script = ["play yahtzee", *answers[:2], "yahtzee", *(f"reroll {a}" for a in answers[2:])]
    shell = Shell(seed)
    run_script(shell.context, iter(script), "test")
    result = report(shell.out.results.getvalue())
    assert (result.game, result.faults, result.notes) == ("yahtzee", (), ())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Full house.", "Three of a kind.", "is 'Full house.'"),
        ("One pair.", "Small straight!", "is 'One pair.'"),
        ("(b) 5", "(b) 0", "face 0"),
        ("(b) 5", "(b) 7", "face 7"),
        ("  (a) 3\n", "", "4 dice"),
        ("(d) 1\n  (e) 4\nFull house.\nGAME", "(d) 4\n  (e) 4\nFull house.\nGAME", "kept"),
    ],
)
def test_one_mistake_is_one_fault_at_its_line(old, new, message):
    ((_, line, text, *_),) = report(GOOD.replace(old, new, 1)).faults
    assert line == line_of(GOOD, old)
    assert message in text


@pytest.mark.parametrize("die", list(re.finditer(r"(?<=\) )\d", GOOD)), ids=lambda die: die.start())
def test_one_misprinted_die_is_never_more_than_one_fault(die):
    results = [report(GOOD[: die.start()] + face + GOOD[die.end() :]) for face in "123456"]
    assert {sum(fault.times for fault in result.faults) for result in results} == {0, 1}


def test_a_short_roll_hides_no_fault_in_the_last():
    text = GOOD.replace("  (a) 3\n", "", 1).replace("Full house.\nGAME", "Nothing!\nGAME")
    assert [fault.requirement for fault in report(text).faults] == ["faces", "hands"]


def test_a_wrong_hand_does_not_excuse_a_kept_die_that_changes():
    text = GOOD.replace("One pair.", "Full house.").replace("(d) 1\n  (e) 4", "(d) 4\n  (e) 4")
    assert {fault.requirement for fault in report(text).faults} == {"hands", "kept"}


def test_the_last_roll_may_not_be_short_either():
    (fault,) = report(GOOD.replace("  (e) 4\nFull house.\nGAME", "Full house.\nGAME")).faults
    assert "4 dice" in fault.message


@pytest.mark.parametrize(
    ("old", "new", "requirement"),
    [("GAME OVER", "", "blocks"), ("One pair.", "one  pair", "wording")],
)
def test_a_blemish_is_one_note(old, new, requirement):
    result = report(GOOD.replace(old, new))
    assert result.faults == ()
    assert [note.requirement for note in result.notes] == [requirement]


def test_a_wrong_number_of_rolls():
    last_roll = GOOD[GOOD.rindex("Which") : GOOD.index("GAME OVER")]
    assert [text for _, _, text, *_ in report(GOOD.replace(last_roll, "")).faults] == [
        "this game has 2 rolls; it must have 3"
    ]
    assert [line for _, line, *_ in report(GOOD.replace(last_roll, last_roll * 2)).faults] == [27]


@pytest.mark.parametrize(
    ("pattern", "layout"),
    [
        (r"\((.)\) ", r"\1: "),
        (r"(\([a-d]\) \d)\n", r"\1"),
        (r"\s+\(.\) ", " "),
        (r"One pair\.", "You have a pair of ones"),
        (r"Full house\.", "FULL HOSUE!!"),
        (r"Full house\.", "Wow that is a lovely full house"),
        (r"(pair|house)\.\n", r"\1."),
        (r"One pair\.", "No full house yet\nOne pair. Try for a Yahtzee!"),
        (r"Which to roll again\? ", "Which dice do you want to re-roll (a-e)?\n"),
        (r"again\? abe", "again? xyz\nPlease use a to e.\nWhich to roll again? E,B,A"),
    ],
)
def test_other_layouts_are_understood_in_full(pattern, layout):
    result = report(re.sub(pattern, layout, GOOD))
    assert (result.faults, result.skipped_parts) == ((), ())
    assert len(report(re.sub(pattern, layout, GOOD.replace("(c) 1", "(c) 2", 1))).faults) == 1


def test_an_answer_that_cannot_be_read_is_not_taken_for_an_empty_one():
    text = (DATA / "examples" / "yahtzee-2.out").read_text().replace("again? d", "again? just d")
    result = report(text)
    assert (result.faults, len(result.skipped_parts)) == ((), 1)


def test_a_synonym_is_right_even_under_strict():
    assert report((DATA / "logs" / "yahtzee-piped.log").read_text()).strict().status == 0


def test_dice_without_any_hand_are_not_understood():
    assert report(re.sub(r"One pair.|Full house.", "", GOOD)) is None


def test_a_loaded_die_is_a_note():
    shell = Shell()
    result = report(shell(f"rig {'6' * 200}" + "; yahtzee; reroll; reroll" * 40))
    assert result.faults == ()
    assert "unfair" in result.notes[0].message


@pytest.mark.parametrize(
    ("remark", "faults"),
    [("Nothing!", 1), ("You got a pair.", 1), ("None", 0), ("Full house!", 0), ("=YAHTZEE=", 0)],
)
def test_only_a_second_hand_after_the_first_is_a_fault(remark, faults):
    assert len(report(GOOD.replace("GAME OVER", f"{remark}\nGAME OVER")).faults) == faults


def test_dice_may_be_a_list_after_a_label():
    faults = report("Your dice (a-e): [3, 2, 3, 6, 1]\nTwo pair.").faults
    (message,) = [fault.message for fault in faults if fault.requirement == "hands"]
    assert "3 2 3 6 1 is 'One pair.'" in message
