"""Marks by facts, what makes them wait, and the feedback."""

from pathlib import Path

import pytest
from helpers import run_tool
from models import CLIMB, DUEL
from pretend import Exercise
from programs import failed, messages, runs_programs, unmet, write_files

from diceshell.checker.judging.assignment import read_assignment
from diceshell.checker.judging.by_transcript.blind_spots import blind_spots
from diceshell.checker.judging.by_transcript.facts import learn_facts
from diceshell.checker.reporting.report_text import feedback_text
from diceshell.checker.reporting.review import review_text
from diceshell.common.errors import DiceError

pytestmark = runs_programs

BANNER = ("height = 0", "height = 0; print('Week 3. You win at 12. You lose on a 1.')")
OWN_WORDS = "it passes, but not in the model's words: "
OWN_ENDINGS = [("You win", "The top!"), ("You lose", "A fall."), ("You rest", "Farewell.")]


@pytest.mark.parametrize(
    "changes",
    [
        [('"Height", height', '"You are at", height, "of 12"'), ("More? ", "On (y/n)? ")],
        [("\npass", "\ninput('Press Enter')")],
        [("\npass", "\nprint('Thanks for playing, and try to win again!')")],
        [("You win", "Hooray, YOU WIN at last")],
        [("    die =", "    input('Hit any key to throw')\n    die =")],
        [('"Rolled", die', '"Rolled", "⚀⚁⚂⚃⚄⚅"[die - 1]')],
        [('print("Rolled", die)', 'print(f"Rolled {die}" if die > 1 else "Oh, a one")')],
        [('"You win"', '"You win"); print("Final height:", height')],
        [("height = 0", "height = 0; randint(1, 6)"), ("Rolled", "Die:")],
    ],
    ids=lambda changes: changes[0][1],
)
def test_wording_is_free_and_waits(climb, changes):
    report = climb.marked(*changes)
    assert failed(report) == ""
    assert review_text(report).startswith(OWN_WORDS)


@pytest.mark.parametrize(
    ("changes", "lost"),
    [
        ([(">= 12", "> 12")], "exact"),
        ([(">= 12", ">= 10"), ("\npass", "\ninput('Press Enter')")], "open short"),
        ([("height += die", "height = die")], "exact open short slip"),
        ([('print("You lose")\n        break', "continue")], "fall slip"),
        ([("\npass", "\n1 / 0")], "exact fall slip rest short"),
        ([("\npass", "\ninput('Press Enter'); 1 / 0")], "exact fall slip rest short"),
        ([("\npass", "\ninput('Name? '); input('Age? ')")], "exact fall slip rest short"),
        (
            [("You win", "X"), ("You lose", "You win"), ('"X"', '"You lose"')],
            "exact fall slip short",
        ),
        ([BANNER, ('print("You lose")', 'print("You win")')], "fall slip"),
        ([("You win", "The end"), ("You lose", "The end")], "fall slip"),
        ([('print("You lose")', "pass")], "fall slip"),
        ([('"Height", height)', '"Height", height); height == 11 and print("You win")')], "short"),
        ([("You rest", "You lose")], "rest"),
        ([('"You win"', '"You win"); print("You lose"')], "exact short"),
    ],
    ids=lambda each: each[0][1] if isinstance(each, list) else each,
)
def test_a_broken_rule_fails_and_waits(climb, changes, lost):
    report = climb.marked(*changes)
    assert set(lost.split()) <= set(unmet(report))
    assert report.points >= 1
    assert review_text(report).startswith("lost ")


def test_only_the_transcripts_that_show_a_fault_are_lost(climb):
    assert failed(climb.marked((">= 12", "> 12"), BANNER)) == "exact"


def test_a_last_question_of_the_games_own_is_no_press_enter(climb):
    report = climb.marked(('print("You win")\n        break', 'print("You win")'))
    assert messages(report) == {"the program asks 'More?' where the model ends"}


def test_own_words_for_the_outcomes_pass_and_the_first_are_quoted(climb):
    report = climb.marked(*OWN_ENDINGS)
    assert failed(report) == ""
    assert review_text(report) == f"{OWN_WORDS}in exact, printed 'The top!'; expected 'You win'"


@pytest.mark.parametrize(
    "endings",
    [
        ("HAL loses", "HAL wins"),
        ("🎉", "😢"),
        ("Not bad, you won!", "Not bad, I won!"),
        ("You lose, and how", "You win, well done"),
    ],
)
def test_any_other_words_go_to_review(climb, endings):
    report = climb.marked(*zip(("You win", "You lose"), endings, strict=True))
    assert failed(report) == ""
    assert review_text(report).startswith(OWN_WORDS)


def test_own_words_must_keep_their_meaning(craps):
    own = [("A natural. You win!", "Yay"), ("Point made, you win!", "Hooray")]
    own += [("Craps. You lose.", "Boo"), ("Seven out, you lose.", "Alas")]
    assert failed(craps.marked(*own)) == ""
    assert failed(craps.marked(*own, ("(7, 11)", "(7, 11, 12)"))) == "twelve"


def test_one_text_does_not_serve_for_two_of_the_models(craps):
    report = craps.marked(("Point made, you", "You"))
    assert failed(report) == "made"
    assert messages(report) == {"printed 'You win!' where the model has 'Point made, you win!'"}


def test_silence_is_no_outcome(climb):
    report = climb.marked(('print("You rest")', "pass"))
    assert failed(report) == "rest"
    assert messages(report) == {"nothing in its words tells 'You rest' from the rest of the game"}


def test_an_outcome_may_have_a_figure_in_it(tmp_path):
    model = (
        "while True:\n    die = randint(1, 6); print('Die', die)\n"
        "    print('You win' if die > 3 else 'You lose', die * 2); print('Chips', die + 20)\n"
        "    if input('Again? ') != 'y': break"
    )
    exercise = Exercise(tmp_path, model, a="52 y n", b="16 y n")
    assert failed(exercise.marked(("Chips", "Left"))) == ""
    assert failed(exercise.marked(("die > 3", "die < 3"))) == "a b"
    assert OWN_WORDS in review_text(exercise.marked(("You win", "Gone"), ("You lose", "Gained")))


def test_a_figure_beside_another_figures_label_waits(tmp_path):
    model = "a, b = randint(1, 6), randint(1, 6); print('Your die:', a); print('Robot die:', b)"
    exercise = Exercise(tmp_path, model, a="25", b="61")
    report = exercise.marked(("'Your die:'", "'The robot has'"), ("'Robot die:'", "'Yours is'"))
    assert failed(report) == ""
    assert "printed 'The robot has 2'; expected 'Your die: 2'" in review_text(report)


def test_a_pass_under_numbers_waits_unless_it_has_the_models_words(climb):
    assert review_text(climb.marked(match="numbers")) == ""
    for old, words in (("You win", "You lose"), ("You win", "The top"), ("Rolled", "Die")):
        report = climb.marked((old, words), match="numbers")
        assert failed(report) == ""
        assert words in review_text(report)


def test_a_program_that_throws_on_to_the_same_outcome_fails(craps):
    throws_on = 'roll(); print("You win")'
    report = craps.marked(('print("A natural. You win!")', throws_on))
    assert failed(report) == "eleven seven"
    assert messages(report) == {"the program throws on where the model ends"}


def test_a_last_draw_that_shows_nowhere_is_harmless(craps):
    assert failed(craps.marked(('print("A natural. You win!")', 'rand(); print("Won")'))) == ""


def test_outcomes_before_a_question_count(hands):
    assert failed(hands.marked(('"Pair", "Two pair"', '"One pair!", "2 pairs!"'))) == ""
    assert failed(hands.marked(('"Pair", "Two pair"', '"Two pair", "Pair"'))) == "a b c"


def test_the_winners_name_is_an_outcome(duel):
    last = 'print(names[turn], "wins")'
    kind = 'print("Well done,", names[turn] + ". Bad luck,", names[1 - turn])'
    assert failed(duel.marked((last, kind))) == ""
    assert failed(duel.marked((last, 'print("Player", turn + 1, "wins")'))) == ""
    assert failed(duel.marked((last, 'print(names[1 - turn], "wins")'))) == "ann bob slip"
    loser_named = duel.marked((last, 'print(names[1 - turn], "has won")'))
    assert "printed 'Bob has won'; expected 'Ann wins'" in review_text(loser_named)


def test_another_coin_does_not_hide_the_wrong_winner(tmp_path):
    model = DUEL.replace("scores[0], scores[1]", "scores[turn]")
    race = Exercise(tmp_path, model, ann="1524 y y", bob="5636 y y", slip="63526 y y y")
    assert failed(race.marked(("randint(0, 1)", "1 - randint(0, 1)"), ("rolls", "gets"))) == ""
    assert failed(race.marked(('names[turn], "wins"', 'names[1 - turn], "wins"'))) == "ann bob slip"


def test_a_fact_in_a_row_of_other_numbers_is_never_certain(climb):
    report = climb.marked(('print("Height", height)', "print('Height', 0, *range(20))"))
    assert "printed 'Height 0 0 1 2 3" in review_text(report)


def test_a_fact_that_stands_in_another_place_is_never_certain(duel):
    keeps_score = ("0 if die == 1 else scores[turn] + die", "scores[turn] + die * (die > 1)")
    says_gain = ('"rolls", die)', '"rolls", die, "and gains", die * (die > 1))')
    assert failed(duel.marked(says_gain)) == ""
    assert review_text(duel.marked(keeps_score, says_gain))


@pytest.mark.parametrize("match", ["facts", "words", "exact", "numbers"])
@pytest.mark.parametrize("coin", ["1 - randint(0, 1)", "rand() % 2", "1 - rand() % 2"])
def test_any_fair_coin_will_do(duel, coin, match):
    assert failed(duel.marked(("randint(0, 1)", coin), match=match)) == ""


def test_a_coin_must_be_the_same_in_all_the_transcripts(duel):
    assert failed(duel.marked(("randint(0, 1)", "0 * rand()"))) == "bob slip"


def test_same_words_costs_a_banner_once(climb):
    points = {"same_words": 2}
    assert climb.marked(points=points).points == 9
    assert failed(climb.marked(BANNER, points=points)) == "same_words"
    assert failed(climb.marked((">= 12", "> 12"), points=points)) == "exact"


def test_same_words_is_a_key_only_under_facts(climb, folder):
    text = f"transcripts = '{climb.folder}'\nmatch = 'facts'\n[points]\nsame_words = 2\n"
    write_files({"a.toml": text, "b.toml": text.replace("'facts'", "'words'")})
    assert read_assignment(Path("a.toml"), None).marked_ids()[-1] == "same_words"
    with pytest.raises(DiceError, match='same_words goes only with match = "facts"'):
        read_assignment(Path("b.toml"), None)


@pytest.mark.parametrize("match", ["words", "exact"])
@pytest.mark.parametrize("change", [BANNER, ("More? ", "More now? "), ("\npass", "\ninput()")])
def test_a_difference_in_wording_alone_is_flagged(climb, change, match):
    report = climb.marked(change, match=match)
    assert report.status == 1
    assert review_text(report).startswith('it passes under match = "facts"; lost')


def test_one_word_too_many_is_quoted(climb):
    report = climb.marked(("More? ", "More now? "), match="words")
    assert messages(report) == {"printed 'More now?'; expected 'More?'"}


@pytest.mark.parametrize(
    "change",
    [
        ("a, b = randint", "b, a = randint"),
        ("    return a + b", "    print('Oh' * (rand() % 2))\n    return a + b"),
    ],
)
def test_another_order_of_the_dice_waits_without_a_theory(craps, change):
    review = review_text(craps.marked(change))
    assert review.startswith("lost ")
    assert "order" not in review and "passes" not in review


def test_the_assignment_answers_a_question_that_the_model_does_not_ask(climb):
    asks_name = ("height = 0", "height = 0; print('Hello', input('Your name? '))")
    assert failed(climb.marked(asks_name)) != ""
    assert failed(climb.marked(asks_name, answers={"name": "Amy"})) == ""


def test_an_answer_of_the_transcripts_is_typed_where_the_model_asks_the_same(tmp_path):
    model = "sides = int(input('Sides? '))\nwhile input('Throw? ') == 'y': print(randint(1, sides))"
    exercise = Exercise(tmp_path, model, six="25 6 y y n", twenty="6 20 y n")
    asks_again = ("print(randint(1, sides))", "print(randint(1, sides)); input('Sides? ')")
    assert failed(exercise.marked(asks_again, answers={"sides": "6"})) == ""
    assert "values" not in review_text(exercise.marked(("print(", "print(1 + ")))


@pytest.mark.parametrize(("die", "named"), [("0, 6", "0 to 6"), ("1, 5", "1 to 5")])
def test_a_wrong_range_is_named_if_the_rig_saw_it(climb, die, named):
    report = climb.marked(("randint(1, 6)", f"randint({die})"))
    assert feedback_text(report).count(f"it draws from {named}") == 1
    assert "draws from" not in feedback_text(climb.marked(("randint(1, 6)", "rand() % 7")))


def test_feedback_has_each_cause_once_beside_the_model(climb):
    lines = feedback_text(climb.marked(("You lose", "You win"), match="words")).splitlines()
    assert [" ".join(line.split()) for line in lines[:10]] == [
        "amy: printed 'You win'; expected 'You lose'",
        "In the transcripts: fall, slip",
        "Dice so far: 1",
        "Answers so far: none",
        "The model (fall.txt:4) | The program",
        "Climb to 12, and never roll a 1. | Climb to 12, and never roll a 1.",
        "Rolled 1 | Rolled 1",
        "> You lose | > You win",
        "[ends] | [ends]",
        "amy: transcripts, 1 fault, 0 notes",
    ]
    assert len(lines) == 17


def test_the_model_may_waste_draws_that_a_program_does_not(tmp_path):
    wastes = "rand(); rand()\n"
    exercise = Exercise(tmp_path, wastes + CLIMB, exact="1166 y", slip="65241 y y")
    assert failed(exercise.marked((wastes, ""), match="words")) == ""


@pytest.mark.parametrize("match", ["words", "exact", "numbers"])
def test_a_crash_after_the_right_output_is_no_clean_end(tmp_path, match):
    exercise = Exercise(tmp_path, CLIMB, exact="66 y", fall="1")
    path = tmp_path / "fall.txt"
    # The wildcard takes in the report of the crash, so only the ending is left to show it.
    path.write_text(path.read_text().replace("exit>", "...\nexit>"))
    report = exercise.marked(("\npass", "\n1 / 0"), match=match)
    assert failed(report) == "exact fall"


def test_feedback_shows_only_the_teachers_dice(climb):
    report = climb.marked(("height = 0", "height = 0; rand(); rand()"), (">= 12", "> 12"))
    (fault,) = report.faults
    assert fault.details[0] == "Dice so far: 6 6"


def test_a_number_is_a_fact_unless_it_is_seen_not_to_vary(tmp_path):
    model = "print('Goal 9'); die = rand() % 6 + 1; print('Die 1:', die); print('Six' * (die > 5))"
    exercise = Exercise(tmp_path, f"{model}; die > 5 and print('Bonus 50')", low="2", six="6")
    passages = learn_facts(list(exercise.transcripts.values()))
    assert [[int(fact.value) for fact in each.facts] for (each,) in passages.values()] == [
        [2],
        [6, 50],
    ]


def test_a_rounded_fraction_is_the_same_fact(tmp_path):
    exercise = Exercise(tmp_path, "print(f'Share {randint(1, 6) / 6:.3f}')", a="1", b="4")
    assert failed(exercise.marked((".3f", ".2f"))) == ""
    assert failed(exercise.marked(("/ 6:.3f", "/ 7:.2f"))) == "a b"


def test_even_a_lone_ending_is_not_turned_round_in_silence(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, exact="66 y", open="23 y")
    report = exercise.marked(("You win", "You lose"))
    assert "printed 'You lose'; expected 'You win'" in review_text(report)


def test_a_teacher_hears_what_is_untested(climb):
    assert list(blind_spots(list(climb.transcripts.values()))) == [
        "These numbers never vary here, so --match facts takes them as wording:",
        "  12, 1 in 'Climb to 12, and never roll a 1.'",
        "--match numbers cannot tell these outcomes apart, and --match facts can: "
        "'You win', 'You lose', 'You rest'",
    ]


def test_replay_by_facts_shows_own_words_and_hints_at_an_ellipsis(climb, folder):
    source = f"from random import randint\n{CLIMB}"
    for old, new in OWN_ENDINGS:
        source = source.replace(old, new)
    write_files({"game.py": source, "dots.txt": "rig> 1\n…\nRolled 1\n"})
    done = run_tool("replay", str(climb.folder), "--program", "game.py", "--match", "facts")
    assert done.stdout.endswith("6 passed, 0 failed\n")
    assert done.stderr.startswith(f"To review: {OWN_WORDS}")
    done = run_tool("replay", "dots.txt", "--program", "game.py")
    assert "Line 2 of dots.txt is the one character '…'" in done.stdout
    assert 'To review: it passes under match = "facts"' in done.stderr


def test_no_transcript_may_be_called_same_words(folder):
    write_files({"same_words.txt": "Hi\nexit>\n", "a.toml": "transcripts = 'same_words.txt'"})
    with pytest.raises(DiceError, match="needs another name"):
        read_assignment(Path("a.toml"), None)
