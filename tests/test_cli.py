"""The real program, as a script runs it."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from helpers import DATA, DICESHELL, posix_only, run_cli, sends_ctrl_c

from diceshell import __version__
from diceshell.transcript.connections import Pipes


@pytest.mark.parametrize("script", sorted((DATA / "examples").glob("*.dice")), ids=lambda p: p.stem)
def test_examples_byte_for_byte(script):
    done = run_cli("-f", script)
    assert done.returncode == 0
    assert done.stdout.encode().endswith(script.with_suffix(".out").read_bytes())


def test_only_results_reach_standard_output():
    done = run_cli("-c", "addplayer Amy 20; run 1000 --show none; stats --json")
    assert json.loads(done.stdout)["games"] == 1000
    assert "Added Amy" in done.stderr


def test_both_streams_keep_their_order():
    command = [*DICESHELL, "--seed", "4", "-c", "seed; rig 6; rig; oops"]
    merged = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert [line[:7] for line in merged.stdout.splitlines()] == ["4", "1 face ", "6", "error: "]


def test_a_piped_script_stops_at_its_first_failure_and_names_the_line():
    done = run_cli("--seed", 3, stdin=b"seed\n\nplay yahtzee\nxyz\nab\n\nrnu\nseed\n")
    assert done.returncode == 1
    assert done.stdout.startswith("3\nWELCOME")
    assert done.stdout.endswith("GAME OVER\n")
    assert done.stderr.splitlines()[-1].startswith("error: line 7 of standard input: ")
    assert "\x1b" not in done.stdout + done.stderr


def test_answers_come_from_standard_input_under_c():
    done = run_cli("-c", "addplayer; players", stdin=b"Amy\r\n20")
    assert done.stdout.startswith("Name: Amy\nMinimum number to stop in a turn: 20\nSeat")


def printed_until(shell, ending):
    printed = b""
    deadline = time.monotonic() + 60
    while not printed.endswith(ending) and time.monotonic() < deadline:
        printed += shell.read(seconds=1)
    return printed


@pytest.mark.parametrize(("arguments", "script"), [([], ["addplayer"]), (["-c", "addplayer"], [])])
def test_a_piped_shell_shows_a_question_before_it_reads_the_answer(arguments, script):
    with closing(Pipes(arguments, dict(os.environ), Path.cwd())) as shell:
        for line in script:
            shell.send_line(line)
        assert printed_until(shell, b"Name: ") == b"Name: "
        shell.send_line("Amy")
        assert printed_until(shell, b"turn: ") == b"Amy\nMinimum number to stop in a turn: "


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (["-c", "quit; oops"], 0),
        (["-c", "yahtzee full; new gutsy"], 0),
        (["-c", "oops"], 1),
        (["-c", "play gutsy"], 1),
        (["--bogus"], 2),
        (["--seed", "-1"], 2),
        (["-f", "missing.dice"], 2),
        (["-f", "."], 2),
        (["-c", "seed", "-f", "x"], 2),
        (["replay"], 2),
        (["replay", "missing"], 2),
        (["check", "--player", "Amy", "x.log"], 2),
    ],
)
def test_exit_status(folder, arguments, status):
    done = run_cli(*arguments)
    assert done.returncode == status
    assert len(re.findall("^error: ", done.stderr, re.MULTILINE)) == bool(status)


@posix_only("Windows has no preexec_fn with which to close it")
def test_a_closed_standard_output_is_no_error():
    done = subprocess.run(
        [*DICESHELL, "-c", "help"], preexec_fn=lambda: os.close(1), stderr=subprocess.PIPE
    )
    assert (done.returncode, done.stderr) == (0, b"")


def test_version_and_help():
    assert run_cli("--version").stdout == f"diceshell {__version__}\n"
    assert "--record" in run_cli("--help").stdout
    assert "--strict" in run_cli("check", "--help").stdout


def start_endless_run():
    command = [*DICESHELL, "-c", "addplayer Amy 20; run 1e9 --show turns"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    while not process.stdout.readline().startswith("Game 3"):
        pass
    return process


@pytest.mark.slow
def test_a_closed_pipe_ends_it_quietly():
    with start_endless_run() as process:
        process.stdout.close()
        assert process.stderr.read() == "Added Amy (20) in seat 1.\n"
    assert process.returncode == 0


@pytest.mark.slow
@sends_ctrl_c
def test_an_interrupted_script_exits_with_130():
    with start_endless_run() as process:
        process.send_signal(signal.SIGINT)
        assert "Stopped after" in process.communicate()[1]
    assert process.returncode == 130


def test_a_small_run_imports_nothing_heavy():
    program = (
        "import sys; from diceshell.cli import main; main(); "
        "print({'numpy', 'prompt_toolkit', 'pexpect', 'tqdm'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", program, "-c", "new gutsy; addplayer Amy 20; run 10"]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    assert "Final Statistics for 10 Games" in output
    assert output.endswith("set()\n")


def test_charts_fall_back_to_ascii():
    done = run_cli(
        "-c", "odds turn 20; set style classic; addplayer Zoë 9; run", PYTHONIOENCODING="ascii"
    )
    assert done.returncode == 0
    assert "0.6245  ####" in done.stdout
