"""Opens a log, tells which game it holds, and has it judged."""

import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing
from pathlib import Path

from diceshell.checker import gutsy, gutsy_lines, yahtzee, yahtzee_lines
from diceshell.checker.findings import Findings, Report
from diceshell.checker.gutsy_survey import Setup
from diceshell.common.errors import FileError
from diceshell.common.reading import explained, open_bytes, printable, standard_input, stream_lines

Log = Callable[[], Iterator[tuple[int, str]]]
"""Reads a log from its start, as often as it is called."""

# The longest real line, a turn of 500 twos, is well within this.
_LONGEST_READ = 2_000
_ESCAPE_CODES = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+(?:\x07|\x1b\\)|[(=>]B?)")
NOT_UNDERSTOOD = {
    None: "no game recognised: there is no Gutsy turn and no Yahtzee roll with its hand",
    "gutsy": "no Gutsy turn recognised; turns look like: AMY's turn: 6 5 =11. Accumulated total=11",
    "yahtzee": "no Yahtzee roll recognised; dice look like (a) 4, and are followed by a hand",
}


def uncoloured(text: str) -> str:
    """Drop colours and other escape codes."""
    return _ESCAPE_CODES.sub("", text) if "\x1b" in text else text


def cleaned(lines: Iterator[str]) -> Iterator[tuple[int, str]]:
    """Number the lines, and drop colours, indentation and blank lines."""
    for number, line in enumerate(lines, 1):
        if text := printable(uncoloured(line).strip()[:_LONGEST_READ]).strip():
            yield number, text


def _detect(log: Log) -> str | None:
    """Tell the game from the first line that could only belong to one."""
    for number, text in log():
        tidy = " ".join(text.split())
        turn = gutsy_lines.loose_turn(number, tidy)
        if turn and (turn.total is not None or (len(turn.faces) not in (0, 5) and "turn" in tidy)):
            return "gutsy"
        if yahtzee_lines.lettered_dice(tidy) or yahtzee_lines.split_question(tidy):
            return "yahtzee"
    return None


def judge(log: Log, game: str | None, given: Setup) -> tuple[str | None, Findings | None]:
    """Return the game in a log, and the findings if it was understood."""
    candidates = [game] if game else ["gutsy", "yahtzee"]
    # A stray line can mislead the detection, so it only decides which game is tried first.
    if not game and _detect(log) == "yahtzee":
        candidates.reverse()
    for candidate in candidates:
        findings = gutsy.check(log, given) if candidate == "gutsy" else yahtzee.check(log())
        if findings:
            return candidate, findings
    return game, None


def _spooled(path: Path | None, stack: ExitStack) -> Path:
    """Copy what can be read only once, such as a pipe, to a file that lasts as long as `stack`."""
    copy = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="diceshell-")), "log")
    stream = standard_input() if path is None else open_bytes(path)
    with stream, explained("read", path or "standard input"), copy.open("wb") as file:
        shutil.copyfileobj(stream, file)
    return copy


def check_log(path: Path | None, game: str | None, risks: Mapping[str, int]) -> Report:
    """Check a file, or standard input."""
    name = "-" if path is None else printable(str(path))
    try:
        with ExitStack() as stack:
            with explained("read", name):
                source = _spooled(path, stack) if path is None or path.is_fifo() else path

            def log() -> Iterator[tuple[int, str]]:
                """Open the file once more."""
                stream = stack.enter_context(open_bytes(source))
                return cleaned(stack.enter_context(closing(stream_lines(stream, name))))

            game, findings = judge(log, game, Setup((), dict(risks)))
    except FileError as error:
        return Report(name, error=str(error))
    return (
        findings.report(name, game or "") if findings else Report(name, error=NOT_UNDERSTOOD[game])
    )
