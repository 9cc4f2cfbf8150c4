"""Ways to drive the shell from a test."""

import io
import json
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from hypothesis import strategies as st

from diceshell import DiceError, gutsy
from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.logs import cleaned, judge_log
from diceshell.checker.reporting.requirement import NotUnderstood
from diceshell.cli import TOOLS, load_catalog
from diceshell.shell import command_line
from diceshell.shell.core.context import Context
from diceshell.shell.core.files import Files
from diceshell.shell.core.interpreter import run_line
from diceshell.shell.core.output import Output
from diceshell.shell.core.state import fresh_state
from diceshell.shell.frontends import script

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
DICESHELL = [sys.executable, "-m", "diceshell"]
ON_WINDOWS = sys.platform == "win32"


def posix_only(reason):
    """Mark a test that cannot run on Windows. For a whole file, assign this to `pytestmark`."""
    return pytest.mark.skipif(ON_WINDOWS, reason=reason)


def windows_only(reason):
    """Mark a test of something that only Windows does."""
    return pytest.mark.skipif(not ON_WINDOWS, reason=reason)


needs_terminal = posix_only("pexpect has no pseudo-terminal on Windows")
sends_ctrl_c = posix_only("Windows cannot send Ctrl-C to just one process")


def make_link(link, target):
    """Make a symbolic link, or skip the test on a Windows that will not."""
    if not ON_WINDOWS:
        link.symlink_to(target)
        return
    with suppress(OSError):
        link.symlink_to(target)
    # Wine reports success, and makes nothing.
    if not link.is_symlink():
        pytest.skip("Windows makes symbolic links only in Developer Mode, and Wine never")


class Shell:
    """A shell in this process, whose questions are answered from a list."""

    interactive = False

    def __init__(self, seed=0, confined_to=None):
        self.answers = []
        self.last_question = ""
        self.out = Output(io.StringIO(), io.StringIO())
        self.context = Context(fresh_state(seed), load_catalog, self, self.out, Files(confined_to))

    def answer(self, question):
        self.last_question = question
        answer = self.answers.pop(0) if self.answers else None
        if isinstance(answer, BaseException):
            raise answer
        return answer

    def start_over(self):
        return True

    def history(self):
        return []

    @property
    def state(self):
        return self.context.state

    @property
    def messages(self):
        return self.out.messages.getvalue()

    def __call__(self, line, *answers):
        """Run a line and return its results."""
        self.answers = list(answers)
        self.out.results, self.out.messages = io.StringIO(), io.StringIO()
        run_line(self.context, line)
        return self.out.results.getvalue()

    def attempt(self, line, *answers):
        """Run a line and return its results, or its error."""
        try:
            return self(line, *answers)
        except DiceError as error:
            return f"error: {error}"

    def interrupt_after(self, words):
        """Press Ctrl-C as soon as these words have been printed."""
        write = self.out.write

        def interrupted(text):
            write(text)
            if words in text:
                raise KeyboardInterrupt

        self.out.write = interrupted

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def refuses(self, line, message):
        before = self.state
        with pytest.raises(DiceError, match=message):
            self(line)
        assert self.state == before


def person(seed=0):
    """A shell that takes its user for a person."""
    shell = Shell(seed)
    shell.out.attach_person(SimpleNamespace(player_names=list, panel_rows=int))
    return shell


def run_cli(*arguments, stdin=b"", **environment):
    """Run the real program; its streams come back as text."""
    done = subprocess.run(
        [*DICESHELL, *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env=os.environ | {"PYTHONUTF8": "1"} | environment,
        timeout=300,
    )
    return subprocess.CompletedProcess(
        done.args, done.returncode, done.stdout.decode(), done.stderr.decode()
    )


def run_tool(*arguments, answers=()):
    """Run `check`, `replay` or `grade` as `run_cli` would, but without a new process."""
    out = Output(io.StringIO(), io.StringIO())
    product = command_line.Product(load_catalog, TOOLS)
    with patch.object(script, "_input_lines", return_value=iter(answers)):
        status = command_line.run(product, list(map(str, arguments)), out)
    return subprocess.CompletedProcess(
        arguments, status, out.results.getvalue(), out.messages.getvalue()
    )


def report(text, **risks):
    """Judge a log; None if it is not understood."""
    try:
        return judge_log("log", lambda: cleaned(iter(text.split("\n"))), None, Given(risks))
    except NotUnderstood:
        return None


def line_of(text, fragment):
    return text[: text.index(fragment)].count("\n") + 1


def table_of(*strategies, goal=101):
    return gutsy.Table({f"P{seat}": word for seat, word in enumerate(strategies)}, goal)


# Lines that between them reach every kind of state, and are refused in some states.
OPENINGS = st.sampled_from(
    [
        "addplayer Amy 20; addplayer Ben 25",
        "new gutsy --goal 12; addplayer Amy human; addplayer Bot hold8; run 3",
        "new gutsy --goal 9; addplayer Amy human; addplayer Ben human; rig 665142; run 2",
        "new scorecard; addplayer Amy; addplayer Bot greedy; rig 66666; run 2",
        "yahtzee full; score 1; score 2; score 3; score 4; score 5; score 6; score 3k; score 4k; "
        "score fh; score ss; score ls",
        "new scorecard --joker free; addplayer A greedy; addplayer B greedy",
        "yahtzee",
        'strategy mine "turn > own % 7"; gutsy mine --goal 15',
    ]
)
MOVES = st.sampled_from(
    [
        *["throw", "hold", "undo", "reroll ab", "score chance", "score yahtzee"] * 3,
        *("reroll", "yahtzee", "run", "run 3 --show games", "rig 616", "rig clear", "seed 5"),
        *("stats", "stats --json", "stats yahtzee", "card", "players", "set style classic"),
        *("addplayer Cat", "addplayer Zoë 10", "removeplayer Amy", "nonsense", "play yahtzee"),
    ]
)
COMMANDS = load_catalog().commands
KEYWORDS = "gutsy yahtzee scorecard full turn Amy human hold5 chance clear style"
OPTIONS = sorted(
    {option.name for command in COMMANDS.values() for option in command.all_options.values()}
)
WORDS = st.one_of(
    st.sampled_from(OPTIONS),
    st.sampled_from(KEYWORDS.split()),
    st.sampled_from(
        ["0", "1", "20", "-1", "1e999", "11666", "''", '"', "²", "٣", "9" * 5000, "~x", "."]
    ),
    st.text(st.characters(exclude_characters=";0123456789"), max_size=6),
)
# A recording is a service, not state, and has its own tests.
NAMES = st.sampled_from(sorted(set(COMMANDS) - {"record"}))
LINES = st.builds(
    lambda name, words: " ".join([name, *words]), NAMES | WORDS, st.lists(WORDS, max_size=4)
)
