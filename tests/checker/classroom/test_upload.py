"""What goes back to Canvas and Moodle."""

import csv
import io
import re
from collections import defaultdict
from pathlib import Path
from zipfile import ZipFile

import pytest
from helpers import DATA, run_tool
from programs import write_files

from diceshell import DiceError
from diceshell.checker.classroom.decisions import Decisions
from diceshell.checker.classroom.download import open_download
from diceshell.checker.classroom.marks import Marker
from diceshell.checker.classroom.upload import Upload
from diceshell.checker.report import ChecklistRow, Report

CANVAS_FILES = ["leeamy_101_91_a.log", "kimben_LATE_102_92_a.log", "oakcat_103_93_a.pdf"]
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (71),HW 10 (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,20.00,5.00,(read only)
"Lee, Zoë",101,s1,amy,A,,4.00,80.00
"Kim, Ben",102,s2,ben,A,3.00,,15.00
"Oak, Cat",103,s3,cat,B,1.50,,7.50
"Tan, Dan",104,s4,dan,B,,,
"""
FILLED_CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,HW 1 (71)
,,,,,Manual Posting
    Points Possible,,,,,20.00
"Lee, Zoë",101,s1,amy,A,20
"Kim, Ben",102,s2,ben,A,13.33
"Tan, Dan",104,s4,dan,B,
"""
MOODLE_FILES = ["Zoë Lee_17_assignsubmission_file/a.log", "Ben Kim_18_assignsubmission_file_/a.log"]
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 18,Ben Kim,Submitted,,50.00,-,"- neat (mostly)
- late"
Participant 17,Zoë Lee,Submitted,,50.00,-,
Participant 19,Zoë Lee,No submission,2.00,50.00,-,
"""
FILLED_MOODLE = MOODLE.replace("Kim,Submitted,", "Kim,Submitted,33.33").replace(
    "Lee,Submitted,", "Lee,Submitted,50"
)


def report(label):
    """Amy and Zoë get 3 of 3, Ben gets 2, and Cat is not understood."""
    if "cat" in label:
        return Report(label, error="it is an essay")
    last = "not met" if "ben" in label.lower() else "met"
    rows = (ChecklistRow("a", "A", "met", "", 2), ChecklistRow("b", "B", last, "", 1))
    return Report(label, checklist=rows)


@pytest.fixture
def prepare(folder):
    def prepared(files, export=None, column=""):
        write_files(dict.fromkeys(files, ""), folder / "in")
        write_files({"export.csv": export or ""})
        with open_download(folder / "in") as download:
            upload = Upload(download, export and folder / "export.csv", column)
        marker = Marker(list(map(report, download.submissions)), defaultdict(str), 3)
        return upload, marker.marks(Decisions())

    return prepared


def saved_again(text, separator=",", encoding="utf-8", change=str):
    rows = io.StringIO()
    csv.writer(rows, delimiter=separator).writerows(
        map(change, row) for row in csv.reader(io.StringIO(text))
    )
    return rows.getvalue().encode(encoding)


SAVINGS = {
    "as it came": str.encode,
    "byte-order mark": lambda text: saved_again(text, encoding="utf-8-sig"),
    "semicolons": lambda text: saved_again(text, ";", "cp1252"),
    "Unicode text": lambda text: saved_again(text, "\t", "utf-16"),
    "title and empty rows": lambda text: f"Marks for week 1\n\n{text},,,\n".encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_teachers_own_file_is_filled_in(prepare, saving):
    upload, reports = prepare(CANVAS_FILES, SAVINGS[saving](CANVAS), "hw 1")
    assert upload.marks_csv(reports).decode() == FILLED_CANVAS


@pytest.mark.parametrize("saving", SAVINGS)
def test_moodles_worksheet_keeps_every_column(prepare, saving):
    upload, reports = prepare(MOODLE_FILES, SAVINGS[saving](MOODLE))
    assert upload.marks_csv(reports).decode() == FILLED_MOODLE


def test_a_worksheet_in_another_language(prepare):
    german = (
        "ID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in18;Ben Kim;;1.000,00;-\nTeilnehmer/in17;Zoë Lee;7,5;1.000,00;-\n"
    )
    upload, reports = prepare(MOODLE_FILES, german)
    rows = list(csv.reader(io.StringIO(upload.marks_csv(reports).decode())))
    assert [row[2] for row in rows] == ["Bewertung", "666.67", "1000"]


@pytest.mark.parametrize(
    ("files", "export", "column", "message"),
    [
        (CANVAS_FILES, CANVAS, "", r"--column TEXT: 'HW 1 \(71\)', 'HW 10 \(72\)'$"),
        (CANVAS_FILES, CANVAS, "HW", "must fit exactly one"),
        (CANVAS_FILES, CANVAS, "Current", "must fit exactly one"),
        (CANVAS_FILES, CANVAS.replace(",10", ",20"), "71", "another course"),
        (CANVAS_FILES, CANVAS.replace("20.00", ""), "71", "no points possible"),
        (CANVAS_FILES, CANVAS.replace("20.00", "20.000"), "71", "thousands or three decimals"),
        (CANVAS_FILES, MOODLE, "", "not Canvas's grade book"),
        (MOODLE_FILES, CANVAS, "", "not Moodle's grading worksheet"),
        (MOODLE_FILES, MOODLE.replace("50.00", "Pass or fail"), "", "only points"),
        (
            ["Submitted_17_assignsubmission_file/a.log"],
            MOODLE.replace("Status", "Group"),
            "",
            "by groups",
        ),
        (["anon_aB3xZ_91_a.log"], CANVAS, "71", "hold no ids"),
        (["lee_amy101_question_555_91_a.py"], None, "", "takes no feedback"),
        (["amy.log"], None, "", "needs a download from Canvas or Moodle"),
    ],
)
def test_what_cannot_be_given_back_is_refused(prepare, files, export, column, message):
    with pytest.raises(DiceError, match=message):
        prepare(files, export, column)


def test_an_excused_student_stays_excused_and_a_name_stays_text(prepare):
    export = CANVAS.replace("A,3.00", "A,EX").replace('"Tan, Dan"', "=SUM(A1)")
    upload, reports = prepare(CANVAS_FILES, export, "71")
    filled = upload.marks_csv(reports).decode()
    assert "ben,A,EX\n" in filled
    assert "\n'=SUM(A1),104" in filled


def test_the_teacher_is_told_of_just_those_who_are_left_out(prepare):
    upload, reports = prepare(
        [*CANVAS_FILES, "tandan_104_link.html"], CANVAS.replace("A,3.00", "A,EX"), "71"
    )
    assert "".join(upload.loose_ends(reports)).split("\n\n") == [
        "\nLeft as they were, since they are excused or have no points to earn:\n  Kim, Ben",
        "No feedback, since the site has no file of theirs to put it with:\n  tandan",
        "Left out, since they wait for you:\n  oakcat\n",
    ]


def test_without_a_grade_book_only_the_reviews_are_listed(prepare):
    upload, reports = prepare(CANVAS_FILES)
    assert "".join(upload.loose_ends(reports)) == "\nLeft out, since they wait for you:\n  oakcat\n"


def test_a_column_may_have_brackets_in_its_name_and_be_worth_under_a_point(prepare):
    export = CANVAS.replace("HW 1 (71)", "HW (a) (71)").replace("HW 10", "HW (a) again")
    upload, reports = prepare(CANVAS_FILES, export.replace("20.00", "0.50"), "HW (a)")
    assert "amy,A,0.5\n" in upload.marks_csv(reports).decode()


def feedback_names(upload, reports):
    with ZipFile(io.BytesIO(upload.feedback_zip(reports))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas_finds_the_student_by_the_first_two_numbers(prepare):
    files = feedback_names(*prepare([*CANVAS_FILES, "team_7_104_94_a.log", "tan_105_link.html"]))
    by_ids = {tuple(filter(str.isdigit, name.split("_"))): text for name, text in files.items()}
    assert set(by_ids) == {("101", "91"), ("102", "92"), ("104", "94")}
    assert "2 of 3" in by_ids["102", "92"]


def test_moodle_finds_the_student_by_the_folder(prepare):
    files = feedback_names(*prepare(MOODLE_FILES))
    assert "2 of 3" in files["Ben Kim_18_assignsubmission_file/feedback.txt"]
    assert "3 of 3" in files["Zoë Lee_17_assignsubmission_file/feedback.txt"]


@pytest.mark.slow
def test_one_command_goes_from_the_download_to_the_upload(folder):
    log = (DATA / "examples" / "gutsy-standard.out").read_bytes()
    write_files(dict.fromkeys([*CANVAS_FILES, "fox_105_95_a.log", "README.md"], log), folder / "in")
    write_files({"export.csv": CANVAS})
    command = ["grade", "in", "--game", "gutsy", "--upload", "up", "--gradebook", "export.csv"]
    assert run_tool(*command).returncode == 2
    assert not Path("up").exists()
    done = run_tool(*command, "--column", "HW 1", "--accept")
    assert "Layout canvas: 4 students with 4 files.\nIgnored: README.md\n" in done.stderr
    for listed in [
        "sent nothing:\n  Tan, Dan\n",
        r"replaced:\n  Kim, Ben \(3.00 becomes [\d.]+\)\n",
        "No row in the grade book:\n  fox\n",
        "Left out, since they wait for you:\n(  .*\n)*  oakcat\n",
    ]:
        assert re.search(listed, done.stdout)
    assert sorted(path.name for path in Path("up").iterdir()) == ["feedback.zip", "marks.csv"]
    assert "different files" in run_tool(*command, "--csv", "export.csv", "--force").stderr
