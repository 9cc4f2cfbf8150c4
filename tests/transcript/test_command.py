"""The command `replay`: which files it runs, and what it prints about them."""

import os
import subprocess

import pexpect
import pytest
from helpers import DATA, DICESHELL, make_link, needs_terminal, posix_only, run_tool
from window import on_terminal

from diceshell.transcript.replay import replay_file

GOOD, BAD = "dice> seed\n0\n", "dice> seed\n1\n"


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)


def headings(done):
    return [line for line in done.stdout.splitlines() if line.startswith(("ok", "FAIL", "upd"))]


def test_a_folder_stands_for_all_its_transcripts(folder):
    write(folder, {"a.md": f"```\n{GOOD}```\n", "B.TXT": BAD, "open.md": f"```\n{GOOD}"})
    write(folder, {"README.md": "Type `dice> seed`.\n", "a.files/c.txt": BAD, ".git/d.txt": BAD})
    done = run_tool("replay", ".")
    assert sorted(headings(done)) == ["FAIL B.TXT", "FAIL open.md", "ok a.md"]
    assert done.stderr == ""


def test_markdown_whose_commands_are_all_misplaced_is_pointed_out(folder):
    write(folder, {"a.txt": GOOD, "b.md": f"```\n$ diceshell\n{BAD}```\n"})
    assert "b.md:3: warning: this command is not run" in run_tool("replay", ".").stderr


def test_a_linked_folder_is_entered_once(folder):
    write(folder, {"elsewhere/a.txt": BAD, "suite/b.txt": GOOD})
    make_link(folder / "suite" / "link", folder / "elsewhere")
    make_link(folder / "suite" / "loop", folder / "suite")
    assert headings(run_tool("replay", "suite")) == ["ok suite/b.txt", "FAIL suite/link/a.txt"]


def test_a_folder_that_cannot_be_read_is_an_error(folder, monkeypatch):
    write(folder, {"a.txt": GOOD, "locked/b.txt": BAD})
    listing = type(folder).iterdir

    def refusing(path):
        if path.name == "locked":
            raise PermissionError(13, "Permission denied")
        return listing(path)

    monkeypatch.setattr(type(folder), "iterdir", refusing)
    done = run_tool("replay", ".")
    assert (done.returncode, done.stderr) == (2, "error: cannot read locked: permission denied\n")


def test_a_run_ends_by_listing_the_files_that_failed(folder):
    write(folder, {"a.txt": BAD, "b.txt": GOOD, "c.txt": BAD})
    assert run_tool("replay", ".").stdout.endswith(
        "Failed:\n  a.txt\n  c.txt\n1 passed, 2 failed\n"
    )


@pytest.mark.parametrize("option", ["--quiet", "-q"])
def test_quiet_prints_only_failures_warnings_and_totals(folder, option):
    write(folder, {"a.txt": GOOD, "b.txt": BAD, "c.md": f"```\n{GOOD}```\ndice> rig 6\n"})
    done = run_tool("replay", option, ".")
    assert (done.returncode, headings(done)) == (1, ["FAIL b.txt"])
    assert "+0\n" in done.stdout and done.stdout.endswith("2 passed, 1 failed\n")
    assert "c.md:5: warning: this command is not run" in done.stderr


@pytest.mark.parametrize("option", ["--fail-fast", "-x"])
def test_fail_fast_stops_at_the_first_failure(folder, option):
    write(folder, {"a.txt": BAD, "b.txt": f"update: never\n{BAD}", "c.txt": BAD})
    done = run_tool("replay", ".", "--update", option)
    assert (done.returncode, headings(done)) == (1, ["updated a.txt", "FAIL b.txt"])
    assert (folder / "c.txt").read_text() == BAD


@pytest.mark.slow
@needs_terminal
@pytest.mark.parametrize(("no_color", "line"), [("", b"\x1b[32m+0\x1b[0m"), ("1", b"\n+0\r")])
def test_a_diff_is_coloured_on_a_terminal(folder, no_color, line):
    write(folder, {"a.txt": BAD})
    environment = os.environ | {"TERM": "xterm", "NO_COLOR": no_color}
    with on_terminal([*DICESHELL, "replay", "a.txt"], environment) as child:
        child.expect(pexpect.EOF)
    assert line in child.before


@pytest.mark.slow
@posix_only("Windows may not notice at once that a pipe is closed")
@pytest.mark.parametrize(
    "command", [["replay", "."], ["check", DATA / "logs" / "gutsy-wrong-throws.log"]]
)
def test_a_closed_pipe_does_not_hide_a_failure(folder, command):
    write(folder, {"a.txt": GOOD, "b.txt": BAD})
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer) as closed:
        assert subprocess.run([*DICESHELL, *command], stdout=closed).returncode == 1


def test_an_update_fills_in_what_tab_does_and_runs_nothing(folder):
    lines = [
        "dice> seed 5; new gu<Tab>",
        "dice> set style <TAB>",
        "dice> zzz<Tab>",
        "dice> history",
    ]
    write(folder, {"t.txt": "\n".join([*lines, ""])})
    assert replay_file(folder / "t.txt", update=True).outcome == "updated"
    assert (folder / "t.txt").read_text().splitlines() == [
        *(lines[0], "seed 5; new gutsy"),
        *(lines[1], "standard", "classic"),
        lines[2],
        *(lines[3], "   1  history"),
    ]


def test_tab_is_pressed_only_once(folder):
    write(folder, {"t.txt": "dice> new <Tab><Tab>\n"})
    assert "only once" in replay_file(folder / "t.txt").report


@pytest.mark.parametrize(
    ("line", "answers"),
    [
        ("addplayer", ["[..] (re)", "20"]),
        ("addplayer", ["Amy <Tab>", "20"]),
        ("addplayer <Tab> 20 # <Tab>", []),
        ("play yahtzee", ["", ""]),
        ("source empty-answers.dice", []),
    ],
)
def test_a_recording_passes_whatever_was_typed(folder, shell, line, answers):
    write(folder, {"empty-answers.dice": "play yahtzee\n\n\n"})
    shell("record t.txt")
    shell(line, *answers)
    shell.attempt("players")
    shell("record off")
    result = replay_file(folder / "t.txt")
    assert result.outcome == "passed", result.report
