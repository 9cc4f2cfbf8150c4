"""The command `replay`, for the shell's own transcripts and for another program's.

The checker and the replay code are imported inside the functions, so that they do not slow other
commands.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from diceshell.common.errors import DiceError
from diceshell.common.numbers import pluralize
from diceshell.common.reading import printable, shown_path
from diceshell.shell.commands.checking import PROGRAM_TIMEOUT, read_timeout
from diceshell.shell.commands.confining import NO_SANDBOX, confining_programs
from diceshell.shell.core.arguments import Arguments, CommandOption, file_names, one_of
from diceshell.shell.core.command import command
from diceshell.shell.core.context import Context
from diceshell.shell.core.exceptions import CommandFailed
from diceshell.shell.core.words import as_typed
from diceshell.transcript.format import files_folder
from diceshell.transcript.results import ReplayResult, result_of

if TYPE_CHECKING:
    from diceshell.checker.any_game.format import Transcript

_MATCHES = {
    "words": "ignore case, spacing and punctuation",
    "facts": "only what the dice change counts, in any words",
    "exact": "every character counts",
    "numbers": "only the numbers must appear, in order",
}


def _mention_markdown(context: Context, named: list[Path], replayed: list[Path]) -> None:
    """Point out Markdown transcripts in the `named` folders that were not replayed.

    Naming a folder replays only its `.txt` files, so these are easy to miss.
    """
    from diceshell.transcript.replay import markdown_transcripts_under

    found = {path for folder in named for path in markdown_transcripts_under(folder)}
    left_out = sorted(path for path in found if not any(map(path.samefile, replayed)))
    if left_out:
        context.out.remark(
            f"Left out: {pluralize(len(left_out), 'Markdown file')} with transcripts. "
            f"To include one, name it: replay {as_typed(shown_path(left_out[0]))}"
        )


def _replay_in_shells(context: Context, arguments: Arguments) -> Iterator[ReplayResult]:
    """Replay the shell's own transcripts."""
    from diceshell.transcript.replay import TIMEOUT, find_transcripts, replay_file

    for option in filter(arguments.has, ("--match", "--no-sandbox")):
        raise DiceError(f"{option} goes only with --program; leave it out")
    timeout = read_timeout(arguments, TIMEOUT)
    if context.recorder:
        context.recorder.cannot_replay("it replays other transcripts")
    named = [context.files.locate(name) for name in arguments.words]
    found = [path for each in named for path in find_transcripts(each)]
    for path in found:
        # `locate` refuses a path that lies outside the folder to which a shell is confined.
        context.files.locate(path)
        context.files.locate(files_folder(path))
        yield replay_file(path, timeout, arguments.has("--update"))
    _mention_markdown(context, named, found)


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
    from diceshell.checker.any_game.format import refuse_drafts
    from diceshell.checker.assignment import Assignment
    from diceshell.checker.programs import check_program
    from diceshell.checker.report_text import MOST_WARNINGS, example_lines, screen_text
    from diceshell.checker.review import doubts_text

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
    from diceshell.checker.any_game.blind_spots import blind_spots
    from diceshell.checker.any_game.format import read_transcripts
    from diceshell.checker.any_game.updating import update_all
    from diceshell.checker.programs import model_solution

    with model_solution(program, timeout) as model:
        results = update_all(model, transcripts)
    yield from results
    if all(each.outcome != "failed" for each in results):
        for line in blind_spots(read_transcripts([each.path for each in transcripts])):
            context.out.note(line)


def _replay_in_program(context: Context, arguments: Arguments) -> Iterator[ReplayResult]:
    """Replay another program's transcripts."""
    from diceshell.checker.any_game.format import read_transcripts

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


def _report(context: Context, results: Iterable[ReplayResult], is_update: bool) -> None:
    """Print each result as it arrives, then the totals. Raise CommandFailed if any failed."""
    counts: Counter[str] = Counter()
    for result in results:
        counts[result.outcome] += 1
        context.out.write(result.report)
        context.out.results.flush()
    outcomes = ["passed", "failed", "updated"] if is_update else ["passed", "failed"]
    context.out.write(", ".join(f"{counts[outcome]} {outcome}" for outcome in outcomes) + "\n")
    if counts["failed"]:
        raise CommandFailed(f"{pluralize(counts['failed'], 'transcript')} failed")


@command(
    name="replay",
    group="First steps",
    syntax="PATH...",
    summary="replay transcripts in a fresh shell and compare",
    details="A folder stands for every .txt file under it. In a .md file, the fenced blocks "
    "that start with the prompt are replayed. With --program, the transcripts are another "
    "program's: rig> gives it dice, type> answers it, and exit> says that it must end.",
    example="replay transcripts",
    max_words=None,
    options=[
        CommandOption(
            "--update",
            "rewrite the expected output, keeping wildcards that match, and keep pictures",
            writes=True,
        ),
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
    _report(context, replay_all(context, arguments), arguments.has("--update"))
