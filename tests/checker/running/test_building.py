"""Submissions as students really lay them out. Each right one prints the die that it is fed."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import DICESHELL, run_cli
from hypothesis import given, settings
from hypothesis import strategies as st
from programs import (
    PROGRAMS,
    TRANSCRIPT,
    checked,
    checked_by_transcript,
    needs,
    runs_programs,
    states,
    write_files,
)

from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.format import read_transcripts
from diceshell.checker.judging.programs import check_program
from diceshell.checker.reporting.review import review_text

pytestmark = [runs_programs, pytest.mark.slow]

C = """#include <stdio.h>
#include <stdlib.h>
int main(void) { printf("Die %d", rand() % 6 + 1); }
"""
C_MAIN = '#include <stdio.h>\n#include "INCLUDED"\nint main(void) { printf("Die %d", die()); }\n'
C_DIE = "#include <stdlib.h>\nint die(void) { return rand() % 6 + 1; }\n"
CPP_20 = """#include <concepts>
#include <cstdlib>
#include <iostream>
void show(std::integral auto face) { std::cout << "Die " << face; }
int main() { show(std::rand() % 6 + 1); }
"""
JAVA = """public class Game {
    public static void main(String[] words) {
        System.out.println("Die " + (1 + (int) (Math.random() * 6)));
    }
}
"""
JUNIT = "import org.junit.Test;\npublic class GameTest { @Test public void rolls() {} }\n"
PYTHON = "import random\nprint('Die', random.randint(1, 6))\n"
SKELETON = "def roll():\n    pass  # Write this, and leave the rest of this long file as it is.\n"
KINDS = {
    "right": PYTHON,
    "wrong": PYTHON.replace("Die", "Face"),
    "module": SKELETON,
    "test": "import sys, unittest\nunittest.main()\n",
}
LAYOUTS = {
    "cc": {
        "Czech comment": {"a.c": f"// příliš žluťoučký\n{C}".encode("cp1250")},
        "Japanese comment": {"a.c": f"/* さいころを表示 */\n{C}".encode("shift_jis")},
        "DOS comment": {"a.c": f"// ╔══╗ ü\n{C}".encode("cp437")},
        "src and include": {
            "src/main.c": C_MAIN.replace("INCLUDED", "dice.h"),
            "src/dice.c": C_DIE,
            "include/dice.h": "int die(void);\n",
        },
        "included source": {"main.c": C_MAIN.replace("INCLUDED", "dice.c"), "dice.c": C_DIE},
        "helper named setup": {
            "main.c": C_MAIN.replace("INCLUDED", "stdlib.h"),
            "setup.c": C_DIE,
            "test_die.c": "#include <check.h>\nSTART_TEST(die)",
        },
        "old habits": {
            "a.c": 'typedef int bool;\nmain() { srand(time(0)); printf("Die %d", rand() % 6 + 1); }'
        },
        "C23": {"a.c": C.replace("{ printf", "{ bool is_on = true; if (is_on) printf")},
        "a header in capitals": {"main.c": C_MAIN.replace("INCLUDED", "Die.H"), "die.h": C_DIE},
        "a backslash": {"main.c": C_MAIN.replace("INCLUDED", "Inc\\die.h"), "inc/die.h": C_DIE},
        "C skeleton": {"hw1.c": C, "starter.c": "int main(void) { /* Your code */ }\n"},
    },
    "c++": {
        "C++20": {"a.cpp": CPP_20},
        "narrowing, and every header": {
            "a.cpp": "#include <bits/stdc++.h>\nint main() { double d = rand() % 6 + 1;\n"
            'int a[] = {d}; std::cout << "Die " << a[0]; }'
        },
        "C beside C++": {
            "a.cpp": '#include <cstdio>\nextern "C" int die();\n'
            'int main() { printf("Die %d", die()); }',
            "die.c": f"typedef int bool;\n{C_DIE}",
        },
    },
    "javac": {
        "misleading comments": {
            "upload.java": "// This class plays one hand; package for homework one\n"
            f"/* public class Old {{ public static void main(String[] a) {{}} }} */\n{JAVA}"
        },
        "helper first, and JUnit": {"Game.java": f"class Cup {{}}\n{JAVA}", "GameTest.java": JUNIT},
        "helper named Setup": {
            "Game.java": JAVA.replace('"Die "', "Setup.WORD"),
            "Setup.java": 'class Setup { static String WORD = "Die "; }',
        },
        "a suffix in capitals": {"Game.JAVA": JAVA},
        "package": {"src/hw/one/Game.java": f"package hw.one;\n{JAVA}"},
    },
    "sh": {
        "tests beside it": {"game.py": PYTHON, "test_game.py": "import game\nassert False\n"},
        "Python skeleton": {"mine.py": PYTHON, "game.py": SKELETON},
        "a package": {"game/__main__.py": "from game import cup\n", "game/cup.py": PYTHON},
        "relative imports": {"src/game/main.py": "from . import cup\n", "src/game/cup.py": PYTHON},
        "a needless __init__": {
            "__init__.py": "",
            "word.dat": "Die",
            "main.py": PYTHON.replace("'Die'", "open('word.dat').read()"),
        },
        "a file in capitals": {
            "data/word.dat": "Die",
            "main.py": PYTHON.replace("'Die'", r"open('Data\\Word.dat').read()"),
        },
        "an optional library": {"a.py": f"try: import no_such\nexcept ImportError: pass\n{PYTHON}"},
        "a module": {"main.py": "import cup\n", "cup.py": PYTHON},
    },
}


@pytest.mark.parametrize(
    "files",
    [
        pytest.param(files, id=name, marks=needs(tool))
        for tool, layouts in LAYOUTS.items()
        for name, files in layouts.items()
    ],
)
def test_a_right_submission_is_built(folder, files):
    report = checked_by_transcript(write_files(files, folder / "hw"))
    assert (report.error, report.faults, states(report)) == (None, (), {"die": "met"})


@pytest.mark.parametrize("program", ["main.py", "game", "game/__main__.py"])
def test_a_package_comes_along_with_the_file_or_folder_that_is_named(folder, program):
    write_files(
        {
            "main.py": "from game.cup import show\nshow()",
            "game/__main__.py": "import game.cup\ngame.cup.show()",
            "game/__init__.py": "",
            "game/cup.py": "from .parts.die import face\ndef show(): print('Die', face())",
            "game/parts/die.py": "import random\ndef face(): return random.randint(1, 6)",
        }
    )
    assert checked_by_transcript(program).status == 0


@needs("javac")
def test_a_driver_that_is_named_as_a_test_is_run(folder):
    driver = JAVA.replace("Game", "DieTest").replace('"Die "', "Die.WORD")
    files = {"DieTest.java": driver, "Die.java": 'class Die { static String WORD = "Face "; }'}
    (fault,) = checked_by_transcript(write_files(files, folder / "hw")).faults
    assert "printed 'Face 4'" in fault.message


JAVA_WITH = "import {};\n" + JAVA.replace("{", "{{").replace("}", "}}")


@pytest.mark.parametrize(
    ("files", "library"),
    [
        ({"a.py": f"import course_colours\n{PYTHON}"}, "course_colours"),
        pytest.param({"a.c": f"#include <cs50.h>\n{C}"}, "cs50.h", marks=needs("cc")),
        pytest.param({"Game.java": JAVA_WITH.format("edu.cs.In")}, "edu.cs", marks=needs("javac")),
    ],
    ids=["Python", "C", "Java"],
)
def test_a_library_that_the_machine_lacks_is_named(folder, files, library):
    report = checked_by_transcript(write_files(files, folder / "hw"))
    assert report.error.startswith(f"it needs {library}, ")


def java_with(statement):
    return {"Game.java": JAVA.replace("System.out", f"{statement}; System.out")}


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"a.py": f'd = {{"a": 1}}\nf"{{d["a"]}}"\n{PYTHON}'}, "Python 3.12"),
        ({"a.py": f"import itertools\nitertools.batched\n{PYTHON}"}, "itertools.batched"),
        ({"a.py": f"from itertools import batched\n{PYTHON}"}, "itertools.batched"),
        ({"a.py": f"import tkinter\ntkinter.Tk()\n{PYTHON}"}, "windows on a screen"),
        pytest.param(
            java_with("java.util.List.of(1).getFirst()"), "newer Java", marks=needs("javac")
        ),
        pytest.param(
            java_with('javax.swing.JOptionPane.showInputDialog("Name?")'),
            "windows on a screen",
            marks=needs("javac"),
        ),
    ],
    ids=["f-string", "attribute", "import", "tkinter", "getFirst", "JOptionPane"],
)
def test_what_works_on_the_students_machine_passes_or_has_its_cause_named(folder, files, cause):
    report = checked_by_transcript(write_files(files, folder / "hw"))
    assert report.status == 0 or (report.status == 2 and cause in report.error)
    assert report.status == 0 or re.search(r"this machine \(\w+ \d+", report.error)


def test_a_misspelt_name_is_not_taken_for_a_newer_one(folder):
    write_files({"a.py": PYTHON.replace("randint", "randInt")})
    assert checked_by_transcript("a.py").status == 1


def test_macos_is_told_to_print_no_warning_into_a_program(folder):
    write_files({"a.py": "import os\nprint('Zone', os.environ['MallocNanoZone'])"})
    assert checked_by_transcript("a.py", "Zone 0\nexit>").status == 0


@pytest.mark.parametrize(
    "files",
    [
        {"main.py": f"import cup\n{PYTHON}", "cup.py": "def throw(:"},
        pytest.param(
            {"a.c": C_MAIN.replace("INCLUDED", "stdlib.h"), "b.c": "int die("}, marks=needs("cc")
        ),
        pytest.param({"Game.java": JAVA_WITH.format("java.utils.*")}, marks=needs("javac")),
        pytest.param({"Game.java": JAVA.replace("System", "system")}, marks=needs("javac")),
    ],
    ids=["imported module", "needed helper", "java.utils", "system.out"],
)
def test_the_students_own_slip_does_not_build(folder, files):
    report = checked_by_transcript(write_files(files, folder / "hw"))
    assert [fault.requirement for fault in report.faults] == ["builds"]
    assert re.search(r"does not build with this machine's .*\d+\.\d+", review_text(report))


@pytest.mark.parametrize(
    "death", ["echo 'cc1: out of memory allocating 64 bytes'; exit 1", "kill -9 $$"]
)
@needs("cc")
def test_a_compiler_that_dies_is_no_fault_of_the_students(folder, monkeypatch, death):
    script = f'#!/bin/sh\ncase "$*" in *./a.c*) {death};; esac\nexec {shutil.which("cc")} "$@"\n'
    write_files({"a.c": C, "bin/cc": script})
    (folder / "bin" / "cc").chmod(0o755)
    monkeypatch.setenv("PATH", str(folder / "bin"), prepend=":")
    assert "compiler broke down" in checked_by_transcript("a.c").error


@settings(max_examples=15)
@given(st.dictionaries(st.sampled_from("abcdef"), st.sampled_from(sorted(KINDS)), min_size=1))
def test_every_complete_program_is_marked_or_named(folder, kinds):
    with tempfile.TemporaryDirectory() as scratch:
        files = {f"{name}.py": KINDS[kind] for name, kind in kinds.items()}
        report = checked_by_transcript(write_files(files, Path(scratch)))
    complete = {f"{name}.py" for name, kind in kinds.items() if kind in ("right", "wrong")}
    named = set(re.findall(r"\w+\.py", review_text(report)))
    assert named >= complete or len(complete) == 1
    assert len(named - complete) <= 1  # Only the one that was marked may be no whole program.


@pytest.mark.parametrize(("lines", "marked"), [(1, "main.py"), (2, "other.py")])
def test_another_program_is_marked_only_if_it_is_at_least_half_right(folder, lines, marked):
    """Transcript N wants N lines, and then stops the program."""
    write_files({f"t/{count}.txt": "rig> 4\n" + "Die 4\n" * count for count in range(1, 5)})
    other = f"import random\nprint(f'Die {{random.randint(1, 6)}}\\n' * {lines})"
    write_files({"main.py": KINDS["wrong"], "other.py": other}, folder / "hw")
    transcripts = {each.path.stem: each for each in read_transcripts([folder / "t"])}
    report = check_program(folder / "hw", Assignment(transcripts=transcripts))
    assert f"marked {marked}," in report.remarks[0]


def test_a_half_right_program_does_not_hide_a_better_one(folder):
    write_files({f"t/{count}.txt": "rig> 4\n" + "Die 4\n" * count for count in (1, 2)})
    twice = "import random\nprint(f'Die {random.randint(1, 6)}\\n' * 2)"
    write_files({"main.py": PYTHON, "other.py": twice}, folder / "hw")
    transcripts = {each.path.stem: each for each in read_transcripts([folder / "t"])}
    assert check_program(folder / "hw", Assignment(transcripts=transcripts)).points == 2


def test_a_python_file_needs_no_first_line_to_be_executable(folder):
    write_files({"game.py": PYTHON})
    (folder / "game.py").chmod(0o755)
    assert checked_by_transcript("./game.py").status == 0


@pytest.mark.parametrize(
    ("name", "source"),
    [
        pytest.param("a.c", C, marks=needs("cc"), id="C"),
        pytest.param("Game.java", JAVA, marks=needs("javac"), id="Java"),
    ],
)
def test_the_graders_own_settings_are_not_the_students_fault(folder, name, source):
    write_files({name: source, "die.txt": TRANSCRIPT, "my temp/empty": ""})
    settings = 'ulimit -v 3000000; export TMPDIR="$PWD/my temp" ASAN_OPTIONS=verbosity=2:help=1'
    command = ["sh", "-c", f'{settings}; exec "$@"', "sh", *DICESHELL, "replay", "die.txt"]
    done = subprocess.run([*command, "--program", name], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout


@needs("c++")
def test_a_visual_studio_project_builds_and_runs(folder):
    source = (PROGRAMS / "visual-studio.cpp").read_text().replace("\n", "\r\n")
    files = {"main.cpp": source.encode("utf-16"), "stdafx.cpp": '#include "stdafx.h"\n'}
    write_files(files, folder / "hw 1")
    report = checked("hw 1", "gutsy")
    assert states(report)["risk"] == "met"
    # It stops once its games are played, without the statistics.
    assert {fault.requirement for fault in report.faults} == {"blocks"}


@needs("cc")
def test_a_compile_error_is_the_students_and_a_missing_compiler_is_ours(folder):
    write_files({"bad.c": "int main(void) { return oops; }"})
    (fault,) = checked("bad.c", "gutsy").faults
    assert fault.requirement == "builds"
    assert "oops" in fault.message
    done = run_cli("check", "--game", "gutsy", "--program", "bad.c", PATH=str(folder))
    assert done.returncode == 2
    assert "no C compiler" in done.stdout


@pytest.mark.parametrize(
    ("files", "hidden"),
    [
        ({"random.py": PYTHON}, "random"),
        ({"game.py": PYTHON, "random.py": ""}, "random"),
        ({"game.py": PYTHON, "bisect.py": ""}, "bisect"),
        ({"game.py": f"import statistics\n{PYTHON}", "statistics.py": ""}, "statistics"),
    ],
)
def test_a_file_that_hides_a_standard_module_is_named(folder, files, hidden):
    report = checked_by_transcript(str(write_files(files, folder / "amy")))
    assert (report.status, report.points) == (1, 0)
    assert f"{hidden}.py hides Python's own module {hidden}" in report.faults[0].message


def test_a_file_may_have_the_name_of_a_standard_module_that_is_not_used(folder):
    assert checked_by_transcript(str(write_files({"code.py": PYTHON}) / "code.py")).status == 0
