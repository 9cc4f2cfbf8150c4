"""Carries out `replay --program`, which checks or fills in another program's transcripts."""

from collections.abc import Iterator

from diceshell.checker import MATCHES, TIMEOUT
from diceshell.checker.commands.confining import confining_programs
from diceshell.checker.judging.assignment import Assignment
from diceshell.checker.judging.by_transcript.blind_spots import blind_spots
from diceshell.checker.judging.by_transcript.format import (
    Transcript,
    read_transcripts,
    refuse_drafts,
)
from diceshell.checker.judging.by_transcript.updating import update_all
from diceshell.checker.judging.programs import check_program, model_solution
from diceshell.checker.reporting.report_text import MOST_WARNINGS, finding_lines, screen_text
from diceshell.checker.reporting.review import doubts_text
from diceshell.common.errors import DiceError
from diceshell.common.reading import printable
from diceshell.shell.commands.replaying import Results
from diceshell.shell.core.arguments import Arguments, read_timeout
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.transcript.results import ReplayResult, result_of


def _check_program(
    context: Context, program: str, transcripts: list[Transcript], match: str, timeout: float
) -> Iterator[ReplayResult]:
    """Run a program against transcripts, and yield a pass or a failure for each.

    Raises CommandFailed if the program does not build, or if the checker cannot understand it.

    Args:
        context: The shell, for printing.
        program: The value of `--program`: a command, a source file or a folder.
        transcripts: The dice, the answers and the output that is expected.
        match: How closely the output must match, as a key of `MATCHES`.
        timeout: The most seconds that one run of the program may take.
    """
    refuse_drafts(transcripts)
    # The slash keeps a transcript that is called "builds" apart from the requirement of that name.
    by_id = {f"/{each.path}": each for each in transcripts}
    report = check_program(program, Assignment(transcripts=by_id, match=match), timeout)
    if report.error:
        context.out.write(f"{report.path}: not understood: {report.error}\n{screen_text(report)}")
        raise CommandFailed("the program was not understood", 2)
    faults = {fault.requirement: fault for fault in report.faults}
    if "builds" in faults:
        _, *details = finding_lines(report, faults["builds"])
        lines = [f"{report.path}: {faults['builds'].message}", *details]
        context.out.write("".join(f"{printable(line)}\n" for line in lines))
        raise CommandFailed("the program does not build")
    for id, transcript in by_id.items():
        if fault := faults.get(id):
            message, *details = finding_lines(report, fault)
            yield result_of("failed", transcript.path, f"  {message}", *details)
        else:
            yield result_of("passed", transcript.path)
    for warning in report.warnings[:MOST_WARNINGS]:
        context.out.note(warning)
    if review := doubts_text(report):
        context.out.remark(f"To review: {review}")


def _fill_in(
    context: Context, program: str, transcripts: list[Transcript], timeout: float
) -> Iterator[ReplayResult]:
    """Rewrite transcripts with a model solution's output, and yield a result for each.

    If none fails, it also points out weak spots in the transcripts, such as numbers that never
    vary.

    Args:
        context: The shell, for printing.
        program: The model solution, as given with `--program`.
        transcripts: The transcripts to update.
        timeout: The most seconds that one run of the program may take.
    """
    with model_solution(program, timeout) as model:
        outcomes = set()
        for result in update_all(model, transcripts):
            outcomes.add(result.outcome)
            yield result
    if "failed" not in outcomes:
        for line in blind_spots(read_transcripts([each.path for each in transcripts])):
            context.out.note(line)


def replay_in_program(context: Context, arguments: Arguments) -> Results:
    """Replay another program's transcripts."""
    if not arguments.on_command_line:
        raise DiceError("--program works only on the command line: diceshell replay ...")
    program = arguments.value("--program")
    match = arguments.choice("--match", "match", MATCHES, "words")
    timeout = read_timeout(arguments, TIMEOUT)
    paths = [context.files.locate(name) for name in arguments.words]
    transcripts = read_transcripts(paths)
    with confining_programs(context, arguments, [program]):
        if arguments.has("--update"):
            yield from _fill_in(context, program, transcripts, timeout)
        else:
            yield from _check_program(context, program, transcripts, match, timeout)
