import sys
from contextlib import closing
from fnmatch import fnmatchcase
from pathlib import Path
from threading import Event
from unittest.mock import patch

import pytest
from helpers import ROOT, needs_terminal, run_cli
from hypothesis import given, settings
from hypothesis import strategies as st

from diceshell.transcript.connections import Terminal
from diceshell.transcript.driver import Driver
from diceshell.transcript.matching import line_matches, matches
from diceshell.transcript.replay import replay_file

GOOD = (ROOT / "transcripts" / "examples" / "yahtzee-2.txt").read_text("utf-8")


def replayed(folder, text, **options):
    (folder / "t.txt").write_text(text, "utf-8")
    return replay_file(folder / "t.txt", **options)


@pytest.mark.parametrize(
    ("old", "new", "diff"),
    [
        ("One pair.", "Two pair.", "-Two pair.\n+One pair."),
        ("One pair.\n", "", "\n+One pair."),
        ("One pair.\n", "One pair.\nExtra\n", "\n-Extra"),
        ("One pair.\n", "\nOne pair.\n", "\n-\n"),
        ("  (a) 4", " (a) 4", "- (a) 4\n+  (a) 4"),
        ("GAME OVER\n", "", "\n+GAME OVER"),
        ("Which to roll again? d\n", "", "no line answers"),
    ],
)
def test_a_changed_missing_or_extra_line_fails(folder, old, new, diff):
    result = replayed(folder, GOOD.replace(old, new, 1))
    assert result.outcome == "failed"
    assert diff in result.report


def test_the_diff_has_the_files_line_numbers(folder):
    result = replayed(folder, "About.\n\ndice> seed\n0  \n\n\ndice> rig\nwrong\n")
    assert result.report.splitlines()[3:] == [
        "@@ -7,2 +7,2 @@",
        " dice> rig",
        "-wrong",
        "+No faces are rigged.",
    ]


def test_update_keeps_the_description_answers_and_wildcards(folder):
    before = (
        "About.\ndice> addplayer Amy\nMinimum number to stop in a turn: 20\nWrong\n\n"
        "dice> rig 6666 6666 6666 6666 6666; run\n[..] rigged.\n"
        "***** [..] *****\n...\nA(101) = 0\ndice> seed\n[..]1\n"
    )
    assert replayed(folder, before, update=True).outcome == "updated"
    after = before.replace("Wrong", "Added Amy (20) in seat 1.").replace("[..]1", "0")
    assert (folder / "t.txt").read_text() == after.replace("= 0", "= 20.0000")
    assert replay_file(folder / "t.txt").outcome == "passed"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Only a description.\n", "no command"),
        ("dice> addplayer A 20; run 1e10\n...\n", "timed out after 0.5 seconds"),
        ("dice> quit\ndice> seed\n0\n", "already ended"),
    ],
)
def test_what_cannot_be_replayed_fails_and_is_not_updated(folder, text, message):
    result = replayed(folder, text, timeout=0.5 if "1e10" in text else 60, update=True)
    assert (result.outcome, (folder / "t.txt").read_text()) == ("failed", text)
    assert message in result.report


def test_a_replay_leaves_the_users_files_and_history_alone(folder, monkeypatch):
    monkeypatch.setenv("DICESHELL_STATE", str(folder / "state"))
    (folder / "t.files").mkdir()
    (folder / "t.files" / "json.py").write_text("raise SystemExit")
    assert replayed(folder, "dice> save json.py --force\nSaved json.py.\n").outcome == "passed"
    assert sorted(path.name for path in folder.rglob("*")) == ["json.py", "t.files", "t.txt"]
    assert (folder / "t.files" / "json.py").read_text() == "raise SystemExit"


@needs_terminal
def test_keys_wait_until_the_prompt_is_listening(folder):
    deaf_at_first = (
        "import sys, termios, time\n"
        "while True:\n"
        "    print('dice> ', end='', flush=True); time.sleep(0.1)\n"
        "    termios.tcflush(0, termios.TCIFLUSH); print('\\x1b[?2004h', end='', flush=True)\n"
        "    print(f'\\x1b]133;C\\x07{input()[6:-6]}\\n\\x1b]133;D;0\\x07', end='')\n"
    )
    with (
        patch("diceshell.transcript.connections._SHELL", [sys.executable, "-c", deaf_at_first]),
        closing(Terminal([], {}, folder)) as terminal,
    ):
        driver = Driver(terminal, 20, Event())
        assert [driver.enter(word).lines for word in ("one", "two")] == [["one"], ["two"]]


@pytest.mark.slow
def test_the_command_reports_each_file_and_the_totals(folder):
    assert run_cli("replay", ".").returncode == 1
    (folder / "a.txt").write_text(GOOD)
    assert run_cli("replay", ".").stdout == "ok a.txt\n1 passed, 0 failed\n"
    (folder / "b.txt").write_text("dice> seed\n")
    done = run_cli("replay", ".")
    assert (done.returncode, done.stdout.splitlines()[-1]) == (1, "1 passed, 1 failed")


def test_a_report_writes_paths_alike_on_every_system(folder):
    (folder / "sub").mkdir()
    (folder / "sub" / "a.txt").write_text("dice> seed\n")
    assert replay_file(Path("sub", "a.txt")).report.splitlines()[:3] == [
        "FAIL sub/a.txt",
        "--- sub/a.txt (expected)",
        "+++ sub/a.txt (actual)",
    ]


@settings(max_examples=300)
@given(st.text("ab*", max_size=7), st.text("ab", max_size=7))
def test_wildcards_match_as_globs_do(glob, text):
    expected = fnmatchcase(text, glob)
    assert line_matches(glob.replace("*", "[..]"), text) == expected
    assert matches([char.replace("*", "...") for char in glob], list(text)) == expected


def test_wildcards_that_would_make_a_backtracker_explode():
    assert not line_matches("[..]a" * 200 + "[..]b", "a" * 10_000)
    assert not matches(["...", "a"] * 200 + ["...", "b"], ["a"] * 10_000)


def test_an_update_that_would_lose_a_check_leaves_the_file_alone(folder):
    text = "dice> rules gutsy\n...\nZzz 12\n...\n"
    result = replayed(folder, text, update=True)
    assert (result.outcome, (folder / "t.txt").read_text()) == ("failed", text)
    assert "'Zzz 12'" in result.report
    assert "t.txt:3: 'Zzz 12' is not found" in replayed(folder, text).report
