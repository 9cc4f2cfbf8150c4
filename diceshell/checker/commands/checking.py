"""Carries out `check`, and reads the options that it shares with `grade`.

`check` takes programs, which it builds and runs, and logs, which are text files of a program's
output.
"""

import json
from collections.abc import Iterator
from pathlib import Path

from diceshell.checker import GAMES, TIMEOUT
from diceshell.checker.classroom.decisions import decisions_file, read_decisions
from diceshell.checker.commands.confining import confining_programs
from diceshell.checker.judging.assignment import Assignment, read_assignment
from diceshell.checker.judging.logs import check_log
from diceshell.checker.judging.programs import check_program
from diceshell.checker.reporting import report_text
from diceshell.checker.reporting.gradescope import gradescope_json
from diceshell.checker.reporting.report import Report
from diceshell.checker.reporting.review import doubts_text
from diceshell.checker.running.building import is_submission
from diceshell.common.errors import DiceError, quoted
from diceshell.common.names import name_key
from diceshell.common.reading import shown_path
from diceshell.common.writing import Destination, write_file
from diceshell.gutsy.strategies.kinds import parse_risk
from diceshell.shell.core.arguments import (
    Arguments,
    read_destination,
    read_timeout,
)
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.shell.core.words import as_typed


def _player_risks(arguments: Arguments) -> dict[str, int]:
    """Return the risk factors given with `--player NAME=RISK`, keyed by `name_key(NAME)`."""
    risks = {}
    for text in arguments.options.get("--player", []):
        name, _, risk = text.rpartition("=")
        if not name.strip():
            raise DiceError(f"--player takes NAME=RISK, such as Amy=20, not {quoted(text)}")
        if name_key(name) in risks:
            raise DiceError(f"--player names {quoted(name)} twice; give each player once")
        risks[name_key(name)] = parse_risk(risk)
    return risks


def read_assignment_options(context: Context, arguments: Arguments) -> Assignment:
    """Build the Assignment that `--game`, `--assignment` and `--player` describe."""
    game = arguments.choice("--game", "game", GAMES, "") if arguments.has("--game") else None
    assignment = Assignment(game)
    if arguments.has("--assignment"):
        path = context.files.to_read(arguments.value("--assignment"))
        assignment = read_assignment(path, game, allow=context.files.locate)
        if assignment.transcripts:
            assignment = assignment._replace(words=read_decisions(decisions_file(path)).words)
    if assignment.transcripts and context.recorder:
        context.recorder.cannot_replay("its assignment has transcripts")
    risks = _player_risks(arguments)
    if risks and assignment.transcripts and not assignment.game:
        raise DiceError("--player does not go with transcripts; leave it out")
    return assignment._replace(given=assignment.given._replace(risks=risks))


def _logs_and_programs(
    context: Context, arguments: Arguments
) -> tuple[list[str], list[str | Path]]:
    """Split the things to check into log names and programs.

    A program named by a plain word is returned as a Path. One given with `--program` stays a
    string, since it may be a whole command such as `java Main`.
    """
    programs: list[str | Path] = list(arguments.options.get("--program", []))
    if not arguments.on_command_line and (programs or "-" in arguments.words):
        raise DiceError("--program and - work only on the command line: diceshell check ...")
    if not arguments.words and not programs:
        raise DiceError("name a program or a log to check, as in check hw1.c --game gutsy")
    logs = []
    for name in arguments.words:
        if name != "-" and is_submission(path := context.files.locate(name)):
            programs.append(path)
        else:
            logs.append(name)
    if programs and context.files.confined:
        raise DiceError("a replayed transcript runs no program; check a log of it instead")
    if programs and context.recorder:
        context.recorder.cannot_replay("it runs a program")
    return logs, programs


def _refuse_mismatch(
    arguments: Arguments, assignment: Assignment, logs: list[str], programs: list[str | Path]
) -> None:
    """Raise DiceError if the options do not suit the logs and programs to be checked.

    Args:
        arguments: The arguments of `check`.
        assignment: The game or the transcripts to check against.
        logs: The names of the log files.
        programs: The programs, as `_logs_and_programs` returns them.
    """
    if programs and not assignment.game and not assignment.transcripts:
        name = as_typed(shown_path(programs[0]))
        start = "diceshell check" if arguments.on_command_line else "check"
        line = f"{start} {name}" if isinstance(programs[0], Path) else f"{start} --program {name}"
        raise DiceError(f"say which game it plays: {line} --game gutsy, or {line} --game yahtzee")
    if logs and not assignment.game and assignment.transcripts:
        raise DiceError("transcripts need the program itself, and not a log; name its source")
    if programs and assignment.given.risks and assignment.game == "yahtzee":
        raise DiceError("--player does not go with a Yahtzee program; leave it out")
    if arguments.has("--gradescope") and len(programs) + len(logs) > 1:
        raise DiceError("--gradescope reports on one submission; name only one log or program")
    if arguments.has("--output") and (logs or len(programs) > 1):
        raise DiceError("--output saves what one program prints; name only that program")


def _reports(context: Context, arguments: Arguments, assignment: Assignment) -> Iterator[Report]:
    """Validate the arguments, then yield a report for each log and then for each program."""
    timeout = read_timeout(arguments, TIMEOUT)
    logs, programs = _logs_and_programs(context, arguments)
    _refuse_mismatch(arguments, assignment, logs, programs)
    for path in [None if name == "-" else context.files.to_read(name) for name in logs]:
        report = check_log(path, assignment.game, assignment.given)
        yield assignment.log_as_submission(report) if arguments.has("--gradescope") else report
    with confining_programs(context, arguments, programs):
        for program in programs:
            context.out.note(f"Playing {quoted(str(program))}, which can take some seconds.")
            yield check_program(program, assignment, timeout)


def _write_reports(context: Context, arguments: Arguments, assignment: Assignment) -> list[Report]:
    """Print each report as soon as it is ready (or all as JSON at the end), and return them."""
    output = read_destination(context, arguments, "--output")
    prints_text = not arguments.has("--json") and not arguments.prints_csv
    reports: list[Report] = []
    for report in _reports(context, arguments, assignment):
        reports.append(report.strict() if arguments.has("--strict") else report)
        if output:
            write_file(output, report.output.encode())
            context.out.note(f"Wrote {output}.")
        if prints_text:
            gap = "\n" if len(reports) > 1 else ""
            text = report_text.report_text(reports[-1], arguments.has("--all"), str(output or ""))
            context.out.write(gap + text)
            if report.error:
                context.out.write(report_text.screen_text(report))
            context.out.results.flush()
        if doubts := doubts_text(report):
            context.out.remark(f"To review: {doubts}")
    if arguments.has("--json"):
        context.out.write_json(report_text.reports_json(reports))
    if prints_text and len(reports) > 1:
        context.out.write(f"\n{report_text.summary_text(reports)}")
    return reports


def _write_gradescope(file: Destination, report: Report, visibility: str | None) -> None:
    write_file(file, json.dumps(gradescope_json(report, visibility), indent=2).encode())


def check(context: Context, arguments: Arguments) -> None:
    """Check programs or logs, print the reports, and write any files that were asked for."""
    gradescope_file = read_destination(context, arguments, "--gradescope")
    if gradescope_file and not gradescope_file.is_open_output:
        # Write a fallback result first, in case Gradescope's container runs out of memory or time.
        cause = "the check did not finish, perhaps for lack of memory or time"
        _write_gradescope(gradescope_file, Report("", error=cause), visibility=None)
        gradescope_file = gradescope_file._replace(force=True)
    try:
        csv_file = read_destination(context, arguments, "--csv")
        assignment = read_assignment_options(context, arguments)
        reports = _write_reports(context, arguments, assignment)
    except DiceError as error:
        # Without the file, Gradescope would tell the student only that the autograder failed.
        if gradescope_file:
            cause = f"the autograder is not set up correctly: {error}"
            _write_gradescope(gradescope_file, Report("", error=cause), visibility=None)
        raise
    if csv_file:
        write_file(csv_file, report_text.summary_csv(reports))
    if csv_file and not arguments.prints_csv:
        context.out.note(f"Wrote {csv_file}.")
    if gradescope_file:
        _write_gradescope(gradescope_file, reports[0], assignment.visibility)
        context.out.note(f"Wrote {gradescope_file}.")
    status = max(report.status for report in reports)
    if status:
        message = "the check found faults" if status == 1 else "something was not understood"
        raise CommandFailed(message, status)
