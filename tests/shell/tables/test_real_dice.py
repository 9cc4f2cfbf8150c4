"""Keeping score for real dice, in all the ways that people call them out."""

import re

import pytest
from helpers import Shell, person
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell import DiceError
from diceshell.yahtzee import BOXES

SCORECARD = "set dice manual; yahtzee full Amy Ben"
GUTSY = "set dice manual; gutsy Amy Ben --goal 30"


@pytest.fixture(autouse=True)
def own_records(folder, monkeypatch):
    monkeypatch.setenv("DICESHELL_STATE", str(folder))


def typed(*lines, shell=None):
    """Type lines at questions and at the prompt alike, and keep all the messages in `said`."""
    shell = shell or person()
    shell.said = ""
    lines = list(lines)
    while lines:
        try:
            shell(*lines)
        except DiceError as error:
            if "the input ended" not in str(error):
                shell.out.error(error)
        shell.said += shell.messages
        lines = shell.answers
    return shell


def moves(shell):
    return " ".join(shell.state.session.latest_game.moves)


@pytest.mark.parametrize(
    ("lines", "made"),
    [
        ("fours 12|chance 22|3k 17", "fours:12 chance:22 three-of-a-kind:17"),
        ("SS|full house|yahtzee", "small-straight:30 full-house:25 yahtzee:50"),
        ("ls 0|yahtzee 0|score Sixes: 18", "large-straight:0 yahtzee:0 sixes:18"),
        ("0 sixes|6 twos", "sixes:0 twos:6"),
        ("18 sixes|4 of a kind 26", "sixes:18 four-of-a-kind:26"),
        ("33326 3 of a kind|33326 3", "abcde=33326 three-of-a-kind abcde=33326 threes"),
        ("3 3 3 2 6 3 of a kind 17", "abcde=33326 three-of-a-kind"),
        ("fours 44412|55551|fives 20", "abcde=44412 fours abcde=55551 fives"),
        ("66612 de|66655 fh", "abcde=66612 de=55 full-house"),
        ("66612 de|5 6 4 6 6", "abcde=66612 de=54"),
        ("66612 de|55666 ab|12", "abcde=66612 de=55 de=12"),
        ("66612 de|55666 keep ab|123", "abcde=66612 de=55 abc=123"),
        ("61234 bcde|6666 5|sixes", "abcde=61234 bcde=6665 sixes"),
        ("yahtzee|ls|44444 fours", "yahtzee:50 large-straight:40 abcde=44444 fours"),
        ("fours 12|fix fours 8|ls|undo|ss", "fours:8 small-straight:30"),
        ("44412 fours|fix threes 9", "threes:9"),
        ("fours 12|fix 44441 fours", "abcde=44441 fours"),
    ],
)
def test_what_people_call_out(lines, made):
    shell = typed(SCORECARD, *lines.split("|"))
    assert not re.search("error: (?!the input ended)", shell.said)
    assert moves(shell) == made


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ("fours 13", "fours can hold 0, 4, 8, 12, 16 or 20, but not 13"),
        ("3k 4", "can hold 0, or 5 to 30, but not 4"),
        ("chance 0", "can hold 5 to 30"),
        ("fh 20", "can hold 0 or 25"),
        ("yahtzee 0|ls|fours 20", "further Yahtzee"),
        ("yahtzee|ls|yahtzee", "by its faces"),
        ("4 fours", "the points or the dice"),
        ("scratch yahtzee", "yahtzee 0 scratches"),
        ("fours 12|fix fours", "put fix before it"),
        ("4441 fours", "you typed 4 faces, and this throw has 5"),
        ("3 3 3 2 6 3", "you typed 6 faces"),
        ("44412 fours 16", "44412 scores 12 in fours, and not 16"),
        ("44412 fours 11", "44412 scores 12 in fours, and not 11"),
        ("333 3", "you typed 4 faces"),
        ("333261 3", "you typed 7 faces"),
        ("66612 de|55123", "you kept 666"),
        ("66612 de|fours 12", "needs its 2 faces first"),
    ],
)
def test_what_cannot_be_so_is_refused(lines, message):
    *earlier, last = lines.split("|")
    shell = typed(SCORECARD, *earlier, last)
    assert message in shell.said
    assert moves(shell) == moves(typed(SCORECARD, *earlier))


def test_a_computer_cannot_be_given_points():
    assert moves(typed("set dice manual; yahtzee full --vs easy", "fh", "fh")) == "full-house:25"
    assert moves(typed("set dice manual; gutsy 20", "bank 9", "bank 9")) == "bank:9"


def test_points_earn_the_upper_bonus():
    shell = typed("set dice manual; yahtzee full", "sixes 24", "fives 20", "fours 16", "threes 3")
    assert shell.state.session.game.totals == [63 + 35]


def test_one_hand_takes_all_five_dice_after_a_reroll():
    shell = typed("set dice manual; yahtzee", "66612", "de", "56466")
    assert shell.state.side_game.rolls.dice == (6, 6, 6, 5, 4)


@pytest.mark.parametrize(
    ("start", "lines", "advice", "made"),
    [
        (GUTSY, "23 hold", r"faces 2 and 3\. .* type (fix bank 23)", "bank:23"),
        (GUTSY, "21", "type (fix bank 21)", "bank:21"),
        (GUTSY, "20 hold", "type (bank 20)", "bank:20"),
        (GUTSY, "bank 1", "type (bank 0)", "bank:0"),
        (GUTSY, "hold", "as in (4 3 2 hold)", "4 3 2 hold"),
        (GUTSY, "4 3 hold|undo", "(fix) FACES|5 3", "5 3"),
        (SCORECARD, "12346 ls|undo", "(fix) FACES|12345", "abcde=12345"),
        (SCORECARD, "12346 ls|save s --force|load s|undo", "(fix) FACES|12345", "abcde=12345"),
        (SCORECARD, "12346|12345 ls", "type (fix 12345 ls)", "abcde=12345 large-straight"),
        (SCORECARD, "sixes", "as in (sixes 18)", "sixes:18"),
        (SCORECARD, "3 sixes", "as in (sixes 18)", "sixes:18"),
        (SCORECARD, "ones 1|ls|fix ones 2", "as in (fix Amy ones 2)", "ones:2 large-straight:40"),
    ],
)
def test_advice_works_when_it_is_typed(start, lines, advice, made):
    pattern, _, faces = advice.partition("|")
    lines = [start, *lines.split("|")]
    line = re.search(pattern, typed(*lines).said)[1]
    assert moves(typed(*lines, f"{line} {faces}".strip())) == made


SCORECARD_LINES = "fours 12|ls|ones 0|55551|fives|66612 de|55|66655 fh|undo|fix 22222|fix twos 4"
GUTSY_LINES = "bank 12|bank 0|4|5 1|23 hold|t|hold|undo|fix 6|fix bank 25"
EVENINGS = st.one_of(
    st.tuples(st.just(start), *[st.lists(st.sampled_from(lines.split("|")), max_size=8)] * 2)
    for start, lines in (
        (SCORECARD, f"{SCORECARD_LINES}|fix Amy fours 44412|fix Amy fives 10"),
        (GUTSY.replace("30", "300"), GUTSY_LINES),
    )
)


@settings(max_examples=100)
@given(EVENINGS)
def test_a_game_goes_on_alike_after_it_is_saved_anywhere(evening):
    start, before, after = evening
    original = typed(start, *before, shell=Shell())
    original("save s --force")
    loaded = Shell()
    loaded("load s")
    for shell in (original, loaded):
        typed("run", *after, "save s --force", "load s", shell=shell)
    assert "cannot load" not in loaded.said
    for line in ("fix 2", "fix 22222", "undo", "undo", "undo"):
        assert moves(loaded) == moves(original)
        assert loaded.attempt(line) == original.attempt(line)


def players():
    return [(each["games"], each["wins"]) for each in Shell().json("records")["players"]]


@pytest.mark.parametrize("correction", ["fix 6 6 1", "fix bank 12", "undo"])
def test_the_records_follow_a_win_that_is_taken_back(correction):
    shell = typed(GUTSY, "6 6 6 6 6 hold")
    assert players() == [(1, 1), (1, 0)]
    typed(correction, shell=shell)
    assert players() == []


def test_a_correction_is_no_help_and_a_game_without_faces_has_no_cost():
    shell = typed(GUTSY, "4", "t", "5", "undo", "hold", "bank 30")
    assert shell.state.session.game is None
    for each in Shell().json("records")["players"]:
        assert (each["assisted"], each["cost"]) == (0, None)
    lines = [f"{box} 0" for box in BOXES[:-1]]
    shell = typed("set dice manual; yahtzee full Cat", *lines, "66655 chance")
    assert Shell().json("records Cat")["latest"][0]["cost"] is None
    assert shell.json("review")["players"][0]["luck"] is None
    assert "12 turns had no faces" in shell("review")


def test_the_statistics_count_only_the_win_of_a_game_without_faces():
    shell = typed(GUTSY, "bank 30", "run", "6 6 6 6 6 hold", "save s", "load s")
    assert "A(30) = 5.0000" in shell("stats")
    assert "leave out 1 game" in shell.messages
    assert shell.json("stats")["players"][0]["wins"] == 2


def test_a_fix_that_opens_the_turn_again_says_so():
    shell = typed("set dice manual; yahtzee full Cy", "yahtzee", "44444 fours", "fix 55555")
    assert "the turn is open again" in shell.said


@pytest.mark.parametrize("call", ["1 twos", "5 fives", "4 fours"])
def test_a_number_that_may_count_dice_is_not_taken_for_points(shell, call):
    shell.attempt(SCORECARD, call)
    assert "could be the points or the dice" in shell.messages
    assert shell.state.session.game.totals[0] == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [("4 hold", "Computer throws on at 4"), ("6 6 2", "Computer holds at 12")],
)
def test_a_computers_turn_must_follow_its_strategy(line, message):
    shell = typed("set dice manual; gutsy easy", "1", line)
    assert message in shell.said
    assert moves(shell) == "1"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("27 hold", "for a total, type bank 27"),
        ("23 hold", "Read as the faces 2 and 3. For a total of 23, type fix bank 23"),
    ],
)
def test_digits_that_may_be_a_total_get_the_line_for_it(line, advice):
    assert advice + "\n" in typed(GUTSY, line).said


@pytest.mark.parametrize(("opening", "line"), [(GUTSY, "bank 23"), (SCORECARD, "fours 12")])
def test_a_turn_without_faces_counts_as_real_dice(opening, line):
    assert typed(opening, line).state.session.real_dice
