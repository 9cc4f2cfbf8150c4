"""Which marks wait, and how a teacher decides them."""

import io
import tomllib
from pathlib import Path
from zipfile import ZipFile

import pexpect
import pytest
from helpers import DATA, DICESHELL, Shell, make_link, needs_terminal, run_cli, run_tool
from models import CLIMB
from pretend import Exercise, played
from programs import grade_book, runs_programs, write_files
from window import CTRL_C, on_terminal

from diceshell import DiceError
from diceshell.checker.classroom.decisions import Decision, decisions_file, read_decisions
from diceshell.checker.classroom.marks import accepted, marks_of
from diceshell.checker.classroom.rulings import ClassWork
from diceshell.checker.commands.deciding import Decider
from diceshell.checker.reporting.review import review_text
from diceshell.render.layout import display_width

pytestmark = runs_programs

OFF_BY_ONE = (">= 12", "> 12")
NO_HEIGHT = ('print("Height", height)', "pass")
CLASS = {
    "amy": [],
    "ben": [OFF_BY_ONE],
    "cat": [OFF_BY_ONE],
    "dan": [("You win", "The top!")],
    "eve": [("You win", "A fall.")],
    "fay": [NO_HEIGHT],
}
FILE = Path("hw.decisions.toml")


@pytest.fixture(scope="module")
def climb(tmp_path_factory):
    drafts = {"exact": "66 y", "short": "653 y y", "fall": "1", "slip": "241 y y", "rest": "3 n"}
    return Exercise(tmp_path_factory.mktemp("climb"), CLIMB, **drafts)


@pytest.fixture
def decide(climb, folder):
    def decided(*answers, students=CLASS, files=None, class_name="in", assignment="a", out_of=6):
        """Answer the looks, and return the marks by student. `decide.shown` has the screens."""
        words = read_decisions(FILE).words
        reports = [
            climb.marked(*changes, words=words)._replace(path=name)
            for name, changes in students.items()
        ]
        checksums = dict.fromkeys(students, "1") | (files or {})
        work = ClassWork(class_name, checksums, assignment, out_of)
        shell = Shell()
        shell.answers = list(answers)
        decider = Decider(shell.context, reports, work, {}, FILE, lambda marks: None)
        decider.run()
        decided.shown = shell.out.results.getvalue().split("\n--- ")[1:]
        decided.messages = shell.messages
        return {mark.student: mark for mark in marks_of(reports, work, read_decisions(FILE))}

    return decided


def summary(marks):
    return {name: (mark.points, mark.decided, bool(mark.review)) for name, mark in marks.items()}


def test_only_the_flawless_mark_is_certain(decide):
    marks = decide()
    assert [name for name, mark in marks.items() if not mark.review] == ["amy"]
    assert "provisional" in marks["dan"].feedback()
    assert "provisional" not in marks["amy"].feedback()
    assert not FILE.exists()


def test_accepting_the_proposals_leaves_a_mark_without_one_waiting(decide):
    proposed = decide()["ben"]
    assert not accepted(proposed).review
    assert accepted(proposed._replace(points=None)).review == proposed.review != ""


def headings(screens):
    return [screen.partition(" (")[0] for screen in screens]


def test_a_class_is_decided_once(decide):
    marks = decide("y", "4", "stands", "say Show the height.", "4.5")
    assert summary(marks) == {
        "amy": (6, "", False),
        "ben": (5, "stands", False),
        "cat": (5, "stands", False),
        "dan": (6, "stands", False),
        "eve": (4, "points", False),
        "fay": (4.5, "points", False),
    }
    assert "Your teacher says: Show the height." in marks["fay"].feedback()
    assert summary(decide()) == summary(marks)
    assert decide.shown == []


def test_full_proposals_come_first_and_only_the_same_output_shares_a_look(decide):
    students = {**CLASS, "gus": [OFF_BY_ONE, ("Rolled", "The die shows")]}
    decide(*["skip"] * 5, students=students)
    shared = "2 that print the same: ben, cat"
    assert headings(decide.shown) == ["dan", "eve", shared, "fay", "gus"]


def test_a_doubt_about_the_dice_is_shown_before_all_can_cover_it(decide):
    students = {"dan": CLASS["dan"], "zed": [("\npass", "\nrandint(1, 7)")]}
    decide("skip", "skip", students=students)
    assert headings(decide.shown) == ["zed", "dan"]
    assert "it draws from 1 to 7" in decide.shown[0]


def test_all_lets_only_the_remaining_full_proposals_stand(decide):
    students = {**CLASS, "gus": [("You win", "Well done.")]}
    marks = decide("skip", "all", "all", students=students)
    assert [name for name, mark in marks.items() if mark.decided] == ["eve", "gus"]
    assert [each.student for each in read_decisions(FILE).decided] == ["eve", "gus"]
    assert "error: all is for plain proposals" in decide.messages


def test_a_look_shows_a_run_the_other_endings_and_what_was_right(decide):
    decide(students={"amy": [('"Height", height', '"Height", height + (height == 11)')]})
    (screen,) = decide.shown
    lines = [" ".join(line.split()) for line in screen.splitlines()]
    assert "Proposed: 5 of 6, without short" in lines
    assert "Height «11» | Height «12»" in lines
    for id, ending in (("fall", "You lose"), ("exact", "You win"), ("rest", "You rest")):
        (row,) = [line for line in lines if line.startswith(f"{id} passed")]
        assert [side.endswith(ending) for side in row.split(" | ")] == [True, True]
    (right,) = [line for line in lines if line.startswith("Always right")]
    assert "Rolled" in right and "Height" not in right


def test_a_look_shows_own_wording_that_its_run_does_not(decide):
    remark = ("    if input(", "    height == 11 and print('So near.')\n    if input(")
    decide(students={"amy": [("Rolled", "Die:"), ("Height", "Depth"), remark]})
    screen = " ".join(decide.shown[0].split())
    assert "The model, in fall" in screen
    assert "'Depth 6' for 'Height 6'" in screen
    assert "It also prints 'So near.'" in screen


def test_a_look_shows_an_early_end_behind_a_missing_figure(decide):
    decide(students={"amy": [NO_HEIGHT, ('!= "y"', '!= "Y"')]})
    (row,) = [line for line in decide.shown[0].splitlines() if line.startswith("short ")]
    assert row.endswith("[ends early]")


@pytest.mark.parametrize(
    "change",
    [
        ("Rolled", "The die, " + "oh " * 60 + "shows"),
        ('print("Height", height)', 'print("Height\\n" * 50, height + 1)'),
        ("\npass", "\n1 / 0"),
        ("You win", "勝" * 90),
    ],
    ids=["wide", "long", "a crash", "wide characters"],
)
def test_a_look_fits_the_screen_with_its_answers_and_its_prompt(decide, change):
    decide(students={"amy": [change]})
    lines = f"--- {decide.shown[0]}decide> ".splitlines()
    assert len(lines) <= 24
    assert max(map(display_width, lines)) < 80


def test_a_late_hand_in_costs_only_its_own_look(decide):
    decide("all", "right", "right")
    marks = decide("y", students={**CLASS, "gus": [OFF_BY_ONE]})
    assert headings(decide.shown) == ["gus"]
    assert (marks["ben"].points, marks["gus"].points) == (6, 5)


def test_each_takes_the_students_one_by_one(decide):
    marks = decide("all", "each", "right", "0")
    assert (marks["ben"].points, marks["cat"].points) == (6, 0)
    assert (marks["ben"].result, marks["cat"].result) == ("pass", "fail")


def test_undo_takes_a_decision_out_of_the_file(decide):
    marks = decide("all", "right", "undo", "undo", "undo")
    assert "nothing to undo" in decide.messages
    assert marks["ben"].review and marks["dan"].review
    assert read_decisions(FILE) == ({}, (), ())


@pytest.mark.parametrize("answer", ["strike 1", "right now", "7", "-1", "say", ""])
def test_a_doubtful_answer_decides_nothing(decide, answer):
    decide(answer)
    assert decide.messages.startswith("error: ")
    assert not FILE.exists()


@pytest.mark.parametrize(
    ("change", "cause"),
    [({"files": {"ben": "2"}}, "the files have"), ({"assignment": "b"}, "the assignment has")],
)
def test_a_decision_lapses_and_is_shown_again(decide, change, cause):
    students = {"ben": [OFF_BY_ONE]}
    decide("say Mind the goal.", "4", students=students)
    mark = decide(students=students, **change)["ben"]
    assert (mark.decided, mark.points) == ("", 5)
    assert mark.review.startswith(f"your decision on ben has lapsed, since {cause} changed")
    assert "It was: 4 points." in " ".join(decide.shown[0].split())
    assert "Mind the goal." in decide.shown[0]


def test_a_decision_keeps_its_points_whatever_the_next_run_shows(decide):
    decide("y", students={"ben": [OFF_BY_ONE]})
    for changes in ([NO_HEIGHT], [("randint(1, 6)", "4")], []):
        mark = decide(students={"ben": changes})["ben"]
        assert (mark.points, mark.result, mark.review) == (5, "fail", "")
        assert "Your teacher gave this mark." in mark.feedback()


@pytest.mark.parametrize("second_name", ["friday", "monday"])
def test_two_classes_each_keep_their_alex(decide, second_name):
    students = {"alex": [OFF_BY_ONE]}
    monday = {"students": students, "class_name": "monday"}
    friday = {"students": students, "class_name": second_name, "files": {"alex": "2"}}
    decide("say Good.", "4", **monday)
    decide("1", **friday)
    first, second = decide(**monday)["alex"], decide(**friday)["alex"]
    assert (first.points, first.review, "Good." in first.feedback()) == (4, "", True)
    assert (second.points, second.review, "Good." in second.feedback()) == (1, "", False)


def test_a_decision_follows_its_files_into_a_new_download(decide):
    decide("all", "4")
    assert summary(decide(class_name="in (1).zip"))["ben"] == (4, "points", False)


def test_a_decision_by_hand_overrules_a_saved_one_in_any_letter_case(decide):
    decide("all", "say Good.", "4")
    FILE.write_text(FILE.read_text() + "[students.BEN]\nmark = 2\n")
    mark = decide()["ben"]
    assert (mark.points, mark.ruling.decision.say) == (2, "Good.")


def test_a_teachers_own_edits_count_and_are_kept(decide):
    FILE.write_text("# Late, by agreement.\n[students.amy]\nmark = 3  # Half.\n")
    assert decide("right")["amy"].points == 3
    assert FILE.read_text().startswith("# Late, by agreement.\n[students.amy]\nmark = 3  # Half.\n")


def test_a_teachers_table_of_words_settles_marks_without_a_look(decide):
    FILE.write_text('[words."You win"]\n"the top" = "right"\n"A fall." = "wrong"\n')
    marks = summary(decide())
    assert marks["dan"] == (6, "words", False)
    assert marks["eve"] == (4, "", True)


def test_any_text_is_stored_as_text(decide):
    students = {'a."b]\\': [OFF_BY_ONE, ("You lose", "[x] = 'é' # \\\\ no")]}
    (mark,) = decide('say "a" = \\n', "1", students=students).values()
    assert (mark.points, mark.review, mark.ruling.decision.say) == (1, "", '"a" = \\n')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("format = 3", "newer diceshell"),
        ("[students.amy]\nmark = '3'", "without quotes"),
        ("[students.amy]\nmark = nan", "a number from 0"),
        ("[students.amy]\nmarks = 3", "did you mean"),
        ("[words.Win]\nYay = 'right'\n'yay!' = 'wrong'", "both right and wrong"),
        ("[students.amy]\npoints = 3", "write mark = 3"),
        ("[[decided]]\nstudent = 'amy'\nmark = 3", "needs its student and files"),
        ("words = 3", "must be a table"),
    ],
)
def test_a_mistake_in_the_file_is_refused(folder, text, message):
    FILE.write_text(text)
    with pytest.raises(DiceError, match=message):
        read_decisions(FILE)


def test_the_first_format_still_opens():
    decisions = read_decisions(DATA / "decisions" / "format-1.toml")
    assert decisions.words == {("You win", "The top!"): True, ("You win", "A fall."): False}
    assert decisions.students[-1] == Decision("fay", 4.5, None, 6, "Show the height.", files="1")


def test_the_first_format_holds_except_where_it_has_no_points(decide):
    old = (DATA / "decisions" / "format-1.toml").read_text()
    FILE.write_text(old.replace("[students.ben]\n", "[students.ben]\nsay = 'Nearly.'\n"))
    marks = decide("y", "y", "y")
    assert headings(decide.shown) == ["ben", "cat", "eve"]
    assert "It was: stands." in " ".join(decide.shown[0].split())
    assert "You say: Nearly." in decide.shown[0]
    assert "Your teacher says: Nearly." in marks["ben"].feedback()
    points = {name: mark.points for name, mark in marks.items() if not mark.review}
    assert points == {"amy": 6, "ben": 5, "cat": 5, "dan": 6, "eve": 4, "fay": 4.5}
    assert tomllib.loads(FILE.read_text())["format"] == 2
    assert old[old.index("[students.cat]") :] in FILE.read_text()


def test_the_first_format_may_have_only_the_end_of_a_username(decide):
    FILE.write_bytes((DATA / "decisions" / "format-1.toml").read_bytes())
    marks = decide(students={"s_fay": [NO_HEIGHT], "t_fay": [NO_HEIGHT]}, files={"t_fay": "2"})
    assert (marks["s_fay"].decided, marks["t_fay"].decided) == ("points", "")


def test_points_of_the_first_format_keep_their_own_total(decide):
    FILE.write_bytes((DATA / "decisions" / "format-1.toml").read_bytes())
    assert decide(out_of=7)["fay"].points_text == ("4.5", "6")


def test_a_stands_of_the_first_format_is_asked_again_even_if_the_mark_is_now_certain(decide):
    FILE.write_bytes((DATA / "decisions" / "format-1.toml").read_bytes())
    assert "lapsed" in decide(students={"ben": []})["ben"].review


def test_the_file_lies_beside_the_assignment_or_else_the_class(folder):
    (folder / "week.3").mkdir()
    assert decisions_file(Path("a/hw.toml")) == Path("a/hw.decisions.toml")
    assert decisions_file(Path("week.3")) == Path("week.3.decisions.toml")
    assert decisions_file(Path()) == folder.with_name(f"{folder.name}.decisions.toml")


@pytest.mark.parametrize(
    ("game", "change", "is_certain"),
    [
        ("gutsy", {"flaw": "overshoot"}, True),
        ("gutsy", {"changes": [("Accumulated total", "accumulated  Total")]}, False),
        ("gutsy", {"changes": [("import random", "import random; 1 / 0")]}, False),
    ],
    ids=["a rule", "wording", "a crash"],
)
def test_under_a_game_only_a_proved_fault_is_certain(game, change, is_certain):
    report = played(game, **change)
    assert report.points < report.worth
    assert (review_text(report) == "") == is_certain


# From the command line

DIE = "import random\nprint('Die', random.randint(1, 6))\n"
EXPORT = "Student,ID,Section,HW (7)\nPoints Possible,,,10\nAmy,11,A,\nBen,12,A,\nCat,13,A,\n"
GRADE = ["grade", "in", "--assignment", "hw.toml", "--csv", "m.csv", "--force"]
UPLOAD = ["--upload", "up", "--gradebook", "export.csv"]


@pytest.fixture
def handins(folder):
    write_files({"hw.toml": 'transcripts = "die.txt"', "die.txt": "rig> 4\nDie 4\nexit>"})
    write_files({"in/amy_11_91_a.py": DIE, "in/ben_12_92_a.py": DIE.replace("Die", "Face")})
    write_files({"in/cat_13_93_a.py": "def broken(:", "export.csv": EXPORT})


def uploaded():
    rows = Path("up/marks.csv").read_text().splitlines()[2:]
    with ZipFile(io.BytesIO(Path("up/feedback.zip").read_bytes())) as archive:
        reports = [name.partition("_")[0] for name in archive.namelist()]
    assert reports == [row.partition(",")[0].lower() for row in rows]
    return {row.partition(",")[0]: float(row.rpartition(",")[2]) for row in rows}


def test_an_upload_has_only_what_is_certain_or_decided(folder, handins):
    done = run_tool(*GRADE, *UPLOAD)
    assert uploaded() == {"Amy": 10}
    assert done.stderr.endswith("To decide, run this again with --decide.\n")
    assert "2 of 3 marks wait" in done.stderr

    run_tool(*GRADE, *UPLOAD, "--accept")
    assert uploaded() == {"Amy": 10, "Ben": 0, "Cat": 0}
    assert not FILE.exists()

    done = run_cli(*GRADE, *UPLOAD, "--decide", stdin=b"source\nmore\nright\n")
    assert "    2  print('Face'" in done.stdout
    assert "Failed builds: 1 student" in done.stdout
    assert (done.returncode, uploaded()) == (0, {"Amy": 10, "Ben": 10})
    ben = grade_book(folder / "m.csv")["ben"]
    assert (ben["points"], ben["review"], ben["decided"]) == ("1", "", "right")

    write_files({"in/ben_12_92_a.py": DIE.replace("Die", "Face") + "# Changed"})
    assert "decision on ben has lapsed" in run_tool(*GRADE, *UPLOAD).stderr
    assert uploaded() == {"Amy": 10}


def test_the_second_format_still_holds(folder, handins):
    FILE.write_bytes((DATA / "decisions" / "format-2.toml").read_bytes())
    run_tool(*GRADE)
    book = grade_book(folder / "m.csv")
    assert {name: (row["points"], row["decided"]) for name, row in book.items()} == {
        "amy": ("0.5", "points"),
        "ben": ("1", "right"),
        "cat": ("0", "stands"),
    }


def test_only_what_a_mark_depends_on_makes_a_decision_lapse(folder, handins):
    run_tool(*GRADE, "--decide", answers=["right"])
    write_files({"hw.toml": '# Week 3\ntranscripts = ["die.txt"]'})
    write_files({"die.txt": b"# A die\r\n\r\nrig> 4\r\nDie 4\r\nexit>\r\n"})
    assert "lapsed" not in run_tool(*GRADE).stderr
    write_files({"die.txt": "rig> 5\nDie 5\nexit>"})
    assert "ben has lapsed, since the assignment has changed" in run_tool(*GRADE).stderr


def test_a_decision_by_hand_that_fits_nobody_is_named(folder, handins):
    FILE.write_text("[students.Amy]\nmark = 0.5\n[students.benn]\nmark = 1\n")
    done = run_tool(*GRADE, *UPLOAD)
    assert uploaded() == {"Amy": 5}
    assert "decision on 'benn' is not used" in done.stderr.partition("Wrote")[0]


def test_a_decision_by_hand_counts_in_one_class(folder, handins):
    write_files({"other/amy.py": DIE + "# Another Amy"})
    FILE.write_text("[students.amy]\nmark = 0.5\n")
    assert "taken to be for this class, in." in run_tool(*GRADE).stderr
    done = run_tool("grade", "other", "--assignment", "hw.toml", "--csv", "o.csv")
    assert "your decision on amy is for the class in," in done.stderr
    assert grade_book(folder / "o.csv")["amy"]["review"]
    write_files({"in/amy_11_91_a.py": DIE + "# Handed in again"})
    run_tool(*GRADE)
    assert grade_book(folder / "m.csv")["amy"]["points"] == "0.5"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[students.Ben]\nmark = 1\n[students.ben]\nmark = 0", "two decisions on 'Ben'"),
        ("[students.ben]\nmark = 2", "more than the 1 possible"),
        (
            "[students.ben]\nmark = 1\n[[decided]]\nstudent = 'ben'\nclass = 'x'\nfiles = '1'",
            "two classes have 'ben'; add class = 'in' or class = 'x'",
        ),
    ],
)
def test_an_unclear_decision_stops_the_run_before_it_starts(folder, handins, text, message):
    FILE.write_text(text)
    done = run_tool(*GRADE, *UPLOAD)
    assert (done.returncode, message in done.stderr) == (2, True)
    assert not Path("up/marks.csv").exists()


def test_grade_may_be_run_again_to_decide(folder, handins):
    command = [*GRADE[:-1], *UPLOAD, "--feedback", "out"]
    run_tool(*command)
    assert run_tool(*command, "--decide", answers=["right"]).returncode == 0
    assert uploaded() == {"Amy": 10, "Ben": 10}


def test_a_comment_on_the_failed_builds_is_shown_in_a_later_run(folder, handins):
    run_tool(*GRADE, "--decide", answers=["skip", "say Compile it first.", "skip"])
    shown = run_tool(*GRADE, "--decide", answers=["skip", "skip"]).stdout
    assert "You say: Compile it first." in shown.partition("Failed builds")[2]


def test_a_link_and_a_log_wait(folder):
    log = (DATA / "examples" / "gutsy-standard.out").read_bytes()
    write_files({"in/amy.txt": log})
    make_link(folder / "in" / "ben.txt", "amy.txt")
    run_tool("grade", "in", "--game", "gutsy", "--csv", "m.csv")
    amy, ben = grade_book(folder / "m.csv").values()
    assert (amy["finishes"], amy["out_of"]) == ("not checked", "24")
    assert "this is a log" in amy["review"]
    assert ben["review"].startswith("ben.txt is a link to amy.txt")


def test_a_transcript_may_still_be_called_decided(folder, handins):
    Path("die.txt").rename("decided.txt")
    write_files({"hw.toml": 'transcripts = "decided.txt"'})
    run_tool(*GRADE)
    assert grade_book(folder / "m.csv")["amy"]["decided"] == "met"


@pytest.mark.slow
@needs_terminal
def test_at_a_terminal_deciding_is_offered_and_tab_completes(folder, handins, monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    with on_terminal([*DICESHELL, *GRADE]) as child:
        child.expect("Decide now")
        assert Path("m.csv").exists()
        child.send("y\r")
        child.expect("decide>")
        child.send("ri\t")
        child.expect("ght")
        child.send("\r")
        child.expect("(?s)Failed builds.*decide>")
        child.send(CTRL_C)
        child.expect(pexpect.EOF)
    assert read_decisions(FILE).decided[0][:2] == ("ben", "right")
    assert grade_book(folder / "m.csv")["ben"]["decided"] == "right"


@pytest.mark.slow
@needs_terminal
@pytest.mark.parametrize("terminal", ["dumb", "xterm"])
def test_the_marks_are_up_to_date_at_every_look(folder, handins, monkeypatch, terminal):
    monkeypatch.setenv("TERM", terminal)
    with on_terminal([*DICESHELL, *GRADE, "--decide"]) as child:
        child.expect("decide>")
        child.send("right\r")
        child.expect("(?s)Failed builds.*decide>")
        assert grade_book(folder / "m.csv")["ben"]["decided"] == "right"
