"""Several transcripts at once, each in a shell of its own."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DICESHELL, posix_only, run_tool
from programs import write_files

from diceshell.transcript.replay import replay_file

DRAFT = "dice> seed\n"
SLOW = "dice> addplayer A 20; run 1e6\n...\n"
ENDLESS = "dice> addplayer A 20; run 1e10\n...\n"
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux starts shells warm")


def test_the_report_keeps_its_order(folder):
    write_files({"t/a.txt": SLOW, "t/b.txt": DRAFT, "t/c.txt": "dice> seed\n...\n"})
    reports = [run_tool("replay", "t", "-j", jobs).stdout for jobs in "13"]
    assert reports[0] == reports[1]
    assert reports[0].startswith("ok t/a.txt\nFAIL t/b.txt\n")


def test_nothing_of_one_transcript_reaches_another(folder):
    first = "dice> addplayer Amy 20; save t.json; seed 5\n...\n"
    second = "dice> seed\ndice> history\ndice> players\ndice> load t.json\n"
    write_files({"t/a.txt": first, "t/b.txt": second, "alone.txt": second})
    run_tool("replay", "t", "--update", "--jobs", "1")
    run_tool("replay", "alone.txt", "--update")
    assert Path("t/b.txt").read_text() == Path("alone.txt").read_text()
    assert "Amy" not in Path("t/b.txt").read_text().title()


def test_fail_fast_stops_the_others_and_updates_no_later_file(folder):
    write_files({"t/a.txt": "No command\n", "t/b.txt": DRAFT, "t/c.txt": ENDLESS})
    done = run_tool("replay", "t/a.txt", "t/b.txt", "t/c.txt", "-x", "--update", "-j", "3")
    assert done.stdout.endswith("0 passed, 1 failed, 0 updated\n")
    assert Path("t/b.txt").read_text() == DRAFT


def test_a_file_that_is_named_twice_is_updated_once(folder):
    write_files({"a.txt": DRAFT})
    done = run_tool("replay", "a.txt", "a.txt", "--update", "-j", "2")
    assert done.stdout.endswith("1 passed, 0 failed, 1 updated\n")


@pytest.mark.parametrize("words", [["--jobs", "0"], ["--jobs", "2", "--program", "a.py"]])
def test_jobs_that_cannot_be_had_are_refused(folder, words):
    write_files({"a.txt": DRAFT})
    done = run_tool("replay", "a.txt", *words)
    assert (done.returncode, "jobs" in done.stderr) == (2, True)


@pytest.mark.slow
@posix_only("it sends a signal")
@pytest.mark.parametrize("stop", ["SIGINT", "SIGTERM"])
def test_a_stop_ends_every_shell_and_leaves_each_file_whole(folder, stop):
    write_files({"t/a.txt": DRAFT, "t/b.txt": ENDLESS, "t/c.txt": ENDLESS, "t/d.txt": DRAFT})
    (folder / "scratch").mkdir()
    with subprocess.Popen(
        [*DICESHELL, "replay", "t", "--update", "-j", "3"],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        env=os.environ | {"TMPDIR": str(folder / "scratch")},
    ) as process:
        assert process.stdout.readline() == b"updated t/a.txt\n"
        process.send_signal(signal.Signals[stop])
        _, errors = process.communicate(timeout=30)
    assert (process.returncode, b"Traceback" in errors) == (128 + signal.Signals[stop], False)
    assert [path.read_text() for path in sorted(folder.glob("t/[b-z.]*"))] == [
        *(ENDLESS, ENDLESS, DRAFT)
    ]
    assert os.listdir("scratch") == []


@linux_only
def test_replays_go_on_if_the_warm_process_has_died(folder):
    from diceshell.transcript import warm_process

    path = write_files({"a.txt": "dice> seed\n...\n"}) / "a.txt"
    replay_file(path)
    for server in warm_process._servers.values():
        server.process.kill()
        server.process.wait()
    assert replay_file(path).outcome == "passed"


@linux_only
def test_a_script_that_replays_is_not_run_again(folder):
    script = (
        "from pathlib import Path\nfrom diceshell.transcript.replay import replay_file\n"
        "print('Once')\nreplay_file(Path('a.txt'))\n"
    )
    write_files({"a.txt": "dice> seed\n...\n", "script.py": script})
    done = subprocess.run([sys.executable, "-W", "error", "script.py"], capture_output=True)
    assert (done.stdout.count(b"Once"), done.stderr) == (1, b"")
