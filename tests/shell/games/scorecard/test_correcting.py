"""`fix NAME BOX FACES` gives the game that the right faces would have given."""

from collections import Counter

import pytest
from helpers import Shell, person
from hypothesis import given
from hypothesis import strategies as st

from diceshell.yahtzee import BOXES
from diceshell.yahtzee.rolls import Rolls

LATER = ["22213 twos", "66666 sixes", "33312 threes", "12345"]


def played(*lines, shell=None):
    shell = shell or Shell()
    shell('set dice manual; yahtzee full "Mary Ann" Bob', *lines)
    return shell


@pytest.mark.parametrize(
    ("slip", "fix", "right"),
    [
        ("11123 ones", "mary ann aces 11114", "11114 ones"),
        ("22222 yahtzee", '"Mary Ann" yahtzee 2 2 2 2 1', "22221 yahtzee"),
        ("55512 fh", "Mary Ann full house 55512 fives", "55512 fives"),
        ("11123 ones", "Mary Ann ones 4", "ones 4"),
        ("fours 12", "Mary Ann fours 8", "fours 8"),
        ("fours 12", "Mary Ann fours 3 of a kind 17", "3k 17"),
        ("ls", "Mary Ann ls 0", "ls 0"),
    ],
)
def test_the_game_its_save_and_its_undo_are_as_if_typed_rightly(folder, slip, fix, right):
    corrected, clean = played(slip, *LATER), played(right, *LATER)
    corrected(f"fix {fix}")
    assert "Corrected round 1 for Mary Ann" in corrected.messages
    assert corrected("save a; load a") == clean("save b; load b")
    assert (folder / "a").read_text() == (folder / "b").read_text()
    assert corrected("fix 12346; undo; undo; card") == clean("fix 12346; undo; undo; card")


@pytest.mark.parametrize(
    ("fix", "message"),
    [
        ("Mary Ann ones 11123 sixes", "Mary Ann could not score 66666 as sixes in round 2: sixes"),
        ("Bob ones 11111", "Bob has not filled ones"),
        ("Bob twos 2222", "five faces"),
        ("Bob 22222", "type the box and then the faces"),
        ("twos 22222", "as in fix Bob twos 22222"),
        ("Bobby twos 22222", 'as in fix "Mary Ann" sixes 66612'),
        ("Bob twos 7", "twos can hold 0, 2, 4, 6, 8 or 10, but not 7"),
    ],
)
def test_what_cannot_be_corrected_says_why(fix, message):
    played("11123 ones", *LATER).refuses(f"fix {fix}", message)


def test_the_shells_own_dice_cannot_be_corrected(shell):
    shell("yahtzee full Amy; chance")
    shell.refuses("fix Amy chance 66666", "real dice")


def test_a_slip_that_is_found_after_the_end_changes_the_winner_once(folder, monkeypatch):
    monkeypatch.setenv("DICESHELL_STATE", str(folder))
    shell = played(*[f"12346 {box}" for box in BOXES for _ in range(2)], shell=person())
    assert "Winner: BOB" in shell("fix Bob chance 66665")
    assert [player["wins"] for player in shell.json("stats")["players"]] == [0, 1]
    assert [(each["games"], each["wins"]) for each in shell.json("records")["players"]] == [
        (1, 1),
        (1, 0),
    ]


FIVE_FACES = st.tuples(*[st.integers(1, 6)] * 5)


@given(st.lists(st.tuples(st.sets(st.sampled_from("abcde")), FIVE_FACES), max_size=2), FIVE_FACES)
def test_corrected_rolls_keep_their_letters_and_change_the_fewest_faces(rerolls, dice):
    rolls = Rolls().roll("abcde", iter((1, 2, 2, 5, 6)))
    for letters, faces in rerolls:
        rolls = rolls.roll("".join(sorted(letters)), iter(faces))
    corrected = rolls.ending_with(dice)
    assert sorted(corrected.dice) == sorted(dice)
    assert [roll.letters for roll in corrected.made] == [roll.letters for roll in rolls.made]
    changed = sum(old != new for old, new in zip(rolls.dice, corrected.dice, strict=True))
    assert not rerolls or changed == (Counter(dice) - Counter(rolls.dice)).total()
