"""Programs that lie just on one side of a rule for marking by transcripts."""

from decimal import Decimal

import pytest
from models import CLIMB, HANDS
from pretend import Exercise, PretendProgram
from programs import failed, messages, runs_programs

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.comparing import COMPARISONS, tidied
from diceshell.checker.judging.by_transcript.facts import agree
from diceshell.checker.judging.programs import _judge
from diceshell.checker.reporting.review import review_text
from diceshell.checker.running.wasted_draws import SPARE, other_openings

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


def test_a_transcript_without_exit_leaves_only_its_last_step_open(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, open="23 y")
    for height, lost in ((2, "open"), (5, "")):
        more = ('input("More? ")', f'input("More? " + "Well? " * (height == {height}))')
        assert failed(exercise.marked(more, match="words")) == lost


def test_blank_lines_around_a_transcript_change_neither_verdict_nor_quote(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, open="2")
    (tmp_path / "open.txt").write_text("rig> 2\n\n\n...\nRolled 2\nHeight 2\n\n")
    assert failed(exercise.marked(match="exact")) == ""
    report = exercise.marked(("Height", "Level"), match="exact")
    assert messages(report) == {"printed 'Level 2'; expected 'Height 2'"}


def test_a_line_too_many_is_quoted_alone(climb):
    report = climb.marked(("\npass", "\nprint('Bye'); print('Really')"), match="words")
    assert messages(report) == {"printed 'Bye', where nothing more was expected"}


def test_a_transcripts_description_is_its_wording(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, fall="1", rest="3 n")
    path = tmp_path / "fall.txt"
    path.write_text(f"# A 1 loses\n\n{path.read_text()}")
    assert [row.wording for row in exercise.marked().checklist][1:] == ["A 1 loses", "rest"]


@pytest.mark.parametrize(
    ("old", "new", "lost"),
    [("Height", "Level", "same_words"), ('"Rolled", die', '"Rolled", die + 8 * (die < 2)', "fall")],
)
def test_wording_is_judged_up_to_the_first_wrong_fact(tmp_path, old, new, lost):
    exercise = Exercise(tmp_path, CLIMB, fall="21 y")
    assert failed(exercise.marked((old, new), points={"same_words": 1})) == lost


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
    assert messages(report) == {"the program ends where the model asks 'More?'"}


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
    assert agree(Decimal(fact), Decimal(shown)) == is_same


@pytest.mark.parametrize(("low", "shown"), [(0, "4 4 5"), (2, "6 6 7")])
def test_a_shifted_row_is_reported_whole(tmp_path, low, shown):
    model = "print('Dice', *(randint(0, 5) + 1 for _ in range(3))); print('Bye')"
    exercise = Exercise(tmp_path, model, a="556")
    assert messages(exercise.marked(("+ 1", f"+ {low}"))) == {
        f"the model has 5 5 6 where it has {shown}, at 'Dice 5 5 6' against 'Dice {shown}'"
    }


def test_a_pause_is_not_blamed_for_another_fault(climb):
    pauses = ("height = 0", "height = 0; input('Press Enter')")
    report = climb.marked(pauses, ('"Rolled", die', '"Rolled", die + 20'))
    assert all(message.startswith("the model has") for message in messages(report))


def test_a_review_says_which_run_its_figures_come_from(climb):
    review = review_text(climb.marked(('"Height", height', '"Height", height + 20')))
    assert ": in exact, the model has 6 where it has 26," in review


def test_a_line_that_is_also_printed_out_of_place_is_not_always_right(climb):
    seen = climb.marked(("You rest", "You lose")).evidence.seen
    assert {"You win", "You lose"} & set(seen.same_words) == {"You win"}


def test_no_number_is_marked_in_a_line_that_both_print(climb):
    extra = ('    print("Rolled"', '    print("Die", die, "is", die)\n    print("Rolled"')
    rows = [row for run in climb.marked(extra).evidence.seen.runs for row in run.rows]
    assert not any("Rolled «" in row or "Height «" in row for row in rows)


def test_a_crash_on_our_own_enter_is_not_the_students(climb):
    report = climb.marked(("\npass", "\nint(input('Stake? '))"))
    assert messages(report) == {"the program asks 'Stake?' where the model ends"}


def test_the_dice_so_far_are_only_those_that_it_drew(craps):
    (fault, *_) = craps.marked(("    while (total := roll())", "    while (total := 7)")).faults
    assert fault.details[0] in ("Dice so far: 1 3", "Dice so far: 5 4")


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


def test_silence_does_not_tell_the_outcome_of_a_throw_that_is_not_shown(tmp_path):
    model = "print('Heads' if randint(1, 6) > 3 else 'Tails')"
    exercise = Exercise(tmp_path, model, high="5", low="2")
    assert failed(exercise.marked(("Tails", ""))) == "low"


def test_a_remark_on_a_round_may_also_serve_for_the_match(tmp_path):
    model = (
        "a, b = randint(1, 6), randint(1, 6); print('Dice', a, b); print('Round over')\n"
        "print('It is a tie' if a == b else 'You win')"
    )
    exercise = Exercise(tmp_path, model, level="33", win="52")
    assert failed(exercise.marked(("Round over", "Level"), ("It is a tie", "Level"))) == ""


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
    assert messages(report) == {"nothing in its words tells 'Two pair' from 'Pair'"}


def test_the_last_verdict_counts_and_a_banners_does_not(tmp_path):
    model = (
        "print('You win at 4.'); die = randint(1, 6); print('Rolled', die)\n"
        "print('You win' if die > 3 else 'You lose'); print('Thanks')"
    )
    exercise = Exercise(tmp_path, model, high="5", low="2")
    assert failed(exercise.marked(("print('You win at 4.'); ", ""), ("Thanks", "Bye"))) == ""
    assert failed(exercise.marked(("die > 3", "die < 3"))) == "high low"


def test_a_reminder_before_the_outcome_is_no_outcome_either(hands):
    reminder = ("    pairs =", "    print('Two pair is best.')\n    pairs =")
    assert failed(hands.marked(reminder)) == ""


def test_a_win_that_is_said_too_often_costs_only_where_it_is_wrong(craps):
    wins = ("A natural. You win!", "You have won")
    assert failed(craps.marked(wins, ("Craps. You lose.", "You have won"))) == "twelve two"


def test_an_outcome_may_come_before_the_last_figure(climb):
    figure = '    print("Height", height)\n'
    early = (figure, f"    height >= 12 and print('Nearly there.\\nYou win')\n{figure}")
    silent = ('print("You win")', "pass")
    assert failed(climb.marked(early, silent, ("More? ", ""))) == ""
    assert failed(climb.marked(early, silent, ("nYou win", "nYou lose"))) == "exact short"


def test_a_win_on_the_very_first_throw_is_too_early(climb):
    early = ('"Height", height)', '"Height", height); height == 6 and print("You win")')
    report = climb.marked(early)
    assert messages(report) == {"printed 'You win' where the model does not"}
    assert {"exact", "short"} <= set(failed(report).split())


def test_one_word_of_the_models_must_be_the_whole_sentence(hands):
    report = hands.marked(('"Pair"', '"No pair"'))
    assert "printed 'No pair'; expected 'Pair'" in review_text(report)


def test_of_two_verdicts_in_the_model_the_last_counts(tmp_path):
    model = (
        "die = randint(1, 6); print('Rolled', die); print('High wins.')\n"
        "print('You win' if die > 3 else 'You lose')"
    )
    exercise = Exercise(tmp_path, model, high="5", low="2")
    assert failed(exercise.marked(("die > 3", "die < 3"))) == "high low"


def test_a_goodbye_after_every_game_is_no_outcome(tmp_path):
    model = "die = randint(1, 6); print('Rolled', die); die > 5 and print('A six'); print('Bye')"
    exercise = Exercise(tmp_path, model, high="6", low="2")
    assert failed(exercise.marked(("; print('Bye')", ""))) == ""


def test_a_fact_with_no_usual_place_is_not_sought_in_another_figures(climb):
    counts = ("while True:", "for count in range(100, 200):")
    rolled = ('"Rolled", die)', '"Turn", count); print("Odd" if die % 2 else "Even", die)')
    height = ('"Height", height', '"Low" if height < 6 else "High", height')
    assert failed(climb.marked(counts, rolled, height)) == ""


# Draws


@pytest.mark.parametrize(
    ("drawn", "likeliest", "count"),
    [(2, [SPARE, 4, 5], 2), (3, [SPARE, 4, 5], 4), (4, [SPARE, SPARE, 4, 5], 7), (1, [5], 2)],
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


@pytest.mark.parametrize("match", ["words", "facts"])
def test_showing_one_throw_and_adding_another_is_no_wasted_draw(tmp_path, match):
    exercise = Exercise(tmp_path, CLIMB, rest="4 n")
    assert failed(exercise.marked(("+= die", "+= randint(1, 6)"), match=match)) == "rest"


def test_throwing_on_after_a_double_is_no_wasted_draw(craps):
    report = craps.marked(('print("Craps. You lose.")', 'roll(); print("You lose")'))
    assert failed(report) == "twelve two"


@pytest.mark.parametrize("throw", ["_, a, _, b", "a, _, b, _"])
def test_a_draw_may_be_wasted_before_each_die_or_after_it(tmp_path, throw):
    model = "a, b = (randint(1, 6) for _ in range(2)); print(a, b)"
    exercise = Exercise(tmp_path, model, a="45")
    wastes = [("a, b =", f"{throw} ="), ("range(2)", "range(4)")]
    assert failed(exercise.marked(*wastes, match="words")) == ""


def test_a_spare_face_is_never_shown_as_the_students_throw(tmp_path):
    model = "print('Start'); die = randint(1, 6); print('Die', die); print('Total', die + 10)"
    exercise = Exercise(tmp_path, model, a="4")
    shows_another = ("print('Start');", "print('Start', 30 + randint(1, 6));")
    assert failed(exercise.marked(shows_another, match="numbers")) == ""
    (fault,) = exercise.marked(shows_another, ("+ 10", "+ 20"), match="numbers").faults
    assert any(line.endswith("Start 34") for line in fault.details)


def test_dice_after_a_transcript_is_cut_short_do_not_count(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, a="4")
    for name, face in (("a", 4), ("b", 5)):
        (tmp_path / f"{name}.txt").write_text(f"rig> {face}\nRolled {face}\n")
    throws_on = ("    height += die", "    print('Next', randint(1, 6)); height += die")
    assert failed(exercise.marked(("Rolled", "Die"), throws_on)) == ""


def test_another_coin_does_not_cost_more_than_the_real_fault(duel):
    keeps_score = ("0 if die == 1 else scores[turn] + die", "scores[turn] + die * (die > 1)")
    report = duel.marked(("randint(0, 1)", "1 - randint(0, 1)"), keeps_score, match="words")
    assert failed(report) == failed(duel.marked(keeps_score, match="words")) == "wipe"


def test_an_exercise_without_dice_can_be_failed(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, a="4")
    (tmp_path / "a.txt").write_text("Hello\nexit>\n")
    assert failed(exercise.marked((CLIMB, "print('Bye')"), match="words")) == "a"


@pytest.mark.parametrize(("start", "status"), [("", 2), ("1 / 0\n", 1)])
def test_a_program_that_takes_no_dice_is_not_understood_unless_it_crashes(climb, start, status):
    program = PretendProgram(start + CLIMB, is_rigged=False)
    assert _judge("amy", program, Assignment(transcripts=climb.transcripts)).status == status


def test_another_coin_is_never_shown_as_the_students_throw(tmp_path):
    model = "for count in range(1, 3): print('Throw', count); print(randint(1, 6)); input('On? ')"
    exercise = Exercise(tmp_path, model, a="25 y y", b="43 y y")
    report = exercise.marked(("print('Throw', count); ", ""))
    assert messages(report) == {"the model has 1 where it has no number, at 'Throw 1'"}


# Time


@pytest.mark.parametrize("ending", ["stopped", "slow"])
def test_a_program_that_never_ends_is_run_once_for_each_transcript(climb, ending):
    plans = []

    class Counting(PretendProgram):
        def pretend(self, plan):
            plans.append(plan)
            return super().pretend(plan)

    program = Counting(f"rand(); rand(); run_out_of_time('{ending}')")
    report = _judge("amy", program, Assignment(transcripts=climb.transcripts))
    assert [plan.timeout for plan in plans] == [None] * 4 + [5] * 2
    assert "timeout" not in review_text(report)


def test_a_throw_after_a_last_question_is_a_game_that_goes_on(climb):
    asks = "\ninput('Once more? ')"
    assert failed(climb.marked(("\npass", asks))) == ""
    assert failed(climb.marked(("\npass", f"{asks}; rand()"))) == "exact fall rest short slip"
