"""The commands that judge output: replay and check. Both also run from the command line."""

import re
from typing import TYPE_CHECKING

from diceshell.checker.exercise import Given
from diceshell.common.errors import DiceError, quoted
from diceshell.common.limits import MAX_TIMEOUT
from diceshell.common.names import name_key
from diceshell.common.numbers import pluralize
from diceshell.common.writing import write_file
from diceshell.gutsy.strategies import parse_risk
from diceshell.shell.core.arguments import (
    FORCE,
    JSON,
    Arguments,
    Option,
    file_names,
    one_of,
)
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.transcript.format import files_folder

if TYPE_CHECKING:
    from collections.abc import Iterator

    from diceshell.checker.report import Report

_PROGRAM_TIMEOUT = 10
_EXERCISES = {"gutsy": "a race to 101 with one die", "yahtzee": "one hand: five dice, three rolls"}


def _timeout(arguments: Arguments, default: float) -> float:
    """Return the seconds that `--timeout` allows."""
    text = arguments.value("--timeout", str(default))
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) <= MAX_TIMEOUT:
        raise DiceError(f"--timeout takes seconds, above 0 and up to {MAX_TIMEOUT:,}")
    return float(text)


@command(
    name="replay",
    group="Files",
    syntax="PATH...",
    summary="replay transcripts in a fresh shell and compare",
    details="A folder stands for every .txt file under it. In a .md file, the fenced blocks "
    "that start with the prompt are replayed.",
    example="replay transcripts",
    max_words=None,
    options=[
        Option(
            "--update",
            "rewrite the expected output, keeping wildcards that still match",
            writes=True,
        ),
        Option("--timeout", "the most that one command may take (default 60)", "SECONDS"),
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
    outcomes = {"passed": 0, "failed": 0} | ({"updated": 0} if arguments.has("--update") else {})
    for path in found:
        context.files.locate(path)
        context.files.locate(files_folder(path))
        result = replay_file(path, timeout, arguments.has("--update"))
        outcomes[result.outcome] += 1
        context.out.write(result.report)
        context.out.results.flush()
    context.out.write(", ".join(f"{n} {outcome}" for outcome, n in outcomes.items()) + "\n")
    if outcomes["failed"]:
        raise CommandFailed(f"{pluralize(outcomes['failed'], 'transcript')} failed")


def _given_risks(arguments: Arguments) -> dict[str, int]:
    """Return the risk factors of `--player NAME=RISK`, by name."""
    risks = {}
    for text in arguments.options.get("--player", []):
        name, _, risk = text.rpartition("=")
        if not name.strip():
            raise DiceError(f"--player takes NAME=RISK, such as Amy=20, not {quoted(text)}")
        risks[name_key(name)] = parse_risk(risk)
    return risks


def _reports(context: Context, arguments: Arguments) -> "Iterator[Report]":
    """Check the arguments, then judge each log and each program."""
    from diceshell.checker.logs import check_log
    from diceshell.checker.programs import check_program

    programs, risks = arguments.options.get("--program", []), _given_risks(arguments)
    game = arguments.choice("--game", "game", _EXERCISES, "") if arguments.has("--game") else None
    timeout = _timeout(arguments, _PROGRAM_TIMEOUT)
    if not arguments.on_command_line and (programs or "-" in arguments.words):
        raise DiceError("--program and - work only on the command line: diceshell check ...")
    if not arguments.words and not programs:
        raise DiceError("name a log to check: check FILE")
    if programs and game is None:
        raise DiceError("--program needs --game gutsy or --game yahtzee")
    logs = [None if name == "-" else context.files.to_read(name) for name in arguments.words]
    for path in logs:
        yield check_log(path, game, Given(risks))
    for program in programs:
        yield check_program(program, game or "", timeout)


@command(
    name="check",
    group="Files",
    syntax="FILE...",
    summary="find the faults in another program's Gutsy or Yahtzee",
    details="It takes the dice from the log and plays them by the rules. On the command line, "
    "- is standard input.",
    example="check output.log",
    max_words=None,
    options=[
        Option("--player", "a risk factor that the log does not show", "NAME=RISK", repeats=True),
        Option("--strict", "count notes on spelling and layout as faults"),
        Option(
            "--game",
            "gutsy or yahtzee (default: detect it)",
            "GAME",
            one_of(_EXERCISES),
        ),
        Option("--program", "command line only: run and answer this", "COMMAND", repeats=True),
        Option(
            "--timeout",
            f"the most that a program may take (default {_PROGRAM_TIMEOUT})",
            "SECONDS",
        ),
        Option("--csv", "save the summary for a grade book", "FILE", file_names, writes=True),
        FORCE,
        JSON,
    ],
    completer=file_names,
)
def check(context: Context, arguments: Arguments) -> None:
    """Judge other programs' output."""
    from diceshell.checker import reporting

    strict, csv_path = arguments.has("--strict"), None
    if arguments.has("--csv"):
        csv_path = context.files.to_write(arguments.value("--csv"), arguments.has("--force"))
    reports: list[Report] = []
    for report in _reports(context, arguments):
        reports.append(report.strict() if strict else report)
        if not arguments.has("--json"):
            gap = "\n" if len(reports) > 1 else ""
            context.out.write(gap + reporting.report_text(reports[-1]))
            context.out.results.flush()
    if arguments.has("--json"):
        context.out.write_json(reporting.reports_json(reports))
    elif len(reports) > 1:
        context.out.write(f"\n{reporting.summary_text(reports)}")
    if csv_path:
        write_file(csv_path, reporting.summary_csv(reports))
        context.out.note(f"Wrote {csv_path}.")
    if status := max(report.status for report in reports):
        raise CommandFailed(
            "the check found faults" if status == 1 else "a log was not understood", status
        )
