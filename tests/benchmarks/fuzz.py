"""Feeds mangled input to the four parsers: python tests/benchmarks/fuzz.py SECONDS [PARSER...]

Anything but a DiceError, or a case that takes over five seconds, is printed with its input.
"""

import os
import random
import re
import signal
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent))

from helpers import DATA, ROOT, Shell
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

from diceshell import DiceError
from diceshell.checker.judging.exercise import Given
from diceshell.checker.judging.logs import check_log
from diceshell.checker.reporting import report_text
from diceshell.common.reading import read_text
from diceshell.shell.core.exceptions import Quit
from diceshell.shell.frontends.completion import ShellCompleter
from diceshell.transcript.diffs import hunks
from diceshell.transcript.format import parse
from diceshell.transcript.matching import matches
from diceshell.transcript.updating import WouldCheckLess, updated

TRANSCRIPTS = [path.read_bytes() for path in sorted((ROOT / "transcripts").rglob("*.txt"))]
LOGS = [path.read_bytes() for path in sorted([*DATA.glob("logs/*"), *DATA.glob("examples/*.out")])]
SAVES = [path.read_bytes() for path in sorted(DATA.glob("saves/*.json"))]
SCRIPTS = [b"\n".join(re.findall(rb"(?m)^dice> (.*)", text)) for text in TRANSCRIPTS]
ODDITIES = [
    *b"0 1 6 7 -1 101 1000 1e3 0.5 nan null [] {} true ' \" ; # = -- ... [..] ( ) , : % \\".split(),
    *(text.encode() for text in ("\n", " ", "\r", "\0", "\x1b[", "²", "٣", "İ", "’", "\u2028")),
    *(b"\xff\xfe", b"\xa0", b"9" * 400, b"9" * 5000, b"1 " * 900, b"a " * 900, b"-" * 1900),
]


def mangled(rng, samples):
    """Return a sample with some of its pieces dropped, doubled, swapped or replaced."""
    splitter = rng.choice([rb"(\n)", rb"(\s)", rb"(\d+)", rb"(\W)"])
    pieces = re.split(splitter, rng.choice(samples))
    others = re.split(splitter, rng.choice(samples))
    for _ in range(rng.choice([1, 1, 2, 4, 12])):
        at = rng.randrange(len(pieces) + 1)
        source = rng.choice([ODDITIES, others, [b""]])
        replacement = rng.choice(source)
        dropped = rng.choice([0, 1, 1, 1, 9])
        pieces[at : at + dropped] = [replacement]
    return b"".join(pieces)


def play(shell, lines):
    for line in lines:
        # These take long on purpose, or start other shells.
        if not re.search(
            r"(?i)replay|best|optimal|gutsy|compare|odds|hint|review|1000|\d{5}.*--show|(run|play).*(\d{3}|e\d)",
            line,
        ):
            list(ShellCompleter(shell.context).get_completions(Document(line), CompleteEvent()))
            with suppress(Quit):
                shell.attempt(line, "2", "ab", "11623")
    shell.context.stop_recording()


def command(path):
    play(Shell(confined_to=Path.cwd()), read_text(path, 2**24).split("\n"))


def transcript(path):
    steps = parse(read_text(path, 2**24).split("\n"))
    for step, other in pairwise(steps):
        try:
            rewritten = updated(step.body, other.body)
        except WouldCheckLess:
            continue
        assert matches(rewritten, other.body)
        list(hunks(step.body, rewritten, 1, 1))


def log(path):
    report_text.report_text(check_log(path, None, Given({})).strict()).encode()


def save(path):
    shell = Shell()
    shell(f"load {path}")
    play(
        shell,
        ["stats --json", "stats", "card", *["undo"] * 3, "hold", "score 1", "run", "reroll a"],
    )


def too_slow(number, frame):
    raise RuntimeError("this case takes too long")


def fuzz(parser, samples, seconds):
    rng = random.Random()
    cases = 0
    failures = 0
    ends = time.monotonic() + seconds
    while time.monotonic() < ends and failures < 3:
        data = mangled(rng, samples)
        Path("input").write_bytes(data)
        cases += 1
        signal.alarm(5)
        try:
            with suppress(DiceError):
                parser(Path("input"))
        except Exception:
            failures += 1
            print(traceback.format_exc(-3), data[:3000])
        signal.alarm(0)
    print(f"{parser.__name__}: {cases:,} cases, {failures} failures", flush=True)
    return failures


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, too_slow)
    corpora = {command: SCRIPTS, transcript: TRANSCRIPTS, log: LOGS, save: SAVES}
    chosen = [parser for parser in corpora if parser.__name__ in sys.argv[2:]] or corpora
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        sys.exit(sum(fuzz(parser, corpora[parser], float(sys.argv[1])) for parser in chosen))
