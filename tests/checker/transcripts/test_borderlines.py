"""Programs that lie just on one side of a rule for marking by transcripts."""

from decimal import Decimal

import pytest
from models import CLIMB, HANDS
from pretend import Exercise, PretendProgram
from programs import failed, messages, runs_programs

from diceshell.checker.assignment import Assignment
from diceshell.checker.programs import _judge
from diceshell.checker.report_text import review_text
from diceshell.checker.running.draws import SPARE, other_openings
from diceshell.checker.transcripts.comparing import COMPARISONS, tidied
from diceshell.checker.transcripts.facts import agree
from diceshell.checker.transcripts.sentences import Number

pytestmark = runs_programs


# Lines


@pytest.mark.parametrize(
    ("expected", "printed", "fits"),
    [
        ("Total [..]5", "total 15", True),
        ("Total [..] 5", "total 15", False),
        ("5 in all[..]", "15 in all", False),
        ("Total [..] (literal)", "total", True),
        ("Dice 1,234", "dice 1 234", True),
        ("Total 1,234", "total 1234", True),
    ],
)
def test_where_a_number_begins_and_ends(expected, printed, fits):
    assert COMPARISONS["words"]([expected], [printed]) == fits


def test_only_the_spaces_at_the_end_of_a_line_are_dropped():
    assert tidied(["  (a) 4  "]) == ["  (a) 4"]


def test_blank_lines_count_under_exact_except_at_the_top(climb):
    assert failed(climb.marked(('print("Climb', 'print("\\nClimb'), match="exact")) == ""
    after_answer = ("while True:", "while not (height and print()):")
    assert failed(climb.marked(after_answer, match="exact")) == "exact open short slip"


def test_a_transcript_without_exit_leaves_only_its_last_stretch_open(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, open="23 y")
    for height, lost in ((2, "open"), (5, "")):
        more = ('input("More? ")', f'input("More? " + "Well? " * (height == {height}))')
        assert failed(exercise.marked(more, match="words")) == lost


@pytest.mark.parametrize(("instead", "verb"), [("pass", "ends"), ("input()", "waits")])
def test_a_missing_last_line_is_named(climb, instead, verb):
    report = climb.marked(('print("You rest")', instead), match="words")
    assert messages(report) == {f"the program {verb} without printing 'You rest'"}


# Endings


@pytest.mark.parametrize("match", ["words", "facts"])
def test_an_odd_exit_status_is_no_crash(climb, match):
    assert failed(climb.marked(("\npass", "\nraise SystemExit(3)"), match=match)) == ""


def test_ending_where_the_model_asks_fails(climb):
    report = climb.marked(("    if input(", "    if height == 10:\n        break\n    if input("))
    assert failed(report) == "open"
    assert messages(report) == {"the program ends where it should wait for an answer"}


def test_a_crash_is_blamed_only_where_it_happens(climb):
    crash = ("\npass", "\n1 / 0")
    assert all("crashed" in message for message in messages(climb.marked(crash)))
    report = climb.marked(crash, ('"Height", height', '"Height", height + 1'), match="words")
    (short,) = [fault for fault in report.faults if fault.requirement == "short"]
    assert short.message == "printed 'Height 7'; expected 'Height 6'"


# Facts


@pytest.mark.parametrize(
    ("fact", "shown", "is_same"),
    [
        ("0.165", "0.17", True),
        ("0.165", "0.16", True),
        ("0.164", "0.17", False),
        ("0.17", "0.2", True),
        ("0.14", "0.2", False),
        ("3.4", "3", False),
    ],
)
def test_a_fraction_may_be_rounded_but_not_to_a_whole_number(fact, shown, is_same):
    assert agree(*(Number(Decimal(each), None, 0) for each in (fact, shown))) == is_same


def test_what_is_printed_before_anything_happens_is_no_fact(tmp_path):
    start = 'print("Height", height); input("Ready? ")'
    model = CLIMB.replace("height = 0", f"height = 0; {start}")
    exercise = Exercise(tmp_path, model, exact="66 y y", rest="3 y n")
    assert failed(exercise.marked((start, "input('Go? ')"))) == ""
    assert failed(exercise.marked(("+= die", "+= die + (die == 3)"))) == "rest"


def test_a_lone_transcripts_first_throw_is_a_fact(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, rest="3 n")
    assert failed(exercise.marked(('"Rolled", die', '"Rolled", 7 - die'))) == "rest"


def test_silence_does_not_tell_a_hand(hands):
    assert failed(hands.marked(('"Two pair"]', '""]'))) == "b c"


def test_silence_does_not_tell_a_loss_even_after_an_answer(tmp_path):
    model = CLIMB.replace("You rest", "Quitter. You lose")
    exercise = Exercise(tmp_path, model, exact="66 y", fall="1", rest="3 n")
    assert failed(exercise.marked(('print("Quitter. You lose")', "pass"))) == "rest"


def test_a_reminder_that_is_always_printed_is_no_outcome(hands):
    assert (
        failed(hands.marked(("    if input(", "    print('Two pair is best.')\n    if input(")))
        == ""
    )


def test_own_words_for_one_outcome_may_not_serve_for_another(tmp_path):
    exercise = Exercise(tmp_path, HANDS, a="123422563344 y y n", b="11236531 y n", c="4456 n")
    own = ('["Nothing", "Pair", "Two pair"]', '["Bust", "Twins", "Double"]')
    assert failed(exercise.marked(own)) == ""
    report = exercise.marked(own, ("[pairs]", "[pairs + (dice[0] == 4)]"))
    assert messages(report) == {"printed 'Double' where the outcome is 'Pair'"}


def test_the_last_verdict_counts_and_a_banners_does_not(tmp_path):
    model = (
        "print('You win at 4.'); die = randint(1, 6); print('Rolled', die)\n"
        "print('You win' if die > 3 else 'You lose'); print('Thanks')"
    )
    exercise = Exercise(tmp_path, model, high="5", low="2")
    assert failed(exercise.marked(("print('You win at 4.'); ", ""), ("Thanks", "Bye"))) == ""
    assert failed(exercise.marked(("die > 3", "die < 3"))) == "high low"


# Draws


@pytest.mark.parametrize(
    ("drawn", "likeliest", "count"),
    [(2, [SPARE, 4, 5], 2), (3, [SPARE, 4, 5], 4), (4, [SPARE, SPARE, 4, 5], 6), (1, [5], 2)],
)
def test_each_other_opening_is_tried_once(drawn, likeliest, count):
    openings = other_openings([4, 5], drawn)
    assert (openings[0], len(openings)) == (likeliest, count)


def test_a_program_that_wastes_draws_is_told_its_real_fault(climb):
    fault = ('"Height", height', '"Height", height + (height == 11)')
    wastes = ("height = 0", "height = 0; rand()")
    assert messages(climb.marked(wastes, fault, match="words")) == {
        "printed 'Height 12'; expected 'Height 11'"
    }


def test_a_spare_face_is_never_shown_as_the_students_throw(tmp_path):
    model = "print('Start'); print('Die', randint(1, 6)); input('On? '); print('End')"
    exercise = Exercise(tmp_path, model, a="4 y", b="5 y")
    shows_another = ("print('Start');", "print('Start', randint(1, 6), 9);")
    report = exercise.marked(shows_another, ("print('End')", "1 / 0"), match="numbers")
    assert not any("Start 1 9" in line for fault in report.faults for line in fault.details)


@pytest.mark.parametrize(("start", "status"), [("", 2), ("1 / 0\n", 1)])
def test_a_program_that_takes_no_dice_is_not_understood_unless_it_crashes(climb, start, status):
    program = PretendProgram(start + CLIMB, is_rigged=False)
    assert _judge("amy", program, Assignment(transcripts=climb.transcripts)).status == status


def test_a_wrong_range_is_found_by_remainder_and_after_a_wasted_draw(climb):
    report = climb.marked(("randint(1, 6)", "rand() % 7"), ("height = 0", "height = 0; rand()"))
    assert all("its faces fit a die from 0 to 6" in message for message in messages(report))


# Second opinions


def test_dice_that_are_swapped_in_pairs_are_another_order(hands):
    swap = ('    print("Dice:"', '    dice = [dice[at] for at in (1, 0, 3, 2)]\n    print("Dice:"')
    assert review_text(hands.marked(swap)).startswith("it throws in another order")


def test_a_figure_of_its_own_does_not_hide_that_it_only_leaves_one_out(duel):
    counts = ("while True:", "for count in range(100, 200):")
    shows_count = (
        'print(names[turn], "rolls", die)',
        'print("Turn", count); die == 1 or print(die)',
    )
    assert review_text(duel.marked(counts, shows_count)).startswith("it plays as the model does")
