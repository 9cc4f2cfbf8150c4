import os
import signal
import subprocess
import sys
import time
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from helpers import DATA, DICESHELL, run_cli, run_tool, windows_only
from programs import PROGRAMS, edited, grade_book, runs_programs, write_files

from diceshell import DiceError
from diceshell.checker.classroom import workers
from diceshell.checker.running.archives import Limits, unpack

RIGHT = edited(PROGRAMS / "exercise.py", ('(*sys.argv[1:], "")[:2]', '"gutsy", ""'))
RIGHT_LOG = (DATA / "examples" / "gutsy-standard.out").read_bytes()
WRONG_LOG = (DATA / "logs" / "gutsy-wrong-throws.log").read_bytes()


@pytest.fixture
def handins(folder):
    (folder / "in" / "ben").mkdir(parents=True)
    (folder / "in" / "amy.py").write_text("open('litter', 'w').close()\n" + RIGHT)
    (folder / "in" / "ben" / "game.py").write_text(
        RIGHT.replace('"gutsy", ""', '"gutsy", "overshoot"')
    )
    return folder / "in"


@pytest.mark.slow
@runs_programs
@pytest.mark.real_workers
def test_a_class_is_marked_and_its_folder_is_left_alone(folder, handins):
    (handins / "=cat.py").write_text("def broken(:")
    (handins / "dan.docx").write_text("essay")
    (folder / "a.toml").write_text('game = "gutsy"\n[points]\nrisk = 2.5\nwording = 0\n')
    before = sorted(handins.rglob("*"))
    done = run_tool("grade", "in", "--assignment", "a.toml", "--csv", "m.csv", "--feedback", "out")
    assert (done.returncode, sorted(handins.rglob("*"))) == (0, before)
    book = grade_book(folder / "m.csv")
    assert {name: (row["result"], row["points"], row["out_of"]) for name, row in book.items()} == {
        "amy": ("pass", "24.5", "24.5"),
        "ben": ("fail", "22", "24.5"),
        "'=cat": ("fail", "0", "24.5"),
        "dan": ("not understood", "", ""),
    }
    assert book["amy"]["review"] == ""
    assert book["ben"]["risk"] == "not met"
    assert "wording" not in book["ben"]
    assert "no C, C++, Java or Python" in book["dan"]["review"]
    report, _, screen = (folder / "out" / "ben.txt").read_text().partition("The screen:")
    assert report.split("\n")[1].partition(": ")[2] in screen and "right: " in report


@pytest.mark.slow
@runs_programs
@pytest.mark.real_workers
def test_a_worker_that_dies_stops_no_other(folder):
    killer = "import os, signal; os.kill(os.getppid(), signal.SIGKILL)"
    write_files({"in/amy.py": killer, "in/ben.py": killer, "in/eve.log": RIGHT_LOG})
    run_tool("grade", "in", "--game", "gutsy", "--csv", "m.csv", "--no-sandbox")
    results = {name: row["result"] for name, row in grade_book(folder / "m.csv").items()}
    assert results == {"amy": "not understood", "ben": "not understood", "eve": "pass"}


def two_cores():
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="the cores cannot be chosen here")
@pytest.mark.parametrize(
    ("stop", "is_rerun"),
    [("SIGINT", False), ("SIGINT", True), ("SIGHUP", False), ("SIGTERM", True)],
)
def test_a_stop_keeps_the_finished_rows_and_replaces_no_file(folder, handins, stop, is_rerun):
    # The class is checked in order, so once the last has started, some other is finished.
    slow = f"open({str(folder / 'started')!r}, 'w').close(); import time; time.sleep(600)"
    (handins / "zed.py").write_text(slow)
    command = [*DICESHELL, "grade", "in", "--game", "gutsy", "--csv", "m.csv", "--timeout", "500"]
    command.append("--no-sandbox")  # The last program says in a file that it has started.
    if is_rerun:
        (folder / "m.csv").write_text("The whole class")
        write_files({"out/amy.txt": "Points: 1 of 2\n"})
        command += ["--force", "--feedback", "out"]
    with subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=two_cores
    ) as process:
        while not (folder / "started").exists():
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.Signals[stop])
    assert process.returncode == 128 + signal.Signals[stop]
    written = "m-unfinished.csv" if is_rerun else "m.csv"
    assert set() < set(grade_book(folder / written)) <= {"amy", "ben"}
    assert not is_rerun or (folder / "m.csv").read_text() == "The whole class"
    if is_rerun:
        assert [path.read_text() for path in folder.glob("out/*")] == ["Points: 1 of 2\n"]
        assert os.listdir("out-unfinished")


@pytest.mark.slow
def test_strict_fails_a_hand_in_that_has_only_notes(folder):
    write_files({"in/amy.log": RIGHT_LOG.replace(b"Accumulated total", b"accumulated  Total")})
    for name, flags in (("pass", []), ("fail", ["--strict"])):
        run_tool("grade", "in", "--game=gutsy", "--csv", f"{name}.csv", *flags)
        assert grade_book(folder / f"{name}.csv")["amy"]["result"] == name


def test_results_may_not_go_into_the_folder(handins):
    assert "never changes" in run_tool("grade", "in", "--game=gutsy", "--csv", "in/m.csv").stderr


RERUN = ["grade", "in", "--game=gutsy", "--csv", "marks/m.csv", "--feedback", "out"]


@pytest.mark.parametrize(
    ("change", "may_replace"),
    [
        (lambda: write_files({"in/amy.log": WRONG_LOG, "in/late.log": RIGHT_LOG}), True),
        (lambda: write_files({"marks/m.csv": "Edited"}), False),
        (lambda: write_files({"out/amy.txt": "Points: 1 of 2\nEdited"}), False),
        (lambda: os.rename("in/amy.log", "in/ben.log"), False),
    ],
    ids=["late work", "edited marks", "an edited report", "another class in its place"],
)
def test_a_rerun_replaces_only_its_own_results(folder, change, may_replace):
    write_files({"in/amy.log": RIGHT_LOG})
    assert run_tool(*RERUN).returncode == 0
    change()
    before = (folder / "marks" / "m.csv").read_text()
    done = run_tool(*RERUN)
    assert ("--force" not in done.stderr) == may_replace
    assert ((folder / "marks" / "m.csv").read_text() != before) == may_replace


def test_another_class_does_not_replace_these_results(folder):
    write_files({"in/amy.log": RIGHT_LOG, "other/amy.log": WRONG_LOG})
    run_tool(*RERUN)
    assert "m.csv exists" in run_tool("grade", "other", *RERUN[2:]).stderr


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a folder that even root cannot write")
@pytest.mark.parametrize("option", ["--csv=/proc/m.csv", "--feedback=/proc"])
def test_every_destination_is_tried_before_the_work(folder, monkeypatch, option):
    write_files({"in/amy.log": RIGHT_LOG})
    monkeypatch.setattr(workers, "grade", lambda *_: pytest.fail("the work has started"))
    assert "cannot write /proc/" in run_tool("grade", "in", "--game=gutsy", option).stderr


def test_a_file_that_fails_later_costs_no_other(folder, monkeypatch):
    write_files({"in/amy.log": RIGHT_LOG})
    grade = workers.grade
    monkeypatch.setattr(workers, "grade", lambda *given: (grade(*given), os.rmdir("marks")))
    done = run_tool(*RERUN)
    assert (done.returncode, "cannot write marks/m.csv" in done.stderr) == (2, True)
    assert done.stdout.splitlines()[1].split()[:2] == ["amy", "pass"]
    assert os.listdir("out") == ["amy.txt"]


def zipped(files):
    data = BytesIO()
    with ZipFile(data, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def graded(folder, name, *columns):
    """Grade a class, and return some columns of each student's row."""
    done = run_tool("grade", name, "--game", "gutsy", "--csv", "m.csv", "--feedback", "out")
    assert done.returncode == 0, done.stderr
    book = grade_book(folder / "m.csv")
    assert len(os.listdir("out")) == len(book)
    return {student: tuple(row[column] for column in columns) for student, row in book.items()}


@pytest.mark.slow
@runs_programs
@pytest.mark.real_workers
def test_a_download_from_canvas(folder):
    files = {
        "leeamy_101_9001_main.py": "import game",
        "leeamy_101_9002_game.py": "def broken(:",
        "leeamy_101_9003_game-1.py": RIGHT,
        "leeamy_101_9004_report.pdf": "%PDF",
        "kimben_LATE_102_9005_hw1.zip": zipped(
            {"hw1/game.py": RIGHT, "hw1/README.md": "Hi", "__MACOSX/hw1/._game.py": "\0"}
        ),
        "kimben_103_9006_output.txt": WRONG_LOG,
        "tandan_105_9008_hw.zip": zipped({"game.py": RIGHT}),
        "tandan_105_9009_test_game.py": "import game",
        "uleve_106_link.html": "<a>",
        "oakcat_104_9007_essay.pdf": "%PDF",
    }
    write_files({"submissions.zip": zipped(files)})
    assert graded(folder, "submissions.zip", "result", "name", "id", "late") == {
        "kimben_102": ("pass", "kimben", "102", "yes"),
        "kimben_103": ("fail", "kimben", "103", ""),
        "leeamy": ("pass", "leeamy", "101", ""),
        "oakcat": ("not understood", "oakcat", "104", ""),
        "tandan": ("pass", "tandan", "105", ""),
        "uleve": ("not understood", "uleve", "106", ""),
    }
    columns = (folder / "m.csv").read_text().splitlines()[0]
    assert columns.startswith("student,result,points,out_of,review,finishes,")
    assert columns.endswith(",name,id,late,decided")


@pytest.mark.slow
def test_a_download_from_moodle(folder):
    files = {
        "Zoë Lee_17_assignsubmission_file/out.log": RIGHT_LOG,
        "Ben Kim_18_assignsubmission_file_/work.zip": zipped({"out.txt": WRONG_LOG}),
        "Ben Kim_18_assignsubmission_onlinetext_/onlinetext.html": "Sorry",
        "Cat Oak_19_assignsubmission_onlinetext_/onlinetext.html": "I was ill",
    }
    write_files(files, folder / "in")
    assert sorted(graded(folder, "in", "name", "id", "result").values()) == [
        ("Ben Kim", "18", "fail"),
        ("Cat Oak", "19", "not understood"),
        ("Zoë Lee", "17", "pass"),
    ]


@pytest.mark.slow
@pytest.mark.real_workers
def test_no_submission_is_dropped(folder):
    names = ["dup.log", "dup.txt", "dup.log.txt", "x" * 240 + ".log"]
    if sys.platform == "linux":
        names += [os.fsdecode(b"Ren\x82.log"), os.fsdecode(b"Ren\x8a.log")]
    write_files(dict.fromkeys(names, RIGHT_LOG), folder / "in")
    assert list(graded(folder, "in", "result").values()) == [("pass",)] * len(names)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (zipped({"../../out.py": "print()"}), "leads outside it"),
        (zipped({"/tmp/out.py": "print()"}), "leads outside it"),
        (zipped({f"{number}.py": "" for number in range(2001)}), "over 2,000 files"),
        (zipped({".": "", "a.py": "print()"}), "its entry '.' has no name"),
        (b"PK, but cut short", "not a zip file"),
    ],
    ids=["up", "absolute", "many", "dot", "damaged"],
)
def test_a_zip_that_cannot_be_opened_keeps_its_row(folder, content, cause):
    write_files({"in/amy.zip": content})
    ((result, review),) = graded(folder, "in", "result", "review").values()
    assert result == "not understood"
    assert cause in review


def test_a_zip_with_too_many_files_is_refused_before_any_is_written(folder):
    write_files({"a.zip": zipped(dict.fromkeys("abc", ""))})
    with pytest.raises(DiceError, match="over 2 files"):
        unpack(folder / "a.zip", folder / "out", Limits(2, 1))
    assert not (folder / "out").exists()


def test_a_zip_is_not_unpacked_past_its_limit(folder):
    (folder / "in").mkdir()
    with ZipFile(folder / "in" / "amy.zip", "w", ZIP_DEFLATED) as archive:
        archive.writestr("data.py", bytes(65 * 2**20))
    assert "over 64 MiB" in graded(folder, "in", "review")["amy"][0]


@pytest.mark.slow
def test_the_table_keeps_its_marks_and_ends_with_the_commonest_mistakes(folder):
    files = {"amy.log": WRONG_LOG, "ben.log": RIGHT_LOG, "x" * 120 + ".log": WRONG_LOG}
    write_files(files, folder / "in")
    done = run_tool("grade", "in", "--game", "gutsy")
    table, _, mistakes = done.stdout.partition("The commonest mistakes")
    assert [row.split()[1] for row in table.splitlines()[1:4]] == [
        "pass" if name == "ben.log" else "fail" for name in files
    ]
    assert mistakes.splitlines()[2].split()[:4] == ["2", "of", "3", "throws"]
    assert "equal points" in done.stderr


@windows_only("other systems run programs")
@pytest.mark.real_workers
def test_on_windows_a_program_points_to_wsl_and_gets_no_mark(folder):
    write_files({"in/amy.py": RIGHT, "in/ben.log": RIGHT_LOG, "a.txt": "Hello\nexit>"})
    book = graded(folder, "in", "result", "points", "review")
    assert book["amy"][:2] == ("not understood", "")
    assert "WSL" in book["amy"][2]
    assert book["ben"][0] == "pass"
    playing = "Playing 'in/amy.py', which can take some seconds.\n"
    for command, note in [(["check", "--game", "gutsy"], playing), (["replay", "a.txt"], "")]:
        done = run_tool(*command, "--program", "in/amy.py")
        assert done.stderr.startswith(note)
        (line,) = (done.stdout + done.stderr.removeprefix(note)).splitlines()
        assert done.returncode == 2
        assert "WSL" in line


@pytest.mark.slow
def test_a_workers_traceback_is_shown(folder):
    fault = "import sys\nif '-P' in sys.orig_argv:\n    import pickle\n    pickle.load = None\n"
    write_files({"in/amy.log": RIGHT_LOG, "hook/sitecustomize.py": fault})
    done = run_cli("grade", "in", "--game=gutsy", "--csv=m.csv", PYTHONPATH=str(folder / "hook"))
    assert "Traceback" in done.stderr
    assert "fault in diceshell: TypeError" in grade_book(folder / "m.csv")["amy"]["review"]
