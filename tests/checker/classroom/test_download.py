"""How a download is sorted into students. No program is run here."""

import io
import tarfile
import tempfile
import warnings
from pathlib import Path
from zipfile import ZipFile

import pytest
from helpers import make_link
from hypothesis import given
from hypothesis import strategies as st
from programs import write_files

from diceshell import DiceError
from diceshell.checker.classroom.download import open_download
from diceshell.checker.classroom.layout import LAYOUTS
from diceshell.checker.running.copying import copy_submission

GAME = "print('A whole game')"
USES_CUP = "import cup\ncup.play()"
UUID = "3f2b8c1e-5a4d-4e6f-9b7a-0c1d2e3f4a5b"
WHEN = "attempt_2026-03-01-10-11-12"


def write_zip(path, files):
    pairs = files.items() if isinstance(files, dict) else ((name, GAME) for name in files)
    with warnings.catch_warnings(action="ignore"), ZipFile(path, "w") as archive:
        for name, text in pairs:
            archive.writestr(name, text)
    return Path(path)


def sorted_out(files, layout=""):
    """Return the layout, each student's files or error, and what was ignored."""
    with open_download(write_zip("class.zip", files), layout) as download:
        rows = {}
        for label, submission in download.submissions.items():
            try:
                rows[label] = " ".join(sorted(name.as_posix() for name in submission.files()))
            except DiceError as error:
                rows[label] = str(error)
        return download.layout, rows, download.ignored + download.warnings


@pytest.fixture(autouse=True)
def in_folder(folder):
    pass


@pytest.mark.parametrize(
    "names",
    [
        ["hw1_2026_10_amy.py", "hw1_2026_10_ben.py"],
        ["amy_2026_10_hw.py", "ben_2026_11_hw.py"],
        ["hw_1_2_amy.py", "hw_1_3_ben.py"],
        ["amy_2026_10_hw.py", "ben.py", "cat.py"],
    ],
)
def test_names_that_only_look_like_canvas_get_a_row_each(names):
    assert sorted_out(names) == ("files", {Path(name).stem: name for name in names}, [])


@pytest.mark.parametrize(
    ("files", "answers"),
    [
        (["cs_101_12345_amy.py", "cs_101_23456_ben.py"], {"files": 2, "canvas": 1}),
        (["cs_101_123_amy.c", "cs_101_234_ben.py", "cs_102_345_cat.c"], {"files": 3, "canvas": 2}),
        ({"amy/main.py": GAME, "amy/cup.py": GAME}, {"files": 2, "folders": 1}),
        ({"amy/pig.py": USES_CUP, "amy/cup.py": ""}, {"files": 2, "folders": 1}),
        ({"amy/Pig.java": "new Cup()", "amy/Cup.java": "class Cup"}, {"files": 2, "folders": 1}),
        (["amy/src/pig.c", "amy/tests/try.c"], {"files": 2, "folders": 1}),
        ({"pig.py": USES_CUP, "cup.py": ""}, {"files": 2}),
        (["in/amy.py", "in/ben.py", "in/cat.py", "rubric.pdf"], {"files": 3, "folders": 2}),
    ],
)
def test_an_unclear_download_stops_and_layout_settles_it(files, answers):
    with pytest.raises(DiceError, match="unclear") as refusal:
        sorted_out(files)
    for layout, students in answers.items():
        assert f"--layout {layout}" in str(refusal.value)
        assert len(sorted_out(files, layout)[1]) == students


@pytest.mark.parametrize("wrapper", ["", "handins/", "hw1/handins/"])
@pytest.mark.parametrize("clutter", ["README.txt", "desktop.ini", "hw1/.DS_Store"])
def test_wrapping_folders_and_clutter_change_nothing(wrapper, clutter):
    clutter = clutter if wrapper.startswith("hw1") else Path(clutter).name
    names = [f"{wrapper}amy.py", f"{wrapper}ben.py", clutter]
    assert sorted_out(names) == ("files", {"amy": "amy.py", "ben": "ben.py"}, [clutter])


def test_a_class_of_java_files_with_one_class_name_is_no_single_program():
    source = "public class Pig { Pig() {} }"
    assert len(sorted_out({"in/Pig.java": source, "in/ben.java": source})[1]) == 2


def test_a_folder_that_is_named_holds_the_students_itself(folder):
    write_files({"in/amy/pig.py": GAME, "in/amy/old.py": GAME})
    with open_download(folder / "in") as download:
        assert list(download.submissions) == ["amy"]


@pytest.mark.parametrize(
    ("files", "own_names", "ignored"),
    [
        ({"main.py": USES_CUP, f"cup-{UUID}.py": ""}, "cup.py main.py", []),
        ({"part-1.py": GAME, "part-2.py": GAME}, "part-1.py part-2.py", []),
        ({"hw-3.tar.gz": ""}, "hw.tar.gz", []),
        ({"a.c": '#include "cup-1.h"', "cup-1.h": ""}, "a.c cup-1.h", []),
        (
            {"cup-1.py": "", "cup-2.py": "", "main.py": USES_CUP},
            "cup.py main.py",
            ["leeamy_101_9000_cup-1.py"],
        ),
    ],
)
def test_canvas_files_get_their_own_names_again(files, own_names, ignored):
    named = {f"leeamy_101_{9000 + at}_{name}": files[name] for at, name in enumerate(files)}
    found = sorted_out(named | {"kimben_102_8000_pig.py": GAME})
    assert found == ("canvas", {"kimben": "pig.py", "leeamy": own_names}, ignored)


def test_links_in_a_hand_in_are_not_followed(folder):
    write_files({"in/amy/pig.py": GAME, "in/ben/pig.py": GAME, "model/answer.py": GAME})
    make_link(folder / "in/amy/answer.py", folder / "model/answer.py")
    make_link(folder / "in/amy/model", folder / "model")
    with open_download(folder / "in") as download:
        assert list(download.submissions["amy"].files()) == [Path("pig.py")]


def students(names):
    with open_download(write_zip("class.zip", names)) as download:
        rows = download.submissions.items()
        return {label: (each.id, each.is_late, len(each.entries)) for label, each in rows}


def test_anonymous_names_are_grouped():
    names = ["LATE_anon_aB3xZ_91_a.py", "LATE_anon_aB3xZ_92_b.py", "anon_12345_93_a.py"]
    assert students(names) == {"anon_aB3xZ": ("", True, 2), "anon_12345": ("", False, 1)}


def test_a_quiz_gives_no_wrong_id():
    names = ["lee_amy101_question_555_91_a.py", "kim_ben102_question_555_92_a.py"]
    assert students(names) == {"lee_amy101": ("", False, 1), "kim_ben102": ("", False, 1)}


def test_blackboard_groups_by_username_and_takes_the_last_attempt():
    receipts = [f"HW_1_{name}_{WHEN}.txt" for name in ("amy_lee", "ben_lee", "cat")]
    earlier = "HW_1_amy_lee_attempt_2026-02-01-10-11-12_old.py"
    names = [f"HW_1_amy_lee_{WHEN}_{name}" for name in ("a.py", "b_1.py")]
    layout, rows, ignored = sorted_out([*names, f"HW_1_ben_lee_{WHEN}_a.py", earlier, *receipts])
    assert (layout, rows) == (
        "blackboard",
        {"amy_lee": "a.py b_1.py", "ben_lee": "a.py", "cat": ""},
    )
    assert ignored == sorted([earlier, *receipts])


@pytest.mark.parametrize("usernames", [["amy_lee"], ["s_amy", "s_ben"]])
@pytest.mark.parametrize("title", ["Pig", "HW_1"])
def test_a_blackboard_username_keeps_its_underscore(title, usernames):
    _, rows, _ = sorted_out([f"{title}_{name}_{WHEN}_a.py" for name in usernames])
    assert list(rows) == usernames


def test_a_blackboard_receipt_says_where_the_username_starts():
    start = f"pig_game_2027_amy_{WHEN}"
    _, rows, _ = sorted_out({f"{start}_a.py": GAME, f"{start}.txt": "Name: Amy Lee (2027_amy)\n"})
    assert list(rows) == ["2027_amy"]


def test_any_number_of_small_archives_is_opened(folder):
    paths = [write_zip(f"{number}.zip", [f"{number}.py"]) for number in range(70)]
    write_files({"main.py": GAME})
    files = {path: path for path in [*paths, Path("main.py")]}
    assert len(copy_submission(files, folder / "copy")) == 71


def test_the_limits_hold_for_all_the_archives_together(folder):
    paths = [write_zip(f"{name}.zip", map(str, range(1001))) for name in "ab"]
    with pytest.raises(DiceError, match="its archives hold over 2,000 files"):
        copy_submission({path: path for path in paths}, folder / "copy")


def test_a_layout_that_fits_no_file_is_refused():
    with pytest.raises(DiceError, match="no file is named as Moodle"):
        sorted_out(["amy.py"], "moodle")


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("ben/a.py", "'ben/a.py' is there twice"),
        ("ben/" + "x" * 300, "'ben/xxx"),
        ("ben/" + "a/" * 3000 + "b.py", "folders deep"),
        ("ben/a.py/b.py", "'ben/a.py/b.py' cannot be unpacked"),
        ("ben/../../out.py", "leads outside it"),
    ],
    ids=["twice", "long", "deep", "file as folder", "outside"],
)
@pytest.mark.parametrize("wrapper", ["", "in/"])
def test_a_bad_entry_costs_only_its_students_row(folder, wrapper, entry, cause):
    _, rows, ignored = sorted_out([wrapper + name for name in ("amy/a.py", "ben/a.py", entry)])
    assert (rows["amy"], ignored) == ("a.py", [])
    assert cause.replace("'ben", f"'{wrapper}ben") in rows["ben"]


def test_a_student_whose_only_name_is_too_long_keeps_a_row():
    _, rows, _ = sorted_out(["amy_101_91_a.py", f"ben_102_92_{'x' * 300}.py"])
    assert "its entry 'ben_102_92_xxx" in rows["ben"]


@pytest.mark.parametrize("entry", [".", "../out.py", "/tmp/out.py"])
def test_an_entry_that_belongs_to_nobody_is_left_out_with_a_warning(entry):
    _, rows, (warning,) = sorted_out(["amy.py", "ben.py", entry])
    assert list(rows) == ["amy", "ben"]
    assert f"its entry '{entry}'" in warning


def unpacked_tar(folder, files, link=None):
    with tarfile.open("amy.tar.gz", "w:gz") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
        if link:
            info = tarfile.TarInfo("link.py")
            info.type, info.linkname = tarfile.SYMTYPE, link
            archive.addfile(info)
    (folder / "copy").mkdir()
    copies = copy_submission({Path("amy.tar.gz"): folder / "amy.tar.gz"}, folder / "copy")
    return [path.name for path in copies]


def test_a_tar_is_opened_without_its_links(folder):
    assert unpacked_tar(folder, {"./hw/a.py": b"1", "hw/._a.py": b""}, link="/etc/passwd") == [
        "a.py"
    ]


@pytest.mark.parametrize(
    ("name", "size", "cause"),
    [("../a.py", 1, "leads outside"), ("a.py", 65 * 2**20, "over 64 MiB")],
)
def test_a_tar_has_the_limits_of_a_zip(folder, name, size, cause):
    with pytest.raises(DiceError, match=cause):
        unpacked_tar(folder, {name: bytes(size)})


PREFIXES = st.sampled_from(
    [
        *("", "amy/", "ben/src/", "cs_101_12_", "cs_101_13_", "lee_102_14_", "lee_LATE_102_15_"),
        *("anon_aB3xZ_16_", "kim103_question_7_17_", f"HW_amy_{WHEN}_", "__MACOSX/"),
        *("Amy Lee_17_assignsubmission_file/", "Amy Lee_17_assignsubmission_onlinetext_/"),
    ]
)
NAMES = st.sampled_from(
    ["amy.py", "amy.pdf", "main.py", "cup.py", "cup-1.py", "cup-2.py", "README.md", "out.txt"]
)


@given(
    st.sampled_from(["", "in/", "hw/in/"]),
    st.sets(st.tuples(PREFIXES, NAMES), min_size=1, max_size=8),
    st.sampled_from(["", "", "", *LAYOUTS]),
)
def test_every_file_is_in_exactly_one_row_or_is_ignored(wrapper, pairs, layout):
    names = sorted(wrapper + prefix + name for prefix, name in pairs)
    with tempfile.TemporaryDirectory() as scratch:
        # Each file holds its own name, so that it can be known again wherever it ends up.
        path = write_zip(Path(scratch, "a.zip"), {name: f"import cup\n#{name}" for name in names})
        try:
            with open_download(path, layout) as download:
                entries = [
                    e for each in download.submissions.values() for e in each.entries.values()
                ]
                files = [file for e in entries for file in (e.path, *e.path.rglob("*"))]
                in_rows = [file.read_text().partition("#")[2] for file in files if file.is_file()]
        except DiceError as error:
            assert any(cause in str(error) for cause in ("--layout", "holds no submissions"))
            return
    ignored = [n for n in names for each in download.ignored if f"{n}/".startswith(f"{each}/")]
    assert sorted(in_rows + ignored) == names


def test_an_empty_folder_in_a_zip_is_a_student():
    _, rows, _ = sorted_out(["amy/game.py", "ben/", "ben/game.py", "ida/"])
    assert list(rows) == ["amy", "ben", "ida"]
    _, rows, ignored = sorted_out(["in/amy.py", "in/ben.py", "out/"])
    assert (list(rows), ignored) == (["amy", "ben"], ["out"])


@pytest.mark.parametrize("ending", [".py", "/game.py"])
def test_sections_are_not_taken_for_students(ending):
    names = [f"{student}{ending}" for student in ("a/amy", "a/ben", "b/cat", "b/dan")]
    with pytest.raises(DiceError, match="a and b may each hold several students"):
        sorted_out(names)
    assert list(sorted_out(names, "folders")[1]) == ["a", "b"]
