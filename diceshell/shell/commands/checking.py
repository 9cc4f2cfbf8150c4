"""The commands that judge output: replay, check and grade. All run from the command line too.

Each imports its own machinery when it runs, so that no other command waits for it.
"""

import json
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError, quoted
from diceshell.common.interrupts import uninterrupted
from diceshell.common.limits import MAX_TIMEOUT
from diceshell.common.names import name_key
from diceshell.common.numbers import pluralize
from diceshell.common.reading import as_file_error
from diceshell.common.writing import Destination, write_file
from diceshell.gutsy.strategies.kinds import parse_risk
from diceshell.shell.core.arguments import FORCE, JSON, Arguments, CommandOption, file_names, one_of
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.shell.core.files import is_inside
from diceshell.transcript.format import files_folder

if TYPE_CHECKING:
    from diceshell.checker.exercise import Given
    from diceshell.checker.grading import Job
    from diceshell.checker.report import Report

_PROGRAM_TIMEOUT = 10
_EXERCISES = {"gutsy": "a race to 101 with one die", "yahtzee": "one hand: five dice, three rolls"}
_SHARED_OPTIONS = [
    CommandOption("--game", "gutsy or yahtzee", "GAME", one_of(_EXERCISES)),
    CommandOption(
        "--assignment",
        "a .toml file with the game, its variations and the points",
        "FILE",
        file_names,
    ),
    CommandOption(
        "--player",
        "a risk factor that a log does not show, or a player to enter",
        "NAME=RISK",
        repeats=True,
    ),
    CommandOption("--strict", "count notes on spelling and layout as faults"),
    CommandOption(
        "--timeout", f"the most that one run may take (default {_PROGRAM_TIMEOUT})", "SECONDS"
    ),
    CommandOption("--csv", "save the results for a grade book", "FILE", file_names, writes=True),
    FORCE,
]


def _timeout(arguments: Arguments, default: float) -> float:
    """Return the seconds that `--timeout` allows."""
    text = arguments.value("--timeout", str(default))
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) <= MAX_TIMEOUT:
        raise DiceError(f"--timeout takes seconds, above 0 and up to {MAX_TIMEOUT:,}")
    return float(text)


def _destination(context: Context, arguments: Arguments, option: str) -> Destination | None:
    """Return the file that an option names, if it is given and may be written."""
    if not arguments.has(option):
        return None
    return context.files.to_write(arguments.value(option), arguments.has("--force"))


def _player_risks(arguments: Arguments) -> dict[str, int]:
    """Return the risk factors that `--player` gives, by the key of each name."""
    risks = {}
    for text in arguments.options.get("--player", []):
        name, _, risk = text.rpartition("=")
        if not name.strip():
            raise DiceError(f"--player takes NAME=RISK, such as Amy=20, not {quoted(text)}")
        risks[name_key(name)] = parse_risk(risk)
    return risks


def _game_and_given(context: Context, arguments: Arguments) -> "tuple[str | None, Given]":
    """Return what `--game`, `--assignment` and `--player` say."""
    from diceshell.checker.assignment import read_assignment
    from diceshell.checker.exercise import Given

    game = arguments.choice("--game", "game", _EXERCISES, "") if arguments.has("--game") else None
    given = Given()
    if arguments.has("--assignment"):
        game, given = read_assignment(context.files.to_read(arguments.value("--assignment")), game)
    risks = _player_risks(arguments)
    if risks and game == "yahtzee" and arguments.has("--program"):
        raise DiceError("--player does not go with a Yahtzee program; leave it out")
    return game, given._replace(risks=risks)


@command(
    name="replay",
    group="Checking",
    syntax="PATH...",
    summary="replay transcripts in a fresh shell and compare",
    details="A folder stands for every .txt file under it. In a .md file, the fenced blocks "
    "that start with the prompt are replayed.",
    example="replay transcripts",
    max_words=None,
    options=[
        CommandOption(
            "--update",
            "rewrite the expected output, keeping wildcards that match, and keep pictures",
            writes=True,
        ),
        CommandOption("--timeout", "the most that one command may take (default 60)", "SECONDS"),
    ],
    completer=file_names,
)
def replay(context: Context, arguments: Arguments) -> None:
    """Replay transcripts and report on each."""
    from diceshell.transcript.replay import TIMEOUT, find_transcripts, replay_file

    if not arguments.words:
        raise DiceError("name a transcript or a folder of them: replay PATH")
    timeout = _timeout(arguments, TIMEOUT)
    if context.recorder:
        context.recorder.cannot_replay("it replays other transcripts")
    found = [
        path for name in arguments.words for path in find_transcripts(context.files.locate(name))
    ]
    outcomes = {"passed": 0, "failed": 0}
    if arguments.has("--update"):
        outcomes["updated"] = 0
    for path in found:
        # `locate` refuses a path that lies outside the folder to which a shell is confined.
        context.files.locate(path)
        context.files.locate(files_folder(path))
        result = replay_file(path, timeout, arguments.has("--update"))
        outcomes[result.outcome] += 1
        context.out.write(result.report)
        context.out.results.flush()
    summary = ", ".join(f"{count} {outcome}" for outcome, count in outcomes.items())
    context.out.write(f"{summary}\n")
    if outcomes["failed"]:
        raise CommandFailed(f"{pluralize(outcomes['failed'], 'transcript')} failed")


def _reports(context: Context, arguments: Arguments) -> "Iterator[Report]":
    """Check the arguments, then judge each log and each program."""
    from diceshell.checker.logs import check_log
    from diceshell.checker.programs import check_program

    programs = arguments.options.get("--program", [])
    game, given = _game_and_given(context, arguments)
    timeout = _timeout(arguments, _PROGRAM_TIMEOUT)
    if not arguments.on_command_line and (programs or "-" in arguments.words):
        raise DiceError("--program and - work only on the command line: diceshell check ...")
    if not arguments.words and not programs:
        raise DiceError("name a log to check: check FILE")
    if programs and game is None:
        raise DiceError("--program needs --game gutsy or --game yahtzee")
    if arguments.has("--gradescope") and len(programs) + len(arguments.words) > 1:
        raise DiceError("--gradescope reports on one submission; name only one log or program")
    paths = [None if name == "-" else context.files.to_read(name) for name in arguments.words]
    for path in paths:
        yield check_log(path, game, given)
    for program in programs:
        if context.out.messages.isatty():
            context.out.note(f"Playing {quoted(program)}, which can take some seconds.")
        yield check_program(program, game or "", given, timeout)


@command(
    name="check",
    group="Checking",
    syntax="FILE...",
    summary="find the faults in another program's Gutsy or Yahtzee",
    details="It takes the dice from the log and plays them by the rules. On the command line, "
    "- is standard input.",
    example="check output.log",
    max_words=None,
    options=[
        CommandOption(
            "--program",
            "command line only: a command, source file or folder to play",
            "PROGRAM",
            repeats=True,
        ),
        *_SHARED_OPTIONS,
        CommandOption(
            "--gradescope", "write Gradescope's results.json", "FILE", file_names, writes=True
        ),
        JSON,
    ],
    completer=file_names,
)
def check(context: Context, arguments: Arguments) -> None:
    """Judge other programs' output."""
    from diceshell.checker import reporting

    csv_file = _destination(context, arguments, "--csv")
    gradescope_file = _destination(context, arguments, "--gradescope")
    # Transcripts hold this command's output, so they get one line for each mistake.
    with_details = arguments.on_command_line or (context.out.has_person and not context.recorder)
    reports: list[Report] = []
    for report in _reports(context, arguments):
        reports.append(report.strict() if arguments.has("--strict") else report)
        if not arguments.has("--json"):
            gap = "\n" if len(reports) > 1 else ""
            context.out.write(gap + reporting.report_text(reports[-1], with_details))
            context.out.results.flush()
    if arguments.has("--json"):
        context.out.write_json(reporting.reports_json(reports))
    elif len(reports) > 1:
        context.out.write(f"\n{reporting.summary_text(reports)}")
    if csv_file:
        write_file(csv_file, reporting.summary_csv(reports))
        context.out.note(f"Wrote {csv_file}.")
    if gradescope_file:
        results = reporting.gradescope_json(reports[0])
        write_file(gradescope_file, json.dumps(results, indent=2).encode())
        context.out.note(f"Wrote {gradescope_file}.")
    status = max(report.status for report in reports)
    if status:
        message = "the check found faults" if status == 1 else "a log was not understood"
        raise CommandFailed(message, status)


def _feedback_files(
    context: Context, arguments: Arguments, students: list[str]
) -> dict[str, Destination]:
    """Make the `--feedback` folder, and return each student's file in it."""
    if not arguments.has("--feedback"):
        return {}
    folder = context.files.locate(arguments.value("--feedback"))
    with as_file_error("write", folder):
        folder.mkdir(parents=True, exist_ok=True)
    force = arguments.has("--force")
    return {name: context.files.to_write(str(folder / f"{name}.txt"), force) for name in students}


def _grade_all(context: Context, jobs: "dict[str, Job]", is_strict: bool) -> "dict[str, Report]":
    """Return each student's report. After Ctrl-C, return those that are finished."""
    from diceshell.checker import grading

    done: dict[str, Report] = {}
    try:
        with context.progress("Grading", "students") as progress:

            def keep(student: str, report: "Report") -> None:
                done[student] = report.strict() if is_strict else report
                progress(len(done), len(jobs))

            progress(0, len(jobs))
            grading.grade(jobs, keep)
    except KeyboardInterrupt:
        if not done:
            raise
    return done


@command(
    name="grade",
    group="Checking",
    syntax="FOLDER",
    summary="command line only: check and mark a whole class",
    details="Each file or subfolder is one submission. The programs run with your rights.",
    example="diceshell grade handins --game yahtzee --csv marks.csv --feedback reports",
    max_words=1,
    options=[
        *_SHARED_OPTIONS,
        CommandOption(
            "--feedback",
            "write each student's report into this folder",
            "DIR",
            file_names,
            writes=True,
        ),
    ],
    completer=file_names,
)
def grade(context: Context, arguments: Arguments) -> None:
    """Check every submission in a folder. Ctrl-C keeps those that are finished."""
    from diceshell.checker import grading, reporting
    from diceshell.checker.logs import EXERCISES
    from diceshell.checker.programs import all_requirements

    if not arguments.on_command_line:
        raise DiceError("grade works only on the command line: diceshell grade FOLDER --game GAME")
    arguments.require_words(1, "name the folder of submissions: grade FOLDER --game GAME")
    folder = context.files.locate(arguments.words[0])
    game, given = _game_and_given(context, arguments)
    if game is None:
        raise DiceError("grade needs --game gutsy, --game yahtzee or --assignment FILE")
    for option in filter(arguments.has, ("--csv", "--feedback")):
        if is_inside(context.files.locate(arguments.value(option)), folder):
            raise DiceError(f"grade never changes {folder}; give {option} a place outside it")
    timeout = _timeout(arguments, _PROGRAM_TIMEOUT)
    submissions = grading.find_submissions(folder)
    jobs = {name: grading.Job(path, game, given, timeout) for name, path in submissions.items()}
    csv_file = _destination(context, arguments, "--csv")
    feedback_files = _feedback_files(context, arguments, list(jobs))

    done = _grade_all(context, jobs, arguments.has("--strict"))
    with uninterrupted():
        reports = [done[student] for student in jobs if student in done]
        context.out.write(reporting.class_text(reports, context.out.screen.width))
        if csv_file:
            requirements = all_requirements(EXERCISES[game])
            ids = [each.id for each in requirements if given.points.get(each.id) != 0]
            write_file(csv_file, reporting.class_csv(reports, ids))
            context.out.note(f"Wrote {csv_file}.")
        if feedback_files:
            for report in reports:
                write_file(feedback_files[report.path], reporting.feedback_text(report).encode())
            written = pluralize(len(reports), "report")
            context.out.note(f"Wrote {written} in {arguments.value('--feedback')}.")
    if len(reports) < len(jobs):
        raise KeyboardInterrupt(f"Stopped after {len(reports)} of {len(jobs)} submissions.")
