"""Runs someone's program on a pseudo-terminal and answers its questions."""

import os
import re
import signal
import time
from collections.abc import Sequence
from typing import NamedTuple, Protocol

from diceshell.checker.logs import uncoloured
from diceshell.common.limits import MEBIBYTE
from diceshell.terminal import Terminal

_MOST_OUTPUT = 4 * MEBIBYTE
# How long a program must be silent to count as waiting: after a question, and after other text.
_AFTER_QUESTION = 0.03
_AFTER_OTHER = 0.5
# Time spent waiting to answer is not the program's, but that excuse must end somewhere.
_MOST_EXCUSED = 60
_QUESTION_END = re.compile(r"[:?>]\W{0,3}$")
_ANY_KEY = re.compile(r"(?:press|hit)\b.{0,20}\b(?:key|enter|return)", re.IGNORECASE)
LAST_BLOCK = re.compile(rb"final stat|for \d+ games|game over", re.IGNORECASE)
_PLAY_AGAIN = re.compile(r"play again|another (?:game|round)|\by/n\b", re.IGNORECASE)


class Player(Protocol):
    """Stands in for the person at the keyboard."""

    @property
    def finished(self) -> bool:
        """Whether every answer has been given."""

    @property
    def satisfied(self) -> bool:
        """Whether enough has been seen, even if the program would go on."""

    def answer(self, question: str, certain: bool) -> str | None:
        """Return what to type. Unless `certain`, a line that is not recognised gets None."""


class Ending(NamedTuple):
    """The program's screen, its exit status, and what was wrong with its ending, if anything."""

    output: bytes
    trouble: str = ""
    status: int = 0
    endless: bool = False


def last_line(output: bytes | bytearray) -> str:
    """Return the last line that is not blank, without colours."""
    text = uncoloured(output[-500:].decode(errors="replace"))
    return text.rstrip().rpartition("\n")[2].strip()


def _reply(player: Player, line: str, certain: bool) -> str | None:
    """Return what to type at a program that has fallen silent after `line`."""
    if player.finished and _PLAY_AGAIN.search(line):
        return "n"
    if _ANY_KEY.search(line) and "roll" not in line.lower():
        return ""
    return player.answer(line, certain) if certain or _QUESTION_END.search(line) else None


def _is_last_pause(output: bytearray, line: str) -> bool:
    """Whether a program asks for a key with its results already printed."""
    return bool(LAST_BLOCK.search(output[-2000:]) and _ANY_KEY.search(line))


def converse(command: Sequence[str], player: Player, timeout: float) -> Ending:
    """Answer whenever the program waits, until it ends or passes a limit."""
    output, echo_ends = bytearray(), 0
    heard = time.monotonic()
    deadline = heard + timeout
    latest = deadline + _MOST_EXCUSED
    with Terminal(command, os.environ) as terminal:
        while time.monotonic() < deadline and len(output) <= _MOST_OUTPUT:
            status = terminal.exit_status()
            if chunk := terminal.read(_AFTER_QUESTION):
                output += chunk
                heard = time.monotonic()
            elif status is not None:
                crash = f"the program crashed ({signal.strsignal(-status)})" if status < 0 else ""
                return Ending(bytes(output), crash, status)
            elif terminal.ended:
                time.sleep(_AFTER_QUESTION / 10)
            elif len(output) > echo_ends or (output and time.monotonic() - heard > _AFTER_OTHER):
                line = last_line(output) if len(output) > echo_ends else ""
                typed = _reply(player, line, time.monotonic() - heard > _AFTER_OTHER)
                if player.satisfied or (typed == "" and _is_last_pause(output, line)):
                    return Ending(bytes(output))
                if typed is not None:
                    deadline = min(latest, deadline + time.monotonic() - heard)
                    terminal.send(f"{typed}\n")
                    echo_ends, heard = len(output) + len(f"{typed}\r\n"), time.monotonic()
    if len(output) > _MOST_OUTPUT:
        trouble = (
            f"the program never stops printing; it was ended after {_MOST_OUTPUT // MEBIBYTE} MiB"
        )
        return Ending(bytes(output), trouble, endless=True)
    last = f"after '{last_line(output)[-60:]}'" if output.strip() else "without printing"
    trouble = f"the program hangs {last}; it was ended after {timeout:g} seconds"
    return Ending(bytes(output), trouble)
