"""What goes back to Canvas and Moodle."""

import csv
import io
import re
import tempfile
from pathlib import Path
from zipfile import ZipFile

import pytest
from helpers import DATA, run_tool
from hypothesis import given
from hypothesis import strategies as st
from programs import write_files

from diceshell import DiceError
from diceshell.checker.classroom.decisions import Decisions
from diceshell.checker.classroom.download import open_download
from diceshell.checker.classroom.marks import marks_of
from diceshell.checker.classroom.rulings import ClassWork
from diceshell.checker.classroom.upload import Upload
from diceshell.checker.reporting.report import ChecklistRow, Report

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
    Points Possible,,,,,20.00
"Lee, Zoë",101,s1,amy,A,20.00
"Kim, Ben",102,s2,ben,A,13.33
"""
MOODLE_FILES = ["Zoë Lee_17_assignsubmission_file/a.log", "Ben Kim_18_assignsubmission_file_/a.log"]
MOODLE = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 18,Ben Kim,Submitted,,50.00,-,"- neat (mostly)
- late"
Participant 17,Zoë Lee,Submitted,,50.00,-,
Participant 19,Zoë Lee,No submission,2.00,50.00,-,
"""
FILLED_MOODLE = """\
Identifier,Full name,Grade,Last modified (grade)
Participant 18,Ben Kim,33.33,-
Participant 17,Zoë Lee,50.00,-
"""
# A whole worksheet's headings, and its words for a participant, yes and no.
WORKSHEETS = {
    "utf-8": (
        "Identifier,Full name,Email address,Status,Grade,Maximum grade,Marking workflow state,"
        "Grade can be changed,Last modified (submission),Online text,Last modified (grade),"
        "Feedback comments",
        ("Participant ", "Yes", "No"),
    ),
    "cp1251": (
        "Идентификатор,Полное имя,Адрес,Состояние,Оценка,Максимальная оценка,Процесс,"
        "Оценка может быть изменена,Последнее изменение (ответ),Текст,Последнее изменение (оценка),"
        "Отзыв",
        ("Участник ", "Да", "Нет"),
    ),
    "cp1250": (
        "Identifikátor,Celý název,E-mail,Stav,Známka,Nejvyšší známka,Průběh,Známku lze změnit,"
        "Poslední změna (odevzdaný úkol),Online text,Poslední změna (hodnocení),Komentář učitele",
        ("Účastník ", "Ano", "Ne"),
    ),
}
DATE = "Monday, 2 March 2026, 9:05 AM"


def worksheet(encoding, names, locked=(), text="", is_blind=False):
    """Return a whole worksheet, whose participants are numbered from 17."""
    heading, (participant, yes, no) = WORKSHEETS[encoding]
    rows = [heading.split(",")]
    for id, name in enumerate(names, 17):
        can_change = no if name in locked else yes
        start = [f"{participant}{id}", name, "a@example.com", "Submitted", "", "50.00", "Marked"]
        rows.append([*start, can_change, DATE, text, DATE if id % 2 else "-", "-2 (late)"])
    file = io.StringIO()
    csv.writer(file).writerows([row[0], *row[3:]] if is_blind else row for row in rows)
    return file.getvalue().encode(encoding)


def folders(*names):
    return [f"{name}_{id}_assignsubmission_file/a.log" for id, name in enumerate(names, 17)]


def rows_of(upload, marks):
    return list(csv.reader(io.StringIO(upload.marks_csv(marks).decode())))


def report(label):
    """Amy and Zoë get 3 of 3, Ben gets 2, and Cat is not understood."""
    if "cat" in label:
        return Report(label, error="it is an essay")
    last = "not met" if "ben" in label.lower() else "met"
    rows = (ChecklistRow("a", "A", "met", "", 2), ChecklistRow("b", "B", last, "", 1))
    return Report(label, checklist=rows)


def marks_for(download):
    work = ClassWork("in", dict.fromkeys(download.submissions, "1"), "", 3)
    return marks_of(list(map(report, download.submissions)), work, Decisions())


@pytest.fixture
def prepare(folder):
    def prepared(files, export=None, column=""):
        write_files(dict.fromkeys(files, ""), folder / "in")
        write_files({"export.csv": export or ""})
        with open_download(folder / "in") as download:
            upload = Upload(download, export and folder / "export.csv", column)
        return upload, marks_for(download)

    return prepared


def saved_again(text, separator=",", encoding="utf-8", change=str):
    rows = io.StringIO()
    csv.writer(rows, delimiter=separator).writerows(
        map(change, row) for row in csv.reader(io.StringIO(text))
    )
    return rows.getvalue().encode(encoding)


def rearranged(text, change):
    rows = io.StringIO()
    csv.writer(rows).writerows(map(change, csv.reader(io.StringIO(text))))
    return rows.getvalue()


SAVINGS = {
    "as it came": str.encode,
    "byte-order mark": lambda text: saved_again(text, encoding="utf-8-sig"),
    "semicolons": lambda text: saved_again(text, ";", "cp1252"),
    "Unicode text": lambda text: saved_again(text, "\t", "utf-16"),
    "columns in another order": lambda text: rearranged(text, lambda row: row[::-1]),
    "headings in capitals": lambda text: re.sub(r"^.*?(?=HW|\n)", lambda at: at[0].upper(), text),
    "title and empty rows": lambda text: f"Marks for week 1\n\n{text},,,\n".encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_the_teachers_own_file_is_filled_in(prepare, saving):
    upload, reports = prepare(CANVAS_FILES, SAVINGS[saving](CANVAS), "hw 1")
    assert upload.marks_csv(reports).decode() == FILLED_CANVAS


@pytest.mark.parametrize("saving", SAVINGS)
def test_moodles_worksheet_keeps_what_the_importer_needs(prepare, saving):
    upload, reports = prepare(MOODLE_FILES, SAVINGS[saving](MOODLE))
    assert upload.marks_csv(reports).decode() == FILLED_MOODLE


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        *((name, name.encode("cp1252")) for name in ("João Lee", "Siân Lee", "Anaïs Lee")),
        ("Ayşe Yıldız", "Ayşe Yıldız".encode("cp1254")),
        ("Ayşe Yıldız", b"Ay?e Yildiz"),
        ("Paweł Wąs", "Paweł Wąs".encode("cp1250")),
    ],
)
def test_nothing_depends_on_the_code_page_of_one_name(prepare, name, saved):
    others = [f"Student {letter}" for letter in "abcdefghijklmnopqrst"]
    export = worksheet("utf-8", [name, *others]).replace(name.encode(), saved)
    rows = rows_of(*prepare(folders(name, *others), export))
    assert rows[1][:3] == ["Participant 17", saved.decode("cp1252"), "50.00"]
    assert len(rows) == 22


def test_a_worksheet_in_another_language(prepare):
    german = (
        "ID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in18;Ben Kim;;1.000,00;-\nTeilnehmer/in17;Zoë Lee;7,5;1.000,00;-\n"
    )
    upload, reports = prepare(MOODLE_FILES, german)
    rows = list(csv.reader(io.StringIO(upload.marks_csv(reports).decode())))
    assert [row[2] for row in rows] == ["Bewertung", "666.67", "1000.00"]


@pytest.mark.parametrize(
    ("files", "export", "column", "message"),
    [
        (CANVAS_FILES, CANVAS, "", r"--column TEXT: 'HW 1 \(71\)', 'HW 10 \(72\)'$"),
        (CANVAS_FILES, CANVAS, "HW", "must fit exactly one"),
        (CANVAS_FILES, CANVAS, "Current", "must fit exactly one"),
        (CANVAS_FILES, CANVAS.replace(",10", ",20"), "71", "another course"),
        (CANVAS_FILES, CANVAS.replace("20.00", ""), "71", "no points possible"),
        (CANVAS_FILES, CANVAS.replace("20.00", "20.000"), "71", "thousands or three decimals"),
        (CANVAS_FILES, CANVAS.replace("HW 1 ", "Quiz "), "HW 1", "in whole words"),
        (CANVAS_FILES, CANVAS.replace("3.00", "B+"), "71", "the grade 'B\\+'"),
        (CANVAS_FILES, CANVAS.replace("3.00", "complete"), "71", "only points"),
        (CANVAS_FILES, CANVAS.replace("104", "101"), "71", "101 is in it or in the download more"),
        (MOODLE_FILES, MOODLE.replace("2.00", "B+"), "", "only points"),
        (
            MOODLE_FILES,
            MOODLE.replace("Last", "X").replace(",-,", ",,").replace("(g", "g"),
            "",
            "lacks",
        ),
        (folders("Team A", "Team B"), worksheet("cp1251", ["Аня", "Ben"]), "", "by groups"),
        (folders("Team A"), worksheet("cp1250", ["Amy"], is_blind=True), "", "by groups"),
        (folders("Amy", "Cat"), worksheet("utf-8", ["Amy", "Ben"]), "", "row is 'Ben'"),
        (MOODLE_FILES, MOODLE.encode("cp1252") + b"\x9d", "", "save it as CSV UTF-8"),
        (CANVAS_FILES, MOODLE, "", "not Canvas's grade book"),
        (MOODLE_FILES, CANVAS, "", "not Moodle's grading worksheet"),
        (MOODLE_FILES, MOODLE.replace("50.00", "Pass or fail"), "", "only points"),
        (["anon_aB3xZ_91_a.log"], CANVAS, "71", "hold no ids"),
        (["lee_amy101_question_555_91_a.py"], None, "", "takes no feedback"),
        (["amy.log"], None, "", "needs a download from Canvas or Moodle"),
    ],
)
def test_what_cannot_be_given_back_is_refused(prepare, files, export, column, message):
    with pytest.raises(DiceError, match=message):
        prepare(files, export, column)


def test_an_excused_student_stays_excused_and_a_name_stays_text(prepare):
    export = CANVAS.replace("A,3.00", "A,EX").replace('"Lee, Zoë"', "=SUM(A1)")
    upload, reports = prepare(CANVAS_FILES, export, "71")
    filled = upload.marks_csv(reports).decode()
    assert "ben" not in filled
    assert "\n'=SUM(A1),101" in filled


def test_the_teacher_is_told_of_just_those_who_are_left_out(prepare):
    upload, reports = prepare(
        [*CANVAS_FILES, "tandan_104_link.html"], CANVAS.replace("A,3.00", "A,EX"), "71"
    )
    assert "".join(upload.loose_ends(reports)).split("\n\n") == [
        "\nLeft out, since they are excused:\n  Kim, Ben",
        "No feedback, since the site has no file of theirs to put it with:\n  tandan",
        "Left out, since they wait for you:\n  oakcat\n",
    ]


def test_without_a_grade_book_only_the_reviews_are_listed(prepare):
    upload, reports = prepare(CANVAS_FILES)
    assert "".join(upload.loose_ends(reports)) == "\nLeft out, since they wait for you:\n  oakcat\n"


def test_a_column_may_have_brackets_in_its_name_and_be_worth_under_a_point(prepare):
    export = CANVAS.replace("HW 1 (71)", "HW (a) (71)").replace("HW 10", "HW (a) again")
    upload, reports = prepare(CANVAS_FILES, export.replace("20.00", "0.50"), "HW (a)")
    assert "amy,A,0.50\n" in upload.marks_csv(reports).decode()


@pytest.mark.parametrize("encoding", WORKSHEETS)
def test_a_worksheet_comes_back_in_its_own_words_without_locked_marks(prepare, encoding):
    names = ["Amy O'Lee", "Ben_Kim", "Dan Tan"]
    code = "for (;;) { a; b; c; d; }\n" * 10_000
    export = worksheet(encoding, names, locked=["Dan Tan"], text=code)
    upload, marks = prepare(folders("Amy OLee", "Ben Kim", "Dan Tan"), export)
    heading, (participant, *_) = WORKSHEETS[encoding]
    assert rows_of(upload, marks) == [
        [heading.split(",")[at] for at in (0, 1, 4, 10)],
        [f"{participant}17", names[0], "50.00", DATE],
        [f"{participant}18", names[1], "33.33", "-"],
    ]
    assert "marks are locked:\n  Dan Tan" in "".join(upload.loose_ends(marks))


@pytest.mark.parametrize("encoding", WORKSHEETS)
def test_blind_marking_has_no_names_and_lists_participants(prepare, encoding):
    participant = WORKSHEETS[encoding][1][0]
    export = worksheet(encoding, ["Amy", "Ben"], is_blind=True)
    upload, marks = prepare(folders(participant.strip()), export)
    assert rows_of(upload, marks)[1:] == [[f"{participant}17", "50.00", DATE]]
    assert f"sent nothing:\n  {participant}18" in "".join(upload.loose_ends(marks))


def test_a_half_is_rounded_up_and_a_zero_for_moodle_is_listed(prepare):
    upload, (ben, zoe) = prepare(MOODLE_FILES, MOODLE.replace("50.00", "1.00"))
    marks = [ben._replace(points=0), zoe._replace(points=0.1 + 0.7, out_of=6.4)]
    assert [row[2] for row in rows_of(upload, marks)[1:]] == ["0.00", "0.13"]
    assert "skips that mark:\n  Ben Kim\n" in "".join(upload.loose_ends(marks))


STUDENTS = st.lists(
    st.tuples(
        st.sampled_from(["amy", "ben", "cat", None]), st.sampled_from(["", "3.00", "EX", "N/A"])
    ),
    min_size=1,
    max_size=6,
)


@given(STUDENTS, st.permutations(["Notes", "HW 1 (71)", "HW 10 (72)", "Current Score"]))
def test_an_upload_has_only_the_rows_that_are_filled_and_no_other_column(folder, students, later):
    students = [("amy", ""), *students]
    rows = [["Student", "ID", "Section", *later], ["Points Possible", "", "", *["6"] * 4]]
    rows += [[f"S{id}", id, "A", *[mark] * 4] for id, (_, mark) in enumerate(students, 100)]
    files = [f"{name}_{id}_9{id}_a.log" for id, (name, _) in enumerate(students, 100) if name]
    with tempfile.TemporaryDirectory() as scratch:
        write_files(dict.fromkeys(files, ""), Path(scratch))
        write_files({"export.csv": "\n".join(",".join(map(str, row)) for row in rows)})
        with open_download(Path(scratch), "canvas") as download:
            upload = Upload(download, folder / "export.csv", "HW 1")
    marks = marks_for(download)
    assert rows_of(upload, marks) == [
        ["Student", "ID", "Section", "HW 1 (71)"],
        ["Points Possible", "", "", "6"],
        *(
            [f"S{id}", str(id), "A", "6.00" if name == "amy" else "4.00"]
            for id, (name, mark) in enumerate(students, 100)
            if name in ("amy", "ben") and mark in ("", "3.00")
        ),
    ]


def feedback_names(upload, reports):
    with ZipFile(io.BytesIO(upload.feedback_zip(reports))) as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}


def test_canvas_finds_the_student_by_the_first_two_numbers(prepare):
    files = feedback_names(*prepare([*CANVAS_FILES, "team_7_104_94_a.log", "tan_105_link.html"]))
    by_ids = {tuple(filter(str.isdigit, name.split("_"))): text for name, text in files.items()}
    assert set(by_ids) == {("101", "91"), ("102", "92"), ("104", "94")}
    assert "2 of 3" in by_ids["102", "92"]


def test_canvas_attaches_the_report_to_the_latest_source(prepare):
    files = ["amy_101_91_report.pdf", "amy_101_99_a.py", "amy_101_100_a.py"]
    assert list(feedback_names(*prepare(files))) == ["amy_101_100_feedback.txt"]


def test_moodle_finds_the_student_by_the_folder(prepare):
    files = feedback_names(*prepare(MOODLE_FILES))
    assert "2 of 3" in files["Ben Kim_18_assignsubmission_file_/feedback.txt"]
    assert "3 of 3" in files["Zoë Lee_17_assignsubmission_file_/feedback.txt"]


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
        "any who are in a group get its mark from Canvas:\n  Tan, Dan\n",
        r"replaced:\n  Kim, Ben \(3.00 becomes [\d.]+\)\n",
        "No row in the grade book:\n  fox\n",
        "Left out, since they wait for you:\n(  .*\n)*  oakcat\n",
    ]:
        assert re.search(listed, done.stdout)
    assert sorted(path.name for path in Path("up").iterdir()) == ["feedback.zip", "marks.csv"]
    assert "different files" in run_tool(*command, "--csv", "export.csv", "--force").stderr


def test_the_files_in_a_folder_come_from_one_run(folder):
    log = (DATA / "examples" / "gutsy-standard.out").read_bytes()
    write_files(dict.fromkeys(CANVAS_FILES[:2], log), folder / "in")
    write_files({"export.csv": CANVAS, "out/notes.txt": "My own"})
    command = ["grade", "in", "--game", "gutsy", "--upload", "up", "--feedback", "out"]
    run_tool(*command, "--gradebook", "export.csv", "--column", "HW 1")
    Path("in", CANVAS_FILES[1]).unlink()
    for name in ("out/leeamy.txt", "up/feedback.zip"):
        Path(name).unlink()
    assert "kimben.txt is from another run" in run_tool(*command).stderr
    assert run_tool(*command, "--force").returncode == 0
    assert {path.as_posix() for path in Path().glob("[ou]*/*")} == {
        *("out/leeamy.txt", "out/notes.txt", "up/feedback.zip"),
        *("out-earlier/kimben.txt", "up-earlier/marks.csv"),
    }


def test_stray_spaces_and_a_row_under_the_heading_do_not_reach_moodle(prepare):
    export = MOODLE.replace("comments\n", "comments\n,,,,points\n")
    upload, marks = prepare(MOODLE_FILES, saved_again(export, change=lambda cell: f" {cell}"))
    assert upload.marks_csv(marks).decode() == FILLED_MOODLE
