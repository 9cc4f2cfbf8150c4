"""The command `replay`, for the shell's own transcripts and for another program's.

The checker and the replay code are imported inside the functions, so that they do not slow other
commands.
"""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.common.reading import as_file_error, printable, shown_path
from diceshell.shell.commands.checking import PROGRAM_TIMEOUT, read_timeout
from diceshell.shell.commands.confining import NO_SANDBOX, confining_programs
from diceshell.shell.core.arguments import Arguments, CommandOption, file_names, one_of
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.transcript.format import files_folder
from diceshell.transcript.results import Outcome, ReplayResult, result_of

if TYPE_CHECKING:
    from diceshell.checker.judging.by_transcript.format import Transcript

Results = Generator[ReplayResult, None, None]

_MATCHES = {
    "words": "ignore case, spacing and punctuation",
    "facts": "only what the dice change counts, in any words",
    "exact": "every character counts",
    "numbers": "only the numbers must appear, in order",
}


def _find_transcripts(context: Context, path: Path) -> list[Path]:
    """Return the transcripts to replay for a file or a folder.

    A folder with no transcripts is returned itself, so that its replay reports a failure.
    """
    from diceshell.transcript.finding import transcripts_under

    with as_file_error("read", path):
        path.stat()
    if not path.is_dir():
        return [path]
    # `locate` refuses a path that lies outside the folder to which a shell is confined.
    return transcripts_under(path, context.files.locate, context.out.remark) or [path]


def _replay_in_shells(context: Context, arguments: Arguments) -> Results:
    """Replay the shell's own transcripts."""
    from diceshell.transcript.replay import TIMEOUT, replay_file

    for option in filter(arguments.has, ("--match", "--no-sandbox")):
        raise DiceError(f"{option} goes only with --program; leave it out")
    timeout = read_timeout(arguments, TIMEOUT)
    if context.recorder:
        context.recorder.cannot_replay("it replays other transcripts")
    named = [context.files.locate(name) for name in arguments.words]
    found = [path for place in named for path in _find_transcripts(context, place)]
    for path in found:
        context.files.locate(files_folder(path))
        yield replay_file(path, timeout, arguments.has("--update"))


def _check_program(
    context: Context, program: str, transcripts: "list[Transcript]", match: str, timeout: float
) -> Iterator[ReplayResult]:
    """Run a program against transcripts, and yield a pass or a failure for each.

    Raises CommandFailed if the program does not build, or if the checker cannot understand it.

    Args:
        context: The shell, for printing.
        program: The value of `--program`: a command, a source file or a folder.
        transcripts: The dice, the answers and the output that is expected.
        match: How closely the output must match, as a key of `_MATCHES`.
        timeout: The most seconds that one run of the program may take.
    """
    from diceshell.checker.judging.assignment import Assignment
    from diceshell.checker.judging.by_transcript.format import refuse_drafts
    from diceshell.checker.judging.programs import check_program
    from diceshell.checker.reporting.report_text import MOST_WARNINGS, example_lines, screen_text
    from diceshell.checker.reporting.review import doubts_text

    refuse_drafts(transcripts)
    # The slash keeps a transcript that is called "builds" apart from the requirement of that name.
    by_id = {f"/{each.path}": each for each in transcripts}
    report = check_program(program, Assignment(transcripts=by_id, match=match), timeout)
    if report.error:
        context.out.write(f"{report.path}: not understood: {report.error}\n{screen_text(report)}")
        raise CommandFailed("the program was not understood", 2)
    faults = {fault.requirement: fault for fault in report.faults}
    if "builds" in faults:
        lines = [f"{report.path}: {faults['builds'].message}", *example_lines(faults["builds"])]
        context.out.write("".join(f"{printable(line)}\n" for line in lines))
        raise CommandFailed("the program does not build")
    for id, transcript in by_id.items():
        if fault := faults.get(id):
            where = f"{fault.source}: " if fault.source else ""
            lines = [f"  {where}{fault.message}", *example_lines(fault)]
            yield result_of("failed", transcript.path, *lines)
        else:
            yield result_of("passed", transcript.path)
    for warning in report.warnings[:MOST_WARNINGS]:
        context.out.note(warning)
    if review := doubts_text(report):
        context.out.remark(f"To review: {review}")


def _fill_in(
    context: Context, program: str, transcripts: "list[Transcript]", timeout: float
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
    from diceshell.checker.judging.by_transcript.blind_spots import blind_spots
    from diceshell.checker.judging.by_transcript.format import read_transcripts
    from diceshell.checker.judging.by_transcript.updating import update_all
    from diceshell.checker.judging.programs import model_solution

    with model_solution(program, timeout) as model:
        outcomes = set()
        for result in update_all(model, transcripts):
            outcomes.add(result.outcome)
            yield result
    if "failed" not in outcomes:
        for line in blind_spots(read_transcripts([each.path for each in transcripts])):
            context.out.note(line)


def _replay_in_program(context: Context, arguments: Arguments) -> Results:
    """Replay another program's transcripts."""
    from diceshell.checker.judging.by_transcript.format import read_transcripts

    if not arguments.on_command_line:
        raise DiceError("--program works only on the command line: diceshell replay ...")
    program = arguments.value("--program")
    match = arguments.choice("--match", "match", _MATCHES, "words")
    timeout = read_timeout(arguments, PROGRAM_TIMEOUT)
    paths = [context.files.locate(name) for name in arguments.words]
    transcripts = read_transcripts(paths)
    with confining_programs(context, arguments, [program]):
        if arguments.has("--update"):
            yield from _fill_in(context, program, transcripts, timeout)
        else:
            yield from _check_program(context, program, transcripts, match, timeout)


def _print_results(context: Context, arguments: Arguments, results: Results) -> list[ReplayResult]:
    """Print each result as it arrives, as `--quiet` and `--fail-fast` allow, and return them."""
    printed = []
    with closing(results):
        for result in results:
            printed.append(result)
            has_failed = result.outcome == "failed"
            if has_failed or not arguments.has("--quiet"):
                context.out.write_report(result.report)
            else:
                for warning in result.warnings:
                    context.out.remark(warning)
            context.out.results.flush()
            if has_failed and arguments.has("--fail-fast"):
                context.out.note("Stopped at the first failure.")
                break
    return printed


def _print_totals(context: Context, results: list[ReplayResult], is_update: bool) -> None:
    """List the files that failed, and print the totals. Raise CommandFailed if any failed."""
    failed = [
        printable(shown_path(result.path)) for result in results if result.outcome == "failed"
    ]
    if failed and len(results) > 1:
        context.out.write("\nFailed:\n" + "".join(f"  {name}\n" for name in failed))
    counts = Counter(result.outcome for result in results)
    outcomes: list[Outcome] = ["passed", "failed", "updated"] if is_update else ["passed", "failed"]
    context.out.write(", ".join(f"{counts[outcome]} {outcome}" for outcome in outcomes) + "\n")
    if failed:
        raise CommandFailed(f"{pluralize(len(failed), 'transcript')} failed")


@command(
    name="replay",
    group="First steps",
    syntax="PATH...",
    summary="replay transcripts in a fresh shell and compare",
    details="A folder stands for every transcript under it. In a .md file, the fenced blocks "
    "that start with the prompt are replayed. With --program, the transcripts are another "
    "program's: rig> gives it dice, type> answers it, and exit> says that it must end.",
    example="replay transcripts",
    must_finish=True,
    max_words=None,
    options=[
        CommandOption(
            "--update",
            "rewrite the expected output, keeping wildcards that match, and keep pictures",
        ),
        CommandOption("--quiet", "print only the failures and the totals", short="-q"),
        CommandOption("--fail-fast", "stop at the first failure", short="-x"),
        CommandOption(
            "--program", "command line only: a command, source file or folder to run", "PROGRAM"
        ),
        CommandOption(
            "--match",
            "for a program: words (default), facts, exact or numbers",
            "HOW",
            one_of(_MATCHES),
        ),
        CommandOption(
            "--timeout",
            f"the most for one command (default 60), or one run of a program ({PROGRAM_TIMEOUT})",
            "SECONDS",
        ),
        NO_SANDBOX,
    ],
    completer=file_names,
)
def replay(context: Context, arguments: Arguments) -> None:
    """Replay transcripts and report on each."""
    if not arguments.words:
        raise DiceError("name a transcript or a folder of them: replay PATH")
    replay_all = _replay_in_program if arguments.has("--program") else _replay_in_shells
    results = _print_results(context, arguments, replay_all(context, arguments))
    _print_totals(context, results, arguments.has("--update"))
