"""Commands that judge output: replay and check. Both also run from the command line."""

import re
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError, quoted
from diceshell.common.limits import MAX_TIMEOUT
from diceshell.common.names import name_key
from diceshell.common.numbers import counted
from diceshell.common.writing import write_file
from diceshell.gutsy.strategies import parse_risk
from diceshell.shell.command import FORCE, JSON, Call, Command, Failure, Option, first_word, paths
from diceshell.shell.commands.rulebook import CLASSIC_GAMES
from diceshell.shell.context import Context

if TYPE_CHECKING:
    from collections.abc import Iterator

    from diceshell.checker.findings import Report

_PROGRAM_TIMEOUT = 10


def _timeout(call: Call, default: float) -> float:
    """Return the seconds that `--timeout` allows."""
    text = call.value("--timeout", str(default))
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0 < float(text) <= MAX_TIMEOUT:
        raise DiceError(f"--timeout takes seconds, above 0 and up to {MAX_TIMEOUT:,}")
    return float(text)


def _replay(context: Context, call: Call) -> None:
    """Replay transcripts and report on each."""
    from diceshell.transcript.replay import TIMEOUT, find_transcripts, replay_file

    if not call.words:
        raise DiceError("name a transcript or a folder of them: replay PATH")
    timeout = _timeout(call, TIMEOUT)
    if context.recorder:
        context.recorder.cannot_replay("it replays other transcripts")
    found = [path for name in call.words for path in find_transcripts(context.files.locate(name))]
    outcomes = {"passed": 0, "failed": 0} | ({"updated": 0} if call.has("--update") else {})
    for path in found:
        context.files.locate(str(path))
        result = replay_file(path, timeout, call.has("--update"))
        outcomes[result.outcome] += 1
        context.out.write(result.report)
        context.out.results.flush()
    context.out.write(", ".join(f"{n} {outcome}" for outcome, n in outcomes.items()) + "\n")
    if outcomes["failed"]:
        raise Failure(f"{counted(outcomes['failed'], 'transcript')} failed")


def _given_risks(call: Call) -> dict[str, int]:
    """Return the risk factors of `--player NAME=RISK`, by name."""
    risks = {}
    for text in call.options.get("--player", []):
        name, _, risk = text.rpartition("=")
        if not name.strip():
            raise DiceError(f"--player takes NAME=RISK, such as Amy=20, not {quoted(text)}")
        risks[name_key(name)] = parse_risk(risk)
    return risks


def _reports(context: Context, call: Call) -> "Iterator[Report]":
    """Check the arguments, then judge each log and each program."""
    from diceshell.checker.logs import check_log
    from diceshell.checker.programs import check_program

    programs, risks = call.options.get("--program", []), _given_risks(call)
    game = call.choice("--game", "game", CLASSIC_GAMES, "") if call.has("--game") else None
    timeout = _timeout(call, _PROGRAM_TIMEOUT)
    if not call.on_command_line and (programs or "-" in call.words):
        raise DiceError("--program and - work only on the command line: diceshell check ...")
    if not call.words and not programs:
        raise DiceError("name a log to check: check FILE")
    if programs and game is None:
        raise DiceError("--program needs --game gutsy or --game yahtzee")
    logs = [None if name == "-" else context.files.to_read(name) for name in call.words]
    for path in logs:
        yield check_log(path, game, risks)
    for program in programs:
        yield check_program(program, game or "", timeout)


def _check(context: Context, call: Call) -> None:
    """Judge other programs' output."""
    from diceshell.checker import reporting

    strict, csv_path = call.has("--strict"), None
    if call.has("--csv"):
        csv_path = context.files.to_write(call.value("--csv"), call.has("--force"))
    reports: list[Report] = []
    for report in _reports(context, call):
        reports.append(report.strict() if strict else report)
        if not call.has("--json"):
            context.out.write("\n" * (len(reports) > 1) + reporting.report_text(reports[-1]))
            context.out.results.flush()
    if call.has("--json"):
        context.out.write_json(reporting.reports_json(reports))
    elif len(reports) > 1:
        context.out.write(f"\n{reporting.summary_text(reports)}")
    if csv_path:
        write_file(csv_path, reporting.summary_csv(reports))
        context.out.note(f"Wrote {csv_path}.")
    if status := max(report.status for report in reports):
        raise Failure(
            "the check found faults" if status == 1 else "a log was not understood", status
        )


COMMANDS = (
    Command(
        "replay",
        "PATH...",
        "replay transcripts in a fresh shell and compare",
        "replay transcripts",
        _replay,
        most=None,
        offer=paths,
        options=(
            Option("--update", "rewrite the expected output, keeping wildcards that still match"),
            Option("--timeout", "the most that one command may take (default 60)", "SECONDS"),
        ),
        details="A folder stands for every .txt file under it.",
    ),
    Command(
        "check",
        "FILE...",
        "find the faults in another program's Gutsy or Yahtzee",
        "check output.log",
        _check,
        most=None,
        offer=paths,
        options=(
            Option(
                "--player", "a risk factor that the log does not show", "NAME=RISK", repeats=True
            ),
            Option("--strict", "count notes on spelling and layout as faults"),
            Option(
                "--game",
                "gutsy or yahtzee (default: detect it)",
                "GAME",
                first_word(CLASSIC_GAMES),
            ),
            Option("--program", "command line only: run and answer this", "COMMAND", repeats=True),
            Option(
                "--timeout",
                f"the most that a program may take (default {_PROGRAM_TIMEOUT})",
                "SECONDS",
            ),
            Option("--csv", "save the summary for a grade book", "FILE", paths),
            FORCE,
            JSON,
        ),
        details="It takes the dice from the log and plays them by the rules. On the command line, "
        "- is standard input.",
    ),
)
