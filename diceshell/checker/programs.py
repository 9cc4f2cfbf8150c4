"""Checks a program by playing it: the answers that it is given, and the verdict."""

import io
import re
import shlex
from collections.abc import Iterable, Iterator

from diceshell.checker.conversation import LAST_BLOCK, Ending, converse, last_line
from diceshell.checker.exercise import Given
from diceshell.checker.logs import EXERCISES, cleaned, judge_log
from diceshell.checker.report import MET, NOT_MET, Entry, Report, judge
from diceshell.checker.requirement import NotUnderstood
from diceshell.common.errors import DiceError
from diceshell.common.limits import MAX_TRANSCRIPT
from diceshell.common.reading import printable, stream_lines
from diceshell.terminal import require_terminals

# The first name is in lower case and sorts last, so both mistakes of ordering show.
_TABLE = Given({"zoe": 20, "amy": 25}, ("zoe", "amy"), games=50)
_GUTSY_ANSWERS = (
    ("players", "2"),
    ("games", "50"),
    ("name", "zoe"),
    ("risk", "20"),
    ("name", "Amy"),
    ("risk", "25"),
)
_TOPICS = {
    "risk": r"risk|stop|min\w+m|factor",
    "name": r"name",
    "games": r"\bgames\b",
    "players": r"\bplayers\b",
}
# Between them, these runs keep and reroll every die, and keep all five once.
_YAHTZEE_ANSWERS = (("ace", "bd"), ("b", ""), ("abcde", "d"))
_FINISHES = "The program runs to its end"
_REFUSES = "A table of 0 players is refused"
_GAME_END = re.compile(rb"(?im)^.{0,40}(?:winner|game over).*\n")
# Fifty games fit well within this; a runaway program's thousands add nothing.
_MOST_JUDGED = 2**18
_CRASH_REPORT = re.compile(rb"Traceback \(most|Exception in thread|Unhandled exception|panicked at")


class _Script:
    """Gives each question the next answer on its topic, or just the next if it is unclear."""

    def __init__(self, answers: Iterable[tuple[str, str]]) -> None:
        self._answers = list(answers)
        self._given: set[str] = set()
        self.satisfied = False

    @property
    def finished(self) -> bool:
        """Whether every answer has been given."""
        return not self._answers

    def _topic(self, question: str) -> str | None:
        """Return what a question asks for."""
        return next((t for t, words in _TOPICS.items() if re.search(words, question, re.I)), None)

    def answer(self, question: str, certain: bool) -> str | None:
        """Return what to type."""
        topics = [topic for topic, _ in self._answers]
        topic = self._topic(question)
        if topic not in topics and not (certain and topics):
            return None
        topic, typed = self._answers.pop(topics.index(topic) if topic in topics else 0)
        self._given.add(topic)
        return typed


class _NoPlayers(_Script):
    """Enters 0 players, and is satisfied when asked for their number again."""

    def __init__(self) -> None:
        super().__init__([("players", "0"), ("games", "1")])

    def answer(self, question: str, certain: bool) -> str | None:
        """Return what to type."""
        again = self._topic(question) == "players" or re.search("again|invalid", question, re.I)
        self.satisfied = bool(again and "players" in self._given)
        return None if self.satisfied else super().answer(question, certain)


class _Rerolls(_Script):
    """Answers `Which to roll again?`, however often it is asked."""

    def __init__(self, answers: Iterable[str]) -> None:
        super().__init__(("reroll", letters) for letters in answers)
        self._spare = 3

    def _topic(self, question: str) -> str | None:
        """Recognise the one question."""
        return "reroll" if re.search("again|reroll|which", question, re.IGNORECASE) else None

    def answer(self, question: str, certain: bool) -> str | None:
        """Return what to type. A program that asks too often is answered, to show its rolls."""
        if self.finished and self._spare and self._topic(question):
            self._spare -= 1
            return "a"
        return super().answer(question, certain)


def _trouble(ending: Ending, complete: bool) -> str:
    """Say how a run failed. An odd exit status alone is forgiven if the output is all there."""
    forgiven = complete and not _CRASH_REPORT.search(ending.output)
    if ending.trouble or not ending.status or forgiven:
        return ending.trouble
    last = printable(last_line(ending.output)[-100:])
    return f"the program crashed with exit status {ending.status}, after '{last}'"


def _refusal(command: list[str], timeout: float) -> str:
    """Enter 0 players; return what is wrong with the reaction, if anything."""
    ending = converse(command, _NoPlayers(), timeout)
    after = re.split(rb"0\r?\n", ending.output, maxsplit=1)[-1]
    if re.search(rb"game starting|statistics|'s turn|winner", after, re.IGNORECASE):
        return "the program starts to play"
    return _trouble(ending, complete=True)


def _lines(output: bytes) -> Iterator[tuple[int, str]]:
    """Read a screen as a log."""
    screen = io.BytesIO(output.replace(b"\r\r\n", b"\n"))
    return cleaned(stream_lines(io.BufferedReader(screen), "the output", MAX_TRANSCRIPT))


def _whole_games(output: bytes) -> bytes:
    """Drop the game that was cut short, so that it is not held against the program twice."""
    ends = [line.end() for line in _GAME_END.finditer(output[:_MOST_JUDGED])]
    return output[: max(ends, default=0)]


def _verdict(name: str, game: str, endings: list[Ending]) -> Report:
    """Judge the screens of some runs as one log, and the way the last one ended."""
    output = b"".join(ending.output for ending in endings)
    complete = bool(LAST_BLOCK.search(endings[-1].output))
    trouble = _trouble(endings[-1], complete)
    cut_short = endings[-1].endless or (trouble and not complete)
    judged = _whole_games(output) if cut_short else output
    setup = _TABLE._replace(games=None) if trouble else _TABLE
    try:
        report = judge_log(name, lambda: _lines(judged), game, setup)
    except NotUnderstood as error:
        if not trouble:
            return Report(name, error=str(error))
        report = judge(name, game, EXERCISES[game].requirements, [])
    # The output is gone once the check ends, so each fault quotes its line.
    wanted = {fault.line for fault in report.faults}
    shown = {number: text for number, text in _lines(judged) if number in wanted}
    faults = [Entry(n, f"{message} [{shown.get(n, '')[:120]}]") for n, message in report.faults]
    if trouble:
        faults.append(Entry(max(1, len(output.splitlines())), printable(trouble)))
    return report._replace(
        faults=tuple(faults),
        fault_count=report.fault_count + bool(trouble),
        notes=() if trouble else report.notes,
        checklist=((_FINISHES, NOT_MET if trouble else MET), *report.checklist),
    )


def _check_gutsy(name: str, command: list[str], timeout: float) -> Report:
    """Play fifty games, then try a table with no players."""
    report = _verdict(name, "gutsy", [converse(command, _Script(_GUTSY_ANSWERS), timeout)])
    if report.error or report.checklist[0][1] == NOT_MET:
        return report
    complaint = _refusal(command, timeout)
    notes = [Entry(1, f"0 players are not refused: {complaint}")] if complaint else []
    checklist = (*report.checklist, (_REFUSES, NOT_MET if complaint else MET))
    return report._replace(notes=(*report.notes, *notes), checklist=checklist)


def _check_yahtzee(name: str, command: list[str], timeout: float) -> Report:
    """Play a few hands, up to the first run that ends badly."""
    endings: list[Ending] = []
    for answers in _YAHTZEE_ANSWERS:
        ending = converse(command, _Rerolls(answers), timeout)
        endings.append(ending._replace(output=ending.output.rstrip() + b"\n"))
        if _trouble(ending, bool(LAST_BLOCK.search(ending.output))):
            break
    return _verdict(name, "yahtzee", endings)


def check_program(line: str, game: str, timeout: float) -> Report:
    """Run the program that `line` names, split as a system shell would, and judge it."""
    require_terminals()
    name = printable(line)
    try:
        command = shlex.split(line)
        if not command:
            raise DiceError("there is no program to run")
        return (_check_gutsy if game == "gutsy" else _check_yahtzee)(name, command, timeout)
    except ValueError as error:
        return Report(name, error=str(error))
