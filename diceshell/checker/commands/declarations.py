"""Declares the checker's commands, for the shell's parsing, help and completion.

Each handler imports the module that does the work. Importing the checker takes longer than most of
the shell's own commands do, and they should not wait for it.
"""

from diceshell.checker import GAMES, MATCHES, TIMEOUT
from diceshell.common.errors import DiceError
from diceshell.shell.commands.replaying import report_replay
from diceshell.shell.core.arguments import FORCE, JSON, Arguments, CommandOption, file_names, one_of
from diceshell.shell.core.command import command, form
from diceshell.shell.core.context import Context

_NO_SANDBOX = CommandOption("--no-sandbox", "let the programs run with all your rights")
_RUN_AS = CommandOption("--run-as", "for root: build and run the program as this user", "USER")
_CHECKING_OPTIONS = [
    CommandOption("--game", "gutsy or yahtzee", "GAME", one_of(GAMES)),
    CommandOption(
        "--assignment",
        "a .toml file with the game or the transcripts, and the points",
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
    CommandOption("--timeout", f"the most that one run may take (default {TIMEOUT})", "SECONDS"),
    CommandOption("--csv", "save the results for a grade book", "FILE", file_names, writes=True),
    _NO_SANDBOX,
    FORCE,
]


@command(
    name="check",
    group="Checking",
    syntax="FILE...",
    summary="find the faults in another program's Gutsy or Yahtzee",
    details="A source file, a folder or an archive is built and played, and needs --game. Any "
    "other file is a log of a program's output. On the command line, - is standard input.",
    example="check hw1.c --game gutsy",
    must_finish=True,
    max_words=None,
    options=[
        CommandOption(
            "--program",
            "command line only: a command, source file or folder to play",
            "PROGRAM",
            repeats=True,
        ),
        *_CHECKING_OPTIONS,
        CommandOption("--all", "list every requirement and example, and not just one screen"),
        CommandOption(
            "--output", "save all that the program printed", "FILE", file_names, writes=True
        ),
        CommandOption(
            "--gradescope", "write Gradescope's results.json", "FILE", file_names, writes=True
        ),
        _RUN_AS,
        JSON,
    ],
    completer=file_names,
)
def check(context: Context, arguments: Arguments) -> None:
    """Check programs or logs."""
    from diceshell.checker.commands import checking

    checking.check(context, arguments)


@command(
    name="grade",
    group="Checking",
    syntax="FOLDER",
    summary="command line only: check and mark a whole class",
    details="Each file or subfolder is one submission, and FOLDER may be a zip from Canvas, Moodle "
    "or Blackboard. Each program runs in a sandbox, with nothing but its own copy.",
    example="diceshell grade handins --game yahtzee --csv marks.csv --feedback reports",
    max_words=1,
    options=[
        *_CHECKING_OPTIONS,
        CommandOption("--decide", "go through the marks that wait for you", writes=True),
        CommandOption("--accept", "let every proposal stand in this run, unseen"),
        CommandOption(
            "--feedback",
            "write each student's report into this folder",
            "DIR",
            file_names,
            writes=True,
        ),
        CommandOption(
            "--layout", "if it is unclear: files, folders, canvas, moodle or blackboard", "KIND"
        ),
        CommandOption(
            "--upload",
            "write what Canvas or Moodle takes back into this folder",
            "DIR",
            file_names,
            writes=True,
        ),
        CommandOption(
            "--gradebook",
            "the site's export of its marks, for --upload to fill in",
            "FILE",
            file_names,
        ),
        CommandOption("--column", "the assignment, if that export has several", "TEXT"),
    ],
    completer=file_names,
)
def grade(context: Context, arguments: Arguments) -> None:
    """Check and mark every submission in a folder."""
    from diceshell.checker.commands import grading

    grading.grade(context, arguments)


@form(
    option="--program",
    details="With --program, the transcripts are another program's: rig> gives it dice, type> "
    "answers it, and exit> says that it must end.",
    options=[
        CommandOption(
            "--program", "command line only: a command, source file or folder to run", "PROGRAM"
        ),
        CommandOption(
            "--match",
            "for a program: words (default), facts, exact or numbers",
            "HOW",
            one_of(MATCHES),
        ),
        CommandOption(
            "--timeout",
            f"the most for one command (default 60), or one run of a program ({TIMEOUT})",
            "SECONDS",
        ),
        _NO_SANDBOX,
    ],
)
def replay_program(context: Context, arguments: Arguments) -> None:
    """Replay another program's transcripts."""
    from diceshell.checker.commands.replaying import replay_in_program

    if arguments.has("--jobs"):
        raise DiceError("--jobs does not go with --program; leave it out")
    report_replay(context, arguments, replay_in_program(context, arguments))


COMMANDS = (check, grade)
FORMS = {"replay": replay_program}
"""The form that the checker adds to one of the shell's own commands, by the command's name."""
