"""The command `replay`, which replays the shell's transcripts and reports on them.

The replay code is imported inside the functions, so that it does not slow other commands.
"""

from collections import Counter
from collections.abc import Generator
from contextlib import closing
from pathlib import Path

from diceshell.common.errors import DiceError
from diceshell.common.numbers import parse_count, pluralize
from diceshell.common.reading import as_file_error, printable, shown_path
from diceshell.shell.core.arguments import Arguments, CommandOption, file_names, read_timeout
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.transcript.format import files_folder
from diceshell.transcript.results import Outcome, ReplayResult

_MOST_JOBS = 256

Results = Generator[ReplayResult, None, None]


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
    from diceshell.common.slow_work import core_count
    from diceshell.transcript.replay import TIMEOUT, replay_files

    timeout = read_timeout(arguments, TIMEOUT)
    jobs = core_count()
    if arguments.has("--jobs"):
        jobs = parse_count(arguments.value("--jobs"), "the number of jobs", 1, _MOST_JOBS)
    if context.recorder:
        context.recorder.cannot_replay("it replays other transcripts")
    named = [context.files.locate(name) for name in arguments.words]
    found = [path for place in named for path in _find_transcripts(context, place)]
    for path in found:
        context.files.locate(files_folder(path))
    yield from replay_files(found, timeout, arguments.has("--update"), jobs)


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


def report_replay(context: Context, arguments: Arguments, results: Results) -> None:
    """Print the results of any form of `replay`, which `results` produces one by one."""
    if not arguments.words:
        raise DiceError("name a transcript or a folder of them: replay PATH")
    printed = _print_results(context, arguments, results)
    _print_totals(context, printed, arguments.has("--update"))


@command(
    name="replay",
    group="First steps",
    syntax="PATH...",
    summary="replay transcripts in a fresh shell and compare",
    details="A folder stands for every transcript under it. In a .md file, the fenced blocks "
    "that start with the prompt are replayed.",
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
        CommandOption("--jobs", "how many at once (default: one for each core)", "N", short="-j"),
        CommandOption("--timeout", "the most for one command (default 60)", "SECONDS"),
    ],
    completer=file_names,
)
def replay(context: Context, arguments: Arguments) -> None:
    """Replay transcripts and report on each."""
    report_replay(context, arguments, _replay_in_shells(context, arguments))
