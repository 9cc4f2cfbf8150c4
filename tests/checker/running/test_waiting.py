"""An answer goes to a program that waits, and never to one that only pauses."""

import platform
import shlex
import sys
from pathlib import Path

import pytest
from programs import runs_programs, states, write_files

from diceshell.checker.judging import programs
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.format import read_transcript
from diceshell.checker.reporting.report import ChecklistRow, Report
from diceshell.checker.reporting.requirement import Finding
from diceshell.checker.reporting.review import review_text
from diceshell.checker.running.run import PUZZLED, Reply, RunPlan
from diceshell.checker.running.sandbox.starting import Confinement, confining

pytestmark = runs_programs
linux_tells = pytest.mark.skipif(
    platform.machine() not in ("x86_64", "aarch64") or not Path("/proc/self/syscall").exists(),
    reason="this system does not show what a thread waits for",
)

PAUSES = {
    "event": "threading.Event().wait(0.15)",
    "select on nothing": "select.select([], [], [], 0.15)",
    "select on a pipe": "select.select([os.pipe()[0]], [], [], 0.15)",
    "poll on a pipe": "p = select.poll(); p.register(os.pipe()[0]); p.poll(150)",
    "child": "os.system('sleep 0.15')",
}
READS = {
    "read": "input()",
    "readline": "import readline; input()",
    "select": "select.select([0], [], []); input()",
    "poll": "p = select.poll(); p.register(0, select.POLLIN); p.poll(); input()",
    "epoll": "p = select.epoll(); p.register(0, select.EPOLLIN); p.poll(); input()",
    "own terminal": "t = open('/dev/tty'); select.select([t], [], []); t.readline()",
}


@pytest.fixture
def offers(monkeypatch):
    """The screen of a run, as it is each time that an answer is about to be typed."""
    from diceshell.checker.running.conversation import Conversation

    screens = []
    type_answer = Conversation._type

    def watched(self, reply, seconds):
        screens.append(self._run.screen)
        return type_answer(self, reply, seconds)

    monkeypatch.setattr(Conversation, "_type", watched)
    return screens


@linux_tells
@pytest.mark.parametrize(
    ("pause", "read"), [*zip(PAUSES, READS, strict=False), ("event", "own terminal")]
)
def test_nothing_is_offered_during_a_pause(offers, pause, read):
    lines = ["import os, select, threading", PAUSES[pause], "print('Ready?')", READS[read]]
    code = "\n".join([*lines, "print('Go')"])
    plan = RunPlan(lambda run: PUZZLED if run.replies else Reply("y", "typed"))
    with programs.model_solution(shlex.join([sys.executable, "-c", code]), timeout=10) as program:
        program.is_patient = False
        run = program.run(plan)
    assert [screen.split()[:1] for screen in offers] == [["Ready?"]]
    assert run.screen.split()[-1] == "Go"
    assert not run.is_unsure


@pytest.fixture
def check_blindly(folder, monkeypatch):
    """Check a program as on a system that does not show whether it waits."""
    from diceshell.checker.running.process import Process

    monkeypatch.setattr(Process, "is_reading", lambda self: False)
    monkeypatch.setattr(Process, "waits_for_terminal", lambda self: None)

    def checked(last_word):
        log = f"open({str(folder / 'runs')!r}, 'a')"
        program = f"log = {log}\nis_first = not log.tell()\nlog.write('x')\ninput('Hi')\n"
        write_files({"a.py": f"{program}print({last_word})", "a.txt": "Hi\ntype> y\nBye\nexit>"})
        assignment = Assignment(transcripts={"a": read_transcript(folder / "a.txt")})
        with confining(Confinement(uses_sandbox=False)):  # The runs count themselves in a file.
            report = programs.check_program("a.py", assignment)
        return report, len((folder / "runs").read_text())

    return checked


def test_a_pass_needs_no_second_run(check_blindly):
    report, runs = check_blindly("'Bye'")
    assert (report.status, review_text(report), runs) == (0, "", 1)


@pytest.mark.slow
def test_a_failure_counts_once_it_is_repeated(check_blindly):
    report, runs = check_blindly("'Oops'")
    assert (report.status, runs) == (1, 2)
    assert "did not repeat" not in review_text(report)


@pytest.mark.slow
def test_a_failure_that_does_not_repeat_costs_nothing_and_goes_to_review(check_blindly):
    report, _ = check_blindly("'Oops' if is_first else 'Bye'")
    assert (report.status, states(report)) == (0, {"a": "met"})
    assert "did not repeat" in review_text(report)


def test_two_runs_that_fail_in_different_places_fail_in_neither():
    def failing(id):
        rows = (ChecklistRow(each, "", "not met" if each == id else "met", "", 1) for each in "ab")
        return Report("", faults=(Finding("fault", requirement=id),), checklist=tuple(rows))

    report = programs._as_far_as_repeated(failing("a"), failing("b"))
    assert (report.status, report.points, len(report.remarks)) == (0, 2, 2)
