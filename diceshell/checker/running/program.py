"""Runs a built program many times, each in a fresh copy, with a fake clock and any rigged dice."""

import os
import random
import shutil
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Self

from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.checker.running.conversation import Conversation
from diceshell.checker.running.crashes import crash_site
from diceshell.checker.running.languages import LANGUAGES
from diceshell.checker.running.languages.language import Built
from diceshell.checker.running.languages.tools import lacking
from diceshell.checker.running.leftovers import CLOCK_VARIABLE, end_leftover_processes
from diceshell.checker.running.limits import LAUNCHER
from diceshell.checker.running.process import Launch, Process
from diceshell.checker.running.rig import PIPE_VARIABLE, RANGES_VARIABLE, Rig, ranges_in
from diceshell.checker.running.run import Run, RunPlan
from diceshell.checker.running.sandbox.access import Access
from diceshell.checker.running.sandbox.starting import current_confinement
from diceshell.checker.running.scratch import is_full, new_folder, scratch_folder

# A run mostly starts up and waits, so this many can go in parallel even on two cores.
_RUNS_AT_ONCE = 4
# Programs call these to tidy the console. Java's way is `cmd /c cls`.
_CONSOLE_COMMANDS = ("cls", "pause", "color", "title", "mode", "chcp", "cmd", "cmd.exe", "clear")
# How the system, and Java, word the errors that the sandbox causes.
_REFUSALS = ("Permission denied", "Operation not permitted", "AccessDeniedException")


def _stand_ins(scratch: Path) -> Path:
    """Make a folder of do-nothing scripts called `cls`, `pause` and so on, for the end of PATH.

    Without them, a program that calls `system("cls")` would have an error in its output.
    """
    folder = new_folder(scratch)
    for command in _CONSOLE_COMMANDS:
        for spelling in (command, command.capitalize(), command.upper()):
            (folder / spelling).write_text("#!/bin/sh\n")
            (folder / spelling).chmod(0o755)
    return folder


def _refusal_in(run: Run) -> str:
    """Return the first line of a run's output in which the system refuses something, or ""."""
    if not any(words in run.screen for words in _REFUSALS):
        return ""
    return next((text for _, text in run.lines() if any(each in text for each in _REFUSALS)), "")


class _Clock:
    """A fake clock: the file from which `support/clock.c` reads the result of `time()`.

    It gives `srand(time(NULL))` a different seed in each run, even for runs in the same second.
    """

    def __init__(self, path: Path, now: int) -> None:
        self.path = path
        self._now = now
        self.tick()

    def tick(self) -> None:
        """Move the clock on, as a person who takes a few seconds to answer would."""
        self._now += 7
        # The file is overwritten without being emptied, since the program may be reading it.
        with open(os.open(self.path, os.O_WRONLY | os.O_CREAT, 0o644), "w") as file:
            file.write(str(self._now))


class Program:
    """A built program that can be run many times.

    Leaving the `with` block kills any processes that the runs left behind.

    Attributes:
        built: The program to run.
        timeout: The time limit for each run, in seconds.
        is_patient: Whether to wait longer before answering when the system cannot say whether the
            program is waiting for input.
        is_unsure: Whether any run was offered an answer that may have come too soon.
        lacked_room: Whether the scratch disk was full at the end of any run.
        refusal: A line of any run's output that tells of a refusal by the sandbox, or "".
        runs: The runs that were kept. Line numbers continue from one run's screen to the next.
        random: Chooses each run's fake time. It is seeded, so that a program which seeds itself
            from `time()` gets the same games, and the same verdict, in every check.
    """

    def __init__(
        self, built: Built, scratch: Path, timeout: float, seed: int = 0, is_patient: bool = False
    ) -> None:
        """Prepare to run a program.

        Args:
            built: The program to run.
            scratch: The folder in which each run gets a folder of its own.
            timeout: The time limit for each run, in seconds.
            seed: The seed for `random`.
            is_patient: Whether to wait longer before answering, as described above.
        """
        self.built = built
        self.timeout = timeout
        self.is_patient = is_patient
        self.is_unsure = False
        self.lacked_room = False
        self.refusal = ""
        self._scratch = scratch
        self._stand_ins = _stand_ins(scratch)
        self._was_seen_reading = False
        self._abandoned = Event()
        self.random = random.Random(seed)
        self.runs: list[Run] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        end_leftover_processes(self._scratch)

    def _launch(self, place: Path, settings: Mapping[str, str]) -> Launch:
        """Make a fresh copy of the submission for one run, and return how to start it.

        Args:
            place: The run's own folder. The program may read it, but write only to `home` and to
                `ranges` in it.
            settings: The environment variables that name the run's clock and its dice.
        """
        built = self.built
        path = os.pathsep.join([built.environment.get("PATH", os.defpath), str(self._stand_ins)])
        environment = {**built.environment, **settings, "PATH": path}
        if built.folder is None:
            return Launch(built.command, environment)
        home = place / "home"
        copy = shutil.copytree(built.folder, home / "submission", symlinks=True)
        environment |= {"HOME": str(home), "TMPDIR": str(home)}
        access = Access([place, self._stand_ins, *built.software], [home, place / "ranges"])
        return Launch(built.command, environment, copy, access)

    def _raise_if_machine_lacks(self, run: Run) -> None:
        """Raise NotUnderstood if a run crashed because this machine lacks, say, a library."""
        tail = run.screen[-20_000:]
        for language in LANGUAGES:
            if language.crash_report.search(tail) and (lack := language.missing_dependency(tail)):
                raise lacking(lack, language.version(Path(*self.built.sources[:1])))

    def _run(self, plan: RunPlan, now: int) -> Run:
        """Run the program once, with its fake clock starting from the Unix time `now`."""
        with ExitStack() as stack:
            place = stack.enter_context(scratch_folder(self._scratch))
            clock = _Clock(place / "clock", now)
            settings = {CLOCK_VARIABLE: str(clock.path)}
            (place / "ranges").touch()
            if plan.notes_ranges:
                settings[RANGES_VARIABLE] = str(place / "ranges")
            rig = None
            if plan.draws is not None:
                rig = stack.enter_context(Rig(place / "dice", plan.draws))
                settings[PIPE_VARIABLE] = str(place / "dice")
            process = stack.enter_context(Process(self._launch(place, settings)))
            conversation = Conversation(
                process, rig, plan.timeout or self.timeout, self._was_seen_reading, self.is_patient
            )
            run = conversation.run(plan, clock.tick, self._abandoned)
            run.ranges = ranges_in(place / "ranges")
            self._was_seen_reading |= conversation.was_seen_reading
            self.lacked_room |= is_full(place)
        self.is_unsure |= run.is_unsure
        if self.built.folder and current_confinement().uses_sandbox:
            self.refusal = self.refusal or _refusal_in(run)
        if run.screen.startswith(f"{LAUNCHER}: "):
            cause = run.last_line.rpartition(": ")[2].lower()
            raise NotUnderstood(f"cannot run {self.built.command[0]}: {cause}")
        self._raise_if_machine_lacks(run)
        run.crash_site = crash_site(run, self.built)
        return run

    def run_all(self, plans: Sequence[RunPlan]) -> list[Run]:
        """Run the program once for each plan, in parallel. The runs are not added to `runs`."""
        moments = [self.random.randrange(10**9, 2 * 10**9) for _ in plans]
        pool = ThreadPoolExecutor(_RUNS_AT_ONCE)
        try:
            return list(pool.map(self._run, plans, moments))
        except BaseException:
            self._abandoned.set()
            raise
        finally:
            pool.shutdown(cancel_futures=True)

    def keep(self, run: Run) -> Run:
        """Add a run to `runs`, number its lines to follow the previous run's, and return it."""
        run.renumber(self.runs[-1].last_line_number + 2 if self.runs else 1)
        self.runs.append(run)
        return run

    def run(self, plan: RunPlan) -> Run:
        """Run the program once, and keep the run."""
        (run,) = self.run_all([plan])
        return self.keep(run)

    def lines(self) -> Iterator[tuple[int, str]]:
        """Yield the numbered lines of all the screens that were kept."""
        for run in self.runs:
            yield from run.lines()

    def output(self) -> str:
        """Join the screens of the kept runs, so that a report's line numbers match the text."""
        return "\n".join(f"{run.screen.rstrip()}\n" for run in self.runs)
