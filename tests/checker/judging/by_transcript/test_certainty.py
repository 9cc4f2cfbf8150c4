"""Which passes are certain: those in the model's words, and with the model's dice."""

import pytest
from models import CLIMB
from pretend import Exercise
from programs import failed, messages, runs_programs

from diceshell.checker.reporting.review import review_text

pytestmark = runs_programs


def verdict(report):
    if failed(report):
        return "fails"
    return "waits" if review_text(report) else "certain"


# Words


@pytest.mark.parametrize(
    "change",
    [
        ("Rolled", "ROLLED:"),
        ('print("Climb', 'print("Week 3\\nBy Amy\\nClimb'),
        ('print("Climb', 'print("Climb\\nClimb'),
        ("height = 0", "height = 0; print('You win at 12.\\nYou lose on a 1.')"),
        ("height = 0", "height = 0; input('Press Enter')"),
    ],
    ids=["case", "banner", "banner that starts alike", "banner after the model's", "pause"],
)
@pytest.mark.parametrize("match", ["facts", "numbers"])
def test_the_models_words_are_certain_after_any_banner(climb, change, match):
    assert verdict(climb.marked(change, match=match)) == "certain"


@pytest.mark.parametrize(
    "change",
    [
        ('"Rolled", die)', '"Rolled", die); die == 6 and print("A low one.")'),
        ("    if die ==", "    height or print('Good' if die > 4 else 'Bad')\n    if die =="),
        ("\npass", "\nprint('Better luck next time.')"),
        ("Climb to 12", "Climb to 21"),
    ],
    ids=["a remark", "an opening that varies", "a last word", "another banner in its place"],
)
def test_any_other_text_waits(climb, change):
    assert verdict(climb.marked(change)) == "waits"


def test_one_run_cannot_show_what_is_a_banner(tmp_path):
    exercise = Exercise(tmp_path, CLIMB, fall="1")
    assert verdict(exercise.marked(('print("Climb', 'print("You win\\nClimb'))) == "waits"


def test_labels_from_zero_are_never_certain(tmp_path):
    model = (
        "dice = [randint(1, 6) for _ in range(4)]\n"
        "for face in range(1, 7): print(f'Face {face}:', dice.count(face))"
    )
    tally = Exercise(tmp_path, model, a="1125", b="6634")
    assert verdict(tally.marked(("{face}", "{face - 1}"))) != "certain"
    too_many = tally.marked(("count(face)", "count(face) + 40 * (face == 1)"))
    assert messages(too_many) == {
        "the model has 2 where it has 42, at 'Face 1: 2' against 'Face 1: 42'",
        "the model has 0 where it has 40, at 'Face 1: 0' against 'Face 1: 40'",
    }


# Dice


@pytest.fixture
def low_throws(tmp_path):
    """Transcripts whose faces a die of 1 to 5 shows too."""
    return Exercise(tmp_path, CLIMB, fall="1", slip="221 y y")


@pytest.mark.parametrize("match", ["words", "facts"])
@pytest.mark.parametrize(("low", "high"), [(1, 5), (1, 7)])
def test_another_range_waits_and_is_named(low_throws, low, high, match):
    report = low_throws.marked(("randint(1, 6)", f"randint({low}, {high})"), match=match)
    assert failed(report) == ""
    assert review_text(report).startswith(f"it draws from {low} to {high}, ")


@pytest.mark.parametrize(
    "die",
    ["randint(0, 5) + 1", "rand() % 6 + 1", "int(fraction() * 6) + 1"],
)
def test_any_fair_die_is_certain(low_throws, die):
    assert verdict(low_throws.marked(("randint(1, 6)", die))) == "certain"


@pytest.mark.parametrize("die", ["int(fraction() * 5) + 1", "round(fraction() * 5) + 1"])
def test_an_unfair_die_waits_even_if_its_range_is_not_seen(low_throws, die):
    assert verdict(low_throws.marked(("randint(1, 6)", die))) == "waits"


def test_a_transcript_records_the_models_own_range(tmp_path):
    exercise = Exercise(tmp_path, "print('High' if randint(1, 20) > 10 else 'Low')", a="1", b="6")
    assert "# draws: 1 to 20\n" in (tmp_path / "a.txt").read_text()
    assert [row.wording for row in exercise.marked().checklist][1:] == ["a", "b"]
    assert verdict(exercise.marked()) == "certain"
    assert "1 to 19, which is 19 values and not 20" in review_text(exercise.marked(("20", "19")))


def test_an_older_transcript_proves_a_range_by_the_values_that_it_shows(tmp_path):
    exercise = Exercise(tmp_path, "print('Die', randint(1, 20))", a="6")
    path = tmp_path / "a.txt"
    path.write_text(path.read_text().replace("# draws: 1 to 20\n", ""))
    assert verdict(exercise.marked()) == "certain"


# The teacher's phrases


@pytest.mark.parametrize("match", ["words", "facts"])
def test_a_right_phrase_stands_for_the_models_sentence(climb, match):
    words = {("You win", "the TOP"): True}
    assert verdict(climb.marked(("You win", "The top!"), words=words, match=match)) == "certain"
    assert verdict(climb.marked(("You lose", "The top!"), words=words, match=match)) != "certain"
    more = ("You win", "The top! You fell.")
    assert verdict(climb.marked(more, words=words, match=match)) != "certain"


def test_a_wrong_phrase_fails(climb):
    report = climb.marked(("You win", "A fall."), words={("You win", "a fall"): False})
    assert failed(report) == "exact short"
    assert messages(report) == {"printed 'A fall.' for 'You win', which the teacher rules out"}


def test_a_wrong_number_cannot_hide_in_a_right_phrase(tmp_path):
    exercise = Exercise(tmp_path, "print('You get', randint(1, 6))", a="2", b="5")
    words = {("You get 2", "Yours: 2"): True}
    assert verdict(exercise.marked(("You get", "Yours:"), words=words)) == "certain"
    assert verdict(exercise.marked(("'You get',", "'Yours:', 1 +"), words=words)) == "fails"


def test_the_empty_phrase_allows_silence(climb):
    silent = ('print("You rest")', "pass")
    assert verdict(climb.marked(silent, words={("You rest", ""): True})) == "certain"


def test_two_runs_show_what_is_a_banner(low_throws):
    assert verdict(low_throws.marked(('print("Climb', 'print("By Amy\\nClimb'))) == "certain"


@pytest.mark.parametrize(("values", "is_named"), [(299, True), (300, False)])
def test_only_a_wide_range_may_be_reduced_to_a_die(low_throws, values, is_named):
    report = low_throws.marked(("randint(1, 6)", f"randint(0, {values - 1}) % 6 + 1"))
    assert (f"which is {values} values and not 6" in review_text(report)) == is_named


def test_an_unfair_die_made_from_a_wide_range_waits(low_throws):
    report = low_throws.marked(("randint(1, 6)", "randint(0, 299) // 60 + 1"))
    assert review_text(report).startswith("its die may be unfair")


def test_a_range_is_named_although_another_draw_has_none(low_throws):
    report = low_throws.marked(
        ("randint(1, 6)", "randint(1, 5) if height else int(fraction() * 6) + 1")
    )
    assert review_text(report).startswith("it draws from 1 to 5, ")
