"""Marks by facts, the second opinions, and the feedback."""

from pathlib import Path

import pytest
from helpers import run_tool
from models import CLIMB, DUEL
from pretend import Exercise
from programs import failed, messages, runs_programs, unmet, write_files

from diceshell.checker.assignment import read_assignment
from diceshell.checker.report_text import feedback_text, review_text
from diceshell.checker.transcripts.blind_spots import blind_spots
from diceshell.checker.transcripts.facts import learn_facts
from diceshell.checker.transcripts.outcomes import verdict_of
from diceshell.checker.transcripts.sentences import sentences_of
from diceshell.common.errors import DiceError

pytestmark = runs_programs

BANNER = ("height = 0", "height = 0; print('Week 3. You win at 12. You lose on a 1.')")
OWN_ENDINGS = [("You win", "The top!"), ("You lose", "A fall."), ("You rest", "Farewell.")]


@pytest.mark.parametrize(
    "changes",
    [
        [],
        [BANNER],
        [('"Height", height', '"You are at", height, "of 12"'), ("More? ", "On (y/n)? ")],
        [("\npass", "\ninput('Press Enter')")],
        [("\npass", "\nprint('Thanks for playing, and try to win again!')")],
        [("You win", "Hooray, you have WON"), ("You lose", "The computer wins")],
        [('"Rolled", die', '"Rolled", "⚀⚁⚂⚃⚄⚅"[die - 1]')],
        [('print("Rolled", die)', 'print(f"Rolled {die}" if die > 1 else "Oh, a one")')],
        [('print("You rest")', "pass")],
        [('"You win"', '"You win"); print("Final height:", height')],
        [("height = 0", "height = 0; randint(1, 6)"), ("Rolled", "Die:")],
    ],
    ids=lambda changes: changes[0][1] if changes else "model",
)
def test_wording_is_free_and_needs_no_review(climb, changes):
    report = climb.marked(*changes)
    assert failed(report) == ""
    assert review_text(report) == ""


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
        ([("You win", "The end"), ("You lose", "The end")], "exact fall slip short"),
        ([('print("You lose")', "pass")], "fall slip"),
        ([('"Height", height)', '"Height", height); height == 11 and print("You win")')], "short"),
        ([("You rest", "You lose, for resting")], "rest"),
        ([('"You win"', '"You win"); print("You lose"')], "exact short"),
    ],
    ids=lambda each: each[0][1] if isinstance(each, list) else each,
)
def test_a_broken_rule_fails_and_is_not_excused(climb, changes, lost):
    report = climb.marked(*changes)
    assert set(lost.split()) <= set(unmet(report))
    assert report.points >= 1
    assert review_text(report) == ""


def test_only_the_transcripts_that_show_a_fault_are_lost(climb):
    assert failed(climb.marked((">= 12", "> 12"), BANNER)) == "exact"


def test_a_last_question_of_the_games_own_is_no_press_enter(climb):
    report = climb.marked(('print("You win")\n        break', 'print("You win")'))
    assert messages(report) == {"the program waits for an answer where it should end"}


def test_own_words_for_the_outcomes_pass_and_are_shown_once(climb):
    report = climb.marked(*OWN_ENDINGS)
    assert failed(report) == ""
    assert review_text(report) == (
        "it has its own words for the outcomes: 'The top!' for 'You win', "
        "'A fall.' for 'You lose', 'Farewell.' for 'You rest'"
    )


@pytest.mark.parametrize(
    "endings",
    [("HAL loses", "HAL wins"), ("🎉", "😢"), ("You win. It was a tie before", "You lose")],
)
def test_words_whose_side_is_unknown_go_to_review(climb, endings):
    report = climb.marked(*zip(("You win", "You lose"), endings, strict=True))
    assert failed(report) == ""
    assert "its own words" in review_text(report)


def test_own_words_must_keep_their_meaning(craps):
    own = [("A natural. You win!", "Yay"), ("Point made, you win!", "Yay")]
    own += [("Craps. You lose.", "Boo"), ("Seven out, you lose.", "Boo")]
    assert failed(craps.marked(*own)) == ""
    assert failed(craps.marked(*own, ("(7, 11)", "(7, 11, 12)"))) == "twelve"


def test_all_the_ways_to_say_a_win_are_one_outcome(craps):
    report = craps.marked(("A natural. ", ""), ("Point made, you", "You"), ("Craps. ", ""))
    assert (failed(report), review_text(report)) == ("", "")


def test_a_program_that_throws_on_to_the_same_outcome_fails(craps):
    throws_on = 'roll(); print("You win")'
    report = craps.marked(('print("A natural. You win!")', throws_on))
    assert failed(report) == "eleven seven"
    assert messages(report) == {"the program throws more dice than the rules call for"}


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
    assert failed(duel.marked((last, 'print(names[1 - turn], "has won")'))) == "ann bob slip"


def test_another_coin_does_not_hide_the_wrong_winner(tmp_path):
    model = DUEL.replace("scores[0], scores[1]", "scores[turn]")
    race = Exercise(tmp_path, model, ann="1524 y y", bob="5636 y y", slip="63526 y y y")
    assert failed(race.marked(("randint(0, 1)", "1 - randint(0, 1)"), ("rolls", "gets"))) == ""
    assert failed(race.marked(('names[turn], "wins"', 'names[1 - turn], "wins"'))) == "ann bob slip"


def test_a_row_of_numbers_stands_in_for_no_fact(climb):
    report = climb.marked(('print("Height", height)', "print('Height', 0, *range(20))"))
    assert failed(report) == "exact open rest short slip"


def test_a_number_in_another_place_stands_in_for_no_fact(duel):
    keeps_score = ("0 if die == 1 else scores[turn] + die", "scores[turn] + die * (die > 1)")
    says_gain = ('"rolls", die)', '"rolls", die, "and gains", die * (die > 1))')
    assert failed(duel.marked(says_gain)) == ""
    report = duel.marked(keeps_score, says_gain)
    assert messages(report) == {"printed 'Scores 4 2' where the model has 'Scores 0 2'"}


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
    assert review_text(report).startswith("only its wording differs")


def test_own_words_for_an_outcome_are_not_called_mere_wording(hands):
    assert review_text(hands.marked(('"Two pair"', '"Full house"'), match="words")) == (
        'it passes under match = "facts", which cannot tell if its own words are right; '
        "it has its own words for the outcomes: 'Full house' for 'Two pair'"
    )


def test_one_word_too_many_is_quoted(climb):
    report = climb.marked(("More? ", "More now? "), match="words")
    assert messages(report) == {"printed 'More now?'; expected 'More?'"}


def test_failing_before_any_rule_is_flagged(climb):
    asks_name = climb.marked(("height = 0", "height = 0; input('Name? ')"))
    assert review_text(asks_name).endswith("at the same place, before any rule applies")
    banner_and_fault = climb.marked(BANNER, (">= 12", "> 12"), match="words")
    assert review_text(banner_and_fault).endswith("applies; under facts it passes 5 of 6")


@pytest.mark.parametrize(
    "throw", ["b, a = randint(1, 6), randint(1, 6)", "_, a, _, b = (randint(1, 6) for _ in 'abcd')"]
)
def test_another_order_is_said_once_it_is_shown(craps, throw):
    report = craps.marked(("a, b = randint(1, 6), randint(1, 6)", throw))
    assert review_text(report).startswith("it throws in another order")


def test_dice_that_are_only_swapped_have_no_wrong_range(tmp_path):
    model = "a = randint(1, 6); b = randint(1, 6); print('You', a, 'me', b, 'wins', int(a > b))"
    exercise = Exercise(tmp_path, model, a="43", b="22")
    report = exercise.marked(("a = randint(1, 6); b =", "b = randint(1, 6); a ="))
    assert review_text(report).startswith("it throws in another order")


def test_draws_for_a_remark_are_another_order(craps):
    report = craps.marked(("    return a + b", "    print('Oh' * (rand() % 2))\n    return a + b"))
    assert failed(report) == "made out"
    assert review_text(report).startswith("it throws in another order")


def test_a_pause_in_the_middle_is_flagged(craps):
    report = craps.marked(("else:\n", "else:\n    input('Press Enter')\n"))
    assert review_text(report).startswith("it pauses for a key")


def test_showing_one_die_and_adding_another_is_no_other_order(climb):
    assert "order" not in review_text(climb.marked(("+= die", "+= randint(1, 6)")))


@pytest.mark.parametrize(
    "change", [("scores[0], scores[1]", "scores[1], scores[0]"), ('"rolls", die', '"rolls"')]
)
def test_figures_that_are_only_arranged_otherwise_are_flagged(duel, change):
    report = duel.marked(change)
    assert report.status == 1
    assert review_text(report).startswith("it plays as the model does")


@pytest.mark.parametrize(
    ("die", "named"),
    [("randint(0, 6)", "0 to 6"), ("randint(1, 5)", "1 to 5"), ("rand() % 6", "0 to 5")],
)
def test_a_die_with_the_wrong_range_is_named(climb, die, named):
    report = climb.marked(("randint(1, 6)", die))
    assert feedback_text(report).count(f"its faces fit a die from {named}, not 1 to 6") == 1
    assert review_text(report) == ""


def test_feedback_has_the_mark_first_and_each_cause_once(climb):
    lines = feedback_text(climb.marked(("You lose", "You win"), match="words")).splitlines()
    assert lines[:7] == [
        "Points: 5 of 7",
        "",
        "amy: printed 'You win'; expected 'You lose'",
        "    It cost: fall, slip",
        "    Dice so far: 1",
        "    Answers so far: none",
        "    Missing, from line 4 of fall.txt:",
    ]
    assert len(lines) == 21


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


def test_even_a_lone_ending_must_not_be_turned_round(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, exact="66 y", open="23 y")
    assert failed(exercise.marked(("You win", "The computer won"))) == "exact"
    assert "'Done' for 'You win'" in review_text(exercise.marked(("You win", "Done")))


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Congratulations, you WON!", "win"),
        ("The computer loses.", "win"),
        ("You win against the computer", "win"),
        ("You lost by 5 points", "loss"),
        ("The winner is the house", "loss"),
        ("You didn't win", "loss"),
        ("It's a tie", "draw"),
        ("You lose your turn", None),
        ("Roll 8 to win", None),
        ("Will you win?", None),
        ("Wins: 3, lost: 2", None),
        ("Player 2 wins", None),
        ("HAL wins!", None),
        ("No winner.", None),
        ("1 win", None),
        ("Winner!", "win"),
        ("Winner: computer", "loss"),
        ("Won against the computer", "win"),
        ("The computer beat you", "loss"),
        ("Result: LOSS", "loss"),
    ],
)
def test_a_verdict_is_read_as_the_player_sees_it(text, verdict):
    assert verdict_of(sentences_of([text])[0]) == verdict


def test_a_teacher_hears_what_is_untested(climb):
    assert list(blind_spots(list(climb.transcripts.values()))) == [
        "These numbers never vary here, so --match facts takes them as wording:",
        "  12, 1 in 'Climb to 12, and never roll a 1.'",
        "--match numbers cannot tell these outcomes apart, and --match facts can: "
        "'You lose', 'You win', 'You rest'",
    ]


def test_replay_by_facts_shows_own_words_and_hints_at_an_ellipsis(climb, folder):
    source = f"from random import randint\n{CLIMB}"
    for old, new in OWN_ENDINGS:
        source = source.replace(old, new)
    write_files({"game.py": source, "dots.txt": "rig> 1\n…\nRolled 1\n"})
    done = run_tool("replay", str(climb.folder), "--program", "game.py", "--match", "facts")
    assert done.stdout.endswith("6 passed, 0 failed\n")
    assert done.stderr.startswith("To review: it has its own words")
    done = run_tool("replay", "dots.txt", "--program", "game.py")
    assert "Line 2 of dots.txt is the one character '…'" in done.stdout
    assert "To review: only its wording differs" in done.stderr


def test_no_transcript_may_be_called_same_words(folder):
    write_files({"same_words.txt": "Hi\nexit>\n", "a.toml": "transcripts = 'same_words.txt'"})
    with pytest.raises(DiceError, match="needs another name"):
        read_assignment(Path("a.toml"), None)
